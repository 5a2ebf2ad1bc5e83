import pytest

from tenants.actions import own_model
from tenants.errors import Forbidden, Invalid
from tenants.models import LanguageModel
from tests.console import Person, audited, faults, saved
from tests.model_server import chat_reply

CHOOSE = "models/choose/"


@pytest.fixture
def person(cast):
    return Person(cast)


@pytest.fixture
def allowed(settings, provider):
    settings.TENANT_MODEL_ADDRESSES = [f"{provider.url}/v1", f"{provider.url}/v2"]
    return settings.TENANT_MODEL_ADDRESSES


def tried(person, what="test"):
    return person.read(saved(person.submit(f"models/{what}/")))


def test_the_buttons_say_whether_each_model_answers(cast, person, provider):
    assert "The embedder answered" in tried(person, "test_embedder")
    assert "has no language model" in tried(person)
    provider.serve_chat_to(cast, api_key="sk-operators")
    provider.script.append(chat_reply({"ready": True}))
    text = tried(person)
    assert "The language model answered" in text
    assert "sk-operators" not in text
    assert provider.url not in text
    provider.down = True
    assert "the provider is down" in tried(person)


def test_with_no_allowed_address_only_the_operator_chooses(cast, person, provider):
    assert person.get(CHOOSE).status_code == 403
    with pytest.raises(Forbidden):
        own_model.choose_model("scripted", f"{provider.url}/v1", "", "", actor=cast.operator)


def test_an_owner_chooses_only_an_allowed_address(cast, person, provider, allowed):
    for address in ("", f"{provider.url}/v3"):
        assert faults(person.submit(CHOOSE, name="scripted", address=address)) == ["address"]
        with pytest.raises(Invalid, match="address"):
            own_model.choose_model("scripted", address, "", "", actor=cast.operator)
    assert faults(person.submit(CHOOSE, name="two words")) == ["name"]
    assert faults(person.submit(CHOOSE, name="scripted", api_key="a/b")) == ["api_key"]
    saved(person.submit(CHOOSE, name="scripted", api_key="sk-tenants"))
    provider.script.append(chat_reply({"ready": True}))
    assert "The language model answered" in tried(person)
    assert "Bearer sk-tenants" in str(dict(provider.headers[-1]))
    assert "sk-tenants" not in person.read(CHOOSE)
    assert cast.tables_with("sk-tenants") == set()
    assert len(audited(cast, "model.set")) == 1


def test_a_key_stays_but_never_follows_to_another_address(cast, person, allowed):
    saved(person.submit(CHOOSE, name="scripted", api_key="sk-tenants"))
    saved(person.submit(CHOOSE, instructions="Orders matter"))
    assert cast.rows(LanguageModel)[0].encrypted_key
    saved(person.submit(CHOOSE, address=allowed[1]))
    assert cast.rows(LanguageModel)[0].encrypted_key == ""
    saved(person.submit("models/remove/"))
    assert cast.rows(LanguageModel) == []


def test_what_the_operator_set_elsewhere_is_left_alone(cast, person, provider, settings):
    settings.TENANT_MODEL_ADDRESSES = [f"{provider.url}/v2"]
    provider.serve_chat_to(cast)
    for path in (CHOOSE, "models/remove/"):
        assert person.post(path, {"tenant": cast.tenant_id}).status_code == 403
