"""The backup that `up` makes of a private database before it migrates."""

import time
from contextlib import suppress

from memorysite.backup import archive
from memorysite.config import Config
from memorysite.runtime import versions
from memorysite.runtime.home import Home

# It holds what has been erased since, so it may not stay for good.
KEPT_DAYS = 14
_NAME = "before-upgrade-{}.zip"


def back_up_if_behind(config: Config) -> None:
    applied = versions.applied()
    versions.refuse_newer(applied, "The database")
    if not applied or set(versions.known()) <= set(applied):
        return
    folder = Home(config.home).backups
    folder.mkdir(mode=0o700, exist_ok=True)
    # By the schema, so that a second try at a failed upgrade does not replace the sound copy.
    path = folder / _NAME.format(len(applied))
    print(f"Backing up to {path} before upgrading. It is kept for {KEPT_DAYS} days.", flush=True)
    archive.write(config, path)


def delete_old(home: Home) -> None:
    with suppress(OSError):
        for path in home.backups.glob(_NAME.format("*")):
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 24 * 3600:
                path.unlink()
