"""Uploads that wait for their job in a Django storage, where the operator has named one.

A storage takes no part in a transaction. So a row names each file, and a file that no row names
is swept away. Its writer holds a lock until the row is committed, which keeps the sweep off.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import storages
from django.db import transaction

from tenants import sql
from tenants.errors import Invalid, Unavailable
from tenants.ids import new_id
from tenants.models import UploadedBytes
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

STORAGE = "uploads"
GONE = "The file is no longer kept. Upload it again."
_TRY_LOCK = "SELECT pg_try_advisory_xact_lock(hashtextextended('upload ' || %s, 0))"


def has_storage() -> bool:
    return STORAGE in settings.STORAGES


def save(tenant_id: UUID, file: IO[bytes]) -> str:
    """Its name, for the `stored_as` of a row that the open transaction adds."""
    name = f"{tenant_id}/{new_id()}"
    sql.rows(_TRY_LOCK, [name])
    file.seek(0)
    with _asking():
        return storages[STORAGE].save(name, File(file))


def chunks(name: str) -> Iterator[bytes]:
    with _asking(), storages[STORAGE].open(name) as file:
        yield from file.chunks()


def sweep(tenant_id: UUID) -> None:
    if not has_storage():
        return
    tables = [model for model in apps.get_models() if issubclass(model, UploadedBytes)]
    for name in _names(tenant_id):
        with tenant_transaction(tenant_id):
            [(is_settled,)] = sql.rows(_TRY_LOCK, [name])
            naming = (t._default_manager.filter(tenant=tenant_id, stored_as=name) for t in tables)
            if is_settled and not any(rows.exists() for rows in naming):
                with _asking():
                    storages[STORAGE].delete(name)


def is_swept(tenant_id: UUID) -> bool:
    """Sweep, and say whether the storage allowed it. Housekeeping tries again."""
    with suppress(Unavailable):
        sweep(tenant_id)
        return True
    return False


def sweep_on_commit(tenant_id: UUID) -> None:
    if has_storage():
        transaction.on_commit(partial(is_swept, tenant_id), robust=True)


def _names(tenant_id: UUID) -> list[str]:
    with _asking(), suppress(FileNotFoundError):
        return [f"{tenant_id}/{each}" for each in storages[STORAGE].listdir(str(tenant_id))[1]]
    return []


@contextmanager
def _asking() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Invalid(GONE, field="file") from None
    except Exception as error:  # each back end has errors of its own
        logger.warning("The storage for uploads failed: %s", type(error).__name__)
        raise Unavailable("The storage for uploads is unavailable. Try again shortly.") from error
