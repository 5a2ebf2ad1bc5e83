import pytest
from django.test import Client

from tenants import access
from tenants.models import Membership
from tests.cast import Cast
from tests.console import Person, faults, saved


def log_in(username, password):
    client = Client(HTTP_HOST="localhost")
    return client, client.post("/admin/login/", {"username": username, "password": password})


def remove(person, cast):
    with cast.inside():
        Membership.objects.filter(person=person.user).delete()


def test_a_person_logs_in_by_email_in_any_case_and_out_again(cast):
    person = Person(cast)
    client, response = log_in(person.email.upper(), person.password)
    assert response.url == "/admin/"
    assert cast.slug in client.get("/admin/").text
    assert client.post("/admin/logout/").url == "/admin/login/"
    assert client.get("/admin/").status_code == 302


def test_no_membership_looks_like_a_wrong_password(cast):
    person = Person(cast)
    _, wrong = log_in(person.email, "not the password")
    remove(person, cast)
    _, removed = log_in(person.email, person.password)
    assert faults(removed) == ["__all__"]
    assert removed.context["form"].errors == wrong.context["form"].errors


def test_removal_and_a_new_role_hold_from_the_next_request(cast):
    person = Person(cast)
    assert person.get("tenants/apikey/").status_code == 200
    Person(cast, "viewer", email=person.email)
    assert person.get("tenants/apikey/").status_code == 403
    remove(person, cast)
    assert person.get("").url.startswith("/admin/login/")


@pytest.mark.parametrize("username", ["", " ", "None", "default"])
def test_an_agents_row_never_gets_in(cast, username):
    with cast.inside():
        user = access.agent(cast.operator, "default").user
        user.set_password("a password")
        user.save()
        Membership.objects.create(tenant_id=cast.tenant_id, person=user, role="owner")
    client, response = log_in(username, "a password")
    assert faults(response)
    client.force_login(user)
    assert client.get("/admin/").status_code == 302


def test_a_person_changes_their_password(cast):
    person, new = Person(cast, "viewer"), "quiet harbour lantern"
    values = {"old_password": person.password, "new_password1": new, "new_password2": new}
    person.read(saved(person.post("password_change/", values)))
    assert log_in(person.email, new)[1].status_code == 302
    assert faults(log_in(person.email, person.password)[1])


def test_switching_changes_the_rows_and_the_role(cast):
    other = Cast()
    other.admin.remember("Opens at nine", scope="shared")
    person = Person(cast)
    assert "Switch tenant" not in person.read("")
    Person(other, "viewer", email=person.email)
    assert "Switch tenant" in person.read("")
    assert person.rows("memories/memory/") == []

    saved(person.submit("switch/", tenant=other.tenant_id))
    assert [row.content for row in person.rows("memories/memory/")] == ["Opens at nine"]
    assert person.get("tenants/agent/add/").status_code == 403

    remove(person, other)
    assert person.rows("memories/memory/") == []


def test_nobody_switches_to_a_tenant_that_they_are_not_in(cast):
    other, person = Cast(), Person(cast)
    assert other.slug not in person.read("switch/")
    assert faults(person.submit("switch/", tenant=other.tenant_id)) == ["tenant"]


def test_a_form_opened_before_a_switch_writes_nothing(cast):
    other, person = Cast(), Person(cast)
    Person(other, email=person.email)
    values = person.open_form("tenants/agent/add/") | {"name": "misplaced"}
    saved(person.submit("switch/", tenant=other.tenant_id))
    assert "switched tenant" in person.post("tenants/agent/add/", values).text
    assert [agent.name for agent in person.rows("tenants/agent/")] == ["default"]
