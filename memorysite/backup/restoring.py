"""Making an installation from a backup."""

from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import connections

from memorysite.backup import archive, dumps
from memorysite.backup.archive import Manifest
from memorysite.config import Config
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home, write_private
from memorysite.runtime.postgres import PrivatePostgres
from memorysite.runtime.provisioning import OWNER, owner_connection
from memorysite.runtime.supervisor import Supervisor
from tenants import directory, secret_keys
from tenants.actions import projection_upkeep

_OUTSIDE = {
    "REDIS_URL": "redis_url",
    "OPENSEARCH_URL": "opensearch_url",
    "NEO4J_URL": "neo4j_url",
    "MEMORYSITE_UPLOAD_STORAGE": "upload_storage",
}


def refuse_outside_services(config: Config) -> None:
    """A trial would drop the projections of the original, and delete its waiting uploads."""
    if named := [variable for variable, field in _OUTSIDE.items() if getattr(config, field)]:
        raise StartError(
            f"The restored service would take over what is in {' and '.join(named)}: for a trial, "
            "unset that here and when you start it, or else give --take-over."
        )


def restore(config: Config, path: Path) -> tuple[Manifest, list[str]]:
    """Gives the tenants' slugs too."""
    home = Home(config.home)
    with ExitStack() as stack:
        manifest, backup = stack.enter_context(archive.opened(path))
        stack.enter_context(home.claim())
        if not config.database_url:
            PrivatePostgres(home).start(stack.enter_context(Supervisor()))
        stack.callback(connections.close_all)
        _require_empty(config, manifest)
        _put_back_secrets(config, manifest, backup)
        with backup.open(archive.DUMP) as dump:
            dumps.load(config, dump)
        call_command("migrate", verbosity=0, interactive=False)
        owner_connection().execute("ANALYZE")
        # What a store holds is from another moment than this database.
        for name in settings.PROJECTIONS:
            projection_upkeep.retire(name)
        return manifest, [tenant.slug for tenant in directory.all_tenants()]


def _require_empty(config: Config, manifest: Manifest) -> None:
    if connections[OWNER].introspection.table_names():
        if config.database_url:
            raise StartError("The database has tables already: set DATABASE_URL to an empty one.")
        raise StartError(
            f"{config.home} has a database already: set MEMORYSITE_HOME to an empty folder."
        )
    if dumps.server_major() < manifest.postgresql:
        raise StartError(
            f"The backup is of PostgreSQL {manifest.postgresql}, and this is "
            f"{dumps.server_major()}: set DATABASE_URL to a server that is at least as new."
        )


def _put_back_secrets(config: Config, manifest: Manifest, backup: ZipFile) -> None:
    home, held = Home(config.home), backup.namelist()
    ours = filter(None, [config.secret_key, *config.old_secret_keys])
    is_known = manifest.secret_mark in map(secret_keys.mark, ours)
    if config.secret_key and not is_known:
        raise StartError(
            "The backup was made under another secret key, so its API keys would be refused: set "
            "MEMORYSITE_SECRET_KEY to that key, or unset it and use an empty home."
        )
    if not is_known and home.secret_key.name not in held:
        raise StartError(
            "The backup holds no secret key: set MEMORYSITE_SECRET_KEY to the one that it was "
            "made under."
        )
    for secret in archive.secrets_of(home):
        if secret.name in held and not secret.exists():
            write_private(secret, backup.read(secret.name).decode())
