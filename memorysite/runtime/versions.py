"""Whether a database is behind this program, level with it, or ahead of it."""

from collections.abc import Iterable

from django.db import connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from memorysite.runtime.errors import StartError
from memorysite.runtime.provisioning import OWNER

_OUR_APPS = ("tenants", "memories", "graph", "reflection", "transfer", "memorysite")


def applied() -> list[str]:
    return _named(MigrationRecorder(connections[OWNER]).applied_migrations())


def known() -> list[str]:
    return _named(MigrationLoader(None).disk_migrations)


def refuse_newer(migrations: Iterable[str], what: str) -> None:
    unknown = sorted(set(migrations) - set(known()))
    if ours := [name for name in unknown if name.partition(".")[0] in _OUR_APPS]:
        raise StartError(
            f"{what} is from a newer version of Memorysite (it has the migration {ours[-1]}), "
            "and was left as it is: install that version, or restore an older backup."
        )


def _named(migrations: Iterable[tuple[str, str]]) -> list[str]:
    return sorted(f"{app}.{name}" for app, name in migrations)
