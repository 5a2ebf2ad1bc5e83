"""The backup's file: a ZIP of a manifest, a dump of the database, and the home's secrets."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic import BaseModel, ValidationError

from memorysite.backup import dumps
from memorysite.config import Config
from memorysite.runtime import versions
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home, private_file
from tenants import secret_keys

FORMAT = 1
DUMP = "database.dump"
_MANIFEST = "manifest.json"


class _Versioned(BaseModel):
    format: int


class Manifest(_Versioned):
    version: str
    made_at: datetime
    postgresql: int
    migrations: list[str]
    secret_mark: str


def secrets_of(home: Home) -> list[Path]:
    return [home.secret_key, home.old_secret_keys, home.local_access]


def write(config: Config, path: Path, *, with_secrets: bool = True) -> bool:
    """Says whether the file holds the secret key. One from the environment is never put in."""
    home = Home(config.home)
    manifest = Manifest(
        format=FORMAT,
        version=version("memorysite"),
        made_at=datetime.now(UTC),
        postgresql=dumps.server_major(),
        migrations=versions.applied(),
        secret_mark=secret_keys.mark(config.secret_key),
    )
    has_key = (
        with_secrets and bool(config.secret_key) and config.secret_key == home.read_secret_key()
    )
    try:
        with private_file(path) as file, ZipFile(file, "w") as backup:
            backup.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
            for secret in filter(Path.exists, secrets_of(home) if has_key else ()):
                backup.writestr(secret.name, secret.read_bytes())
            with backup.open(DUMP, "w", force_zip64=True) as sink:
                dumps.dump(config, sink)
    except OSError as error:
        raise StartError(f"Cannot write the backup {path} ({error.strerror}).") from None
    return has_key


@contextmanager
def opened(path: Path) -> Iterator[tuple[Manifest, ZipFile]]:
    """Once every byte has passed its checksum, and this version can read it."""
    damaged = StartError(f"{path} is cut off or damaged, or is not from `memorysite backup`.")
    try:
        backup = ZipFile(path)
    except OSError as error:
        raise StartError(f"Cannot read {path} ({error.strerror}).") from None
    except (BadZipFile, NotImplementedError):
        raise damaged from None
    with backup:
        try:
            text = backup.read(_MANIFEST)
            if _Versioned.model_validate_json(text).format > FORMAT:
                raise StartError(f"{path} is from a newer version of Memorysite: install that.")
            manifest = Manifest.model_validate_json(text)
            if DUMP not in backup.namelist() or backup.testzip():
                raise damaged
        except (KeyError, ValidationError, BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
            raise damaged from None
        versions.refuse_newer(manifest.migrations, str(path))
        yield manifest, backup
