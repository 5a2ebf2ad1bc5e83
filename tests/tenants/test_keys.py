import hashlib
import re
from datetime import timedelta

import pytest

from tenants import access, clock
from tenants.actions import agents, keys
from tenants.errors import Conflict, Forbidden, Invalid, NotFound
from tenants.models import ApiKey
from tests.cast import Caller, Cast, from_now, later, ok, refusal


def status(caller):
    return caller.get("/memories").status_code


def row_of(cast, caller):
    [row] = cast.rows(ApiKey, prefix=caller.key[:11])
    return row


def test_only_the_prefix_and_a_keyed_hash_are_stored(cast, settings):
    key = cast.owner.key
    assert re.fullmatch(r"ms_\w{8}_\w{40}", key)
    assert cast.tables_with(key[:11]) == {"tenants_apikey"}
    assert cast.tables_with(key[12:]) == set()
    assert cast.tables_with(hashlib.sha256(key.encode()).hexdigest()) == set()
    settings.SECRET_KEY = "another secret"
    assert status(cast.owner) == 401


def test_the_right_prefix_with_a_wrong_secret_is_refused(cast):
    response = Caller(cast.owner.key[:12] + "x" * 40).get("/memories")
    assert refusal(response) == (401, [])
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_missing_capability_is_named(cast):
    response = cast.key("default", capabilities=["read"]).post("/memories", content="Likes tea")
    assert response.status_code == 403
    assert "'write'" in response.json()["detail"]


def test_revocation_holds_from_the_next_request(cast):
    assert status(cast.owner) == 200
    keys.revoke_key(cast.owner.key[:11], actor=cast.operator)
    assert "revoked" in cast.owner.get("/memories").json()["detail"]
    assert (status(cast.owner), status(cast.admin)) == (401, 200)


def test_a_key_of_another_tenant_cannot_be_revoked(cast):
    with pytest.raises(NotFound):
        keys.revoke_key(cast.owner.key, actor=Cast().operator)
    assert status(cast.owner) == 200


def test_no_api_key_can_make_or_revoke_keys(cast):
    agent = row_of(cast, cast.admin).agent_id
    with pytest.raises(Forbidden):
        keys.revoke_key(cast.owner.key, actor=cast.admin.actor)
    with pytest.raises(Forbidden), cast.inside():
        keys.issue_key(
            access.agents(cast.operator).get(id=agent), keys.KeyOptions(), actor=cast.admin.actor
        )


def test_a_key_works_until_the_instant_of_its_expiry(cast):
    end = clock.now() + timedelta(days=1)
    caller = cast.key("default", expires_at=end)
    with clock.frozen_at(end - timedelta(microseconds=1)):
        assert status(caller) == 200
    with clock.frozen_at(end):
        assert "expired" in caller.get("/memories").json()["detail"]


def test_a_key_cannot_be_born_expired(cast):
    with pytest.raises(Invalid, match="expires_at"):
        cast.key("default", expires_at=from_now(seconds=-1))


def test_last_use_is_recorded_once_a_minute(cast):
    assert row_of(cast, cast.owner).last_used_at is None
    start = clock.now()
    for seconds, recorded in [(0, 0), (59, 0), (61, 61)]:
        with clock.frozen_at(start + timedelta(seconds=seconds)):
            status(cast.owner)
        assert row_of(cast, cast.owner).last_used_at == start + timedelta(seconds=recorded)


def test_rotation_replaces_a_key_with_its_like(cast):
    old = cast.key("default", capabilities=["read"], user_id="ann", expires_at=from_now(days=9))
    new = Caller(keys.rotate_key(old.key, actor=cast.operator).secret)
    assert (status(old), status(new)) == (401, 200)
    for field in ("agent_id", "capabilities", "pinned_user_id", "expires_at"):
        assert getattr(row_of(cast, new), field) == getattr(row_of(cast, old), field)


def test_a_rotated_key_works_for_its_grace(cast):
    issued = keys.rotate_key(cast.owner.key, grace=timedelta(hours=1), actor=cast.operator)
    assert status(cast.owner) == 200
    with later(hours=1):
        assert (status(cast.owner), status(Caller(issued.secret))) == (401, 200)


def test_rotation_cannot_revive_a_revoked_key(cast):
    keys.revoke_key(cast.owner.key, actor=cast.operator)
    with pytest.raises(Conflict):
        keys.rotate_key(cast.owner.key, actor=cast.operator)


def test_switching_an_agent_off_stops_its_keys(cast):
    for is_active, expected in [(False, 401), (True, 200)]:
        assert cast.owner.key
        with cast.inside():
            agent = access.agent(cast.operator, "owner")
        agents.update_agent(agent, name="owner", is_active=is_active, actor=cast.operator)
        assert status(cast.owner) == expected


def test_a_pinned_key_means_its_user_when_it_names_none(cast):
    cast.admin.remember("Bob likes tea", user_id="bob")
    cast.admin.remember("The shop sells tea")
    ann = cast.key("default", user_id="ann")
    assert ann.remember("Ann likes tea")["user_id"] == "ann"
    assert ann.listed() == ["Ann likes tea"]
    assert set(ann.recall("tea")) == {"Ann likes tea", "The shop sells tea"}
    assert [user["user_id"] for user in ok(ann.get("/users"))["results"]] == ["ann"]


def test_a_pinned_key_cannot_name_a_user_group(cast):
    ann = cast.key("default", user_id="ann")
    assert refusal(ann.post("/search", query="tea", user_group="ann")) == (403, ["user_group"])


def test_a_pinned_key_cannot_change_knowledge_about_nobody(cast):
    memory = cast.admin.remember("The shop sells tea")
    ann = cast.key("default", user_id="ann")
    assert ann.edit(memory, content="It sells nothing").status_code == 404
    assert ann.forget(memory).status_code == 404


def test_a_pinned_key_cannot_be_admin(cast):
    with pytest.raises(Invalid, match="capabilities"):
        cast.key("default", user_id="ann", capabilities=["read", "admin"])
