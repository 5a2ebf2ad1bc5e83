import re
from datetime import UTC, datetime, timedelta

import pytest

from tenants import clock
from tests.cast import Caller, Cast
from tests.console import Person, audited, faults, saved

KEYS = "tenants/apikey/"


@pytest.fixture
def person(cast):
    return Person(cast)


def create(person, **values):
    [agent] = person.rows("tenants/agent/")
    return person.submit(f"{KEYS}add/", agent=agent.id, **values)


def secret_in(response):
    [secret] = re.findall(r"ms_\w{8}_\w{40}", response.text)
    return secret


def page_of_newest(person):
    return f"{KEYS}{person.rows(KEYS)[0].id}/"


def test_a_key_has_the_capabilities_pin_and_expiry_that_were_chosen():
    person = Person(Cast(time_zone="Asia/Tokyo"))
    options = {"capabilities": ["read"], "user_id": "ada", "expires_at": "2999-01-01T09:00"}
    actor = Caller(secret_in(create(person, name="kiosk", **options))).actor
    assert (actor.capabilities, actor.pin.user_id) == ({"read"}, "ada")
    assert person.rows(KEYS)[0].expires_at == datetime(2999, 1, 1, tzinfo=UTC)
    assert "1 Jan 2999, 09:00 JST" in person.read(page_of_newest(person))


def test_the_secret_is_shown_once_and_kept_nowhere(cast, person):
    stored = dict(person.client.session)
    response = create(person)
    secret = secret_in(response)
    assert "no-store" in response["Cache-Control"]
    assert set(person.client.cookies) == {"sessionid", "csrftoken"}
    assert dict(person.client.session) == stored
    assert secret not in person.read(KEYS) + person.read(page_of_newest(person))
    assert secret not in str([vars(entry) for entry in audited(cast, "key.created")])


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"capabilities": []}, "capabilities"),
        ({"capabilities": ["admin"], "user_id": "ada"}, "capabilities"),
        ({"expires_at": "2001-01-01T00:00"}, "expires_at"),
        ({"expires_at": "2999-02-30T00:00"}, "expires_at"),
        ({"user_id": "  "}, "user_id"),
    ],
)
def test_a_refusal_is_shown_at_its_field(person, values, field):
    assert faults(create(person, **values)) == [field]
    assert len(person.rows(KEYS)) == 1


def test_a_key_is_revoked_by_the_form_and_not_by_opening_it(cast, person):
    page = page_of_newest(person)
    person.read(f"{page}revoke/")
    assert cast.admin.get("/memories").status_code == 200
    saved(person.submit(f"{page}revoke/"))
    assert cast.admin.get("/memories").status_code == 401
    assert "rotate/" not in person.read(page)
    assert faults(person.submit(f"{page}rotate/")) == ["__all__"]


def test_rotation_ends_the_old_key_at_once(cast, person):
    new = Caller(secret_in(person.submit(f"{page_of_newest(person)}rotate/")))
    assert new.get("/memories").status_code == 200
    assert cast.admin.get("/memories").status_code == 401
    assert [len(person.rows(KEYS, status=s)) for s in ("active", "expired", "revoked")] == [1, 0, 1]


def test_rotation_can_leave_the_old_key_an_hour(cast, person):
    secret_in(person.submit(f"{page_of_newest(person)}rotate/", grace=1))
    assert cast.admin.get("/memories").status_code == 200
    with clock.frozen_at(clock.now() + timedelta(hours=2)):
        assert cast.admin.get("/memories").status_code == 401
        assert len(person.rows(KEYS, status="expired")) == 1
