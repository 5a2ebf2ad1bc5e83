import secrets

from django.conf import settings as django_settings
from django.test import override_settings

from tenants import access, encryption
from tenants.actions import invitations, language_models
from tenants.actions.rekey import rekey
from tenants.model_choice import ModelChoice
from tenants.models import Role, Webhook
from tests import commands
from tests.cast import ok
from tests.console import Person
from tests.transfer.importing import upload
from tests.ways_in import only_a_receiver

NEW = secrets.token_urlsafe(48)


def rotating():
    return override_settings(SECRET_KEY=NEW, SECRET_KEY_FALLBACKS=[django_settings.SECRET_KEY])


def test_what_was_used_or_encrypted_again_outlasts_the_old_key(cast):
    used, dormant, revoked = cast.admin, cast.owner, cast.stranger
    commands.run("revokekey", cast.slug, revoked.key)
    language_models.set_model(ModelChoice("openai/x", api_key="zq-provider"), actor=cast.operator)
    with only_a_receiver() as receiver:
        hook = ok(used.post("/webhooks", url=receiver.url))
    assert cast.tables_with("zq-provider") == cast.tables_with(hook["secret"][6:]) == set()

    with rotating():
        ok(used.get("/memories"))
        assert "revoked" in revoked.get("/memories").json()["detail"]
        done = rekey(actor=cast.operator)
    assert (done.encrypted, done.unreadable, done.waiting) == (2, 0, [dormant.key[:11]])

    with override_settings(SECRET_KEY=NEW):
        assert [each.get("/memories").status_code for each in (used, dormant)] == [200, 401]
        with cast.inside():
            stored = [access.language_model(cast.operator).encrypted_key]
        stored.append(cast.rows(Webhook)[0].encrypted_secret)
        opened = [encryption.decrypt(each, cast.tenant_id) for each in stored]
    assert opened == ["zq-provider", hook["secret"]]
    assert rekey(actor=cast.operator).unreadable == 2


def test_sessions_invitations_and_erasures_hold_while_it_goes_on(cast):
    owner = Person(cast)
    link = invitations.invite("new@example.com", Role.VIEWER, actor=cast.operator).link
    cast.owner.remember("Likes tea", user_id="ann")
    ok(upload(cast.owner, [{"content": "Likes soup", "user_id": user} for user in ("ann", "bob")]))
    ok(cast.admin.erase("ann"))
    with rotating():
        assert cast.slug in owner.read("")
        assert invitations.presented(link.split("/")[-2]).email == "new@example.com"
        cast.run_jobs()
        assert [cast.owner.listed(user_id=user) for user in ("ann", "bob")] == [[], ["Likes soup"]]
