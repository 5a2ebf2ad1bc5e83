"""Ids that are computed from what they stand for, and from which it cannot be read back."""

import hashlib
from uuid import UUID


def digest(*parts: object) -> UUID:
    # No stored text holds a NUL, so two different lists of parts never join alike.
    joined = "\x00".join(map(str, parts)).encode()
    return UUID(bytes=hashlib.blake2b(joined, digest_size=16).digest())
