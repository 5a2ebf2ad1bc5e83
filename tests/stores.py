"""Real OpenSearch and Valkey, ArcadeDB's Bolt plugin in Neo4j's place, and a switch for them.

`NEO4J_TEST_URL` names a real Neo4j to use instead.
"""

import os
import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from urllib.parse import urlsplit

from memorysite.runtime.account import Account
from tests import programs
from tests.service import eventually, free_port

# Enough for tests, and quick to start.
JAVA = ["-Xms256m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


@contextmanager
def opensearch(log):
    prefix = programs.from_conda_forge("opensearch=3.5", "opensearch").parents[1]
    home, account, port = prefix / "libexec/opensearch", Account.for_postgres(), free_port()
    (home / "plugins").mkdir(exist_ok=True)
    # Not under pytest's folder, which the account that it runs as cannot enter.
    with TemporaryDirectory(prefix="memorysite-opensearch-") as folder:
        config = Path(shutil.copytree(home / "config", Path(folder, "config")))
        options = [*JAVA, "-javaagent:agent/opensearch-agent.jar", f"-Djava.io.tmpdir={folder}"]
        (config / "jvm.options").write_text("\n".join(options))
        account.take(Path(folder))
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": f"{folder}/data",
            "path.logs": f"{folder}/logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(config),
            "OPENSEARCH_TMPDIR": folder,
        }
        command = [
            home / "bin/opensearch",
            *(f"-E{name}={value}" for name, value in settings.items()),
        ]
        options = {"env": environment, "cwd": folder, **programs.as_(account)}
        with programs.Server(f"http://127.0.0.1:{port}", command, log, **options) as server:
            yield server


@contextmanager
def neo4j(log, *, as_own_process=False):
    if not as_own_process and (url := os.environ.get("NEO4J_TEST_URL")):
        yield SimpleNamespace(url=url)
        return
    wheel, port = Path(find_spec("arcadedb_embedded").origin).parent, free_port()
    settings = {
        "server.rootPassword": "for-the-tests",
        "server.defaultDatabases": "neo4j[root]",
        "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
        "server.httpIncomingHost": "127.0.0.1",
        "server.httpIncomingPort": free_port(),
        "bolt.defaultDatabase": "neo4j",
        "bolt.host": "127.0.0.1",
        "bolt.port": port,
    }
    command = [wheel / "jre/bin/java", *JAVA, "-cp", f"{wheel}/jars/*"]
    command += [f"-Darcadedb.{name}={value}" for name, value in settings.items()]
    command.append("com.arcadedb.server.ArcadeDBServer")
    url = f"bolt://root:for-the-tests@127.0.0.1:{port}"
    with programs.Server(url, command, log, cwd=log.parent) as server:
        eventually(lambda: "Server started" in log.read_text())
        yield server


@contextmanager
def valkey(log):
    program, port = programs.from_conda_forge("valkey-server", "valkey-server"), free_port()
    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with programs.Server(f"redis://127.0.0.1:{port}/0", command, log) as server:
        yield server


class Switch:
    """Passes connections on to a server, unless it is "down" or "hung"."""

    def __init__(self, url):
        parts = urlsplit(url)
        self.state, self._target = "up", (parts.hostname, parts.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        login, at, _ = parts.netloc.rpartition("@")
        self.url = f"{parts.scheme}://{login}{at}127.0.0.1:{self._listener.getsockname()[1]}"
        self._open = []
        threading.Thread(target=self._accept, daemon=True).start()

    def turn(self, state):
        self.state = state
        while self._open:
            with suppress(OSError), self._open.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.turn("down")
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._open.append(client)
                if self.state == "down":
                    client.close()
                elif self.state == "up":
                    self._open.append(server := socket.create_connection(self._target))
                    for ends in [(client, server), (server, client)]:
                        threading.Thread(target=_copy, args=ends, daemon=True).start()


def _copy(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(65536):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)
