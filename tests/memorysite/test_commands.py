import uuid

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError

from tenants import directory
from tenants.models import Membership
from tests.cast import Caller, Cast, later
from tests.commands import printed, run


def status(key):
    return Caller(key).get("/memories").status_code


def test_createtenant_gives_a_key_to_everything(database):
    slug = uuid.uuid4().hex
    made = run("createtenant", slug, "--embedder", "fast", "--time-zone", "Asia/Tokyo")
    caller = Caller(made.pop("key"))
    assert made == {"tenant": slug, "agent": "default"}
    assert caller.actor.capabilities == {"read", "write", "delete", "admin"}
    assert caller.actor.tenant.embedder == "fast"
    assert caller.remember("Open daily", scope="public")["occurred_at"].endswith("+09:00")


def test_createagent_makes_missing_groups_and_joins_others(cast):
    cast.owner.remember("Ships on Friday", scope="group", group="team")
    made = run("createagent", cast.slug, "bot", "--group", "team", "--group", "new")
    bot = Caller(made.pop("key"))
    assert made == {"agent": "bot"}
    assert bot.actor.capabilities == {"read", "write", "delete"}
    assert bot.listed() == ["Ships on Friday"]
    assert bot.remember("Hello", scope="group", group="new")["group"] == "new"


def test_createkey_takes_capabilities_a_pin_and_an_expiry(cast):
    options = ["--capability", "read", "--user", "ann", "--expires", "2999-01-01", "--name", "app"]
    key = run("createkey", cast.slug, "default", *options)["key"]
    assert run("listkeys", cast.slug)["keys"][-1] == {
        "prefix": key[:11],
        "name": "app",
        "status": "active",
        "agent": "default",
        "capabilities": ["read"],
        "user_id": "ann",
        "expires_at": "2999-01-01T00:00:00Z",
        "last_used_at": None,
    }
    assert status(key) == 200


def test_a_key_is_shown_when_it_is_made_and_never_again(cast):
    key = printed("createkey", cast.slug, "default").split()[-1]
    assert status(key) == 200
    assert key[:11] in printed("listkeys", cast.slug)
    assert key not in printed("listkeys", cast.slug)


@pytest.mark.parametrize("length", [8, 11, None])
def test_revokekey_takes_the_start_of_a_key(cast, length):
    key = cast.owner.key
    assert run("revokekey", cast.slug, key[:length]) == {"revoked": key[:11]}
    assert (status(key), status(cast.admin.key)) == (401, 200)


def test_rotatekey_can_leave_a_grace(cast):
    new = run("rotatekey", cast.slug, cast.admin.key[:11], "--grace", "2")["key"]
    assert (status(cast.admin.key), status(new)) == (200, 200)
    with later(hours=2):
        assert (status(cast.admin.key), status(new)) == (401, 200)


def test_addperson_gives_a_login_and_changes_a_password_only_when_asked(cast):
    email = f"{cast.slug}@example.com"
    first = run("addperson", cast.slug, email.upper(), "--role", "viewer")
    assert first["email"] == email
    assert run("addperson", cast.slug, email, "--role", "admin")["password"] is None
    assert run("addperson", Cast().slug, email, "--role", "owner")["password"] is None
    assert authenticate(username=email, password=first["password"])
    assert [each.role for each in cast.rows(Membership)] == ["admin"]
    reset = run("addperson", cast.slug, email, "--role", "admin", "--reset-password")
    assert authenticate(username=email, password=reset["password"])
    assert not authenticate(username=email, password=first["password"])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("createtenant {slug}", "exists already"),
        ("createtenant a/b", "slug"),
        ("createtenant new --embedder nonsense", "embedder"),
        ("createtenant new --time-zone Mars/Olympus", "time zone"),
        ("createagent nowhere bot", "no tenant 'nowhere'"),
        ("createagent {slug} default", "taken"),
        ("createagent {slug} b\udcff", "UTF-8"),
        ("createagent {slug} bot --group \u200b", "group"),
        ("createkey {slug} nobody", "no agent 'nobody'"),
        ("createkey {slug} default --expires soon", "ISO 8601"),
        ("createkey {slug} default --user ann --capability admin", "pinned"),
        ("revokekey {slug} ms_", "prefix"),
        ("revokekey {slug} ms_%%%", "No key"),
        ("rotatekey {slug} {key} --grace nan", "--grace"),
        ("rotatekey {slug} {key} --expires 2001-01-01", "past"),
        ("addperson {slug} ann --role owner", "email"),
        ("addperson {slug} ann@example.com --role king", "--role"),
    ],
    ids=ascii,
)
def test_a_mistake_is_explained_and_changes_nothing(cast, line, complaint):
    before = cast.dump(), directory.all_tenant_ids()
    with pytest.raises(CommandError, match=complaint):
        run(*line.format(slug=cast.slug, key=cast.admin.key).split())
    assert (cast.dump(), directory.all_tenant_ids()) == before
