"""Where an upload waits for its job: in pieces in a table, or in the operator's storage."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO, Any

from tenants import sql, uploads
from tenants.errors import Invalid
from tenants.ids import new_id
from tenants.rls import tenant_transaction
from transfer.models import Import, ImportPiece

_PIECE_BYTES = 1024 * 1024
# Django would send the bytes as text, at twice their size.
_READ_PIECE = "SELECT data, stored_as FROM transfer_importpiece WHERE whole_id = %s AND number = %s"


def keep(record: Import, file: IO[bytes]) -> None:
    drop(record)
    shared = {"tenant_id": record.tenant_id, "whole_id": record.id, "created_at": record.updated_at}
    name = uploads.save(record.tenant_id, file) if uploads.has_storage() else ""
    for number, data in enumerate([b""] if name else _pieces(file)):
        row: dict[str, Any] = {"id": new_id(), "number": number, "data": data, "stored_as": name}
        sql.insert(ImportPiece._meta.db_table, [shared | row])


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, _PIECE_BYTES), b"")


def drop(record: Import) -> None:
    ImportPiece.objects.filter(whole=record.id).delete()
    uploads.sweep_on_commit(record.tenant_id)


@contextmanager
def fetched(record: Import) -> Iterator[Path]:
    """The upload as a file. On Linux it has no name, so that none is left if the worker dies."""
    is_unnamed = sys.platform == "linux"
    with TemporaryFile() if is_unnamed else NamedTemporaryFile() as file:
        with tenant_transaction(record.tenant_id):
            for number in count():
                if not (found := sql.rows(_READ_PIECE, [record.id, number])):
                    break
                [(data, name)] = found
                file.writelines(uploads.chunks(name) if name else [data])
        if file.tell() != record.size:
            raise Invalid(uploads.GONE)
        file.flush()
        yield Path(f"/proc/self/fd/{file.fileno()}" if is_unnamed else file.name)
