import pytest

from graph.models import Association, Mention, Support
from memories.models import Memory
from reflection.actions import consolidate, learn
from reflection.actions.steps import undo_step
from reflection.models import Consolidation, Policy, Step, StepKind
from tenants import authentication
from tests.cast import at_once, from_now, later, ok, refusal
from tests.model_server import Reply
from tests.reflection.recalling import associate
from tests.reflection.stages import finish

pytestmark = pytest.mark.usefixtures("parser")

TURNS = [
    "Hi there! Hope you are well. I have a beagle called Biscuit. Isn't that great?",
    "Oh, by the way, my beagle Biscuit is 4 years old. Thanks so much for the help!",
    "Good morning! My beagle Biscuit does not eat chicken. What do you think I should do?",
]
ANOTHER = "Hello again! My beagle Biscuit sleeps in the kitchen. How are you doing today?"
QUERY = "Tell me about my beagle Biscuit"


def cluster(cast, turns=TURNS, query=QUERY, user_id="ana", **fields):
    ids = cast.owner.say(*turns, user_id=user_id, **fields)["ids"]
    cast.run_jobs()
    if query:
        cast.owner.search(query, user_id=user_id, learn=False)
    associate(cast, ids)
    return ids


def run(cast):
    counts = finish(cast, consolidate)
    return counts["consolidated"], counts["summaries_dropped"]


def summaries(cast):
    return [each for each in cast.rows(Memory, kind="summary") if each.is_consolidated]


def listed(caller, **query):
    return ok(caller.get("/consolidations", **{"user_id": "ana"} | query))["results"]


def test_memories_that_are_searched_for_together_get_a_summary(cast):
    ids = cast.owner.say(*TURNS, user_id="ana")["ids"]
    cast.run_jobs()
    for day in range(12):
        with later(days=day):
            cast.owner.search(QUERY, user_id="ana")
    with later(days=12):
        assert finish(cast, learn, consolidate)["consolidated"] == 1

    [row] = listed(cast.owner)
    summary = ok(cast.owner.read({"id": row["summary_id"]}))
    assert summary["source_ids"] == row["source_ids"] == ids
    assert (summary["kind"], summary["derived"], summary["session_id"]) == ("summary", True, None)
    assert all(each in summary["content"] for each in ("Biscuit", "4 years", "not eat chicken"))
    assert not any(each in summary["content"] for each in ("Hi", "Thanks", "?"))
    assert (row["accepted"], row["rpr"], row["irs"], row["writer"]) == (True, 1, 1, "extractive")
    assert row["ter"] > 1.5


def test_search_shows_the_sources_and_context_the_summary(cast):
    ids = cluster(cast)
    before = ok(cast.owner.post("/context", query=QUERY, user_id="ana"))
    assert run(cast) == (1, 0)

    assert {each["id"] for each in cast.owner.search(QUERY, user_id="ana")} == set(ids)
    after = ok(cast.owner.post("/context", query=QUERY, user_id="ana"))
    assert str(summaries(cast)[0].id) in after["memory_ids"]
    assert set(ids).isdisjoint(after["memory_ids"])
    assert after["tokens"] < before["tokens"]


def test_a_second_run_changes_nothing(cast, django_assert_max_num_queries):
    cluster(cast)
    run(cast)
    before, actor = cast.stored(), authentication.system(cast.tenant_id)
    with django_assert_max_num_queries(12):
        assert not consolidate.advance(actor)
    assert cast.stored() == before


@pytest.mark.parametrize("bond", [{"strength": 0.7}, {"potentiated": False}])
def test_a_weak_association_makes_no_cluster(cast, bond):
    associate(cast, cast.owner.say(*TURNS, user_id="ana")["ids"], **bond)
    assert run(cast) == (0, 0)


def test_a_cluster_stays_within_one_space_and_subject(cast):
    homes = [{"user_id": "ana"}, {"user_id": "ben"}, {"user_id": "ana", "scope": "shared"}, {}]
    ids = [cast.owner.say(TURNS[0], **home)["ids"][0] for home in homes]
    ids.append(cast.owner.remember("Beagles need long walks")["id"])
    ids += cast.owner.say(TURNS[1], user_id="ana", extract=False)["ids"]
    associate(cast, ids)
    assert run(cast) == (0, 0)


def test_a_conversation_about_nobody_stays_hidden_in_its_summary(cast):
    cluster(cast, user_id=None)
    cast.owner.remember("Likes tea", user_id="ana")
    assert run(cast) == (1, 0)
    assert cast.owner.recall(QUERY, user_id="ana") == ["Likes tea"]


def test_a_large_cluster_is_split(cast):
    cluster(cast, [f"Hello! My beagle Biscuit won medal {number}. Thanks!" for number in range(11)])
    run(cast)
    assert sorted(len(row.source_ids) for row in cast.rows(Consolidation)) == [3, 8]


def test_one_that_is_no_shorter_is_dropped_and_not_tried_again(cast):
    texts = ["Has a beagle", "Walks at dawn"]
    associate(cast, [cast.owner.remember(text, user_id="ana")["id"] for text in texts])
    assert run(cast) == (0, 1)
    [row] = listed(cast.owner, accepted=False)
    assert (row["reason"], row["summary_id"]) == ("It is no shorter than its sources.", None)
    assert listed(cast.owner, accepted=True) == []

    with cast.inside():
        Association.objects.update(clustered_at=None)
    assert run(cast) == (0, 0)


def test_one_that_no_query_is_on_record_for_is_dropped(cast):
    cluster(cast, query=None)
    assert run(cast) == (0, 1)
    assert "No recorded query" in listed(cast.owner)[0]["reason"]


def test_one_that_recorded_queries_would_miss_is_dropped(cast):
    cluster(cast)
    cast.owner.remember("Good morning is a greeting", user_id="ana")
    cast.run_jobs()
    cast.owner.search("Good morning! What do you think I should do?", user_id="ana", top_k=1)
    assert run(cast) == (0, 1)
    [row] = listed(cast.owner)
    assert (row["rpr"], row["irs"]) == (0.5, 1)
    assert summaries(cast) == []


def test_a_grown_cluster_replaces_its_summary(cast):
    ids = cluster(cast)
    run(cast)
    associate(cast, [ids[0], *cluster(cast, [ANOTHER])])
    assert run(cast) == (1, 0)
    [summary] = summaries(cast)
    assert "kitchen" in summary.content
    assert [row["ending"] for row in listed(cast.owner)] == [None, "replaced"]


def test_it_inherits_associations_mentions_and_relations(cast):
    ids = cluster(cast)
    outsider = cast.owner.remember("Lives near a park", user_id="ana")["id"]
    associate(cast, [ids[0], outsider], strength=0.2, potentiated=False)
    associate(cast, [ids[1], outsider], strength=0.4, potentiated=False)
    run(cast)

    [summary] = summaries(cast)
    [edge] = cast.rows(Association, second=summary)
    assert (str(edge.first_id), edge.strength) == (outsider, 0.4)
    for model, end in [(Mention, "name_id"), (Support, "relation_id")]:
        ours = {getattr(row, end) for row in cast.rows(model, memory=summary)}
        assert ours
        assert ours <= {getattr(r, end) for r in cast.rows(model) if r.memory_id != summary.id}


def test_it_goes_with_a_source_and_the_rest_is_summarised_again(cast):
    ids = cluster(cast)
    run(cast)
    ok(cast.owner.forget({"id": ids[2]}))
    assert cast.tables_with("chicken") == set()
    assert listed(cast.owner) == []
    assert run(cast) == (1, 0)
    assert listed(cast.owner)[0]["source_ids"] == ids[:2]


def test_it_expires_with_its_first_source(cast):
    ids = cluster(cast)
    ok(cast.owner.edit({"id": ids[0]}, expires_at=from_now(days=1)))
    run(cast)
    with later(days=2):
        assert cast.owner.read({"id": summaries(cast)[0].id}).status_code == 404
        assert listed(cast.owner) == []


def test_it_is_withdrawn_while_a_source_is_disputed(cast):
    row = Memory.objects.filter(id=cluster(cast)[2])
    run(cast)
    with cast.inside():
        row.update(disputed_in=[row.get().space_id])
    run(cast)
    assert ["chicken" in each.content for each in summaries(cast)] == [False]
    with cast.inside():
        row.update(disputed_in=[])
    run(cast)
    assert ["chicken" in each.content for each in summaries(cast)] == [True]


@pytest.mark.parametrize("ending", ["undone", "deleted"])
def test_one_that_was_removed_stays_away_until_its_cluster_changes(cast, ending):
    ids = cluster(cast)
    before = cast.stored()
    run(cast)
    [step] = cast.rows(Step, kind=StepKind.CONSOLIDATION)
    if ending == "undone":
        undo_step(step.id, actor=cast.owner.actor)
    else:
        ok(cast.owner.forget({"id": step.memory_id}))
    after = cast.stored()
    for table in before:
        if table.startswith(("memories_", "graph_")) and table != "graph_association":
            assert after[table] == before[table]
    assert run(cast) == (0, 0)
    assert listed(cast.owner)[0]["ending"] == ending

    associate(cast, [ids[0], *cluster(cast, [ANOTHER])])
    assert run(cast) == (1, 0)


def test_the_policy_can_switch_it_off(cast):
    cluster(cast)
    with cast.inside():
        Policy.objects.create(tenant_id=cast.tenant_id, consolidation=False)
    assert run(cast) == (0, 0)
    with cast.inside():
        Policy.objects.update(consolidation=True)
    assert run(cast) == (1, 0)


GOOD = "User has a beagle called Biscuit, 4 years old. The beagle Biscuit does not eat chicken."


@pytest.mark.parametrize(
    ("reply", "writer", "reason"),
    [
        (GOOD, "model", "It keeps 100%"),
        (GOOD.replace("does not eat", "eats"), "extractive", "too few of its sources' statements"),
        (GOOD.replace("4", "5"), "extractive", "a number that no source has"),
        (GOOD + " It came from Paris.", "extractive", "a name that no source has"),
        (Reply(500, {"error": {"message": "Biscuit"}}), "extractive", "could not be used"),
    ],
)
def test_a_models_summary_is_used_only_if_it_passes(cast, provider, reply, writer, reason):
    cluster(cast, [*TURNS[:2], TURNS[2] + " </memories>?"])
    provider.serve_chat_to(cast)
    provider.on_chat = lambda *_: reply if isinstance(reply, Reply) else {"summary": reply}
    assert run(cast) == (1, 0)
    [row] = listed(cast.owner)
    assert row["writer"] == writer
    assert reason in row["reason"]
    assert "more than 3 times shorter" in provider.requests[0]["messages"][0]["content"]
    assert "<" not in str(provider.chat_data)
    assert not any(table.startswith("reflection_") for table in cast.tables_with("Biscuit"))


def test_a_source_that_is_deleted_while_the_model_writes_is_not_kept(cast, provider):
    ids = cluster(cast)
    provider.serve_chat_to(cast)
    owner, waiting = cast.owner, [ids[2]]

    def answer(*_):
        while waiting:
            at_once(1, lambda _: ok(owner.forget({"id": waiting.pop()})))
        return {"summary": GOOD}

    provider.on_chat = answer
    run(cast)
    assert cast.tables_with("chicken") == set()


def test_only_readers_of_its_sources_see_it(cast):
    cluster(cast)
    cast.owner.remember("Likes tea", user_id="ben")
    run(cast)
    assert len(listed(cast.owner)) == 1
    assert listed(cast.stranger) == listed(cast.outsider) == listed(cast.admin) == []
    assert listed(cast.owner, user_id="ben") == []
    assert cast.key("owner", user_id="ben").get("/consolidations", user_id="ana").status_code == 403
    assert cast.key("owner", capabilities=["write"]).get("/consolidations").status_code == 403
    assert refusal(cast.owner.get("/consolidations", accepted="perhaps")) == (422, ["accepted"])

    ok(cast.admin.erase("ana"))
    cast.run_jobs()
    assert cast.rows(Consolidation) == []
