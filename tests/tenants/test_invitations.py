import re

import pytest

from tenants import throttles
from tenants.actions import invitations, people
from tenants.errors import Problem, TooManyRequests
from tenants.models import Invitation, Membership, Role, User
from tests.cast import Cast, at_once, later
from tests.console import Person, audited, faults, saved
from tests.mail_server import PUBLIC_URL
from tests.tenants.visitor import PASSWORD, Visitor, new_email


def invite(cast, email, role=Role.REVIEWER):
    return invitations.invite(email, role, actor=cast.operator)


def role_of(cast, email):
    return [each.role for each in cast.rows(Membership, person__email=email)]


def test_an_invitation_is_mailed_and_makes_a_login_once(cast, inbox):
    email, owner, visitor = new_email(), Person(cast), Visitor()
    saved(owner.submit("people/invite/", email=email.upper(), role="reviewer"))
    link = inbox.link_for(email)
    assert inbox.login == ["post", "p@ss"]
    assert link.startswith(f"{PUBLIC_URL}/admin/join/")
    assert cast.tables_with(link[-30:-1]) == set()
    assert link not in owner.read("people/")

    assert faults(visitor.join(link, "password")) == ["password"]
    assert faults(visitor.answer(link, password=PASSWORD, again="another")) == ["again"]
    assert saved(visitor.join(link)) == ""
    assert visitor.is_in
    assert role_of(cast, email) == ["reviewer"]
    assert audited(cast, "invitation.accepted")[0].actor_name == email
    assert Visitor().open(link).status_code == 404


def test_an_existing_login_needs_its_password_and_keeps_it(cast, inbox):
    person, visitor = Person(Cast()), Visitor()
    invite(cast, person.email)
    link = inbox.link_for(person.email)
    assert faults(visitor.join(link, PASSWORD)) == ["password"]
    assert role_of(cast, person.email) == []
    saved(visitor.join(link, person.password))
    assert cast.slug in visitor.get("/admin/").text
    assert User.objects.get(id=person.user.id).password == person.user.password


def test_a_link_gives_no_unlimited_guesses_at_a_password(cast):
    person, visitor = Person(Cast()), Visitor()
    link = invite(cast, person.email).link
    assert [visitor.join(link).status_code for _ in range(5)] == [200] * 4 + [429]
    assert visitor.join(link, person.password).status_code == 429


def test_a_link_ends_when_it_expires_is_resent_or_is_revoked(cast, inbox):
    email, owner = new_email(), Person(cast)
    offer = invite(cast, email).invitation
    first = inbox.link_for(email)
    with later(days=7, seconds=1):
        assert Visitor().open(first).status_code == 404
        assert "Expired" in owner.read("people/")
    saved(owner.submit(f"people/invitations/{offer.id}/resend/"))
    second = inbox.link_for(email)
    assert [Visitor().open(link).status_code for link in (first, second)] == [404, 200]
    saved(owner.submit(f"people/invitations/{offer.id}/revoke/"))
    assert Visitor().open(second).status_code == 404


@pytest.mark.parametrize("token", ["", "x/", "%00/", f"{'0' * 32}-a/", "%ED%A0%80/"])
def test_a_mangled_link_says_so(database, token):
    page = Visitor().open(f"/admin/join/{token}")
    assert (page.status_code, "does not work" in page.text) == (404, True)


def test_one_link_used_twice_at_once_lets_one_in(cast):
    token = invite(cast, email := new_email()).link.split("/")[-2]

    def accept(number):
        try:
            return invitations.accept_with_new_login(token, f"{PASSWORD} {number}")
        except Problem:
            return None

    assert len(list(filter(None, at_once(4, accept)))) == 1
    assert role_of(cast, email) == ["reviewer"]


def test_with_no_mail_the_inviter_is_shown_the_link_once(cast):
    email, owner = new_email(), Person(cast)
    page = owner.submit("people/invite/", email=email, role="viewer").text
    assert "MEMORYSITE_SMTP_URL is not set" in page
    [link] = re.findall(r"http://127.0.0.1:8000/admin/join/[\w-]+/", page)
    assert link not in owner.read("people/")
    saved(Visitor().join(link))
    assert role_of(cast, email) == ["viewer"]


def test_a_refusal_by_the_mail_server_is_not_passed_off_as_sent(cast, inbox):
    inbox.refuses = True
    sent = invite(cast, new_email())
    assert "did not take" in sent.fault
    assert Visitor().open(sent.link).status_code == 200
    assert not cast.rows(Invitation)[0].was_mailed


def test_a_shown_link_does_not_say_whether_the_address_has_a_login(cast):
    def seen(email):
        link, visitor = invite(cast, email).link, Visitor()
        pages = visitor.open(link).text + visitor.join(link, "password").text
        return re.sub(r'value="\w{64}"', "", pages.replace(email, ""))

    assert seen(Person(Cast()).email) == seen(new_email())


def test_a_login_that_an_inviter_could_have_made_opens_no_other_tenant(cast):
    saved(Visitor().join(invite(cast, email := new_email()).link))
    assert people.add_person(email, Role.ADMIN, actor=cast.operator)[1] is None
    assert people.add_person(email, Role.OWNER, actor=Cast().operator)[1]
    assert faults(Visitor().log_in(email, PASSWORD))


def test_a_member_or_a_bad_address_is_not_invited(cast):
    owner = Person(cast)
    for email in (owner.email, "nobody", "a@example.com\nBcc: b@example.com", "a\x00@example.com"):
        assert faults(owner.submit("people/invite/", email=email)) == ["email"]
    assert cast.rows(Invitation) == []


def test_a_tenant_sends_only_so_many_in_an_hour(cast):
    for _ in range(throttles.INVITATIONS_FROM_TENANT.most):
        throttles.INVITATIONS_FROM_TENANT.attempt(cast.tenant_id)
    with pytest.raises(TooManyRequests):
        invite(cast, new_email())
    with later(minutes=61):
        assert invite(cast, new_email()).link
