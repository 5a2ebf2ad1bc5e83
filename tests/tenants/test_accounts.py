"""Logging in, resetting a password, and signing up."""

import re
import uuid
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import F
from django.test import RequestFactory

from tenants import authentication, directory, logins
from tenants.actions import people
from tenants.models import Role, User
from tests.cast import Caller, later, ok
from tests.console import Person, faults, saved
from tests.mail_server import PUBLIC_URL
from tests.tenants.visitor import PASSWORD, Visitor, new_email


def locked_out(person):
    visitor = Visitor()
    spellings = [person.email, person.email.upper()] * 2 + [person.email.title()]
    assert [visitor.log_in(each, "wrong").status_code for each in spellings] == [200] * 4 + [429]
    return visitor


def test_five_failures_lock_a_login_from_that_client_for_a_while(cast):
    person = Person(cast)
    visitor = locked_out(person)
    refused = visitor.log_in(person.email, person.password)
    assert (refused.status_code, refused["Retry-After"]) == (429, "900")
    assert "too many failed attempts" in refused.text
    assert not visitor.is_in
    assert saved(Visitor().log_in(person.email, person.password)) == ""

    failures = AccessAttempt.objects.filter(username=person.email)
    assert "wrong" not in failures.get().post_data
    failures.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert saved(visitor.log_in(person.email, person.password)) == ""


def test_a_success_or_a_new_password_clears_the_failures(cast):
    person, visitor = Person(cast), Visitor()
    for password in [*["wrong"] * 4, person.password] * 2:
        assert visitor.log_in(person.email, password).status_code != 429
    visitor = locked_out(person)
    _, new = people.add_person(person.email, Role.OWNER, reset_password=True, actor=cast.operator)
    assert saved(visitor.log_in(person.email, new)) == ""


def test_failures_spread_over_logins_or_over_clients_are_limited_too(cast, monkeypatch):
    monkeypatch.setattr(logins, "WIDE_FAILURE_LIMIT", 3)
    visitor, person = Visitor(), Person(cast)
    assert [visitor.log_in(new_email(), "wrong").status_code for _ in range(4)][2:] == [200, 429]
    assert [Visitor().log_in(person.email, "no").status_code for _ in range(4)][2:] == [200, 429]


@pytest.mark.parametrize(
    ("proxies", "forwarded", "client"),
    [
        (0, "203.0.113.9", "192.0.2.1"),
        (1, "198.51.100.7, 203.0.113.9", "203.0.113.9"),
        (2, "198.51.100.7, 203.0.113.9", "198.51.100.7"),
        (1, "nonsense", "192.0.2.1"),
        (1, "2001:db8::1:2", "2001:db8::"),
    ],
)
def test_only_our_own_proxies_are_believed(monkeypatch, proxies, forwarded, client):
    monkeypatch.setattr(settings.CONFIG, "proxies", proxies)
    request = RequestFactory(REMOTE_ADDR="192.0.2.1", HTTP_X_FORWARDED_FOR=forwarded).get("/")
    assert logins.client_address(request) == client


def test_a_reset_link_works_once_ends_old_sessions_and_lifts_a_lock(cast, inbox):
    person = Person(cast)
    visitor = locked_out(person)
    Visitor(HTTP_HOST="127.0.0.1:81").post("/admin/reset/", {"email": person.email.upper()})
    link = inbox.link_for(person.email)
    assert link.startswith(f"{PUBLIC_URL}/admin/reset/")
    assert faults(visitor.answer(link, new_password1="123", new_password2="123"))
    assert saved(visitor.answer(link, new_password1=PASSWORD, new_password2=PASSWORD)) == "login/"
    assert person.get("").status_code == 302
    assert saved(visitor.log_in(person.email, PASSWORD)) == ""
    assert Visitor().open(link).status_code == 404


def test_resets_are_answered_and_throttled_alike_for_any_address(cast, inbox):
    known = Person(cast).email
    for email in (new_email(), known):
        answers = [Visitor().post("/admin/reset/", {"email": email}) for _ in range(4)]
        assert [each.get("Location") for each in answers] == ["/admin/reset/sent/"] * 3 + [None]
        assert answers[3].status_code == 429
        assert 0 < int(answers[3]["Retry-After"]) <= 3600
    for _ in range(3):
        inbox.link_for(known)
    assert inbox.received.empty()


def test_with_no_mail_reset_names_the_command(database):
    assert "--reset-password" in Visitor().post("/admin/reset/", {"email": new_email()}).text


@pytest.mark.parametrize("path", ["login/", "reset/", "reset/a/b/", "join/", "sign-up/"])
def test_account_pages_have_the_consoles_policy(cast, path):
    page = Visitor().get(f"/admin/{path}")
    assert page["Content-Security-Policy"] == Person(cast).get("")["Content-Security-Policy"]
    assert "no-store" in page["Cache-Control"]


@pytest.fixture
def sign_up(inbox, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "sign_up", True)
    monkeypatch.setattr(settings.CONFIG, "embedder", "fast")

    def ask(email, slug=None, visitor=None):
        values = {"email": email, "slug": slug or uuid.uuid4().hex, "time_zone": "Asia/Tokyo"}
        return (visitor or Visitor()).post("/admin/sign-up/", values)

    return ask


def test_sign_up_is_off_by_default(inbox):
    assert "sign-up" not in Visitor().get("/admin/login/").text
    values = {"email": new_email(), "slug": "unwanted", "time_zone": "UTC"}
    assert Visitor().post("/admin/sign-up/", values).status_code == 404
    assert inbox.received.empty()


def test_signing_up_founds_a_tenant_once_the_address_is_confirmed(sign_up, inbox, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "quota_memories", 77)
    email, slug, visitor = new_email(), uuid.uuid4().hex, Visitor()
    assert "/admin/sign-up/" in visitor.get("/admin/login/").text
    sign_up(email, slug)
    link = inbox.link_for(email)
    assert faults(visitor.join(link, "password")) == ["password"]
    assert not directory.tenant_exists(slug)
    assert not User.objects.filter(email=email).exists()
    with later(hours=25):
        assert Visitor().open(link).status_code == 404
    assert Visitor().open(link.replace("/sign-up/", "/sign-up/x")).status_code == 404

    key = re.search(r"ms_\w{49}", visitor.join(link).text)[0]
    assert ok(Caller(key).get("/usage"))["quotas"]["memories"]["limit"] == 77
    assert Caller(key).actor.tenant.zone.key == "Asia/Tokyo"
    assert f"{slug} · owner" in visitor.get("/admin/people/").text
    assert Visitor().open(link).status_code == 404


def test_signing_up_with_an_existing_login_needs_its_password(cast, sign_up, inbox):
    person = Person(cast)
    sign_up(person.email)
    link = inbox.link_for(person.email)
    assert faults(Visitor().join(link)) == ["password"]
    assert "is ready" in Visitor().join(link, person.password).text
    assert len(authentication.memberships_of(person.user)) == 2


def test_sign_up_refuses_bad_names_and_too_many_tries(cast, sign_up):
    for slug in (cast.slug.upper(), "two words", "{{ x }}"):
        assert faults(sign_up(new_email(), slug)) == ["slug"]
    email, visitor = new_email(), Visitor()
    assert [sign_up(email).status_code for _ in range(4)] == [200] * 3 + [429]
    answers = [sign_up(new_email(), visitor=visitor).status_code for _ in range(11)]
    assert answers == [200] * 10 + [429]
