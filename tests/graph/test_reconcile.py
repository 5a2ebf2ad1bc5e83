"""The graph says what memories now say, and nothing more."""

import threading
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from graph.actions import sources
from tests.cast import at_once, from_now, later, ok
from tests.graph.viewer import Viewer, graph_rows, path_of, person, term, triple

SISTER = person("User's sister")


def sister(name):
    return person(name, SISTER.name)


def test_a_triple_gives_two_entities_and_a_relation(ann):
    memory = ann.tell(person("Ana", "Annie"), "works at", term("Globex", "organisation"))
    ana, [relation] = ann.entity("Ana"), ann.relations()
    assert (ana["type"], ana["aliases"], ana["mention_count"]) == ("person", ["Annie"], 1)
    assert (ana["user_id"], ana["scope"]) == ("ann", "private")
    assert relation["subject"] == {"id": ana["id"], "name": "Ana", "type": "person"}
    assert (relation["type"], relation["wording"]) == ("works_at", "works at")
    assert (relation["memory_ids"], relation["weight"]) == ([memory["id"]], 0.5)
    assert (relation["valid_from"], relation["valid_to"]) == (memory["valid_from"], None)
    assert ok(ann.caller.get(f"{path_of(ana)}/memories"))["results"][0]["id"] == memory["id"]


def test_spellings_of_a_name_are_one_entity_of_the_most_exact_type(ann):
    ann.tell("Ana", "works at", "Globex Inc.")
    ann.tell("Rui", "works at", term("the GLOBEX", "organisation"))
    ann.tell("Eva", "works at", "Globex")
    globex = ann.entity("Globex Inc.")
    assert (globex["type"], globex["mention_count"]) == ("organisation", 3)


def test_a_denial_is_a_relation_of_its_own(ann):
    ann.tell("Ana", "likes", "tea")
    ann.tell("Ana", "likes", "tea", True)
    assert [each["negated"] for each in ann.relations()] == [True, False]


def test_a_relation_gains_weight_from_its_memories_and_goes_with_the_last(ann, cast):
    first = ann.tell("Ana", "works at", "Globex", tags=["work"])
    second = ann.tell("Ana", "Works at", "Globex", content="Ana is still at Globex")
    assert [(r["support_count"], r["weight"]) for r in ann.relations()] == [(2, 0.6667)]
    ok(ann.caller.forget(first))
    assert [(r["memory_ids"], r["weight"]) for r in ann.relations()] == [([second["id"]], 0.5)]
    assert ann.tags() == {}
    ok(ann.caller.forget(second))
    assert graph_rows(cast) == {}


def test_a_second_run_changes_nothing(ann, cast):
    memories = ann.tell_each(
        [(sister("Ana"), "likes", "tea"), (SISTER, "knows", person("Anna"))], tags=["kin"]
    )
    before = graph_rows(cast)
    ann.reconcile(*memories)
    assert graph_rows(cast) == before


def test_new_text_withdraws_the_old_at_once(ann):
    memory = ann.tell("Ana", "works at", "Globex")
    ok(ann.caller.edit(memory, content="Ana works at Initech"))
    ann.reconcile(memory)
    assert ann.names() == []
    ann.reword(memory, "Ana", "works at", "Initech")
    assert ann.said() == ["Ana works at Initech"]


def test_a_moved_memory_takes_its_part_of_the_graph_along(ann, cast):
    memory = ann.tell("Ana", "works at", "Globex")
    ok(ann.caller.move(memory, "shared"))
    cast.run_jobs()
    assert [entity["scope"] for entity in ann.entities()] == ["shared", "shared"]
    ok(ann.caller.move(memory, "private"))
    assert Viewer(cast, cast.stranger, user_id="ann").names() == []


def test_blank_and_circular_triples_add_no_relation(ann):
    ann.tell(" ", "likes", "tea", content="Blank")
    ann.tell("Ana", "knows", "ANA")
    assert (ann.names(), ann.said()) == (["Ana", "tea"], [])


def test_what_only_expired_memories_say_is_hidden_at_once(ann):
    ann.tell(person("Ana", "Annie"), "works at", "Globex", tags=["x"], expires_at=from_now(days=1))
    ann.tell("Ana", "knows", "Anna", content="Soon gone", expires_at=from_now(days=1))
    ann.tell("Ana", "likes", "tea")
    globex = ann.entity("Globex")
    assert ann.suggested()
    with later(days=2):
        ana = ann.entity("Ana")
        assert (ana["aliases"], ana["mention_count"]) == ([], 1)
        assert (ann.names(), ann.said()) == (["Ana", "tea"], ["Ana likes tea"])
        assert (ann.tags(), ann.suggested(), ann.names(name="annie")) == ({}, [], [])
        assert ann.depths("Ana") == {"Ana": 0, "tea": 1}
        assert ann.caller.get(path_of(globex)).status_code == 404


def test_a_relation_holds_while_its_memories_do(ann):
    old = ann.tell("Ana", "lives in", "Oslo", occurred_at="2020-01-01")
    ann.tell("Ana", "lives in", "Lima", occurred_at="2023-01-01")
    ann.set(old, valid_to=datetime(2023, 1, 1, tzinfo=UTC))
    assert ann.said() == ann.said(as_of="2023-01-01") == ["Ana lives in Lima"]
    assert ann.said(as_of="2022-12-31") == ["Ana lives in Oslo"]
    assert ann.said(as_of="2019-01-01") == []
    assert ann.relations(history=True)[1]["valid_to"] == "2023-01-01T00:00:00Z"
    assert ann.depths("Ana", as_of="2021-01-01") == {"Ana": 0, "Oslo": 1}


@pytest.mark.parametrize("tenure_start", [None, datetime(2021, 1, 1, tzinfo=UTC)])
def test_a_relation_waits_for_a_start_that_was_put_off_but_not_for_a_writers_clock(
    ann, tenure_start
):
    ann.tell("Ana", "likes", "tea", occurred_at=from_now(minutes=5))
    put_off = ann.tell("Ana", "lives in", "Lima")
    ann.set(put_off, valid_from=from_now(days=5), tenure_start=tenure_start)
    assert (ann.said(), ann.depths("Ana")) == (["Ana likes tea"], {"Ana": 0, "tea": 1})
    assert ann.said(history=True) == ["Ana likes tea", "Ana lives in Lima"]
    with later(days=6):
        assert ann.said() == ["Ana likes tea", "Ana lives in Lima"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_text_ties_a_description_to_a_name_in_either_order(ann, order):
    for parts in [(SISTER, "works at", "Globex"), (sister("Ana"), "likes", "tea")][::order]:
        ann.tell(*parts)
    assert ann.said() == ["Ana likes tea", "Ana works at Globex"]
    assert (ann.entity("Ana")["aliases"], ann.entity("Ana")["mention_count"]) == ([SISTER.name], 2)


def test_a_second_sister_unties_it_for_as_long_as_she_is_known(ann):
    ann.tell_each([(SISTER, "works at", "Globex"), (sister("Ana"), "likes", "tea")])
    second = ann.tell(sister("Bea"), "likes", "jam")
    assert ann.said() == ["Ana likes tea", "Bea likes jam", "User's sister works at Globex"]
    ok(ann.caller.forget(second))
    assert ann.said() == ["Ana likes tea", "Ana works at Globex"]


def test_a_name_goes_with_the_memory_that_gave_it(ann, cast):
    ann.tell(SISTER, "works at", "Globex")
    ok(ann.caller.forget(ann.tell(sister("Zelda"), "likes", "tea")))
    assert ann.said() == ["User's sister works at Globex"]
    assert cast.tables_with("Zelda") == cast.tables_with("zelda") == set()


def test_two_names_that_are_each_others_alias_are_one_entity(ann):
    ann.tell_each(
        [(person("Bob", "Robert"), "likes", "tea"), (person("Robert", "Bob"), "owns", "jam")]
    )
    [bob] = ann.entities(type="person")
    assert ({bob["name"], *bob["aliases"]}, bob["mention_count"]) == ({"Bob", "Robert"}, 2)


def test_a_late_job_brings_back_nothing_deleted_or_erased(ann, cast):
    deleted, erased = ann.store_each([triple("Ana", "likes", each) for each in ("tea", "jam")])
    ok(ann.caller.forget(deleted))
    ok(cast.admin.erase("ann"))
    ann.reconcile(deleted, erased)
    assert graph_rows(cast) == {}


def test_a_delete_that_comes_during_a_job_removes_what_it_wrote(ann, cast, monkeypatch):
    memory = ann.store(triple("Ana", "likes", "tea"))
    has_read, deleting = threading.Event(), threading.Event()
    load = sources.load

    def load_and_wait(*arguments):
        found = load(*arguments)
        has_read.set()
        deleting.wait(60)
        return found

    def act(number):
        if number == 0:
            return ann.reconcile(memory)
        has_read.wait(60)
        deleting.set()
        return ok(ann.caller.forget(memory))

    monkeypatch.setattr(sources, "load", load_and_wait)
    at_once(2, act)
    assert graph_rows(cast) == {}


def test_parallel_jobs_for_one_subject_make_each_entity_once(ann):
    memories = ann.store_each([triple(person("Ana"), "owns", f"Bike {n}") for n in range(6)])
    at_once(6, lambda number: ann.reconcile(memories[number], memories[number - 1]))
    assert ann.entity("Ana")["mention_count"] == len(ann.relations()) == 6


def test_the_statements_of_a_batch_do_not_grow_with_it(cast):
    def statements(size):
        memories = [
            memory
            for user in range(size)
            for memory in Viewer(cast, cast.owner, user_id=f"{size} {user}").store_each(
                [
                    triple(SISTER, "knows", person("Anna")),
                    *(triple(sister("Ana"), "owns", f"Bike {n}") for n in range(size)),
                ],
                tags=["kin"],
            )
        ]
        with CaptureQueriesContext(connection) as captured:
            Viewer(cast, cast.owner).reconcile(*memories)
        return len(captured)

    assert statements(2) == statements(7)
