"""The cast of every test: an owner, a teammate, a stranger in the same tenant, and an outsider."""

import json
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from urllib.parse import quote

from django.db import connection, transaction
from django.test import Client

from memorysite.onboarding import found_tenant
from tenants import access, authentication, clock, job_runner
from tenants.actions import agents, keys
from tenants.rls import tenant_transaction


class Caller:
    """An API key, and the requests that it makes."""

    def __init__(self, key):
        self.key = key
        self.client = Client(headers={"Authorization": f"Bearer {key}"}, HTTP_HOST="localhost")

    @property
    def actor(self):
        return authentication.actor_for_key(self.key)

    def request(self, method, path, body=None, *, query=None, headers=None):
        data = body if isinstance(body, bytes | str) else "" if body is None else json.dumps(body)
        return self.client.generic(
            method, f"/v1{path}", data, "application/json", headers=headers, query_params=query
        )

    def get(self, path, **query):
        return self.request("GET", path, query=query)

    def post(self, path, **body):
        return self.request("POST", path, body)

    def patch(self, path, **body):
        return self.request("PATCH", path, body)

    def delete(self, path, **query):
        return self.request("DELETE", path, query=query)

    def remember(self, content, **fields):
        return ok(self.post("/memories", content=content, **fields))

    def say(self, *turns, session_id="chat", **fields):
        """Store turns, each a user's text or a whole message."""
        messages = [{"role": "user", "content": t} if isinstance(t, str) else t for t in turns]
        return ok(self.post("/messages", session_id=session_id, messages=messages, **fields))

    def search(self, query, **fields):
        return ok(self.post("/search", query=query, **fields))["results"]

    def recall(self, query, **fields):
        return [result["content"] for result in self.search(query, **fields)]

    def listed(self, **query):
        return [memory["content"] for memory in ok(self.get("/memories", **query))["results"]]

    def pages(self, path, **query):
        page = ok(self.get(path, **query))
        yield page["results"]
        while page["next"]:
            page = ok(self.get(path, **query, cursor=page["next"]))
            yield page["results"]

    def read(self, memory):
        return self.get(f"/memories/{memory['id']}")

    def edit(self, memory, **changes):
        return self.patch(f"/memories/{memory['id']}", **changes)

    def move(self, memory, scope, **fields):
        return self.post(f"/memories/{memory['id']}/move", scope=scope, **fields)

    def forget(self, memory):
        return self.delete(f"/memories/{memory['id']}")

    def history(self, memory):
        return ok(self.get(f"/memories/{memory['id']}/history"))["results"]

    def transcript(self, session_id="chat", **query):
        pages = self.pages(f"/sessions/{quote(session_id, safe='')}/messages", **query)
        return [message["content"] for page in pages for message in page]

    def erase(self, user_id):
        return self.delete(f"/users/{quote(user_id, safe='')}")


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


def refusal(response):
    """The status of a problem, and the fields that it names."""
    assert response["Content-Type"] == "application/problem+json", response.content
    return response.status_code, [error["field"] for error in response.json()["errors"]]


def later(**span):
    """A context in which this much time has passed."""
    return clock.frozen_at(clock.now() + timedelta(**span))


def from_now(**span):
    return (clock.now() + timedelta(**span)).isoformat()


@contextmanager
def undone():
    """A context whose writes are rolled back, so that one tenant can serve many tests."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def filled(value, names):
    """A body or a query, with each "{name}" in it replaced. Bytes need not be valid JSON."""
    if isinstance(value, dict):
        return json.loads(filled(json.dumps(value).encode(), names))
    for name in names if value else ():
        value = value.replace(f"{{{name}}}".encode(), json.dumps(str(names[name]))[1:-1].encode())
    return value


def at_once(count, act):
    """Call `act(number)` on `count` threads, each with a connection of its own."""
    start = threading.Barrier(count)

    def run(number):
        try:
            connection.ensure_connection()
            start.wait(60)
            return act(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else cursor.rowcount


class Cast:
    # The `fast` embedder needs no download, so a test means the same on every machine.
    def __init__(self, embedder="fast", **tenant_options):
        self.slug = f"t{uuid.uuid4().hex}"
        founded = found_tenant(self.slug, embedder=embedder, **tenant_options)
        self.tenant_id = founded.operator.tenant.id
        self.admin = Caller(founded.key)

    @property
    def operator(self):
        return authentication.operator(self.slug)

    @cached_property
    def owner(self):
        return self.agent("owner", groups=["team"])

    @cached_property
    def teammate(self):
        return self.agent("teammate", groups=["team"])

    @cached_property
    def stranger(self):
        return self.agent("stranger")

    @cached_property
    def outsider(self):
        """Another tenant's key, with every capability."""
        return Cast().admin

    def agent(self, name, groups=()):
        agents.create_agent(name, groups=groups, actor=self.operator)
        return self.key(name)

    def key(self, agent, **options):
        operator = self.operator
        with self.inside():
            row = access.agent(operator, agent)
            return Caller(keys.issue_key(row, keys.KeyOptions(**options), actor=operator).secret)

    def inside(self):
        return tenant_transaction(self.tenant_id)

    def run_jobs(self):
        while job_runner.run_next(self.tenant_id):
            pass

    def rows(self, model, **conditions):
        with self.inside():
            return list(model.objects.filter(**conditions).order_by("pk"))

    def dump(self):
        """Every row of the tenant's own, as text, by table."""
        with self.inside():
            return {
                table: sorted(row for (row,) in sql(f"SELECT t::text FROM {table} AS t"))
                for (table,) in sql("SELECT relname FROM pg_class WHERE relrowsecurity")
            }

    def stored(self):
        """The dump, less what a mere request changes: a key's last use, and the meters."""
        meters = ("tenants_ratewindow", "tenants_dailycount", "tenants_memorycount")
        return self.dump() | dict.fromkeys(("tenants_apikey", *meters))

    def tables_with(self, text):
        return {table for table, rows in self.dump().items() if any(text in row for row in rows)}
