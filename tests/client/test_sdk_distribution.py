"""The client as someone who installs only it gets it."""

import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

import memorysite_client
from tests.service import PATIENCE_SECONDS

SOURCE = Path(__file__).parents[2] / "client"

USE_ALONE = """
import asyncio, importlib.util
from memorysite_client import *
from memorysite_client import local

assert not importlib.util.find_spec("django") and not importlib.util.find_spec("memorysite")
Client(URL, KEY).add("Prefers aisle seats", user_id=USER)
print(asyncio.run(AsyncClient(URL, KEY).search("aisle seats", user_id=USER))[0].content)
"""


def python(*arguments, folder):
    result = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def link_requirements(distribution, folder):
    for needed in map(Requirement, distribution.requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            installed = metadata.distribution(needed.name)
            for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (folder / name).exists():
                    (folder / name).symlink_to(installed.locate_file(name))
            link_requirements(installed, folder)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the built wheel's files, what the wheel requires, and nothing else."""
    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(SOURCE)).build(
        directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"]
    )
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    link_requirements(metadata.Distribution.at(next(folder.glob("*.dist-info"))), folder)
    return folder


def test_the_wheel_works_without_django(installed, running, user_id):
    values = f"URL, KEY, USER = {running.url!r}, {running.key!r}, {user_id!r}"
    # With -S and -E, the folder is all that there is beside the standard library.
    assert python("-SEc", values + USE_ALONE, folder=installed) == "Prefers aisle seats\n"
    assert (installed / "memorysite_client" / "py.typed").exists()


def test_an_unknown_name_is_not_loaded():
    assert not hasattr(memorysite_client, "httpx")
