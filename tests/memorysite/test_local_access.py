"""The file by which clients with no arguments find the local service."""

import json
import stat
import uuid

import pytest

from memorysite import onboarding
from memorysite.runtime import local_access
from memorysite.runtime.home import Home
from tenants import access, authentication, directory
from tenants.actions import agents, keys
from tenants.errors import Unauthenticated
from tenants.rls import tenant_transaction

pytestmark = pytest.mark.usefixtures("database")
URL = "http://127.0.0.1:8000"


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def first(monkeypatch):
    """The oldest tenant in sight: other tests have left theirs in the database."""
    founded = onboarding.found_tenant(f"zebra-{uuid.uuid4().hex}")
    all_tenants = directory.all_tenants
    monkeypatch.setattr(
        directory,
        "all_tenants",
        lambda: [tenant for tenant in all_tenants() if tenant.id >= founded.operator.tenant.id],
    )
    return founded


def start(home, url=URL, is_new_database=False):
    local_access.publish(home, url, is_new_database=is_new_database)
    return json.loads(home.local_access.read_text())


def test_the_key_is_a_separate_ordinary_one_of_the_first_tenant(home, first):
    onboarding.found_tenant(f"aardvark-{uuid.uuid4().hex}")
    written = start(home)
    actor = authentication.actor_for_key(written["key"])
    assert (actor.tenant.id, actor.name) == (first.operator.tenant.id, "default")
    assert actor.capabilities == {"read", "write", "delete"}
    assert written["key"] != first.key
    assert stat.S_IMODE(home.local_access.stat().st_mode) == 0o600


def test_the_url_follows_the_port_and_the_key_stays(home, first):
    key = start(home)["key"]
    assert start(home, "http://127.0.0.1:8123") == {"url": "http://127.0.0.1:8123", "key": key}


def test_a_revoked_key_is_not_replaced(home, first):
    keys.revoke_key(start(home)["key"], actor=first.operator)
    with pytest.raises(Unauthenticated, match="revoked"):
        authentication.actor_for_key(start(home)["key"])
    assert local_access.refusal(local_access.read_key(home)) == "This API key was revoked."


def test_without_the_first_agent_there_is_no_key(home, first):
    with tenant_transaction(first.operator.tenant.id):
        agent = access.agent(first.operator, "default")
        agents.update_agent(agent, name="renamed", is_active=True, actor=first.operator)
    local_access.publish(home, URL, is_new_database=False)
    assert not home.local_access.exists()


def test_a_new_database_gets_a_new_key(home, first):
    home.local_access.write_text(json.dumps({"url": URL, "key": "ms_of_the_old_database"}))
    assert authentication.actor_for_key(start(home, is_new_database=True)["key"])


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"key": 7}'])
def test_a_file_without_a_key_is_written_anew(home, first, text):
    home.local_access.write_text(text)
    assert authentication.actor_for_key(start(home)["key"])
