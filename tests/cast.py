"""The cast of every test: an owner, a teammate, a stranger in the same tenant, and an outsider."""

import json
import uuid
from functools import cached_property
from urllib.parse import quote

from django.test import Client

from memorysite.onboarding import found_tenant
from tenants import access, authentication, job_runner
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

    def erase(self, user_id):
        return self.delete(f"/users/{quote(user_id, safe='')}")


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


def refusal(response):
    """The status of a problem, and the fields that it names."""
    assert response["Content-Type"] == "application/problem+json", response.content
    return response.status_code, [error["field"] for error in response.json()["errors"]]


class Cast:
    def __init__(self, **tenant_options):
        self.slug = f"t{uuid.uuid4().hex}"
        founded = found_tenant(self.slug, **tenant_options)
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
