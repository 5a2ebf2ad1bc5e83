import os
import stat
from contextlib import contextmanager

import psutil
import psycopg
import pytest

from memorysite.runtime.errors import StartError
from memorysite.runtime.home import DATABASE_NAME, OWNER_ROLE, SOCKET_PORT, Home
from memorysite.runtime.postgres import PrivatePostgres, origin_of
from memorysite.runtime.supervisor import Supervisor


@contextmanager
def serving(home):
    with home.claim(), Supervisor() as supervisor:
        PrivatePostgres(home).start(supervisor)
        yield psutil.Process(supervisor.pids()["database"])


def ask(home, query):
    address = {"host": str(home.socket), "port": SOCKET_PORT, "dbname": DATABASE_NAME}
    with psycopg.connect(**address, user=OWNER_ROLE) as session:
        return session.execute(query).fetchone()[0]


@pytest.fixture
def home(tmp_path):
    """A home whose database has run once."""
    home = Home(tmp_path / "home")
    with serving(home):
        pass
    return home


def test_a_long_odd_path_under_a_closed_folder_works_and_stays_closed(tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(mode=0o700)
    home = Home(closed / ("it's a long, long way " * 6))
    with serving(home) as server:
        assert server.uids().real != 0
        assert ask(home, "SHOW listen_addresses") == ""
    for folder in (closed, home.path, home.postgres, home.socket.parent):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_start_that_was_cut_short_is_made_again(tmp_path):
    home = Home(tmp_path / "home")
    (home.postgres / "data.new/base").mkdir(parents=True)
    with serving(home):
        assert ask(home, "SHOW server_encoding") == "UTF8"


def test_a_lock_file_left_by_a_power_cut_is_no_obstacle(home, database):
    # The id now belongs to another live PostgreSQL, which is the hardest case.
    stale = home.data / "postmaster.pid"
    stale.write_text((database.data / "postmaster.pid").read_text())
    os.chown(stale, home.data.stat().st_uid, -1)
    with serving(home):
        assert ask(home, "SELECT 1") == 1


def test_a_data_folder_is_not_opened_with_another_major_version(home, monkeypatch):
    source = origin_of(home).source
    (home.data / "PG_VERSION").write_text("14\n")
    monkeypatch.setenv("PATH", "")  # or conda would be asked for that version
    with pytest.raises(StartError, match=rf"needs PostgreSQL 14 \({source}\)"):
        PrivatePostgres(home)


def test_a_server_that_cannot_start_gives_its_reason(home):
    with (home.data / "postgresql.conf").open("a") as settings:
        settings.write("work_mem = plenty\n")
    with pytest.raises(StartError, match=r"postgresql\.conf.*server\.log"), serving(home):
        pass


def test_failed_statements_stay_out_of_the_log(home):
    with serving(home), pytest.raises(psycopg.DataError):
        ask(home, "SELECT 'a private remark'::integer")
    assert "a private remark" not in home.postgres_log.read_text()
