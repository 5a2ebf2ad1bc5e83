import pytest

from tenants import authentication
from tenants.actions import invitations, people
from tenants.errors import Conflict, Forbidden, NotFound, Problem
from tenants.models import Invitation, Membership, Role
from tests.cast import Cast, at_once
from tests.console import Person, audited, faults, saved
from tests.tenants.visitor import new_email


def actor(person):
    return authentication.actor_for_person(authentication.memberships_of(person.user)[0])


def roles(cast):
    return sorted(each.role for each in cast.rows(Membership))


def test_a_role_is_changed_and_a_person_removed_from_their_next_request(cast):
    owner, other = Person(cast), Person(cast, "admin")
    assert other.email in other.read("people/")
    saved(owner.submit(f"people/{other.user.id}/role/", role="viewer"))
    assert other.get("people/").status_code == 403
    saved(owner.submit(f"people/{other.user.id}/remove/"))
    assert other.get("").url.startswith("/admin/login/")
    assert audited(cast, "person.role_changed")[0].details == {"role": "viewer", "was": "admin"}
    assert audited(cast, "person.removed")[0].target_id == other.user.id


def test_only_an_owner_makes_or_unmakes_an_owner(cast):
    owner, _, admin = Person(cast), Person(cast), Person(cast, "admin")
    offer = invitations.invite(new_email(), Role.OWNER, actor=actor(owner)).invitation
    as_admin = {"actor": actor(admin)}
    for attempt in (
        lambda: people.change_role(admin.user.id, Role.OWNER, **as_admin),
        lambda: people.change_role(owner.user.id, Role.VIEWER, **as_admin),
        lambda: people.remove_person(owner.user.id, **as_admin),
        lambda: invitations.invite(new_email(), Role.OWNER, **as_admin),
        lambda: invitations.invite(offer.email, Role.VIEWER, **as_admin),
        lambda: invitations.resend(offer.id, **as_admin),
        lambda: invitations.revoke(offer.id, **as_admin),
    ):
        with pytest.raises(Forbidden, match="Only an owner"):
            attempt()
    assert faults(admin.submit(f"people/{admin.user.id}/role/", role="owner")) == ["role"]
    assert roles(cast) == ["admin", "owner", "owner"]


def test_the_last_owner_stays(cast):
    owner = Person(cast)
    assert "needs an owner" in owner.submit("leave/").text
    assert "needs an owner" in owner.submit(f"people/{owner.user.id}/role/", role="admin").text
    with pytest.raises(Conflict):
        people.remove_person(owner.user.id, actor=cast.operator)
    assert roles(cast) == ["owner"]


@pytest.mark.parametrize("shift", [0, 1], ids=["themselves", "each other"])
def test_owners_who_step_down_at_once_leave_one(cast, shift):
    actors = [actor(Person(cast)) for _ in range(4)]

    def demote(number):
        try:
            people.change_role(actors[number - shift].id, Role.VIEWER, actor=actors[number])
        except Problem:
            return False
        return True

    assert roles(cast) == ["owner"] * 4
    demoted = sum(at_once(4, demote))
    assert 0 < demoted == roles(cast).count("viewer") < 4


def test_anyone_may_leave_and_keeps_their_other_tenants(cast):
    other = Cast()
    person = Person(cast, "viewer")
    Person(other, "viewer", email=person.email)
    assert saved(person.submit("leave/")) == ""
    assert (roles(cast), roles(other)) == ([], ["viewer"])
    assert saved(person.submit("leave/")) == "login/"
    assert roles(other) == []


def test_invitations_go_with_the_right_to_make_them(cast):
    _, leaver = Person(cast), Person(cast)
    for role in (Role.OWNER, Role.ADMIN):
        invitations.invite(new_email(), role, actor=actor(leaver))
    people.change_role(leaver.user.id, Role.ADMIN, actor=cast.operator)
    assert [each.role for each in cast.rows(Invitation)] == ["admin"]
    people.remove_person(leaver.user.id, actor=cast.operator)
    assert cast.rows(Invitation) == []


def test_the_pages_are_for_this_tenants_owners_and_admins(cast):
    member = Person(cast, "admin")
    offer = invitations.invite(new_email(), Role.VIEWER, actor=cast.operator).invitation
    by_id = [f"people/{member.user.id}/{name}/" for name in ("role", "remove")]
    by_id += [f"people/invitations/{offer.id}/{name}/" for name in ("resend", "revoke")]
    values = {"tenant": cast.tenant_id, "role": "viewer", "email": new_email()}
    for person in (Person(cast, "reviewer"), Person(cast, "viewer")):
        for path in ["people/", "people/invite/", "usage/", *by_id]:
            assert person.post(path, values).status_code == 403
    outsider = Person(Cast())
    assert {outsider.post(path, values).status_code for path in by_id} == {404}
    page = outsider.read("people/")
    assert member.email not in page
    assert offer.email not in page
    with pytest.raises(NotFound):
        people.remove_person(member.user.id, actor=actor(outsider))
    with pytest.raises(Forbidden):
        people.remove_person(member.user.id, actor=cast.admin.actor)
