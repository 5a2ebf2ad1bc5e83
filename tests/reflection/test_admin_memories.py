"""What reflection adds to a memory's page."""

import uuid

import pytest

from graph.models import Association
from memories.models import Memory
from reflection.actions import by_hand
from reflection.models import Step
from tenants import clock
from tests.cast import later, ok
from tests.console import Person, faults, memory_page, open_conflict, saved


@pytest.fixture
def person(cast):
    return Person(cast)


def state(cast, memory):
    return ok(cast.owner.read(memory))["state"]


def test_the_curve_falls_with_time(cast, person):
    memory = cast.owner.remember("Parks on level three")
    with later(days=cast.rows(Memory)[0].stability):
        context = person.get(memory_page(memory)).context
    assert context["fading"]["Retention"] == "37%"
    so_far, ahead = ([v for v in each.values if v is not None] for each in context["curve"].series)
    assert so_far[0] == 100
    assert so_far[-1] == ahead[0] > 36 > ahead[-1]


def test_a_memory_is_forgotten_and_restored_and_a_step_is_undone(cast, person):
    memory = cast.owner.remember("Parks on level three")
    saved(person.submit(f"{memory_page(memory)}forget/"))
    assert state(cast, memory) == "decayed"
    [step] = cast.rows(Step)
    assert str(step.id) in person.read(memory_page(memory))
    assert str(step.id) not in Person(cast, "reviewer").read(memory_page(memory))
    assert faults(person.submit(f"{memory_page(memory)}undo/", step=uuid.uuid4())) == ["__all__"]
    saved(person.submit(f"{memory_page(memory)}undo/", step=step.id))
    assert state(cast, memory) == "active"
    assert faults(person.submit(f"{memory_page(memory)}undo/", step=step.id)) == ["__all__"]

    saved(person.submit(f"{memory_page(memory)}forget/"))
    saved(person.submit(f"{memory_page(memory)}restore/"))
    assert state(cast, memory) == "active"


def test_a_tombstone_has_a_page(cast, person):
    memory = cast.owner.remember("Parks on level three", importance=0)
    by_hand.clear_now(uuid.UUID(memory["id"]), actor=cast.operator)
    assert "its text was cleared" in person.read(memory_page(memory))
    assert "Its text was cleared" in person.read("memories/memory/")


def test_conflicts_and_associations_show_only_to_who_reads_both_sides(cast, person):
    shared = cast.owner.remember("Lives in Oslo", scope="shared")
    open_conflict(cast, shared, cast.owner.remember("Lives in Porto"))
    partner = cast.owner.remember("Skis to work")
    with cast.inside():
        Association.objects.create(
            tenant_id=cast.tenant_id,
            first_id=shared["id"],
            second_id=partner["id"],
            strength=0.42,
            strengthened_at=clock.now(),
        )
    told = ("Contradiction", "Lives in Porto", "Strength 0.42", "Skis to work")
    text, hidden = (
        person.read(memory_page(shared)),
        Person(cast, "viewer").read(memory_page(shared)),
    )
    assert all(each in text for each in told)
    assert not any(each in hidden for each in told)
