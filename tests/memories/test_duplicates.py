import pytest

from memories.models import Memory, SearchRow
from tenants import clock
from tests.cast import at_once, from_now, later, ok


def add(caller, content="Likes tea", **fields):
    return caller.post("/memories", content=content, **fields).status_code


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("Likes tea", "  likes\n TEA. ", 200),
        ("Zoë's tea", "Zoe\u0308’s ｔｅａ", 200),
        ("Owes 1.5", "Owes 15", 201),
        ("Owes 10²", "Owes 102", 201),
        ("Likes C", "Likes C++", 201),
        ("Tiene un año", "Tiene un ano", 201),
        ("...", "!!!", 201),
    ],
)
def test_only_case_spacing_and_typography_are_ignored(cast, first, second, status):
    assert (add(cast.admin, first), add(cast.admin, second)) == (201, status)


def test_another_subject_or_space_makes_another_memory(cast):
    places = [{}, {"user_id": "ann"}, {"user_id": "bob"}, {"user_group": "ann"}]
    places.append({"scope": "shared"})
    assert [add(cast.owner, **place) for place in places] == [201] * 5
    assert [add(cast.owner, **place) for place in places] == [200] * 5
    assert add(cast.teammate) == 201


def test_a_repeat_counts_as_use_and_merges_tags_and_metadata(cast):
    first = cast.admin.remember("Likes tea", tags=["a"], metadata={"x": 1, "y": 1})
    with later(days=100):
        assert ok(cast.admin.read(first))["retention"] < 0.9
        again = cast.admin.remember("LIKES TEA", tags=["b", "a"], metadata={"y": 2})
    assert (again["id"], again["content"], again["retention"]) == (first["id"], "Likes tea", 1)
    assert (again["tags"], again["metadata"]) == (["a", "b"], {"x": 1, "y": 2})
    assert cast.admin.recall("tea", tags=["b"]) == ["Likes tea"]


def test_an_exact_repeat_makes_no_version_even_at_the_limit_of_tags(cast):
    fields = {"tags": [str(number) for number in range(64)], "metadata": {"mass": 6e24}}
    cast.admin.remember("Likes tea", **fields)
    assert cast.admin.remember("Likes tea", **fields)["version"] == 1


def test_a_repeat_shows_a_key_that_cannot_read_only_what_it_sent(cast):
    cast.admin.remember("Likes tea", tags=["secret"], metadata={"secret": 1})
    blind = cast.key("default", capabilities=["write"])
    assert b"secret" not in blind.post("/memories", content="Likes tea").content


@pytest.mark.parametrize("subject", [{}, {"user_id": "ann"}])
def test_twenty_parallel_writes_give_one_row(cast, subject):
    statuses = at_once(20, lambda number: add(cast.admin, tags=[str(number)], **subject))
    assert sorted(statuses) == [200] * 19 + [201]
    [memory] = cast.rows(Memory)
    assert (len(memory.tags), len(cast.rows(SearchRow))) == (20, 1)


def test_parallel_batches_in_opposite_orders_both_succeed(cast):
    notes = [{"content": f"Note {number}", "user_id": f"u{number % 3}"} for number in range(30)]
    batches = at_once(
        4, lambda n: ok(cast.admin.post("/memories/batch", memories=notes[:: (-1) ** n]))
    )
    assert sum(batch["created"] for batch in batches) == len(cast.rows(Memory)) == 30


def test_an_event_repeats_only_within_the_speakers_day(cast):
    times = ["2024-05-01T08:00-07:00", "2024-05-01T23:00-07:00", "2024-05-02T00:30-07:00"]
    assert [add(cast.admin, kind="event", occurred_at=time) for time in times] == [201, 200, 201]


def test_a_message_is_never_a_duplicate_by_its_text(cast):
    assert [add(cast.admin, "yes", kind="message") for _ in range(2)] == [201, 201]


def test_an_expired_memory_is_no_duplicate(cast):
    add(cast.admin, expires_at=from_now(hours=1))
    with later(hours=2):
        assert add(cast.admin) == 201
        assert cast.admin.listed() == ["Likes tea"]


def test_a_repeat_can_put_off_expiry_but_not_hasten_it(cast):
    years = ["2991", "2993", "2992"]
    shown = [cast.admin.remember("x", expires_at=f"{year}-01-01")["expires_at"] for year in years]
    assert [time[:4] for time in shown] == ["2991", "2993", "2993"]


def test_a_person_can_move_away_and_move_back(cast):
    add(cast.admin, "Lives in Oslo")
    with cast.inside():
        Memory.objects.update(valid_to=clock.now())
    assert add(cast.admin, "Lives in Oslo") == 201
