import pytest
from guardian.shortcuts import get_perms

from tenants import access, authentication
from tenants.actions import agents, people
from tenants.models import Permission, Role, Space
from tests.cast import ok, refusal


@pytest.fixture
def secret(cast):
    assert cast.stranger.key
    return cast.owner.remember("The code is 4711")


def grant(cast, *permissions):
    return ok(cast.owner.post("/grants", agent="stranger", permissions=permissions))


def test_a_grant_opens_a_private_space_until_it_is_revoked(cast, secret):
    grant(cast, "read")
    assert cast.stranger.recall("code") == cast.stranger.listed() == [secret["content"]]
    assert cast.teammate.read(secret).status_code == 404
    ok(cast.owner.delete("/grants/stranger"))
    assert cast.stranger.recall("code") == []
    assert cast.stranger.read(secret).status_code == 404


@pytest.mark.parametrize(
    ("permission", "expected"),
    [
        ("read", [404, 404, 404]),
        ("write", [200, 404, 404]),
        ("share", [404, 200, 204]),  # once it is shared, any agent may delete it
        ("delete", [404, 404, 204]),
    ],
)
def test_each_permission_allows_its_own_action(cast, secret, permission, expected):
    grant(cast, permission)
    guest = cast.stranger
    assert guest.read(secret).status_code == 200
    responses = [guest.edit(secret, tags=["x"]), guest.move(secret, "shared"), guest.forget(secret)]
    assert [response.status_code for response in responses] == expected


def test_an_edit_cannot_carry_a_move_past_the_share_permission(cast, secret):
    grant(cast, "write")
    assert cast.stranger.edit(secret, tags=["x"], scope="shared").status_code == 404
    assert ok(cast.owner.read(secret))["version"] == 1


def test_a_new_grant_replaces_the_old_one(cast, secret):
    grant(cast, "write", "delete")
    grant(cast, "share")
    assert ok(cast.owner.get("/grants"))["results"] == [
        {"agent": "stranger", "scope": "private", "group": None, "permissions": ["read", "share"]}
    ]


def test_a_guest_still_writes_to_its_own_space(cast, secret):
    grant(cast, *Permission)
    assert cast.owner.read(cast.stranger.remember("My own note")).status_code == 404


def test_a_guest_cannot_pass_its_grant_on(cast, secret):
    grant(cast, *Permission)
    assert cast.teammate.key
    ok(cast.stranger.post("/grants", agent="teammate"))
    assert cast.teammate.read(secret).status_code == 404


def test_an_agent_cannot_lock_itself_out(cast):
    assert refusal(cast.owner.delete("/grants/owner")) == (422, ["agent"])


def test_an_agent_of_another_tenant_cannot_be_granted(cast, secret):
    assert refusal(cast.outsider.post("/grants", agent="stranger")) == (404, ["agent"])


def test_writing_public_memories_needs_a_grant_from_an_admin(cast):
    public = {"content": "Open daily", "scope": "public"}
    wanted = {"agent": "owner", "scope": "public", "permissions": ["write"]}
    assert refusal(cast.owner.post("/memories", **public)) == (403, ["scope"])
    assert cast.owner.post("/grants", **wanted).status_code == 403
    ok(cast.admin.post("/grants", **wanted))
    assert cast.owner.post("/memories", **public).status_code == 201


def test_leaving_a_group_closes_its_space(cast):
    memory = cast.owner.remember("Ships on Friday", scope="group", group="team")
    assert cast.teammate.read(memory).status_code == 200
    with cast.inside():
        agents.set_groups(access.agent(cast.operator, "teammate"), [], actor=cast.operator)
    assert cast.teammate.read(memory).status_code == 404


def test_the_spaces_of_a_key_agree_with_guardian(cast, secret):
    grant(cast, "write")
    ok(cast.admin.post("/grants", agent="stranger", scope="public", permissions=["delete"]))
    for caller in (cast.admin, cast.owner, cast.stranger, cast.agent("both", ["team", "other"])):
        actor = caller.actor
        with cast.inside():
            user = access.agent(actor, actor.name).user
            expected = {
                space.id: set(held)
                for space in Space.objects.all()
                if (held := get_perms(user, space))
            }
        assert len(expected) >= 3
        assert {s.id: {p.codename for p in s.permissions} for s in actor.spaces} == expected


@pytest.mark.parametrize(
    ("role", "readable", "writes"),
    [
        (Role.OWNER, {"private", "group", "shared", "public"}, True),
        (Role.ADMIN, {"private", "group", "shared", "public"}, True),
        (Role.REVIEWER, {"private", "group", "shared", "public"}, False),
        (Role.VIEWER, {"shared", "public"}, False),
    ],
)
def test_a_role_decides_what_a_person_reaches(cast, secret, role, readable, writes):
    person, _ = people.add_person(f"{cast.slug}@example.com", role, actor=cast.operator)
    [membership] = authentication.memberships_of(person)
    actor = authentication.actor_for_person(membership)
    assert {actor.space(each).scope for each in actor.space_ids(Permission.READ)} == readable
    assert bool(actor.space_ids(Permission.WRITE)) == actor.manages_tenant == writes
