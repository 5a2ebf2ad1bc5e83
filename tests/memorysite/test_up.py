"""`memorysite up`, used as a person would use it."""

import json
import re
import signal
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection

import httpx
import psutil
import pytest

from memorysite.runtime import network
from tests.service import Installation, eventually, free_port, is_alive, sentence


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("up") / "home").up() as service:
        yield service


def remember(client, content, user="bob"):
    response = client.post("/v1/memories", json={"content": content, "user_id": user})
    assert response.status_code == 201, response.text


def search(client, query, user="bob"):
    response = client.post("/v1/search", json={"query": query, "user_id": user})
    assert response.status_code == 200, response.text
    return response.json()


def erase(client, user):
    job = client.delete(f"/v1/users/{user}").json()["job_id"]
    eventually(lambda: client.get(f"/v1/jobs/{job}").json()["status"] in ("succeeded", "failed"))
    return client.get(f"/v1/jobs/{job}").json()["status"]


def test_the_printed_curl_line_stores_a_memory_and_finds_it(service):
    [line] = re.findall(r"^curl .*$", service.output, re.MULTILINE)
    pasted = subprocess.run(["sh", "-c", line], capture_output=True, text=True, check=True)
    stored, found = map(json.loads, pasted.stdout.splitlines())
    assert found["results"][0]["id"] == stored["id"]


def test_the_printed_login_opens_the_console(service):
    console = service.printed("Console")
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        form = browser.get(console)
        page = browser.post(
            form.url,
            data={
                "username": service.printed("Login"),
                "password": service.printed("Password"),
                "csrfmiddlewaretoken": browser.cookies["csrftoken"],
            },
        )
        assert (page.status_code, page.url) == (200, console)
        stylesheet = re.search(r'href="(/static/[^"]+\.css)"', page.text)[1]
        assert browser.get(page.url.join(stylesheet)).status_code == 200


def test_the_worker_runs_a_job(service):
    with service.client() as client:
        remember(client, "Cleo keeps bees", user="cleo")
        assert erase(client, "cleo") == "succeeded"
        assert search(client, "bees", user="cleo")["results"] == []


def test_doctor_finds_everything_on_but_what_was_not_asked_for(service):
    report = json.loads(service.installation.run("doctor", "--json").stdout)
    not_on = {c["name"]: c["state"] for c in report["checks"] if c["state"] != "on"}
    optional = ("opensearch", "neo4j", "reranker", "language model", "e-mail", "metrics", "mcp")
    assert not_on == dict.fromkeys(optional, "off")
    assert {"pgvector", "role", "migrations", "jobs"} <= {c["name"] for c in report["checks"]}


def test_a_second_up_on_the_same_home_is_refused(service):
    assert "already running" in sentence(service.installation.run("up"))


def test_a_taken_port_is_refused(service, installation):
    port = str(service.installation.port)
    assert f"Port {port} is already in use" in sentence(
        installation.run("up", MEMORYSITE_PORT=port)
    )


def test_up_refuses_an_mcp_port_that_it_cannot_have(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = installation.run("up", "--mcp", MEMORYSITE_MCP_PORT=str(port))
    assert f"Port {port} is already in use" in sentence(result)
    assert "MEMORYSITE_MCP_PORT" in sentence(result)


@pytest.mark.parametrize("name", ["web", "worker", "beat", "database"])
def test_a_killed_child_is_restarted(service, name):
    with service.client() as client:
        remember(client, "Keeps bees", user=name)
    killed = eventually(lambda: service.pids().get(name))
    psutil.Process(killed).kill()
    eventually(lambda: service.pids().get(name) not in (None, killed))
    eventually(lambda: network.is_ready(service.installation.url))
    with service.client() as client:
        assert search(client, "bees", user=name)["results"]
        assert erase(client, name) == "succeeded"


def test_however_up_ends_no_child_stays_and_the_next_start_has_the_data(installation):
    with installation.up() as first, first.client() as client:
        remember(client, "Bob keeps bees")
    key = first.printed("API key")

    for how, status in [(signal.SIGKILL, -9), (signal.SIGINT, 0), (signal.SIGTERM, 0)]:
        with installation.up() as service:
            with service.client(key) as client:
                assert search(client, "bees")["results"]
            children = service.descendants()
            assert service.stop(how) == status
        if how == signal.SIGKILL:
            eventually(lambda children=children: not any(map(is_alive, children)))
        assert not any(map(is_alive, children))
        assert not re.search("Password|API key|ERROR|Traceback", service.output)


def test_credentials_survive_a_first_start_that_fails(installation):
    failed = installation.run("up", GRANIAN_BACKLOG="plenty")
    assert failed.returncode == 1
    assert "The web process ended as it started" in failed.stderr

    with installation.up() as service, service.client() as client:
        remember(client, "Bob keeps bees")
    assert not installation.home.welcome.exists()


def test_without_the_model_it_says_so_and_serves_keyword_search(installation, tmp_path):
    no_hub = {
        "MEMORYSITE_EMBEDDER": "",
        "MEMORYSITE_PARSER": "acme/absent",
        "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}",
        "HF_HUB_CACHE": str(tmp_path / "models"),
    }
    with installation.up(**no_hub) as service, service.client() as client:
        assert "Search uses keywords for now" in service.output
        assert "The parser acme/absent could not be fetched" in service.output
        remember(client, "Bob keeps bees")
        answer = search(client, "bees")
    assert answer["results"]
    assert answer["degraded"]


def test_a_refusal_that_needs_no_body_leaves_the_connection_usable(service):
    def late_body():
        time.sleep(0.2)
        yield b"{}"

    with closing(HTTPConnection("127.0.0.1", service.installation.port)) as connection:
        for path, status in [("/v1/nowhere", 404), ("/v1/search", 401), ("/v1/usage", 405)]:
            connection.request("POST", path, late_body(), {"Content-Length": "2"})
            with connection.getresponse() as response:
                assert (response.status, response.will_close) == (status, False)
                response.read()
