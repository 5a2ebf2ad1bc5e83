from decimal import Decimal

from memories.models import Memory, Recall
from reflection.models import Run
from tenants import clock
from tenants.actions.language_models import Call, record_call
from tenants.models import ApiKey, Job
from tests.cast import Cast, later, ok
from tests.console import Person, open_conflict


def tiles(person):
    return {tile.label: tile.figure for tile in person.get("").context["tiles"]}


def counts(shares):
    return {share.label: share.count for share in shares if share.count}


def test_an_empty_tenant_is_shown_how_to_start(cast):
    person = Person(cast)
    assert "Get started" in person.read("")
    assert "Get started" not in Person(cast, "viewer").read("")
    cast.owner.remember("Prefers aisle seats")
    assert "Get started" not in person.read("")


def test_a_key_that_has_expired_does_not_count_as_one_to_start_with(cast):
    person = Person(cast)
    assert "has one already" in person.read("")
    with cast.inside():
        ApiKey.objects.update(expires_at=clock.now())
    assert "has one already" not in person.read("")


def test_counts_cover_only_what_the_role_reads(cast):
    shared = cast.owner.remember("Lives in Oslo", scope="shared")
    private = cast.owner.remember("Lives in Porto")
    cast.owner.remember("Soon gone", user_id="ada", scope="shared")
    ok(cast.admin.erase("ada"))
    cast.owner.search("Where?")
    with later(days=-3):
        open_conflict(cast, shared, private)
    record_call(Call("openai/x", "test", False, 10, 5, Decimal("1.5")), actor=cast.operator)
    with cast.inside():
        Memory.objects.filter(id=private["id"]).update(state="dormant", tier="long_term")
        Job.objects.create(tenant_id=cast.tenant_id, kind="embed", status="failed")
        report = {"redundancy": 0.042, "merged": 7}
        Run.objects.create(
            tenant_id=cast.tenant_id, kind="reflect", finished_at=clock.now(), report=report
        )
    owner, viewer = Person(cast), Person(cast, "viewer")
    reading = {"Open conflicts": "1", "Memories": "2", "Searches": "1", "Redundancy": "4.2%"}
    assert tiles(owner) == reading | {"Model spend": "$1.50", "Failed jobs": "1"}
    assert tiles(Person(cast, "reviewer")) == reading
    assert tiles(viewer) == {"Open conflicts": "0", "Memories": "1"}
    whole, part = owner.get("").context, viewer.get("").context
    assert counts(whole["states"]) == {"Active": 1, "Dormant": 1}
    assert counts(whole["tiers"]) == {"Working": 1, "Long-term": 1}
    assert counts(whole["ages"]) == {"Under a week": 1}
    assert whole["reflection"]["Merged"] == "7"
    assert counts(part["states"]) == {"Active": 1}
    assert not part["reflection"]
    assert [[sum(s.values) for s in chart.series] for chart in part["charts"]] == [[1]]


def test_days_are_the_tenants_own():
    cast = Cast(time_zone="Asia/Tokyo")
    person = Person(cast)
    midnight = clock.now().replace(hour=15, minute=0, second=0, microsecond=0)
    for minutes, searches in ((-1, 1), (1, 3)):
        with clock.frozen_at(midnight), later(minutes=minutes):
            cast.owner.remember(f"Stored at {minutes}")
            for _ in range(searches):
                cast.owner.search("stored")
    with cast.inside():
        for recall, milliseconds in zip(cast.rows(Recall), (5, 10, 20, 120), strict=True):
            Recall.objects.filter(id=recall.id).update(milliseconds=milliseconds)
    with clock.frozen_at(midnight):
        activity, latency = person.get("").context["charts"]
    assert [each.values[-3:] for each in activity.series] == [[0, 1, 1], [0, 1, 3]]
    assert [each.values[-3:] for each in latency.series] == [[None, 5, 20], [None, 5, 110]]
