"""The findings of `memorysite doctor`. Looking changes nothing, and needs nothing to run."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import redis
from django import db
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.migrations.executor import MigrationExecutor

from memories import embedders
from memories.extraction import parser
from memorysite.config import Config
from memorysite.runtime import diagnosis, local_access, mcp, network, postgres, roster
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home
from tenants import jobs, mail_server, projections
from tenants.models import Projection, ProjectionState
from tenants.rls import require_ordinary_role

START = "Run `memorysite up`."
MIGRATE = "Run `memorysite migrate`."
LOW_DISK_BYTES = 500_000_000
SHORTEST_SECRET_KEY = 32
LATE_JOB_SECONDS = 600
BROKER_TIMEOUT_SECONDS = 3


class State(StrEnum):
    ON = "on"
    OFF = "off"
    # Set up, but wrongly: starting the service would not mend it.
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    detail: str
    remedy: str | None = None


def examine(config: Config) -> list[Finding]:
    running = roster.read(Home(config.home))
    return [
        _home(config),
        _secret_key(config),
        *_database(config),
        _embedder(config.embedder),
        _reranker(config),
        _parser(config.parser),
        _language_model(config),
        _mail(config),
        _broker(config),
        _metrics(config),
        _web(running.url if running else config.url),
        _process("worker", running),
        _process("beat", running),
        _mcp(config, running),
    ]


def _home(config: Config) -> Finding:
    home = config.home
    if not home.exists():
        return Finding("home", State.OFF, f"{home} does not exist yet.", START)
    if not os.access(home, os.W_OK):
        remedy = "Run as its owner, or change MEMORYSITE_HOME."
        return Finding("home", State.FAULT, f"{home} is not writable.", remedy)
    free = shutil.disk_usage(home).free
    detail = f"{home}, with {free / 1e9:.1f} GB free."
    if free < LOW_DISK_BYTES:
        return Finding("home", State.FAULT, detail, "Make room on that disk.")
    return Finding("home", State.ON, detail)


def _secret_key(config: Config) -> Finding:
    home = Home(config.home)
    if not config.secret_key:
        remedy = "Run `memorysite up`, or set MEMORYSITE_SECRET_KEY."
        return Finding("secret key", State.OFF, "There is none yet.", remedy)
    if len(config.secret_key) < SHORTEST_SECRET_KEY:
        remedy = f"Use {SHORTEST_SECRET_KEY} random characters or more: see `rotatesecret`."
        return Finding("secret key", State.FAULT, "It is short enough to guess.", remedy)
    from_file = config.secret_key == home.read_secret_key()
    source = home.secret_key if from_file else "MEMORYSITE_SECRET_KEY"
    return Finding("secret key", State.ON, f"From {source}.")


def _database(config: Config) -> Iterator[Finding]:
    try:
        origin = None if config.database_url else postgres.origin_of(Home(config.home))
        version = _value("SHOW server_version")
    except StartError as error:
        yield Finding("database", State.FAULT, str(error))
    except db.OperationalError as error:
        if config.database_url:
            detail = diagnosis.explain(error) or str(error)
            remedy = "Start the server, or correct the URL; `memorysite migrate` makes the role."
            yield Finding("database", State.FAULT, detail, remedy)
        else:
            yield Finding("database", State.OFF, "The private PostgreSQL is not running.", START)
    else:
        place = f"private ({origin.source})" if origin else "from DATABASE_URL"
        yield Finding("database", State.ON, f"PostgreSQL {version}, {place}.")
        yield _pgvector()
        yield _role()
        yield (migrations := _migrations())
        if migrations.state is State.ON:
            yield _jobs()
            yield from map(_projection, settings.PROJECTIONS)
            if config.secret_key:
                yield _local_key(Home(config.home))


def _value(query: str) -> str | None:
    with db.connection.cursor() as cursor:
        cursor.execute(query)
        row = cursor.fetchone()
    return row[0] if row else None


def _pgvector() -> Finding:
    if version := _value("SELECT extversion FROM pg_extension WHERE extname = 'vector'"):
        return Finding("pgvector", State.ON, f"Version {version}.")
    return Finding("pgvector", State.OFF, "The database lacks the vector extension.", MIGRATE)


def _role() -> Finding:
    try:
        require_ordinary_role()
    except ImproperlyConfigured as error:
        return Finding("role", State.FAULT, "It bypasses row-level security.", str(error))
    role = _value("SELECT current_user")
    return Finding("role", State.ON, f"{role} is held by row-level security.")


def _migrations() -> Finding:
    try:
        executor = MigrationExecutor(db.connection)
    except db.ProgrammingError:
        return Finding("migrations", State.OFF, "The role may not read the tables.", MIGRATE)
    if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return Finding("migrations", State.OFF, f"{len(plan)} not applied.", MIGRATE)
    return Finding("migrations", State.ON, "All applied.")


def _jobs() -> Finding:
    backlog = jobs.backlog()
    detail = f"{backlog.queued} queued, {backlog.running} running, {backlog.failed} failed."
    waited = backlog.oldest_queued_seconds or 0
    if waited > LATE_JOB_SECONDS:
        detail += f" The oldest has waited {waited // 60:.0f} minutes."
        remedy = "See that a worker and Beat run, and read the worker's log."
        return Finding("jobs", State.FAULT, detail, remedy)
    return Finding("jobs", State.ON, detail)


def _projection(name: str) -> Finding:
    variable = f"{name.upper()}_URL"
    states = set(Projection.objects.filter(store=name).values_list("state", flat=True))
    if name not in projections.configured():
        if states - {ProjectionState.RETIRED}:
            remedy = f"Set {variable} again, or run `memorysite reindex {name} --stop`."
            return Finding(name, State.FAULT, "Changes for it are piling up.", remedy)
        return Finding(name, State.OFF, "PostgreSQL does its work.", f"Set {variable}.")
    if ProjectionState.LIVE not in states:
        remedy = f"A worker builds it, or `memorysite reindex {name}` does."
        return Finding(name, State.OFF, "It has not been built yet.", remedy)
    lag = projections.lag(name)
    detail = f"{lag.changes:,} changes and {lag.seconds:.0f} s behind."
    if not lag.is_up or lag.seconds > LATE_JOB_SECONDS:
        remedy = f"See that it and a worker run, and that {variable} is right."
        return Finding(name, State.FAULT, detail if lag.is_up else f"Down, {detail}", remedy)
    return Finding(name, State.ON, detail)


def _local_key(home: Home) -> Finding:
    key = local_access.read_key(home)
    if key is None:
        detail = f"There is none in {home.local_access}, so clients need MEMORYSITE_API_KEY."
        remedy = "`memorysite up` writes one, if the first tenant has an agent named default."
        return Finding("local key", State.OFF, detail, remedy)
    if reason := local_access.refusal(key):
        remedy = f"For a new one, delete {home.local_access} and restart `memorysite up`."
        return Finding("local key", State.OFF, reason, remedy)
    return Finding("local key", State.ON, f"In {home.local_access}, for this user's clients.")


def _embedder(name: str) -> Finding:
    if embedders.is_ready(name):
        return Finding("embedder", State.ON, f"{name}, for new tenants.")
    return Finding(
        "embedder",
        State.OFF,
        f"{name} is not on this machine, so search uses keywords only.",
        "Run `memorysite up` where it can reach huggingface.co, "
        "or set MEMORYSITE_EMBEDDER to a model's folder or to `fast`.",
    )


def _reranker(config: Config) -> Finding:
    name = config.reranker
    if name is None:
        detail = "None, so a search that asks for `rerank` is answered without."
        return Finding("reranker", State.OFF, detail, "Set MEMORYSITE_RERANKER.")
    if not embedders.is_ready(name):
        remedy = "Run `memorysite up` where it can reach huggingface.co, or name a model's folder."
        return Finding("reranker", State.OFF, f"{name} is not on this machine.", remedy)
    return Finding("reranker", State.ON, f"{name}, for {config.rerank_seconds:g} s at most.")


def _metrics(config: Config) -> Finding:
    if not config.metrics_token:
        return Finding("metrics", State.OFF, "Not served.", "Set MEMORYSITE_METRICS_TOKEN.")
    return Finding("metrics", State.ON, f"At {config.url}/metrics.")


def _parser(name: str) -> Finding:
    if parser.is_ready(name):
        return Finding("parser", State.ON, f"{name}, for tenants with no language model.")
    return Finding(
        "parser",
        State.OFF,
        f"{name} is not on this machine, so facts need a language model.",
        "Run `memorysite up` where it can reach huggingface.co or conda-forge, "
        "or set MEMORYSITE_PARSER to a spaCy pipeline's folder.",
    )


def _language_model(config: Config) -> Finding:
    choice = config.language_model
    if choice is None:
        detail = "None, so the parser finds facts and summaries are extractive."
        remedy = "Set MEMORYSITE_LLM_MODEL, or run `memorysite setmodel` for one tenant."
        return Finding("language model", State.OFF, detail, remedy)
    place = f" at {choice.base_url}" if choice.base_url else ""
    key = "MEMORYSITE_LLM_API_KEY" if choice.api_key else "the provider's own variable, if any"
    detail = f"{choice.model}{place}, with the key in {key}. It was not called."
    return Finding("language model", State.ON, detail)


def _mail(config: Config) -> Finding:
    if config.smtp_url is None:
        detail = "None, so an inviter is shown the link, and only the operator resets passwords."
        remedy = "Set MEMORYSITE_SMTP_URL, MEMORYSITE_MAIL_FROM and MEMORYSITE_PUBLIC_URL."
        return Finding("e-mail", State.OFF, detail, remedy)
    server = mail_server.parse(config.smtp_url)
    detail = (
        f"From {config.mail_from} through {server.host}:{server.port}, which was not called. "
        f"Links lead to {config.link_base}. Sign-up is {'on' if config.sign_up else 'off'}."
    )
    return Finding("e-mail", State.ON, detail)


def _broker(config: Config) -> Finding:
    if not config.redis_url:
        folder = config.broker_folder
        if not folder.is_dir():
            remedy = "Run `memorysite up`, or set REDIS_URL."
            return Finding("broker", State.OFF, f"{folder} does not exist yet.", remedy)
        return Finding("broker", State.ON, f"Files in {folder}. REDIS_URL would replace them.")
    try:
        with redis.Redis.from_url(
            config.redis_url,
            socket_connect_timeout=BROKER_TIMEOUT_SECONDS,
            socket_timeout=BROKER_TIMEOUT_SECONDS,
        ) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        detail = f"Redis does not answer ({type(error).__name__})."
        return Finding("broker", State.FAULT, detail, "Start Redis, or correct REDIS_URL.")
    return Finding("broker", State.ON, "Redis, from REDIS_URL.")


def _web(url: str) -> Finding:
    if network.is_ready(url):
        return Finding("web", State.ON, f"Ready at {url}.")
    return Finding("web", State.OFF, f"Nothing is ready at {url}.", START)


def _mcp(config: Config, running: roster.Roster | None) -> Finding:
    origin = running.mcp_origin if running else mcp.origin(config)
    if origin is None:
        detail = "Not served over HTTP. Over stdio, `memorysite-mcp` needs no port."
        remedy = "Run `memorysite up --mcp`, or set MEMORYSITE_MCP_PORT."
        return Finding("mcp", State.OFF, detail, remedy)
    if network.is_ready(origin):
        return Finding("mcp", State.ON, f"Ready at {origin}{mcp.PATH}.")
    detail = f"Nothing is ready at {origin}{mcp.PATH}."
    if running:
        return Finding("mcp", State.FAULT, detail, "Read the output of `memorysite up`.")
    try:
        mcp.require_startable(config)
    except StartError as error:
        return Finding("mcp", State.FAULT, str(error))
    return Finding("mcp", State.OFF, detail, START)


def _process(name: str, running: roster.Roster | None) -> Finding:
    if running is None:
        return Finding(name, State.OFF, "`memorysite up` is not running on this home.", START)
    if name not in running.pids:
        return Finding(name, State.FAULT, "It has ended.", "Read the output of `memorysite up`.")
    return Finding(name, State.ON, f"Process {running.pids[name]}.")
