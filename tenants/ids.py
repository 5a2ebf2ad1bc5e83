from uuid import UUID

from uuid_utils.compat import uuid7


def new_id() -> UUID:
    """A UUIDv7. Ids sort by creation, which lists and their cursors rely on."""
    return uuid7()
