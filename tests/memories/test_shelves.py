"""Large subjects, whose candidates come from indexes."""

from random import Random

import numpy as np
import pytest

from benchmarks.crowd_texts import saying
from memories import points
from memories.actions import shelve
from memories.embedders.base import unit_rows
from memories.models import Point, Posting, SearchRow, Shelf
from memories.search import scan, shelves
from tenants import rls
from tenants.models import Job
from tests.cast import Cast, ok, sql
from tests.memories.test_plans import nodes
from tests.shelving import shelve_all

SIZE = 1_200
ANN = {"user_id": "ann"}
WEDDING = "The marquee blew over."


class Large:
    def __init__(self):
        self.cast, chance = Cast(), Random(1)
        self.owner = owner = self.cast.owner
        self.said = [saying(chance) for _ in range(SIZE)]
        for start in range(0, SIZE, 200):
            turns = [each.message for each in self.said[start : start + 200]]
            owner.say(*turns, session_id=str(start), extract=False, **ANN)
        asked = {"role": "assistant", "content": "Where did you spend your honeymoon?"}
        owner.say(asked, "Zanzibar.", session_id="trip", extract=False, **ANN)
        owner.remember(WEDDING, occurred_at="2019-05-04T15:00:00Z", **ANN)
        for number in range(12):
            owner.remember(f"Invoice {number} is paid", tags=["invoice"], **ANN)
        owner.remember("The shop opens at nine")
        self.cast.run_jobs()
        self.questions = [each.question for each in self.said[::30]]
        self.exact = [self.search(question) for question in self.questions]
        shelve_all(self.cast)

    def search(self, query, **fields):
        return self.owner.search(query, learn=False, **ANN | fields)

    def recall(self, query, **fields):
        return [each["content"] for each in self.search(query, **fields)]


@pytest.fixture(scope="module")
def large(database, parser):
    return Large()


@pytest.fixture
def rows_read(monkeypatch):
    """How many rows each scan has given."""
    sizes, unpack = [], scan._unpack

    def counted(*columns):
        if found := unpack(*columns):
            sizes.append(len(found.candidates))
        return found

    monkeypatch.setattr(scan, "_unpack", counted)
    return sizes


def test_the_indexes_give_the_scans_answers_from_far_fewer_rows(large, rows_read):
    found = [large.search(question) for question in large.questions]
    assert max(rows_read) < SIZE / 2
    pairs = list(zip(large.exact, found, strict=True))
    assert (
        np.mean([scanned[0]["id"] in {each["id"] for each in got[:3]} for scanned, got in pairs])
        > 0.9
    )
    assert np.mean([abs(scanned[0]["score"] - got[0]["score"]) for scanned, got in pairs]) < 0.03


@pytest.mark.parametrize("mode", ["hybrid", "vector", "keyword", "rrf"])
def test_every_mode_finds_a_memory_on_a_shelf(large, mode):
    assert large.recall("marquee blew over", mode=mode)[0] == WEDDING


def test_a_reply_is_found_by_its_question_and_a_day_by_its_date(large, rows_read):
    assert "Zanzibar." in large.recall("Where was my honeymoon?", top_k=3)
    assert large.recall("What happened on 4 May 2019?")[0] == WEDDING
    assert max(rows_read) < SIZE / 2


def test_a_walk_that_falls_short_costs_neither_the_answer_nor_a_scan(large, rows_read, monkeypatch):
    stranded = shelves._WIDELY.replace("relaxed_order", "off").replace(f"'{shelves.SEEDS}'", "'1'")
    monkeypatch.setattr(shelves, "_WIDELY", stranded)
    found = large.recall("marquee blew over", mode="vector")
    assert (found[0], len(found)) == (WEDDING, 10)
    assert shelves.SEEDS <= max(rows_read) < SIZE / 2


def test_a_narrow_filter_still_fills_top_k(large):
    found = large.recall(large.questions[0], tags=["invoice"])
    assert [text.split()[0] for text in found] == ["Invoice"] * 10
    assert len(large.recall(large.questions[0], top_k=200)) == 200


def test_a_broad_filter_stays_on_the_indexes(large, rows_read):
    assert len(large.recall(large.questions[0], kinds=["message"])) == 10
    assert max(rows_read) < SIZE / 2


def test_knowledge_about_nobody_comes_along(large):
    assert large.recall("When does the shop open?")[0] == "The shop opens at nine"


def test_a_write_is_found_at_once_and_shelved_later(large):
    memory = large.owner.remember("Feeds a quokka", **ANN)
    assert large.recall("quokka")[0] == "Feeds a quokka"
    shelve.request_if_needed(large.cast.tenant_id)
    large.cast.run_jobs()
    assert len(large.cast.rows(Point, memory_id=memory["id"])) == 1
    assert large.recall("quokka").count("Feeds a quokka") == 1


@pytest.mark.parametrize("change", ["edit", "move", "forget"])
def test_a_memory_that_changes_leaves_its_shelf(large, change):
    text, owner = f"Owns a theremin to {change}", large.owner
    memory = owner.remember(text, **ANN)
    shelve_all(large.cast)
    assert large.cast.rows(Posting, memory_id=memory["id"])
    arguments = {"edit": {"content": "Owns a sackbut"}, "move": {"scope": "shared"}}
    ok(getattr(owner, change)(memory, **arguments.get(change, {})))
    for table in (Point, Posting):
        assert large.cast.rows(table, memory_id=memory["id"]) == []
    assert (text in large.recall("theremin")) == (change == "move")
    assert change != "edit" or large.recall("sackbut")[0] == "Owns a sackbut"


def test_an_outdated_message_still_leads_to_its_replacement(large):
    for number, text in enumerate(["I live in Lisbon.", "I moved to Leeds."]):
        message = {"role": "user", "content": text, "occurred_at": f"202{number}-01-01"}
        large.owner.say(message, session_id=f"home{number}", **ANN)
        large.cast.run_jobs()
    shelve_all(large.cast)
    found = large.recall("Lisbon", top_k=2)
    assert found == ["I moved to Leeds.", "I live in Lisbon."]


def test_another_agents_shelf_is_not_even_consulted(large, monkeypatch):
    consulted, look_up = [], shelves._look_up
    monkeypatch.setattr(
        shelves, "_look_up", lambda *args: consulted.append(args[0]) or look_up(*args)
    )
    large.cast.stranger.remember("Has a marquee for hire", **ANN)
    assert large.cast.stranger.recall("marquee", **ANN)[0] == "Has a marquee for hire"
    assert WEDDING not in large.cast.stranger.recall("marquee", **ANN)
    private = {shelf.id for shelf in large.cast.rows(Shelf, space__agent__name="owner")}
    assert private.isdisjoint(consulted)
    large.search("marquee")
    assert private <= set(consulted)


def test_the_plans_keep_to_the_indexes_under_row_level_security(large, monkeypatch):
    steps = []

    def explaining(tenant_id, statement, parameters, **options):
        explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}"
        [([plan],)] = rls.tenant_rows(tenant_id, explain, parameters, **options)
        steps.extend(nodes(plan["Plan"]))
        return rls.tenant_rows(tenant_id, statement, parameters, **options)

    for module in (scan, shelves):
        monkeypatch.setattr(module, "tenant_rows", explaining)
    large.search("Who blew over the marquee in May 2019?")
    assert {"point_nearest", "memories_posting_pkey"} <= {node.get("Index Name") for node in steps}
    for node in (node for node in steps if "Relation Name" in node):
        read = node["Actual Rows"] + node.get("Rows Removed by Filter", 0)
        assert read * node["Actual Loops"] < SIZE, str(node)


def test_a_search_of_a_large_subject_asks_once_for_shelves(cast, monkeypatch):
    monkeypatch.setattr(shelves, "LARGE", 20)
    cast.owner.say(*(f"Turn {n}" for n in range(19)), extract=False, **ANN)
    cast.stranger.remember("Likes tea", **ANN)
    cast.owner.search("turn", **ANN)
    assert cast.rows(Job, kind=shelves.JOB) == []
    cast.owner.say("Turn 19", extract=False, **ANN)
    for _ in range(2):
        cast.owner.search("turn", **ANN)
    cast.run_jobs()
    assert [job.result for job in cast.rows(Job, kind=shelves.JOB)] == [{"shelved": 20}]
    assert len(cast.rows(Shelf)) == len(cast.rows(SearchRow, shelf=0)) == 1


def test_talk_about_nobody_stays_out_of_a_users_search(cast):
    cast.owner.say("My card number is secret", extract=False)
    cast.owner.remember("Cards are accepted")
    cast.owner.remember("Likes tea", **ANN)
    shelve_all(cast)
    assert cast.owner.recall("card", mode="keyword", **ANN) == ["Cards are accepted"]
    assert len(cast.owner.recall("card", mode="keyword")) == 2


def test_erasure_empties_a_users_shelves_and_nobody_elses(cast):
    kept = cast.owner.remember("Likes tea", user_id="bob")["id"]
    cast.owner.remember("Likes tea", **ANN)
    shelve_all(cast)
    ok(cast.admin.erase("ann"))
    cast.run_jobs()
    assert len(cast.rows(Shelf)) == 1
    with cast.inside():
        for table in ("point", "posting"):
            assert sql(f"SELECT DISTINCT memory_id::text FROM memories_{table}") == [(kept,)]


@pytest.mark.parametrize(("width", "blur"), [(96, 1e-4), (384, 1e-4), (1536, 0.2)])
def test_places_keep_cosines_and_keep_shelves_apart(width, blur):
    noise = np.random.default_rng(0).normal(size=(21, width))
    vectors = unit_rows((noise[1:] + noise[0]).astype(np.float32))
    here, there = points.place(vectors, 1), points.place(vectors, 2)
    np.testing.assert_allclose(here @ here.T - points.offset(1), vectors @ vectors.T, atol=blur)
    assert (here @ there.T).max() < (here @ here.T).min()
