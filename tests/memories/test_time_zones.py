from datetime import UTC, datetime

import pytest

from tenants import clock
from tests.cast import Cast, ok


@pytest.fixture
def paris(database):
    return Cast(time_zone="Europe/Paris").admin


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("2024-01-15T09:00", "2024-01-15T09:00:00+01:00"),
        ("2024-07-15", "2024-07-15T00:00:00+02:00"),
        ("2024-07-15T09:00:00.123456+05:45", "2024-07-15T09:00:00.123456+05:45"),
        ("2024-07-15t09:00:00z", "2024-07-15T09:00:00Z"),
    ],
)
def test_a_time_keeps_its_offset_or_takes_the_tenants(paris, given, shown):
    assert ok(paris.read(paris.remember("Ran", occurred_at=given)))["occurred_at"] == shown


def test_now_is_told_on_the_tenants_clock(paris):
    with clock.frozen_at(datetime(2024, 7, 15, 23, tzinfo=UTC)):
        assert paris.remember("Ran")["occurred_at"] == "2024-07-16T01:00:00+02:00"


def test_expiry_and_search_bounds_are_in_the_tenants_zone(paris):
    memory = paris.remember("Ran", occurred_at="2024-07-15T23:00Z", expires_at="2999-01-01")
    assert memory["expires_at"] == "2998-12-31T23:00:00Z"
    assert paris.recall("ran", since="2024-07-16") == ["Ran"]
    assert paris.recall("ran", until="2024-07-16") == []


def test_an_edit_of_the_time_moves_the_memory_and_keeps_both_offsets(paris):
    memory = paris.remember("Ran", occurred_at="2024-07-15T09:00-07:00")
    ok(paris.edit(memory, occurred_at="2020-01-01T09:00+09:00"))
    assert [each["occurred_at"][-6:] for each in paris.history(memory)] == ["-07:00", "+09:00"]
    assert paris.recall("ran", until="2021-01-01", as_of="2021-01-01") == ["Ran"]


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z"])
def test_the_ends_of_the_calendar_can_be_stored_and_searched(paris, time):
    paris.remember("Ran", kind="event", occurred_at=time)
    paris.say({"role": "user", "content": "I ran yesterday", "occurred_at": time})
    found = paris.search("When did I run last year?")
    assert [memory["occurred_at"] for memory in found] == [time, time]
