"""A model's host: the official MCP client, over each transport."""

import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import httpx2
import mcp
from anyio.from_thread import start_blocking_portal
from mcp.client.streamable_http import streamable_http_client

from memorysite_client.mcp.server import MemoryServer
from memorysite_client.mcp.upstream import Upstream
from tests.service import PATIENCE_SECONDS

PROGRAM = str(Path(sys.executable).with_name("memorysite-mcp"))


class Model:
    """Calls tools as a model's host does, without `await`."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content or result.content[0].text

    def error(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.content
        return result.content[0].text

    def recalls(self, query, **arguments):
        return [
            each["content"] for each in self.call("recall", query=query, **arguments)["results"]
        ]


@contextmanager
def connected(server, **options):
    client = mcp.Client(server, read_timeout_seconds=PATIENCE_SECONDS, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Model(portal, client)


def over_stdio(home, *flags, cwd=None):
    variables = {"MEMORYSITE_HOME": str(home)}
    return mcp.StdioServerParameters(command=PROGRAM, args=list(flags), env=variables, cwd=cwd)


@asynccontextmanager
async def over_http(port, key):
    headers = {"Authorization": f"Bearer {key}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=PATIENCE_SECONDS, trust_env=False) as web,
        streamable_http_client(f"http://127.0.0.1:{port}/mcp", http_client=web) as streams,
    ):
        yield streams


def in_process(url=None, **options):
    return connected(MemoryServer(Upstream(url, callers_bring_keys=False), **options))
