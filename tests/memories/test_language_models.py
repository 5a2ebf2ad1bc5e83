"""Calls to a language model, through real LiteLLM, to a scripted server."""

import logging
import subprocess
import sys

import pytest
from django.conf import settings
from django.db import connection
from django.test import override_settings
from pydantic import BaseModel

from memories import llm
from memories.language_models import extractor_for, model_for
from tenants.actions.language_models import clear_model, set_model
from tenants.errors import Unavailable
from tenants.model_choice import ModelChoice
from tenants.models import ModelUsage
from tests.cast import Cast
from tests.model_server import ModelServer, Reply, chat_reply

TEXT = "zqxtext"
KEY = "sk-zqxkey"


class Answer(BaseModel):
    word: str


@pytest.fixture
def installation(monkeypatch):
    def configure(**values):
        for name, value in values.items():
            monkeypatch.setattr(settings.CONFIG, f"llm_{name}", value)

    return configure


@pytest.fixture
def provider(provider):
    provider.on_chat = lambda schema_name, data: {"word": "tea"}
    return provider


def ask(cast):
    return model_for(cast.operator).ask("Pick a word.", {"text": TEXT}, Answer, purpose="test")


def error(status, message=f"{TEXT} {KEY}", **fields):
    return Reply(status, {"error": {"message": message, **fields}})


def test_with_no_model_the_parser_extracts(cast, parser):
    assert model_for(cast.operator) is None
    assert extractor_for(cast.operator).name == parser.name


def test_litellm_is_not_imported_until_a_call():
    script = (
        "import sys, django; django.setup(); import memories.language_models;"
        "print('litellm' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "False\n", result.stderr


def test_a_call_asks_for_the_schema_and_keeps_text_out_of_the_task(cast, provider):
    provider.serve_chat_to(cast, api_key=KEY)
    assert ask(cast) == Answer(word="tea")
    [request] = provider.requests
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["word"]
    assert TEXT not in request["messages"][0]["content"]
    assert provider.chat_data == [{"text": TEXT}]
    assert provider.headers[0]["Authorization"] == f"Bearer {KEY}"


def test_a_tenants_model_goes_before_the_installations(cast, provider, installation):
    installation(model="openai/shared", base_url=f"{provider.url}/v1", api_key="shared-key")
    provider.serve_chat_to(cast, "openai/own")
    ask(cast)
    ask(Cast())
    clear_model(actor=cast.operator)
    ask(cast)
    assert [request["model"] for request in provider.requests] == ["own", "shared", "shared"]
    assert provider.headers[-1]["Authorization"] == "Bearer shared-key"


def test_a_tenant_can_give_the_installations_model_its_own_instructions(
    cast, provider, installation
):
    installation(model="openai/shared", base_url=f"{provider.url}/v1", api_key="shared-key")
    set_model(ModelChoice("openai/shared", instructions="Only food."), actor=cast.operator)
    provider.script.append(chat_reply({"statements": []}))
    cast.owner.say("I like tea")
    cast.run_jobs()
    assert "Only food." in provider.requests[0]["messages"][0]["content"]
    assert provider.headers[0]["Authorization"] == "Bearer shared-key"


def test_no_other_key_reaches_a_tenants_own_address(cast, provider, installation, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}-environment")
    installation(model="openai/scripted", api_key=f"{KEY}-installation")
    ask(Cast())
    with ModelServer() as own:
        own.script.append(chat_reply({"word": "tea"}))
        own.serve_chat_to(cast)
        ask(cast)
    assert KEY in str(provider.headers[0])
    assert KEY not in f"{own.headers[0]} {own.requests}"


def test_a_key_from_under_another_secret_key_says_how_to_mend_it(cast, provider):
    provider.serve_chat_to(cast, api_key=KEY)
    operator = cast.operator
    with override_settings(SECRET_KEY="another"), pytest.raises(Unavailable, match="setmodel"):
        model_for(operator)


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ('```json\n{"word": "tea"}\n```', "tea"),
        ('\n```\n{"word": "```"}```\n', "```"),
        (r'{"word": "t\u0000ea \\u0000"}', r"tea \u0000"),
    ],
)
def test_a_fence_is_tolerated_and_a_nul_removed(cast, provider, content, word):
    provider.serve_chat_to(cast)
    provider.script.append(chat_reply(content))
    assert ask(cast).word == word


@pytest.mark.parametrize(
    ("reply", "reason", "billed"),
    [
        (error(429), "rate-limited", False),
        (error(401), "key is missing or was refused", False),
        (error(404), "does not know it", False),
        (error(400), "rejected", False),
        (
            error(400, "Your request was rejected as a result of the safety system"),
            "refused the text",
            False,
        ),
        (error(400, "This model's maximum context length is 9 tokens"), "too long", False),
        (error(503), "is down", False),
        (Reply(body=b"<html>zqxtext</html>"), "did not answer properly", False),
        (chat_reply(None, refusal=TEXT), "refused the text", True),
        (chat_reply("", "content_filter"), "refused the text", True),
        (chat_reply({"word": TEXT}, "length"), "cut off", True),
        (chat_reply(""), "empty", True),
        (chat_reply(f"Sure! {TEXT}"), "not JSON", True),
        (chat_reply("[" * 5000), "not JSON", True),
        (chat_reply({"word": [TEXT]}), "did not fit the schema", True),
    ],
)
def test_a_fault_gives_its_reason_after_one_request(cast, provider, caplog, reply, reason, billed):
    provider.serve_chat_to(cast, api_key=KEY)
    provider.script.append(reply)
    with caplog.at_level(logging.DEBUG), pytest.raises(Unavailable, match=reason) as failure:
        ask(cast)
    assert len(provider.requests) == 1
    assert "zqx" not in f"{failure.value} {failure.value.__context__} {caplog.text}"
    [usage] = cast.rows(ModelUsage)
    assert (usage.calls, usage.failed_calls, usage.input_tokens) == (1, 1, 100 * billed)


def test_a_model_that_does_not_answer_times_out(cast, provider, installation):
    llm.warm_up()
    installation(timeout=0.5)
    provider.serve_chat_to(cast)
    provider.script.append(Reply(hang=True))
    with pytest.raises(Unavailable, match="timed out"):
        ask(cast)


def test_cost_is_known_only_for_a_model_in_the_price_table(cast, provider):
    for model in ("openai/gpt-4o-mini", "openai/gpt-4o-mini", "openai/scripted"):
        provider.serve_chat_to(cast, model)
        ask(cast)
    priced, unknown = cast.rows(ModelUsage)
    assert (priced.calls, priced.input_tokens, priced.output_tokens) == (2, 200, 40)
    assert float(priced.cost_usd) == pytest.approx(200 * 0.15e-6 + 40 * 0.6e-6)
    assert (unknown.purpose, unknown.failed_calls, unknown.cost_usd) == ("test", 0, None)


def test_no_transaction_is_open_across_a_call(cast, provider):
    provider.serve_chat_to(cast)
    database, states = connection.connection, []

    def note_the_state(schema_name, data):
        states.append(database.info.transaction_status.name)
        return {"word": "tea"}

    provider.on_chat = note_the_state
    ask(cast)
    with cast.inside(), pytest.raises(RuntimeError, match="transaction"):
        ask(cast)
    assert states == ["IDLE"]
