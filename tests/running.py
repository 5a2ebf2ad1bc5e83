"""One `memorysite up` for all the tests of a process that use it from outside, as clients do."""

import uuid
from dataclasses import dataclass

import pytest

from tests.service import Installation, Service, free_port


@dataclass(frozen=True)
class Running:
    """Tests keep apart by a `user_id` of their own, or else by a tenant, which takes seconds."""

    service: Service
    mcp_port: int

    @property
    def url(self):
        return self.service.installation.url

    @property
    def key(self):
        return self.service.printed("API key")

    def command(self, *arguments):
        return self.service.installation.command(*arguments)

    def new_tenant(self):
        return self.command("createtenant", f"t-{uuid.uuid4().hex[:12]}")


@pytest.fixture(scope="session")
def running(tmp_path_factory, parser):
    mcp_port = free_port()
    installation = Installation(
        tmp_path_factory.mktemp("running") / "home",
        MEMORYSITE_MCP_PORT=str(mcp_port),
        MEMORYSITE_PRIVATE_TARGETS="127.0.0.1",
    )
    with installation.up() as service:
        yield Running(service, mcp_port)


@pytest.fixture
def user_id():
    return f"user-{uuid.uuid4().hex[:12]}"
