"""A person who calls the management API with a token."""

import json
import uuid

from django.test import Client

from tenants.actions import people
from tenants.models import Role
from tests.cast import ok


class Script:
    def __init__(self, slug, token=None):
        self.slug = slug
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.client = Client(headers=headers, HTTP_HOST="localhost")

    def request(self, method, path, body=None, *, query=None, **options):
        """A path with no leading slash lies under the tenant."""
        url = path if path.startswith("/") else f"/api/tenants/{self.slug}/{path}"
        data = body if isinstance(body, bytes | str) else "" if body is None else json.dumps(body)
        options.setdefault("content_type", "application/json")
        return self.client.generic(method, url, data, query_params=query, **options)

    def get(self, path, **query):
        return self.request("GET", path, query=query)

    def post(self, path, **body):
        return self.request("POST", path, body)

    def put(self, path, **body):
        return self.request("PUT", path, body)

    def patch(self, path, **body):
        return self.request("PATCH", path, body)

    def delete(self, path):
        return self.request("DELETE", path)

    def listed(self, path, **query):
        page = ok(self.get(path, **query))
        results = page["results"]
        while page["next"]:
            page = ok(self.get(path, **query, cursor=page["next"]))
            results += page["results"]
        return results


def log_in(email, password):
    return Script("").post("/api/token/", email=email, password=password)


class Engineer(Script):
    def __init__(self, cast, role="owner"):
        self.email = f"{uuid.uuid4().hex}@example.com"
        self.user, self.password = people.add_person(self.email, Role(role), actor=cast.operator)
        self.tokens = ok(log_in(self.email, self.password))
        super().__init__(cast.slug, self.tokens["access"])

    def refresh(self):
        return Script("").post("/api/token/refresh/", refresh=self.tokens["refresh"])
