"""MCP over HTTP, where each caller brings a key."""

import anyio
import httpx
import mcp
import pytest

from memorysite_client.mcp import http
from memorysite_client.mcp.server import MemoryServer
from memorysite_client.mcp.upstream import Upstream
from tests.client.mcp.host import connected, over_http
from tests.service import PATIENCE_SECONDS


def post(port, headers):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    headers = {"Accept": "application/json, text/event-stream", **headers}
    url = f"http://127.0.0.1:{port}/mcp"
    return httpx.post(url, json=request, headers=headers, timeout=PATIENCE_SECONDS, trust_env=False)


def test_callers_over_http_never_share_a_key(running, api, user_id):
    pinned = running.command("createkey", "main", "default", "--user", f"not-{user_id}")["key"]
    api.add("Ada keeps bees", user_id=user_id)
    outcomes = {running.key: set(), pinned: set(), "ms_unknown": set()}

    async def ask(key):
        async with mcp.Client(over_http(running.mcp_port, key)) as client:
            for _ in range(5):
                result = await client.call_tool("recall", {"query": "bees", "user_id": user_id})
                text = result.content[0].text
                outcomes[key] |= {word for word in ("Ada", "pinned", "not known") if word in text}

    async def all_at_once():
        async with anyio.create_task_group() as callers:
            for key in outcomes:
                callers.start_soon(ask, key)

    anyio.run(all_at_once)
    assert list(outcomes.values()) == [{"Ada"}, {"pinned"}, {"not known"}]


@pytest.mark.parametrize("authorization", [None, "Bearer", "Basic YTpi"])
def test_a_request_without_a_key_is_refused(running, authorization):
    response = post(running.mcp_port, {"Authorization": authorization} if authorization else {})
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "Authorization: Bearer KEY" in response.json()["detail"]


def test_behind_the_gate_there_is_no_fallback_to_the_local_key_either(running, monkeypatch):
    monkeypatch.setenv("MEMORYSITE_API_KEY", running.key)
    with connected(MemoryServer(Upstream(None, callers_bring_keys=True))) as model:
        assert "Authorization: Bearer KEY" in model.error("recall", query="bees")


@pytest.mark.parametrize(
    ("headers", "status"),
    [({}, 200), ({"Host": "other.example"}, 421), ({"Origin": "https://other.example"}, 403)],
)
def test_foreign_hosts_and_origins_are_refused(running, headers, status):
    response = post(running.mcp_port, {"Authorization": f"Bearer {running.key}", **headers})
    assert response.status_code == status


@pytest.mark.parametrize(
    ("host", "names", "checks_host"),
    [
        ("::1", [], True),
        ("0.0.0.0", [], False),
        ("0.0.0.0", ["memory.example"], True),
        ("127.0.0.1", ["*"], False),
        ("127.0.0.1", [".example"], False),
    ],
)
def test_the_host_is_checked_where_its_names_are_known(host, names, checks_host):
    settings = http.security(host, names)
    assert (settings.validate_host, settings.validate_origin) == (checks_host, True)
    assert set(names) <= set(settings.allowed_hosts)
