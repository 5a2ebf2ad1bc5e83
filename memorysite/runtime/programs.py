"""The command lines of the web server, the worker, Beat and the MCP server."""

import os
import subprocess
import sys

from memorysite.config import Config
from memorysite.runtime.supervisor import Program

# Django's checks would load the whole API and console into processes that serve neither.
CELERY = (
    "-m",
    "celery",
    "--quiet",
    "--no-color",
    "--skip-checks",
    "--app",
    "memorysite.celery:app",
)
# Threads that a busy spell started stay for the next one. This is Granian's maximum.
THREAD_IDLE_SECONDS = 600
REQUEST_GRACE_SECONDS = 10
# Celery's warning concerns pickled messages, which the worker does not accept.
ROOT_WARNING = "ignore:You're running the worker with superuser privileges"


def web(config: Config) -> Program:
    return _python(
        "web",
        *("-m", "granian", "--interface=wsgi", "--http=1", "--no-ws"),
        f"--host={config.host}",
        f"--port={config.port}",
        f"--workers={config.web_workers}",
        f"--blocking-threads={config.web_threads}",
        f"--blocking-threads-idle-timeout={THREAD_IDLE_SECONDS}",
        f"--workers-kill-timeout={REQUEST_GRACE_SECONDS}",
        "--respawn-failed-workers",
        f"--log-level={config.log_level.lower()}",
        "memorysite.wsgi:application",
    )


def worker(config: Config) -> Program:
    return _python(
        "worker",
        *("-W", ROOT_WARNING, *CELERY, "worker"),
        # Threads share one copy of each model, and jobs mostly wait with the GIL released.
        "--pool=threads",
        f"--concurrency={config.worker_threads}",
        # Job rows coordinate the workers, so they have nothing to tell each other.
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
        # Someone is waiting for a search, and nobody for a job.
        niceness=5,
    )


def beat() -> Program:
    return _python("beat", *CELERY, "beat")


def mcp(config: Config) -> Program:
    return _python(
        "mcp",
        *("-m", "memorysite_client.mcp", "--http"),
        f"--url={config.url}",
        f"--host={config.host}",
        f"--port={config.mcp_port}",
        *(f"--allowed-host={name}" for name in config.allowed_hosts),
        f"--log-level={config.log_level}",
        # It talks only to the web server beside it, and its callers' keys are for no proxy.
        variables={"no_proxy": "*"},
    )


def _python(
    name: str, *arguments: str, niceness: int = 0, variables: dict[str, str] | None = None
) -> Program:
    def launch() -> subprocess.Popen[bytes]:
        # -P: a graph.py or celery.py in the folder where `up` was typed must not be imported.
        process = subprocess.Popen(
            [sys.executable, "-u", "-P", *arguments],
            env=os.environ | (variables or {}),
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + niceness)
        return process

    return Program(name, launch)
