"""Where an upload waits for its job: in pieces in a table, or in the operator's storage."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO, Any

from tenants import limits, sql, uploads
from tenants.errors import Invalid, TooLarge
from tenants.ids import new_id
from tenants.rls import tenant_transaction
from transfer.formats.contract import Unreadable
from transfer.formats.sources import Meter, folder_sources
from transfer.models import Import, ImportPiece

_PIECE_BYTES = 1024 * 1024
# Django would send the bytes as text, at twice their size.
_READ_PIECE = "SELECT data, stored_as FROM transfer_importpiece WHERE whole_id = %s AND number = %s"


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
        digest.update(ascii((file.name, file.size)).encode() + file.head(_PIECE_BYTES))
    return Source(name, size, digest.hexdigest())


def _digest(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    for piece in _pieces(file):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, _PIECE_BYTES), b"")


def storable(text: str) -> str:
    """A name or a message that came from a file, cut short and fit for the database."""
    text = text[: limits.IDENTIFIER_CHARACTERS].replace("\x00", "\\x00")
    return text.encode(errors="backslashreplace").decode()


def keep(record: Import, file: IO[bytes]) -> None:
    drop(record)
    shared = {"tenant_id": record.tenant_id, "whole_id": record.id, "created_at": record.updated_at}
    name = uploads.save(record.tenant_id, file) if uploads.has_storage() else ""
    for number, data in enumerate([b""] if name else _pieces(file)):
        row: dict[str, Any] = {"id": new_id(), "number": number, "data": data, "stored_as": name}
        sql.insert(ImportPiece._meta.db_table, [shared | row])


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
