"""The name, size and digest of a file or folder, by which the same one is known again."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from tenants import limits
from tenants.errors import Invalid, TooLarge
from transfer.formats.contract import Unreadable
from transfer.formats.sources import Meter, folder_sources
from transfer.storable import storable

_BLOCK_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Source:
    name: str
    size: int
    digest: str


def describe_upload(file: IO[bytes], name: str) -> Source:
    size = file.seek(0, os.SEEK_END)
    if size > limits.IMPORT_BYTES:
        raise TooLarge(
            f"Is too large: over the limit of {limits.IMPORT_BYTES:,} bytes. Split it, or use "
            "`memorysite importmemories`.",
            field="file",
        )
    if not size:
        raise Invalid("Is empty. Send a file that holds something.", field="file")
    return Source(storable(name), size, _digest(file))


def describe_path(path: Path) -> Source:
    try:
        name = storable(path.resolve().name)
        if path.is_dir():
            return _describe_folder(path, name)
        if path.exists() and not path.is_file():
            raise Invalid("Is not a file or a folder. Save it to a file first.", field="file")
        with path.open("rb") as file:
            return Source(name, path.stat().st_size, _digest(file))
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.", field="file") from None
    except Unreadable as refusal:
        raise Invalid(str(refusal), field="file") from None


def _describe_folder(folder: Path, name: str) -> Source:
    digest, size = hashlib.sha256(), 0
    for file in folder_sources(folder, Meter()):
        size += file.size
        # Not all of each, since a folder of notes may hold large pictures too.
        digest.update(ascii((file.name, file.size)).encode() + file.head(_BLOCK_BYTES))
    return Source(name, size, digest.hexdigest())


def _digest(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    file.seek(0)
    while block := file.read(_BLOCK_BYTES):
        digest.update(block)
    return digest.hexdigest()
