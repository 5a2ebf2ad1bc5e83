"""Search spreads activation along associations."""

from uuid import UUID

import pytest

from graph.models import Association
from graph.search import associations
from tenants import clock, rls
from tests.cast import later
from tests.memories.test_plans import nodes
from tests.reflection.recalling import ask


def join(cast, one, *others, strength=0.9, potentiated=True):
    pairs = [sorted((UUID(one["id"]), UUID(other["id"]))) for other in others]
    with cast.inside():
        Association.objects.bulk_create(
            Association(
                tenant_id=cast.tenant_id,
                first_id=first,
                second_id=second,
                strength=strength,
                strengthened_at=clock.now(),
                potentiated=potentiated,
            )
            for first, second in pairs
        )


def remember(caller, *texts, **fields):
    return [caller.remember(text, **{"user_id": "ada"} | fields) for text in texts]


def gains(caller, query="bicycle", **fields):
    results = ask(caller, query, explain=True, **fields)["results"]
    return {result["id"]: result["explain"].get("association", 0) for result in results}


def test_an_answer_lifts_its_associate_above_a_near_equal(cast):
    answer, _ = remember(cast.owner, "Owns a bicycle", "The code is 4471")
    remember(cast.owner, "The code is 4471", scope="shared")
    *_, last = before = list(gains(cast.owner))
    join(cast, answer, {"id": last})
    assert list(gains(cast.owner))[:2] == [answer["id"], last]
    assert list(gains(cast.owner, without=["association"])) == before


def test_a_gain_fades_with_its_association_and_needs_an_answer_to_start_from(cast):
    answer, other = remember(cast.owner, "Owns a bicycle", "The code is 4471")
    join(cast, answer, other, strength=0.4, potentiated=False)
    fresh = gains(cast.owner)[other["id"]]
    with later(days=90):
        assert gains(cast.owner)[other["id"]] == pytest.approx(fresh / 2, rel=0.01)
    assert fresh > 0
    assert not any(gains(cast.owner, "volcanoes of Iceland").values())


def test_habit_does_not_displace_the_best_answer(cast):
    remember(cast.owner, *(f"Owns a {colour} bicycle" for colour in ("red", "blue", "green")))
    first, second, third = gains(cast.owner)
    join(cast, {"id": second}, {"id": third}, strength=1)
    after = gains(cast.owner)
    assert (list(after), after[third] > 0) == ([first, second, third], True)


def test_an_association_with_what_is_hidden_shows_nothing(cast):
    [answer] = remember(cast.owner, "Owns a bicycle", scope="shared")
    hidden = remember(cast.owner, "The code is 4471")
    join(cast, answer, *hidden, *remember(cast.owner, "Tea", user_id="bo", scope="shared"))
    assert gains(cast.stranger) == {answer["id"]: 0}


def test_a_hub_costs_no_more_than_any_other_memory(cast, monkeypatch):
    [hub] = remember(cast.owner, "Owns a bicycle")
    ids = cast.owner.say(*(f"Turn {n}" for n in range(200)), user_id="ada", extract=False)["ids"]
    join(cast, hub, *({"id": each} for each in ids))
    plans = []

    def explaining(tenant_id, statement, parameters):
        explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}"
        plans.append(rls.tenant_rows(tenant_id, explain, parameters)[0][0][0]["Plan"])
        return rls.tenant_rows(tenant_id, statement, parameters)

    monkeypatch.setattr(associations, "tenant_rows", explaining)
    ask(cast.owner)
    [plan] = plans
    reads = [node["Actual Rows"] for node in nodes(plan) if "Relation Name" in node]
    assert 0 < max(reads) <= 12
