"""Schemathesis on the three APIs: no request, fitting its schema or not, is answered with 500."""

import re
from collections import Counter
from contextlib import nullcontext, suppress
from datetime import timedelta
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
import requests
import schemathesis
from django.db import connection
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.core.control import SkipTest

from tenants.actions import tokens
from tenants.models import Capability
from tests.cast import undone
from tests.memorysite.test_permissions import Stage as AgentStage
from tests.releases.keeping import schemas
from tests.rest.stage import MODEL_ADDRESS
from tests.rest.stage import Stage as PersonStage
from tests.ways_in import echoing_model, only_a_receiver, whole

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# It gives up its connection while the model answers, so it cannot be rolled back.
_COMMITS = "/v1/chat/completions"


class Target:
    def __init__(self, document, client, names, **headers):
        document["components"].pop("securitySchemes", None)
        for operation in (each for path in document["paths"].values() for each in path.values()):
            operation.pop("security", None)
        self.schema = schemathesis.openapi.from_dict(document)
        self.client, self.headers, self.statuses = client, headers, Counter()
        self.names = {name: str(value) for name, value in names.items()}
        self.ids = sorted(each for each in self.names.values() if _UUID.fullmatch(each))

    def with_real_names(self, value, name=""):
        """Made-up ids would end nearly every request at its 404."""
        if isinstance(value, dict):
            return {key: self.with_real_names(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [self.with_real_names(each, name.removesuffix("s")) for each in value]
        if isinstance(value, str) and _UUID.fullmatch(value):
            return self.names.get(name) or self.ids[int(value[-4:], 16) % len(self.ids)]
        return self.names["user_id"] if name == "user_id" and isinstance(value, str) else value

    def send(self, case, is_real):
        if is_real:
            case.path_parameters |= {
                n: self.names[n] for n in case.path_parameters & self.names.keys()
            }
            case.query, case.body = (
                self.with_real_names(case.query),
                self.with_real_names(case.body),
            )
        try:
            sent = requests.Request(**case.as_transport_kwargs("http://localhost")).prepare()
        except (ValueError, requests.RequestException):
            return None  # no client could send it
        headers = {name: sent.headers[name] for name in {"Idempotency-Key"} & set(sent.headers)}
        with nullcontext() if case.path == _COMMITS else undone():
            response = self.client.generic(
                sent.method,
                urlsplit(sent.url)._replace(scheme="", netloc="").geturl(),
                sent.body or b"",
                sent.headers.get("Content-Type", ""),
                headers=headers | self.headers,
            )
            response = whole(response)
            if connection.in_atomic_block and not connection.needs_rollback:
                connection.check_constraints()
        self.statuses[response.status_code] += 1
        return sent if response.status_code >= 500 else None


@pytest.fixture(scope="module")
def targets(database, parser):
    documents = schemas()
    with (
        only_a_receiver() as receiver,
        echoing_model() as model,
        patch.object(tokens, "ACCESS_LASTS", timedelta(days=1)),  # a long run outlasts a login
    ):
        agents, people = AgentStage(receiver, model), PersonStage(receiver)
        caller = agents.cast.key("owner", capabilities=Capability.values)
        yield {
            "/v1": Target(documents["/v1"], caller.client, agents.names),
            "/mem0": Target(
                documents["/mem0"],
                caller.client,
                agents.names | {"kind": "user", "name": "ann"},
                Authorization=f"Token {caller.key}",
            ),
            "/api": Target(
                documents["/api"],
                people.owner.client,
                people.ids | {"slug": people.cast.slug, "user_id": "zebra-user", "kind": "decay"},
            ),
        }


def fuzz(target, operation, mode, examples):
    failures = []

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode), st.integers(0, 7))
    def attempt(case, luck):
        if failed := target.send(case, is_real=luck < 7):
            failures.append(f"{failed.method} {failed.url} {failed.body!r:.600}")

    with suppress(Unsatisfiable, SkipTest):  # an operation with no input cannot be called wrongly
        attempt()
    return failures[:1]


@pytest.mark.parametrize("root", ["/v1", "/mem0", "/api"])
def test_no_request_fails_the_service(targets, root, is_long, settings):
    settings.TENANT_MODEL_ADDRESSES = [MODEL_ADDRESS]
    target, failures = targets[root], []
    operations = [each.ok() for each in target.schema.get_all_operations()]
    for operation in operations:
        for mode in GenerationMode:
            failures += fuzz(target, operation, mode, 50 if is_long else 3)

    print(f"\n{root}: {len(operations)} operations, {target.statuses.total()} requests")
    print(dict(sorted(target.statuses.items())))
    assert failures == []
    assert sum(target.statuses[each] for each in range(200, 300)) > target.statuses.total() / 5
