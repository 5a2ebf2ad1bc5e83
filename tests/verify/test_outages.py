"""A full disk, a database out of reach, a power cut and SIGTERM, on one `memorysite up`."""

import secrets
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

import httpx
import psutil
import pytest

from memorysite.runtime.home import APPLICATION_ROLE
from memorysite.runtime.local_access import read_key
from tests.model_server import ModelServer, streamed_reply
from tests.service import Installation, eventually, is_alive
from tests.verify.stack import as_owner, kill_all


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    """One that is small enough to fill."""
    folder = tmp_path_factory.mktemp("outages") / "disk"
    folder.mkdir()
    mount = ["mount", "--types", "tmpfs", "--options", "size=400m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        server.on_chat = lambda schema_name, data: {"summary": "Tea.", "verdicts": []}
        yield server


@pytest.fixture(scope="module")
def installation(disk, model, parser):
    (disk / "tmp").mkdir()
    variables = {"TMPDIR": str(disk / "tmp"), "MEMORYSITE_LLM_MODEL": "openai/scripted"}
    return Installation(disk / "home", **variables, **model.environment)


@contextmanager
def serving(installation):
    with installation.up() as service, service.client(read_key(installation.home)) as client:
        yield service, client


def remember(client, text):
    return client.post("/v1/memories", json={"content": text, "user_id": "ann"})


def listed(client):
    page = client.get("/v1/memories", params={"user_id": "ann", "limit": 200, "kind": "fact"})
    return {memory["content"] for memory in page.raise_for_status().json()["results"]}


def runs_a_job(client):
    note = {"name": secrets.token_hex(4), "content": "We serve tea."}
    job = client.post("/v1/documents", json=note).raise_for_status().json()["job_id"]
    return eventually(lambda: client.get(f"/v1/jobs/{job}").json()["status"] == "succeeded")


@contextmanager
def filled(disk):
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    try:
        yield
    finally:
        (disk / "ballast").unlink()


def test_outages_give_503_and_pass_with_no_restart(installation, disk):
    with serving(installation) as (service, client):
        web, kept = service.pids()["web"], set()
        with filled(disk):
            for number in range(150):
                text = f"Note {number} {secrets.token_hex(2_000)}"
                if (response := remember(client, text)).status_code != 201:
                    break
                kept.add(text)
            upload = client.post("/v1/imports", files={"file": ("a.csv", b"content\n" * 500_000)})
            for refused in (response, upload):
                assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        eventually(lambda: remember(client, "After the disk").is_success, pause=0.2)
        assert listed(client) == {*kept, "After the disk"}

        socket = next(installation.home.socket.glob(".s.PGSQL.????"))
        with as_owner(installation.home) as database:
            away = socket.rename(socket.with_name("away"))
            database.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s",
                [APPLICATION_ROLE],
            )
        key = client.headers["Authorization"].split()[1]
        answers = [
            remember(client, "During the outage"),
            client.post("/v1/search", json={"query": "note"}),
            client.get("/mem0/v1/ping/", headers={"Authorization": f"Token {key}"}),
            client.post("/api/token/", json={"email": "a@example.com", "password": "whichever"}),
            client.get("/admin/", headers={"Cookie": f"sessionid={'a' * 32}"}),
            client.get("/readyz"),
        ]
        assert [answer.status_code for answer in answers] == [503] * len(answers)
        assert client.get("/healthz").status_code == 200
        away.rename(socket)
        assert remember(client, "After the outage").status_code == 201
        assert runs_a_job(client)
        assert service.pids()["web"] == web


def test_it_starts_after_a_power_cut_and_stops_only_once_requests_are_answered(installation, model):
    acknowledged = set()

    def write(client):
        with suppress(httpx.TransportError):
            for number in count():
                remember(client, f"Cut {number}").raise_for_status()
                acknowledged.add(f"Cut {number}")

    with serving(installation) as (service, client), ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write, client)
        eventually(lambda: len(acknowledged) >= 10)
        processes = [psutil.Process(service.process.pid), *service.descendants()]
        kill_all(processes)
        writing.result()
    eventually(lambda: not any(map(is_alive, processes)))
    # What a file is left as when its name reached the disk and its bytes did not.
    for name in ("processes.json", "broker/1_cut.quick.msg", "postgres/data/postmaster.pid"):
        (installation.home.path / name).write_text("")

    with serving(installation) as (service, client):
        assert acknowledged <= listed(client)
        assert runs_a_job(client)
        go_on = threading.Event()
        model.on_talk = lambda request: streamed_reply("Tea, ", go_on, "of course.")
        asked = {"messages": [{"role": "user", "content": "Tea?"}], "user": "bob", "stream": True}
        with client.stream("POST", "/v1/chat/completions", json=asked) as reply:
            lines = reply.iter_lines()
            next(line for line in lines if "Tea, " in line)
            service.process.send_signal(signal.SIGTERM)
            eventually(lambda: "beat" not in service.pids())
            go_on.set()
            rest = "".join(lines)
        assert "of course." in rest
        assert rest.endswith("[DONE]")
        assert service.process.wait() == 0
        assert "restarting" not in service.output
