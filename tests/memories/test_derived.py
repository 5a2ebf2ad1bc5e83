import pytest

from memories.models import Memory, MemorySource
from tests.cast import at_once, ok, refusal


def derive(cast, content, *sources):
    memory = cast.admin.remember(content)
    with cast.inside():
        Memory.objects.filter(id=memory["id"]).update(derived=True)
        for source in sources:
            MemorySource.objects.create(
                tenant_id=cast.tenant_id, memory_id=memory["id"], source_id=source["id"]
            )
    return memory


@pytest.fixture
def sources(cast):
    return [{"id": each} for each in cast.admin.say("I like tea", "Tea for me")["ids"]]


@pytest.mark.parametrize(
    "undermine",
    [
        lambda caller, source: caller.forget(source),
        lambda caller, source: caller.edit(source, content="I like coffee"),
        lambda caller, source: caller.move(source, "shared"),
    ],
    ids=["delete", "edit", "move"],
)
def test_what_came_from_a_source_goes_with_it_at_any_depth(cast, sources, undermine):
    derive(cast, "zqxmarker summary", derive(cast, "zqxmarker fact", sources[0]))
    ok(undermine(cast.admin, sources[0]))
    assert cast.tables_with("zqxmarker") == set()


def test_tagging_a_source_withdraws_nothing(cast, sources):
    fact = derive(cast, "Likes tea", sources[0])
    ok(cast.admin.edit(sources[0], tags=["drinks"]))
    assert ok(cast.admin.read(fact))["source_ids"] == [sources[0]["id"]]


def test_a_fact_with_another_source_stays_and_cites_that_one(cast, sources):
    fact = derive(cast, "Likes tea", *sources)
    ok(cast.admin.move(sources[0], "shared"))
    assert ok(cast.admin.read(fact))["source_ids"] == [sources[1]["id"]]


def test_two_sources_deleted_at_once_take_their_fact_along(cast, sources):
    fact = derive(cast, "Likes tea", *sources)
    at_once(2, lambda number: ok(cast.admin.forget(sources[number])))
    assert cast.admin.read(fact).status_code == 404


def test_deleting_a_fact_keeps_its_sources(cast, sources):
    ok(cast.admin.forget(derive(cast, "Likes tea", *sources)))
    assert cast.admin.transcript() == ["I like tea", "Tea for me"]


def test_a_derived_memory_cannot_be_shared_more_widely_than_its_sources(cast, sources):
    fact = derive(cast, "Likes tea", *sources)
    assert refusal(cast.admin.move(fact, "shared")) == (409, ["scope"])
