"""`Client.local`, in processes of their own, as programs call it."""

import asyncio
import socket
import subprocess
import sys

import pytest

from memorysite import config
from memorysite.runtime import roster
from memorysite_client import AsyncClient, Client, NotStarted, local
from tests.service import PATIENCE_SECONDS, Installation

PROGRAM = """
import sys
from memorysite_client import Client
print(Client.local().add(sys.argv[1]).content)
"""


def enter(monkeypatch, installation):
    for name, value in installation.environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def installation(tmp_path, monkeypatch):
    installation = Installation(tmp_path / "home")
    enter(monkeypatch, installation)
    yield installation
    local.stop(timeout=PATIENCE_SECONDS)


def test_two_programs_at_once_start_one_service_that_outlives_them(installation, parser):
    # A program's own stores must not become the service's, which would not start with these.
    stores = [name for name in config.variables() if not name.startswith(config.PREFIX)]
    its_own = dict.fromkeys([*stores, *map(str.lower, stores)], "sqlite:///the-programs-own.db")
    environment = installation.environment | its_own
    programs = [
        subprocess.Popen(
            [sys.executable, "-c", PROGRAM, text],
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        for text in ("One", "Two")
    ]
    assert [each.communicate(timeout=PATIENCE_SECONDS)[0] for each in programs] == [
        "One\n",
        "Two\n",
    ]
    with Client.local() as client:
        assert {memory.content for memory in client.list()} == {"One", "Two"}
    log = (installation.home.path / local.LOG_FILE).read_text()
    assert "already running" not in log
    assert "Password" not in log

    assert local.stop(timeout=PATIENCE_SECONDS)
    assert roster.read(installation.home) is None
    assert not local.stop()


def test_a_service_that_was_started_by_hand_is_used_and_never_stopped(
    running, monkeypatch, user_id
):
    async def use():
        async with await AsyncClient.local() as client:
            return client.url, (await client.users.add(user_id)).user_id

    enter(monkeypatch, running.service.installation)
    assert not local.stop()
    assert asyncio.run(use()) == (running.url, user_id)


def test_a_failed_start_says_why(installation):
    taken = socket.create_server(("127.0.0.1", installation.port))
    with taken, pytest.raises(NotStarted, match=f"Port {installation.port} is already in use"):
        Client.local()


def test_a_start_that_is_under_way_is_waited_for_and_not_repeated(installation):
    with installation.home.claim(), pytest.raises(NotStarted, match="was not ready"):
        local.start(timeout=0.2)
    assert not (installation.home.path / local.LOG_FILE).exists()


def test_without_the_server_package_the_error_says_so(installation, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(local.sysconfig, "get_path", lambda name: str(tmp_path))
    with pytest.raises(NotStarted, match="Install the server package"):
        Client.local()
