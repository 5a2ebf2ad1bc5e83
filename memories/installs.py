"""Programs and models that are installed once, in a cache that all of a user's homes share."""

import fcntl
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import platformdirs

CONDA_TOOLS = ("micromamba", "mamba", "conda")


class InstallFailed(Exception):
    """The message is the reason, to go inside a sentence."""


def cache_folder() -> Path:
    """Root's has to be open to PostgreSQL's account."""
    if os.geteuid() == 0:
        return Path("/var/cache/memorysite")
    return platformdirs.user_cache_path("memorysite")


def is_complete(folder: Path) -> bool:
    return (folder / ".complete").exists()


def fill(folder: Path, install: Callable[[], None]) -> None:
    """Install into a folder of the cache, one process at a time, unless that has been done."""
    umask = os.umask(0o022)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / "install.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_complete(folder):
                shutil.rmtree(folder, ignore_errors=True)
                install()
                (folder / ".complete").touch()
    except OSError as error:
        raise InstallFailed(str(error)) from error
    except subprocess.CalledProcessError as error:
        raise InstallFailed(f"{error.cmd[0]} failed") from error
    finally:
        os.umask(umask)


def conda_tool() -> str | None:
    return next(filter(None, map(shutil.which, CONDA_TOOLS)), None)


def from_conda_forge(tool: str, prefix: Path, *arguments: str) -> None:
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run(
        [tool, "create", "--yes", "--quiet", "--prefix", prefix, *channel, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        check=True,
    )
