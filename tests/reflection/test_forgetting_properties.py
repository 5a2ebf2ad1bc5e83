"""Seeded: the same random tenants and histories on every run."""

import random
from datetime import timedelta

import pytest

from memories import retention
from memories.models import Kind, Memory, MemorySource, SearchRow
from memories.models.memory import STATEMENT_KINDS
from reflection.actions import decay, forecast
from reflection.actions.steps import undo_step
from reflection.models import Step
from tenants import authentication, clock
from tests.cast import later, ok
from tests.reflection.fading import ADA, act, set_policy

SEEDS = range(3)


def test_use_raises_stability_within_bounds_and_spacing_raises_it_more():
    chance = random.Random(0)
    for _ in range(2000):
        start = retention.initial_stability(chance.choice(Kind.values), chance.random())
        evidence, gap = chance.uniform(0.01, 1), timedelta(days=chance.uniform(0.1, 60))
        spaced = burst = start
        for uses in range(chance.randint(1, 8)):
            spaced = retention.after_use(spaced, gap, evidence=evidence, earlier_uses=uses)
            burst = retention.after_use(burst, timedelta(), evidence=evidence, earlier_uses=uses)
        assert start < burst < spaced <= retention.MOST_STABILITY


def populate(cast, chance):
    """Memories of every sort, on a random web of citations."""
    batch = [
        {
            "content": f"Item {number}",
            "kind": chance.choice(["fact", "event", "foresight", "evergreen"]),
            "importance": chance.choice([0, 0.1, 0.3, 0.5, 0.9]),
            "pinned": chance.random() < 0.1,
            **({"scope": "public"} if chance.random() < 0.1 else ADA),
        }
        for number in range(40)
    ]
    ok(cast.admin.post("/memories/batch", memories=batch))
    cast.admin.say(*(f"Turn {number}" for number in range(12)), extract=False, **ADA)
    rows = cast.rows(Memory, subject__isnull=False)[::-1]
    with cast.inside():
        for place, memory in enumerate(rows):
            luck = chance.random()
            if memory.kind != Kind.MESSAGE and luck < 0.4:
                MemorySource.objects.bulk_create(
                    MemorySource(tenant_id=cast.tenant_id, memory=memory, source=source)
                    for source in chance.sample(rows[:place], 2)
                    if source.kind != Kind.SUMMARY
                )
                if luck < 0.1 and memory.source_links.exists():
                    memory.kind, memory.derived = Kind.SUMMARY, True
            elif luck > 0.9:
                memory.disputed_in = [memory.space_id]
            if luck % 0.1 < 0.01:
                memory.expires_at = clock.now() + timedelta(days=chance.uniform(1, 2000))
            memory.save()


def run(cast):
    while decay.advance(authentication.system(cast.tenant_id)):
        pass
    return {memory.id: memory for memory in cast.rows(Memory)}


def retained(memory):
    return retention.retention(memory.stability, memory.last_used_at, clock.now())


@pytest.mark.parametrize("seed", SEEDS)
def test_years_without_use(cast, seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(decay, "BATCH", 20)
    populate(cast, chance)
    start = run(cast)
    links = cast.rows(MemorySource)
    days = sorted([6.9, 364.9, 5000, *(chance.uniform(0, 2000) for _ in range(4))])
    moments = [clock.now() + timedelta(days=day) for day in days]
    forecasts = forecast.timeline(cast.operator, moments)
    heights = {key: retained(memory) for key, memory in start.items()}
    for day, foreseen in zip(days, forecasts, strict=True):
        with clock.frozen_at(foreseen.as_of):
            rows = run(cast)
            assert forecast.counts(cast.operator).model_dump() == foreseen.model_dump(
                exclude={"as_of"}
            )
            before = cast.stored()
            run(cast)
            assert cast.stored() == before
            for key, memory in rows.items():
                assert retained(memory) <= heights[key]
                heights[key] = retained(memory)
                if memory.pinned or memory.subject_id is None or day < 7:
                    assert memory.state == "active"
                if memory.disputed_in or start[key].tier == "long_term" or day < 365:
                    assert memory.state != "cleared"
            for link in links:
                fact = rows.get(link.memory_id)
                is_there = fact and (not fact.expires_at or fact.expires_at > clock.now())
                if is_there and fact.kind in STATEMENT_KINDS and fact.state != "cleared":
                    assert rows[link.source_id].state != "cleared"
    assert min(forecasts[-1].cleared, forecasts[-1].decayed, forecasts[-1].active) > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_restores_what_was_before_and_the_next_run_leaves_it(cast, seed):
    chance = random.Random(seed)
    set_policy(cast, clearing=False)
    populate(cast, chance)
    with cast.inside():
        Memory.objects.update(expires_at=None)
    run(cast)

    def standing():
        fading = {each.memory_id: each.fading for each in cast.rows(SearchRow)}
        return {each.id: (each.state, each.tier, fading[each.id]) for each in cast.rows(Memory)}

    with later(days=chance.uniform(100, 400)):
        rows = run(cast)
        before, old_steps = standing(), len(cast.rows(Step))
        with later(days=chance.uniform(50, 200)):
            loose = [each for each in rows.values() if each.subject_id and not each.pinned]
            for memory in chance.sample(loose, 8):
                ok(act(cast.admin, chance.choice(["forget", "restore"]), {"id": memory.id}))
            set_policy(cast, long_term_days=chance.choice([150, 900]))
            run(cast)
            assert standing() != before
            for step in reversed(cast.rows(Step)[old_steps:]):
                undo_step(step.id, actor=cast.operator)
            assert standing() == before
            run(cast)
            assert standing() == before
