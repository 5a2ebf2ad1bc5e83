"""Faults in every part, and then erasure from every part."""

import random
import re
import subprocess
import time
from collections import Counter
from contextlib import ExitStack

import httpx
import pytest
from neo4j import GraphDatabase

from memorysite.runtime import binaries, postgres
from memorysite.runtime.account import Account
from memorysite.runtime.home import DATABASE_NAME, OWNER_ROLE
from tests.receiver import Receiver
from tests.service import eventually
from tests.verify.stack import FAULTS, Stack
from tests.verify.traffic import Agent


@pytest.fixture(scope="module")
def stack(parser, tmp_path_factory):
    with ExitStack() as exits:
        yield Stack(exits, tmp_path_factory.mktemp("stack"))


@pytest.fixture(scope="module")
def keys(stack):
    """`main` has a language model, and the others have the parser."""
    stack.command("setmodel", "main", "openai/scripted", "--base-url", f"{stack.model.url}/v1")
    made = {name: stack.command("createtenant", name)["key"] for name in ("acme", "globex")}
    return {"main": stack.service.printed("API key"), **made}


def stored_tags(stack, tenant):
    """How many memories of each kind hold each tag."""
    rows = stack.rows(
        "SELECT kind, derived, content FROM memories_memory WHERE tenant_id = "
        "(SELECT id FROM tenants_tenant WHERE slug = %s)",
        tenant,
    )
    return Counter(
        (tag, "derived" if is_derived and kind != "chunk" else kind)
        for kind, is_derived, content in rows
        for tag in set(re.findall(r"zq\w+", content))
    )


def test_no_fault_loses_doubles_or_shows_a_write(stack, keys, is_long):
    agents = [Agent(stack.service, tenant, key) for tenant, key in keys.items()]
    chance, faults = random.Random(1), list(FAULTS) * (6 if is_long else 1)
    chance.shuffle(faults)
    stack.settle()
    for agent in agents:
        agent.start()
    try:
        for fault in faults:
            time.sleep(chance.uniform(1, 4 if is_long else 2))
            stack.suffer(fault, chance.uniform(0, 3))
    finally:
        for agent in agents:
            agent.stopping.set()
        for agent in agents:
            agent.join()
    stack.settle()

    for agent in agents:
        assert agent.complaints == []
        stored = stored_tags(stack, agent.tenant)
        assert {tag for tag, _ in stored} == set(agent.kept)
        written = {key: count for key, count in stored.items() if key[1] != "derived"}
        assert written == {(tag, kind): 1 for tag, (kind, _) in agent.kept.items()}
    asked = [job_id for agent in agents for job_id in agent.job_ids]
    ends = dict(stack.rows("SELECT id::text, status FROM tenants_job"))
    assert {ends[job_id] for job_id in asked} <= {"succeeded", "failed"}
    unread = "SELECT id FROM memories_memory WHERE kind = 'message' AND analysed_at IS NULL"
    assert stack.rows(unread) == []
    assert stack.rows("SELECT id FROM memories_memory WHERE content LIKE '%castle%'") == []
    assert stack.rows("SELECT count(*) > 0 FROM graph_relation") == [(True,)]
    for store in ("opensearch", "neo4j"):
        stack.command("drift", store)  # it fails if there is any

    counts = sum((agent.counts for agent in agents), Counter())
    assert counts["sent again"]
    print(f"\nFaults: {dict(stack.faults)}\nRequests: {dict(counts)}")
    print("Jobs:", stack.rows("SELECT status, kind, count(*) FROM tenants_job GROUP BY 1, 2"))


def held_by_stores(stack):
    """All that each holds, as text."""
    documents = httpx.get(
        f"{stack.outside['opensearch'].url}/_search", params={"size": 10_000}, trust_env=False
    )
    login, address = stack.outside["neo4j"].url.removeprefix("bolt://").split("@")
    with GraphDatabase.driver(f"bolt://{address}", auth=tuple(login.split(":"))) as graph:
        nodes = graph.execute_query("MATCH (n) RETURN properties(n)").records
    return {"opensearch": documents.raise_for_status().text, "neo4j": str(nodes)}


def everything(stack):
    """A dump, both stores, and every file and log but PostgreSQL's own pages."""
    home = stack.installation.home
    folder = binaries.find(Account.for_postgres(), postgres.origin_of(home)).folder
    dump = [folder / "pg_dump", "--host", home.socket, "--username", OWNER_ROLE, DATABASE_NAME]
    places = held_by_stores(stack) | {"dump": subprocess.check_output(dump, text=True)}
    for path in stack.folder.rglob("*"):
        is_a_stores = path.relative_to(stack.folder).parts[0] == "databases"
        if path.is_file() and home.data not in path.parents and not is_a_stores:
            places[str(path.relative_to(stack.folder))] = path.read_text(errors="replace")
    return places


def places_with(stack, traces):
    spelt = [spelling for each in traces for spelling in (each, each.encode().hex())]
    pattern = re.compile("|".join(map(re.escape, spelt)), re.IGNORECASE)
    return {name.split("/")[0] for name, text in everything(stack).items() if pattern.search(text)}


def plant(stack, client, marker):
    """Gives the ids by which the stores know the user's rows: they hold no text."""

    def post(path, **body):
        once = {"Idempotency-Key": f"{marker} {path}"}
        return client.post(f"/v1{path}", json=body, headers=once).raise_for_status().json()

    theirs, said = {"user_id": marker}, f"I work at {marker.title()}. I live in Leeds."
    fact = post("/memories", content=f"Likes {marker}", tags=[marker], **theirs)
    client.patch(f"/v1/memories/{fact['id']}", json={"content": f"Loves {marker}"})
    post("/messages", session_id=marker, messages=[{"role": "user", "content": said}], **theirs)
    post("/documents", name=marker, content=f"All about {marker}.", **theirs)
    found = post("/search", query=marker, **theirs)
    post("/feedback", recall_id=found["recall_id"], verdict="wrong", note=marker)
    assert client.post("/v1/memories", json={marker: marker}).status_code == 422
    relations = eventually(lambda: client.get("/v1/relations", params=theirs).json()["results"])
    ids = [fact["id"], relations[0]["id"]]
    eventually(lambda: {"opensearch", "neo4j"} <= places_with(stack, ids), pause=0.5)
    return ids


def test_erasing_a_user_and_then_a_tenant_leaves_no_trace_anywhere(stack, keys):
    with stack.service.client(keys["acme"]) as client, Receiver() as receiver:
        client.post("/v1/webhooks", json={"url": receiver.url}).raise_for_status()
        first, second = (plant(stack, client, marker) for marker in ("xkerased", "xkstays"))
        assert places_with(stack, ["xkerased"]) == {"dump"}
        # Its job is in flight, or its file is still waiting.
        late = {"name": "late", "content": "Late xkerased.", "user_id": "xkerased"}
        client.post("/v1/documents", json=late).raise_for_status()

        job = f"/v1/jobs/{client.delete('/v1/users/xkerased').json()['job_id']}"
        eventually(lambda: client.get(job).json()["status"] == "succeeded", pause=0.2)
        assert client.get(job).json()["result"]["deleted"]["documents"] == 2
        assert places_with(stack, ["xkerased"]) == set()
        assert places_with(stack, first) <= {"dump"}  # the audit log says what happened to an id
        assert places_with(stack, second) == {"dump", "opensearch", "neo4j"}

        [(tenant_id,)] = stack.rows("SELECT id::text FROM tenants_tenant WHERE slug = 'acme'")
        assert stack.command("deletetenant", "acme", "--confirm", "acme")["finished"]
    assert places_with(stack, ["xkstays", "zqacme", *first, *second]) == set()
    assert not any(tenant_id in text for text in held_by_stores(stack).values())
