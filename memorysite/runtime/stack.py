"""Run the whole service on one machine: the steps of `memorysite up`."""

import os
import sys
import time
from pathlib import Path
from typing import NoReturn

from django.conf import settings
from django.core.management import call_command
from django.db import connections

from memories import embedders
from memories.extraction import parser
from memorysite import proxy
from memorysite.backup import upgrades
from memorysite.config import Config
from memorysite.runtime import local_access, mcp, network, programs, roster, welcome
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home
from memorysite.runtime.postgres import PrivatePostgres
from memorysite.runtime.supervisor import Supervisor
from tenants import secret_keys
from tenants.errors import Unavailable
from tenants.rls import require_ordinary_role

READY_TIMEOUT_SECONDS = 120
TEND_EVERY_SECONDS = 0.25
TIDY_EVERY_SECONDS = 3600


def run(config: Config, *, hold_credentials: bool = False) -> NoReturn:
    """Serve until interrupted."""
    home = Home(config.home)
    mcp.require_startable(config)
    with home.claim(), Supervisor() as supervisor:
        network.require_free_port(config)
        # A power cut can leave a message empty, which ends a worker. No job depends on one.
        for left in filter(Path.is_file, home.broker.rglob("*")):
            left.unlink(missing_ok=True)
        if not config.database_url:
            PrivatePostgres(home).start(supervisor)
        _prepare_database(config, home)
        later = "Search uses keywords for now, and memories are embedded later."
        _fetch_model("embedding model", config.embedder, meanwhile=later)
        if config.reranker:
            _fetch_model("reranker", config.reranker, meanwhile="Searches are not reranked.")
        _fetch_parser(config.parser)
        network.require_free_port(config)  # again, since a first start takes a while
        supervisor.start(programs.web(config))
        if mcp_origin := mcp.origin(config):
            supervisor.start(programs.mcp(config))
            _wait_until_ready(mcp_origin, supervisor)
        _wait_until_ready(config.url, supervisor)
        # Only now: on two cores their imports would hold the web server back, and jobs can wait.
        supervisor.start(programs.worker(config))
        supervisor.start(programs.beat())
        _record(config, supervisor)
        if not hold_credentials:
            welcome.show(home, config.url)
        if config.is_behind_tls and not config.public_url:
            _warn(proxy.NEEDS_TLS)
        if mcp_origin:
            print(f"MCP is served at {mcp_origin}{mcp.PATH}.", flush=True)
        print(f"Memorysite is ready at {config.url} (Ctrl-C stops it).", flush=True)
        _supervise(config, supervisor)


def _prepare_database(config: Config, home: Home) -> None:
    try:
        if not config.database_url:
            upgrades.back_up_if_behind(config)
        call_command("migrate", verbosity=0, interactive=False)
        require_ordinary_role()
        if not config.secret_key:
            settings.SECRET_KEY = home.create_secret_key()
        is_first_start = welcome.prepare(home)
        local_access.publish(home, config.url, is_new_database=is_first_start)
    finally:
        connections.close_all()
    if not config.secret_key and not is_first_start:
        _warn(
            "This database has tenants, but the secret key is new, so their API keys will be "
            "refused. Set MEMORYSITE_SECRET_KEY to the earlier key."
        )


def _fetch_model(kind: str, name: str, *, meanwhile: str) -> None:
    if embedders.is_ready(name):
        return
    print(f"Fetching the {kind} {name}...", flush=True)
    try:
        embedders.fetch(name, progress=True)
    except embedders.EmbedderUnavailable as error:
        _warn(f"{error} {meanwhile}")


def _fetch_parser(name: str) -> None:
    if parser.is_ready(name):
        return
    print(f"Fetching the parser {name}...", flush=True)
    try:
        parser.fetch(name, progress=True)
    except Unavailable as error:
        _warn(f"{error} Until then, facts are extracted only where there is a language model.")


def _wait_until_ready(url: str, supervisor: Supervisor) -> None:
    deadline = time.monotonic() + READY_TIMEOUT_SECONDS
    while not network.is_ready(url):
        if ended := supervisor.ended():
            raise StartError(f"The {ended[0]} process ended as it started: see its output above.")
        if time.monotonic() > deadline:
            raise StartError(
                f"{url}/readyz was not ready after {READY_TIMEOUT_SECONDS} s: "
                "set MEMORYSITE_LOG_LEVEL=INFO to see more."
            )
        time.sleep(0.05)


def _supervise(config: Config, supervisor: Supervisor) -> NoReturn:
    tidy_at = time.monotonic()
    while True:
        if time.monotonic() >= tidy_at:
            upgrades.delete_old(Home(config.home))
            tidy_at += TIDY_EVERY_SECONDS
        before = supervisor.pids()
        supervisor.tend()
        if supervisor.pids() != before:
            _record(config, supervisor)
        time.sleep(TEND_EVERY_SECONDS)


def _record(config: Config, supervisor: Supervisor) -> None:
    pids = {"up": os.getpid(), **supervisor.pids()}
    running = roster.Roster(config.url, pids, mcp.origin(config), secret_keys.mark())
    roster.write(Home(config.home), running)


def _warn(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
