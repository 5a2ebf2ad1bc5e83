import json
from decimal import Decimal

import pytest
from django.core.management import CommandError

from tenants import encryption
from tenants.actions.language_models import Call, record_call, set_model
from tenants.errors import Forbidden
from tenants.model_choice import ModelChoice
from tenants.models import AuditEntry, LanguageModel
from tests.cast import Cast, at_once, later, ok, refusal
from tests.commands import printed

KEY = "sk-zqxkey"
CALL = Call("openai/small", "extraction", False, 100, 20, Decimal("0.25"))


@pytest.fixture(autouse=True)
def key_variable(monkeypatch):
    monkeypatch.setenv("PROVIDER_KEY", KEY)


def test_a_key_is_encrypted_for_its_tenant_and_never_shown(cast):
    output = printed("setmodel", cast.slug, "openai/x", "--api-key-env", "PROVIDER_KEY", "--json")
    assert json.loads(output) == {"model": "openai/x", "base_url": None, "has_key": True}
    assert cast.tables_with(KEY) == set()
    [row] = cast.rows(LanguageModel)
    assert encryption.decrypt(row.encrypted_key, cast.tenant_id) == KEY
    assert encryption.decrypt(row.encrypted_key, Cast().tenant_id) is None


def test_an_old_key_does_not_follow_to_a_new_address(cast):
    printed("setmodel", cast.slug, "openai/x", "--api-key-env", "PROVIDER_KEY")
    printed("setmodel", cast.slug, "openai/y", "--base-url", "https://models.example/v1")
    [row] = cast.rows(LanguageModel)
    assert (row.name, row.encrypted_key) == ("openai/y", "")


def test_setting_and_clearing_are_audited(cast):
    printed("setmodel", cast.slug, "openai/x")
    printed("setmodel", cast.slug, "--clear")
    assert cast.rows(LanguageModel) == []
    entries = cast.rows(AuditEntry, action__startswith="model.")
    assert [entry.action for entry in entries] == ["model.set", "model.cleared"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "Name a model"),
        (["gpt"], "PROVIDER/MODEL"),
        (["openai/x", "--clear"], "alone"),
        (["openai/x", "--api-key-env", KEY], "not exported"),
        (["openai/x", "--base-url", "models.example"], "base URL"),
        (["openai/x", "--base-url", f"https://ada:{KEY}@models.example"], "no user, password"),
        (["bedrock/x", "--base-url", "https://models.example"], "OpenAI's protocol"),
        (["openai/x", "--instructions", "x" * 4001], "at most 4000"),
    ],
)
def test_a_bad_choice_is_refused(cast, arguments, complaint):
    with pytest.raises(CommandError, match=complaint) as failure:
        printed("setmodel", cast.slug, *arguments)
    assert KEY not in str(failure.value)
    assert cast.rows(LanguageModel) == []


def test_only_the_operator_chooses_a_model(cast):
    with pytest.raises(Forbidden):
        set_model(ModelChoice("openai/x"), actor=cast.admin.actor)


def test_usage_adds_up_by_day_for_one_tenant(cast):
    operator = cast.operator
    with later(days=-3):
        record_call(Call("openai/local", "summary", True, 5, 0, None), actor=operator)
    at_once(6, lambda _: record_call(CALL, actor=operator))

    report = ok(cast.admin.get("/usage"))
    assert [(row["calls"], row["cost_usd"]) for row in report["results"]] == [(6, 1.5), (1, None)]
    assert report["total"] == {
        "calls": 7,
        "failed_calls": 1,
        "input_tokens": 605,
        "output_tokens": 120,
        "cost_usd": 1.5,
    }
    assert ok(cast.admin.get("/usage", days=2))["total"]["calls"] == 6
    assert ok(cast.outsider.get("/usage"))["results"] == []
    latest = ok(cast.admin.get("/usage"))
    assert json.loads(printed("usage", cast.slug, "--json")) == latest
    assert "calls 7 (1 failed), tokens 605 in and 120 out, cost $1.5" in printed("usage", cast.slug)


@pytest.mark.parametrize("days", [0, 10**12, "many"])
def test_usage_refuses_a_bad_number_of_days(cast, days):
    assert refusal(cast.admin.get("/usage", days=days)) == (422, ["days"])
