"""A throwaway database for a benchmark that calls the product's actions, so as to set its clock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command
from django.db import connections

from memorysite import config
from memorysite.runtime.home import Home
from memorysite.runtime.postgres import PrivatePostgres
from memorysite.runtime.supervisor import Supervisor


@contextmanager
def private_database() -> Iterator[None]:
    """Set Django up with the shipped defaults. A child process need only call `django.setup`."""
    with TemporaryDirectory(prefix="memorysite-bench-") as folder:
        home = Home(Path(folder))
        home.broker.mkdir()
        home.create_secret_key()
        for variable in config.variables():
            os.environ.pop(variable, None)
        os.environ.update(MEMORYSITE_HOME=folder, DJANGO_SETTINGS_MODULE="memorysite.settings")
        # Nothing here outlives the run, so no commit need wait for the disk.
        os.environ["PGOPTIONS"] = "-c synchronous_commit=off"
        django.setup()
        with home.claim(), Supervisor() as supervisor:
            PrivatePostgres(home).start(supervisor)
            call_command("migrate", verbosity=0)
            try:
                yield
            finally:
                connections.close_all()
