"""A pytest plugin: a real, migrated PostgreSQL for the whole run.

Tests use it as the application's role and really commit. Nothing is cleared between them,
so each one makes its own tenant.
"""

import os

import pytest
from django.core.management import call_command
from django.db import connections

from memorysite import config
from memorysite.runtime.home import Home
from memorysite.runtime.postgres import PrivatePostgres
from memorysite.runtime.supervisor import Supervisor


@pytest.fixture(scope="session")
def database(django_db_blocker):
    home = Home(config.load().home)
    with home.claim(), Supervisor() as supervisor, django_db_blocker.unblock():
        PrivatePostgres(home).start(supervisor)
        call_command("migrate", verbosity=0)
        yield home
        connections.close_all()


def pytest_sessionfinish(session):
    """In CI a skipped test is a failure, since nobody would notice that it never runs."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    is_worker = hasattr(session.config, "workerinput")
    if os.environ.get("CI") == "true" and not is_worker and reporter.stats.get("skipped"):
        reporter.write_line("\nTests may not be skipped in CI.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
