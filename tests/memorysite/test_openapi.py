import html
import re

import pytest
from django.test import Client

from tests.manual import DOCS


@pytest.fixture
def visitor():
    return Client(HTTP_HOST="localhost")


@pytest.fixture
def operations(visitor):
    paths = visitor.get("/v1/openapi.json").json()["paths"]
    return {f"{verb.upper()} {path}": paths[path][verb] for path in paths for verb in paths[path]}


def test_swagger_loads_only_files_that_we_serve(visitor):
    page = html.unescape(visitor.get("/v1/docs").content.decode())
    files = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert any(name.endswith(".js") for name in files)
    assert not re.search(r"https?:|[\"']//", page)
    assert re.search(r'"validatorUrl":\s*null', page)
    for name in files:
        response = visitor.get(name)
        assert (name, response.status_code) == (name, 200)
        assert b"".join(response.streaming_content)


def test_every_reference_resolves(visitor):
    response = visitor.get("/v1/openapi.json")
    defined = {f"#/components/schemas/{name}" for name in response.json()["components"]["schemas"]}
    used = set(re.findall(r'"\$ref": ?"([^"]+)"', response.content.decode()))
    assert used
    assert used <= defined


def test_every_operation_states_its_key_and_its_problems(operations):
    assert len({each["operationId"] for each in operations.values()}) == len(operations)
    for route, operation in operations.items():
        assert operation["security"], route
        assert "application/problem+json" in operation["responses"]["default"]["content"], route


def test_every_post_that_writes_offers_an_idempotency_key(operations):
    without = [
        route
        for route, operation in operations.items()
        if route.startswith("POST")
        and "Idempotency-Key" not in [each["name"] for each in operation["parameters"]]
    ]
    assert set(without) == {"POST /v1/search", "POST /v1/context", "POST /v1/policy/forecast"}


def test_the_manual_lists_every_route(operations):
    manual = (DOCS / "api.md").read_text()
    assert set(re.findall(r"^\| `([A-Z]+ /v1/\S+)`", manual, re.MULTILINE)) == set(operations)
