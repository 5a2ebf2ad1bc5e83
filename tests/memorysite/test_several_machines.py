"""Two web processes and two workers that share only Valkey, and PostgreSQL behind PgBouncer."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from memorysite.runtime.account import Account
from memorysite.runtime.home import OWNER_ROLE, SOCKET_PORT
from memorysite.runtime.programs import CELERY
from tests import programs, stores
from tests.memorysite.scraping import TOKEN, read_metrics
from tests.model_server import ModelServer
from tests.outside import Outside
from tests.receiver import Receiver
from tests.service import PATIENCE_SECONDS, eventually, free_port

REQUEST_ID = "0123456789abcdef0123456789abcdef"
# Few connections, taken in turn, so that each transaction gets another's.
POOLER = """
[databases]
{name} = host={socket} port={postgres} user={name}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 5
server_round_robin = 1
"""


@contextmanager
def pgbouncer(outside, folder):
    """Gives its URL. Like PostgreSQL, it refuses to run as root."""
    program, account, port = programs.on_path("pgbouncer"), Account.for_postgres(), free_port()
    folder.mkdir()
    descriptors = [os.open(each, os.O_RDONLY) for each in (folder, outside.server.socket)]
    own, socket = map(account.name_for, (folder, outside.server.socket), descriptors)
    (folder / "ini").write_text(
        POOLER.format(name=outside.name, socket=socket, postgres=SOCKET_PORT, port=port)
    )
    account.take(folder)
    who = programs.as_(account)
    log = folder.with_suffix(".log")
    with programs.started([program, f"{own}/ini"], log, port=port, pass_fds=descriptors, **who):
        for descriptor in descriptors:
            os.close(descriptor)
        yield f"postgresql://{outside.name}@127.0.0.1:{port}/{outside.name}"


class Cluster:
    def __init__(self, stack, server, folder):
        self.stack, self.folder = stack, folder
        outside = Outside(server, folder / "home")
        self.installation = outside.installation
        self.broker = stack.enter_context(stores.valkey(folder / "valkey.log"))
        self.installation.environment |= {
            "DATABASE_URL": stack.enter_context(pgbouncer(outside, folder / "pgbouncer")),
            "MEMORYSITE_MIGRATION_DATABASE_URL": outside.url(OWNER_ROLE),
            "REDIS_URL": self.broker.url,
            "MEMORYSITE_PREPARED_STATEMENTS": "false",
            "MEMORYSITE_METRICS_TOKEN": TOKEN,
            "MEMORYSITE_PRIVATE_TARGETS": "127.0.0.1",
            "MEMORYSITE_LOG_FORMAT": "json",
            "MEMORYSITE_LOG_LEVEL": "INFO",
        }
        self.command("migrate")
        self.worker("quick,models")
        self.ports = [free_port(), free_port()]
        for port in self.ports:
            server = ["-m", "granian", "--interface=wsgi", "--blocking-threads=4", f"--port={port}"]
            self.start(f"web{port}", [sys.executable, *server, "memorysite.wsgi:application"])
        for port in self.ports:
            eventually(lambda port=port: programs.is_listening(port))

    def start(self, name, command, **variables):
        """Each has a home of its own, as on a machine of its own."""
        environment = self.installation.environment | {"MEMORYSITE_HOME": str(self.folder / name)}
        log = self.folder / f"{name}.log"
        return self.stack.enter_context(programs.started(command, log, env=environment | variables))

    def worker(self, queues, **variables):
        options = ["--pool=threads", "--concurrency=3", f"--queues={queues}"]
        self.start(queues, [sys.executable, *CELERY, "worker", *options], **variables)

    def log_of(self, name):
        lines = (self.folder / f"{name}.log").read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def command(self, *arguments):
        result = self.installation.run(*arguments)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def tenant(self, slug):
        """A client for each web process."""
        return self.clients(json.loads(self.command("createtenant", slug, "--json"))["key"])

    def clients(self, key):
        options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False}
        return [
            self.stack.enter_context(
                httpx.Client(
                    base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, **options
                )
            )
            for port in self.ports
        ]


@pytest.fixture(scope="module")
def cluster(database, parser, tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(stack, database, tmp_path_factory.mktemp("cluster"))


@pytest.fixture(scope="module")
def acme(cluster):
    return cluster.tenant("acme")


@pytest.fixture(scope="module")
def globex(cluster):
    return cluster.tenant("globex")


def post(client, path, headers=None, **body):
    return client.post(f"/v1{path}", json=body, headers=headers).raise_for_status().json()


def recall(client, query, **fields):
    return [each["content"] for each in post(client, "/search", query=query, **fields)["results"]]


def status(client, job_id):
    return client.get(f"/v1/jobs/{job_id}").json()["status"]


def say(client, text, **fields):
    messages = [{"role": "user", "content": text}]
    return post(client, "/messages", session_id="chat", messages=messages, **fields)["job_id"]


def test_tenants_that_share_pooled_connections_read_their_writes_and_never_cross(acme, globex):
    def write_here_and_read_there(number):
        name, clients = [("acme", acme), ("globex", globex)][number % 2]
        writer, reader = clients[:: 1 if number % 4 < 2 else -1]
        text = f"Parcel {number} of {name}"
        post(writer, "/memories", content=text, user_id="ann")
        found = recall(reader, "parcel", user_id="ann", top_k=100)
        return text in found and all(each.endswith(name) for each in found)

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(write_here_and_read_there, range(48)))


def test_one_tenants_waiting_document_holds_up_no_message(cluster, acme, globex):
    document = post(acme[0], "/documents", name="menu", content="We serve tea.", user_id="bob")
    job = say(globex[0], "I live in Leeds.", user_id="cy", headers={"X-Request-ID": REQUEST_ID})
    eventually(lambda: status(globex[1], job) == "succeeded")
    assert status(acme[1], document["job_id"]) == "queued"
    cluster.worker("documents,periodic")
    eventually(lambda: status(acme[1], document["job_id"]) == "succeeded")
    assert "We serve tea." in recall(acme[1], "tea", user_id="bob")
    [turn] = (line for line in cluster.log_of("quick,models") if line.get("job_id") == job)
    assert (turn["request_id"], turn["tenant"]) == (REQUEST_ID, "globex")


def test_webhooks_and_exports_keep_no_lock_in_the_pool(acme):
    with Receiver() as receiver:
        hook = post(acme[0], "/webhooks", url=receiver.url, events=["memory.created"])
        for number in range(6):
            client = acme[number % 2]
            memory = post(client, "/memories", content=f"Ticket {number}", user_id="dee")
            eventually(lambda memory=memory: memory["id"] in receiver.ids("memory.created"))
            assert f"Ticket {number}" in client.get("/v1/export", params={"user_id": "dee"}).text
        acme[0].delete(f"/v1/webhooks/{hook['id']}").raise_for_status()


def test_the_rate_limit_is_shared(cluster):
    clients = cluster.tenant("small")
    cluster.command("setquota", "small", "--requests-per-minute", "6")
    statuses = [clients[number % 2].get("/v1/usage").status_code for number in range(8)]
    assert statuses == [200] * 6 + [429] * 2


def test_either_web_process_reports_the_metrics_of_all(cluster, acme):
    first, _ = cluster.clients(TOKEN)
    say(acme[0], "I keep bees.", user_id="eve")
    for client in (*acme, acme[1]):
        client.get("/v1/memories").raise_for_status()

    def is_all_there():
        value = read_metrics(first.get("/metrics").text)
        listed = value("requests_total", route="/v1/memories", method="GET")
        return listed == 3 and value("job_turns_total", kind="analyse")

    eventually(is_all_there)


def test_writes_outlast_valkey_and_workers_come_back_to_it(cluster, acme):
    cluster.broker.kill()
    waiting = say(acme[0], "I play the oboe.", user_id="fay")
    assert "I play the oboe." in recall(acme[1], "oboe", user_id="fay")
    cluster.broker.start()
    cluster.start("beat", [sys.executable, *CELERY, "beat"])
    eventually(lambda: status(acme[1], waiting) == "succeeded")


def test_a_worker_fetches_the_reranker_or_says_why_not(cluster, tmp_path):
    with ModelServer() as no_hub:
        hub = {"HF_ENDPOINT": no_hub.url, "HF_HOME": str(tmp_path)}
        cluster.worker("none", MEMORYSITE_RERANKER="no/model", **hub)
        eventually(lambda: "no/model could not be downloaded" in str(cluster.log_of("none")))
