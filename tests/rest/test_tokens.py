import jwt
import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.test import Client

from tenants.actions import people, tenants
from tenants.models import Role, TokenLogin
from tests.cast import Caller, Cast, later, ok, refusal
from tests.rest.script import Engineer, Script, log_in


def test_a_token_names_a_login_and_no_role(owner):
    claims = jwt.decode(owner.tokens["access"], options={"verify_signature": False})
    assert set(claims) == {"token_type", "exp", "iat", "jti", "user_id", "sid"}
    assert claims["exp"] - claims["iat"] == pytest.approx(owner.tokens["expires_in"], abs=1)
    assert ok(owner.get("/api/"))["email"] == owner.email


def test_a_path_needs_no_slash(owner):
    tokens = ok(Script("").post("/api/token", email=owner.email, password=owner.password))
    assert ok(Script(owner.slug, tokens["access"]).post("agents", name="a"))["name"] == "a"
    assert owner.get("/api").status_code == 200


def test_a_token_opens_nothing_but_its_own_door(owner):
    assert Caller(owner.tokens["access"]).get("/memories").status_code == 401
    assert owner.client.get("/admin/").status_code == 302
    assert Script("", owner.tokens["refresh"]).get("/api/").status_code == 401
    assert Script("").post("/api/token/refresh/", refresh=owner.tokens["access"]).status_code == 401


@pytest.mark.parametrize(("key", "algorithm"), [(None, "none"), ("k" * 40, "HS256")])
def test_a_token_that_we_did_not_sign_is_refused(owner, key, algorithm):
    claims = jwt.decode(owner.tokens["access"], options={"verify_signature": False})
    assert Script("", jwt.encode(claims, key, algorithm)).get("/api/").status_code == 401


def test_an_expired_token_is_renewed_until_the_login_ends(cast):
    with later(minutes=-16):
        owner = Engineer(cast)
    assert "expired" in owner.get("/api/").json()["detail"]
    assert Script("", ok(owner.refresh())["access"]).get("/api/").status_code == 200
    with later(days=7):
        assert owner.refresh().status_code == 401


def test_logins_that_have_ended_are_cleared_away(cast):
    with later(days=-8):
        old = Engineer(cast)
    Engineer(cast)
    assert not TokenLogin.objects.filter(person=old.user).exists()


def test_revoking_ends_one_logins_tokens_and_no_others(owner):
    other = Script("", ok(log_in(owner.email, owner.password))["access"])
    for _ in range(2):
        ok(Script("").post("/api/token/revoke/", refresh=owner.tokens["refresh"]))
    assert owner.get("/api/").status_code == owner.refresh().status_code == 401
    assert other.get("/api/").status_code == 200


def test_removal_ends_access_at_once(cast, owner):
    admin = Engineer(cast, "admin")
    ok(owner.delete(f"people/{admin.user.id}/"))
    assert admin.get("agents/").status_code == admin.refresh().status_code == 401
    assert log_in(admin.email, admin.password).status_code == 401


def test_removal_from_one_tenant_leaves_the_others(cast, owner):
    admin, second = Engineer(cast, "admin"), Cast()
    people.add_person(admin.email, Role.VIEWER, actor=second.operator)
    ok(owner.delete(f"people/{admin.user.id}/"))
    assert admin.get("agents/").status_code == 404
    assert [(t["slug"], t["role"]) for t in admin.listed("/api/tenants/")] == [
        (second.slug, "viewer")
    ]


def test_a_change_of_role_holds_at_once(cast, owner):
    admin = Engineer(cast, "admin")
    assert ok(owner.patch(f"people/{admin.user.id}/", role="viewer"))["role"] == "viewer"
    renewed = Script(cast.slug, ok(admin.refresh())["access"])
    assert admin.get("keys/").status_code == renewed.get("keys/").status_code == 403


def test_a_new_password_ends_every_token(cast, owner):
    people.add_person(owner.email, Role.OWNER, reset_password=True, actor=cast.operator)
    assert owner.get("/api/").status_code == owner.refresh().status_code == 401


def test_a_login_that_is_switched_off_opens_nothing(owner):
    owner.user.is_active = False
    owner.user.save()
    assert owner.get("/api/").status_code == owner.refresh().status_code == 401


def test_a_suspended_tenant_is_closed_but_can_be_left(cast, owner):
    viewer = Engineer(cast, "viewer")
    tenants.suspend(reason="Unpaid", actor=cast.operator)
    renewed = Script(cast.slug, ok(owner.refresh())["access"])
    assert owner.get("agents/").status_code == renewed.get("").status_code == 403
    assert owner.listed("/api/tenants/")[0]["suspension_reason"] == "Unpaid"
    assert viewer.post("leave/").status_code == 204


def test_failures_here_and_in_the_console_count_towards_one_lock(owner):
    console, form = Client(HTTP_HOST="localhost"), {"username": owner.email, "password": "guess"}
    for _ in range(settings.AXES_FAILURE_LIMIT - 2):
        console.post("/admin/login/", form)
    assert log_in(owner.email.upper(), "guess").status_code == 401
    log_in(owner.email, "guess")
    locked = log_in(owner.email, owner.password)
    assert (refusal(locked), locked.json()["status"]) == ((429, []), 429)
    assert int(locked["Retry-After"]) > 0
    assert console.post("/admin/login/", form | {"password": owner.password}).status_code == 429
    attempts = AccessAttempt.objects.filter(username=owner.email)
    assert "guess" not in str(list(attempts.values()))
    attempts.delete()


def test_a_console_session_needs_csrf_to_write(owner):
    browser = Script(owner.slug)
    browser.client = Client(enforce_csrf_checks=True, HTTP_HOST="localhost")
    browser.client.get("/admin/login/")
    browser.client.force_login(owner.user)
    proof = {"X-CSRFToken": browser.client.cookies["csrftoken"].value}

    def add(headers):
        return browser.request("POST", "agents/", {"name": "a"}, headers=headers)

    assert browser.get("agents/").status_code == 200
    assert refusal(add({})) == (403, ["X-CSRFToken"])
    assert add(proof | {"Origin": "https://elsewhere.invalid"}).status_code == 403
    assert add(proof).status_code == 201
    form = {"content": "Opens at nine.", "name": "hours", "scope": "shared"}
    upload = browser.client.post(f"/api/tenants/{owner.slug}/documents/", form, headers=proof)
    assert ok(upload)["name"] == "hours"
