"""A file to restore is not trusted, and the tenant that takes it need not be empty."""

from itertools import pairwise
from uuid import UUID

import pytest

from graph.models import Entity, Name
from memories.actions import requests
from memories.models import Document, Memory, MemorySource, Session
from reflection.actions import runs, steps
from reflection.models import Conflict, RunKind, Step, Vote
from tenants import errors
from tenants.actions import tenants
from tenants.ids import new_id
from tenants.models import Agent, AgentGrant, AgentGroup, Capability, Subject
from tests.cast import Cast, ok
from tests.transfer.archives import (
    HANDBOOK,
    HEADER,
    SAMPLE,
    TIME,
    archive_of,
    contents,
    export,
    faults,
    memory,
    of_kind,
    restore,
    row,
    upload,
)
from transfer.archive import ids
from transfer.archive.records import memories as memory_records

SHARED = {"scope": "shared"}


def aimed_at(target_id, cast):
    """The id that a file must hold for a restore into this tenant to make `target_id` of it."""
    back = ids.distance(ids.mark_of(cast.tenant_id), HEADER["origin"])
    return str(ids.shifted(UUID(str(target_id)), back))


def test_a_file_of_version_1_restores(cast):
    outcome = restore(SAMPLE, cast.operator)
    assert (outcome.imported, outcome.errors) == (SAMPLE[-1]["counts"]["memory"], [])
    assert export(cast.operator)[-1] == SAMPLE[-1]
    assert "Porto" in cast.admin.recall("Porto", user_id="ana")[0]
    [conflict] = ok(cast.admin.get("/conflicts", user_id="ana", status="resolved"))["results"]
    assert ok(cast.admin.post(f"/conflicts/{conflict['id']}/undo"))["status"] == "open"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2, "novelty": 1}, "version 2, and this Memorysite reads up to version 1"),
        ({"version": "1"}, "no version"),
        ({"version": True}, "no version"),
        ({"origin": "x"}, "damaged. origin"),
    ],
)
def test_a_first_line_that_cannot_be_read_is_refused(cast, changes, cause):
    with pytest.raises(errors.Invalid, match=cause):
        restore([HEADER | changes, memory()], cast.operator)


def test_a_cut_off_file_is_noticed_and_a_later_export_completes_it(cast):
    cut = SAMPLE.index(of_kind(SAMPLE, "mention")[2])
    with pytest.raises(errors.Invalid, match="cut off"):
        restore(SAMPLE[:cut], cast.operator)
    later = [SAMPLE[0] | {"exported_at": "2027-01-01T00:00:00Z"}, *SAMPLE[1:]]
    assert restore(later, cast.operator).errors == []
    assert export(cast.operator)[-1] == SAMPLE[-1]


def test_missing_lines_are_noticed(cast):
    archive = archive_of(memory("One"), memory("Two"))
    del archive[1]
    assert "had 4 lines, and this file has 3" in faults(restore(archive, cast.operator))[3]


BAD_LINES = [
    ({"record": "api_key"}, "record"),
    ({"record": ["memory"]}, "record"),
    (memory(tenant_id=str(new_id())), "tenant_id: Is not a field"),
    (memory("a\x00b"), "content: Contains a NUL"),
    (memory(metadata={"a": ["\ud800"]}), "metadata: Is not valid UTF-8"),
    (memory(metadata={"a": float("nan")}), "metadata"),
    (memory(metadata={"a": "x" * 40_000}), "metadata"),
    (memory("x" * 100_001), "content"),
    (memory(" "), "blank"),
    (memory(state="cleared"), "cleared memory has no content"),
    (memory(importance=2), "importance"),
    (memory(stability=0), "stability"),
    (memory(use_count=2**31), "use_count"),
    (memory(role="boss"), "role"),
    (memory(occurred_at="2026-05-01T10:00:00"), "occurred_at: Has no zone"),
    (memory(occurred_at="0001-01-01T00:00:00+10:00"), "occurred_at"),
    (memory(last_used_at="9999-01-01T00:00:00Z"), "last_used_at"),
    (memory(triples=[{"subject": 1}]), "triples.0.subject"),
    (memory(kind="message"), "from_conversation"),
    (memory(space={"scope": "public"}, user_id="ana"), "public memory is about nobody"),
    (memory(space={"scope": "group"}), "space"),
    (memory(session_id="nowhere"), "session_id: No earlier line"),
    (row("source", memory_id=str(new_id()), source_id=str(new_id())), "memory_id: No earlier"),
    (row("step", memory_id=str(new_id()), kind="merge", reason="", before={}, after={}), "needs"),
]


def test_a_bad_line_is_reported_by_number_and_the_rest_go_in(cast):
    archive = archive_of(memory("First"), *(line for line, _ in BAD_LINES), memory("Last"))
    found = faults(restore(archive, cast.operator))
    for number, (_, cause) in enumerate(BAD_LINES, 3):
        assert cause in found.pop(number)
    assert found == {}
    assert contents(export(cast.operator)) == ["First", "Last"]


def test_a_line_that_the_database_refuses_stops_no_other(cast):
    kept, other = memory("Kept"), memory("Other")
    links = [row("source", memory_id=kept["id"], source_id=other["id"]) for _ in range(2)]
    last = row("source", memory_id=other["id"], source_id=kept["id"])
    assert list(faults(restore(archive_of(kept, other, *links, last), cast.operator))) == [5]
    assert len(cast.rows(MemorySource)) == 2
    # Sources in a circle must not keep decay or a delete from ending.
    runs.run_now(RunKind.DECAY, actor=cast.operator)
    ok(cast.admin.forget({"id": cast.rows(Memory)[0].id}))


def test_no_value_in_any_field_is_more_than_a_bad_line(cast):
    firsts = {line["record"]: line for line in reversed(SAMPLE[1:-1])}
    odd = [None, -1, 10**30, "", "x" * 3000, [], {}, [None], "0001-01-01T00:00:00Z"]
    lines = []
    for line in SAMPLE[1:-1]:
        lines.append(line)
        if firsts[line["record"]] is line:
            fresh = ({"id": str(new_id())} if "id" in line else {} for _ in iter(int, 1))
            lines += [line | next(fresh) | {name: value} for name in line for value in odd]
    outcome = restore(archive_of(*lines), cast.operator)
    assert len(outcome.errors) > len(lines) / 2
    assert cast.admin.search("Porto", user_id="ana")
    assert export(cast.operator)[-1]["record"] == "end"


def references_to(other_id, own_id):
    pair = dict(zip(("first_id", "second_id"), sorted([other_id, own_id]), strict=True))
    ended = {"valid_from": TIME, "valid_to": TIME}
    change = {"memory_id": other_id, "before": ended, "after": ended}
    review = {"kind": "dispute", "reason": "", "status": "open"}
    return [
        row("source", memory_id=own_id, source_id=other_id),
        row("source", memory_id=other_id, source_id=own_id),
        {"record": "lineage", "memory_id": own_id, "origin": other_id},
        row("association", **pair, strength=0.5, strengthened_at=TIME, prune_at=TIME),
        row("conflict", earlier_id=own_id, later_id=other_id, **review),
        row("conflict", earlier_id=own_id, written_id=other_id, **review),
        row("conflict", earlier_id=own_id, changes=[change], **review),
        row("valuation", memory_id=other_id),
        row("question", earlier_id=other_id, later_id=own_id),
        row("near_duplicate", **pair, apart="waiting"),
    ]


def test_a_file_can_neither_write_nor_refer_outside_its_tenant(cast):
    other = Cast()
    theirs = other.admin.remember("Their secret")["id"]
    before, own = other.stored(), memory()
    aimed = aimed_at(theirs, cast)
    records = [own, memory("Overwritten", id=aimed), *references_to(aimed, own["id"])]
    found = faults(restore(archive_of(*records), cast.operator))
    assert list(found) == list(range(3, len(records) + 2))
    assert other.stored() == before
    assert cast.tables_with(theirs) == set()


def test_a_key_cannot_refer_to_what_it_may_not_write(cast):
    hidden, own = cast.stranger.remember("A secret")["id"], memory()

    def problems(target_id):
        records = [own, *references_to(aimed_at(target_id, cast), own["id"])]
        return faults(restore(archive_of(*records), cast.admin.actor, finish=False))

    before = cast.tables_with(hidden)
    found = problems(hidden)
    assert len(found) == len(references_to(hidden, own["id"]))
    assert {each.partition(": ")[2] for each in found.values()} == {
        "No earlier line restored this memory."
    }
    assert cast.tables_with(hidden) == before


def test_a_file_adds_nothing_to_a_memory_that_was_here(cast):
    held, own = cast.owner.remember("Opens at nine", scope="shared"), memory(space=SHARED)
    records = [
        memory("Rewritten", id=held["id"], space=SHARED),
        own,
        row("source", memory_id=held["id"], source_id=own["id"], essential=True),
        {"record": "lineage", "memory_id": held["id"], "outdated_by": own["id"]},
    ]
    before = ok(cast.owner.read(held))
    assert restore(archive_of(*records, into=cast), cast.admin.actor).imported == 1
    assert ok(cast.owner.read(held)) == before


def test_a_key_restores_no_more_than_it_may_do(cast):
    assert cast.stranger.key
    mine, shared = {"scope": "private", "name": "owner"}, memory(space=SHARED, agent="stranger")
    policy = ok(cast.admin.get("/policy")) | {"clearing": False}
    decided = {"status": "resolved", "outcome": "keep", "decided_at": TIME, "decided_by": "boss"}
    refused = [
        {"record": "policy", **policy},
        {"record": "agent", "name": "planted"},
        {"record": "agent_group", "name": "planted"},
        {"record": "agent_group_member", "group": "team", "agent": "stranger"},
        {
            "record": "grant",
            "space": {"scope": "public"},
            "agent": "owner",
            "permissions": ["write"],
        },
        memory("Theirs", space={"scope": "private", "name": "stranger"}),
        memory("Nobody's", space={"scope": "private", "name": "planted"}),
        memory("Public", space={"scope": "public"}),
        row("vote", memory_id=shared["id"], agent="stranger", confirms=True),
        row("conflict", earlier_id=shared["id"], kind="dispute", reason="", **decided),
    ]
    actor, models = cast.owner.actor, (Agent, AgentGroup, AgentGrant, Vote, Conflict)
    before = [cast.rows(model) for model in models]
    archive = archive_of(shared, memory("Mine", space=mine, confidence=1.0), *refused)
    assert list(faults(restore(archive, actor))) == list(range(4, 4 + len(refused)))
    assert [cast.rows(model) for model in models] == before
    assert [(each.agent_id, each.confidence) for each in cast.rows(Memory)] == [(actor.id, 0.5)] * 2
    reader = cast.key("owner", capabilities=frozenset({Capability.READ}))
    with pytest.raises(errors.Forbidden):
        restore(archive, reader.actor)


def test_a_pinned_key_restores_its_user_alone(cast):
    pinned = cast.key("default", user_id="ana").actor
    records = [memory("Hers", user_id="ana"), memory("His", user_id="bo"), memory("Nobody's")]
    assert list(faults(restore(archive_of(*records), pinned))) == [3, 4]
    assert [each.name for each in cast.rows(Subject)] == ["ana"]
    with pytest.raises(errors.Forbidden):
        restore(archive_of(*records), pinned, user_id="bo")


def test_a_file_does_not_open_a_space_that_is_in_use(cast):
    cast.owner.remember("Team secret", scope="group", group="team")
    assert cast.stranger.key
    space = {"scope": "group", "name": "team"}
    records = [
        {"record": "agent_group_member", "group": "team", "agent": "stranger"},
        {"record": "grant", "space": space, "agent": "stranger", "permissions": ["read"]},
    ]
    assert list(faults(restore(archive_of(*records), cast.operator))) == [2, 3]
    assert cast.stranger.listed() == []


def test_the_quota_holds(cast):
    tenants.set_quotas(memories=1, actor=cast.operator)
    with pytest.raises(errors.MemoryQuotaPassed):
        restore(archive_of(memory("One"), memory("Two")), cast.operator)


def test_merges_in_a_circle_cannot_hang_an_undo(cast):
    outside, one, other = (memory(text, valid_to=TIME) for text in ("Outside", "One", "Other"))
    survivor = {name: one[name] for name in ("importance", "stability", "state", "valid_from")}
    survivor |= {"last_used_at": TIME, "confidence": 0.5, "version": 1}
    survivor |= dict.fromkeys(("expires_at", "repeated_at", "origin"))
    before = {"survivor": survivor | dict.fromkeys(("pinned", "tags_inferred"), False)}
    records = [outside, one, other]
    for loser, winner in pairwise(each["id"] for each in (outside, one, other, one)):
        after = before | {"superseded_by": winner, "uses": 1, "source_ids": []}
        records.append({"record": "lineage", "memory_id": loser, "superseded_by": winner})
        records.append(
            row("step", memory_id=loser, kind="merge", reason="", before=before, after=after)
        )
    assert restore(archive_of(*records), cast.operator).errors == []
    with pytest.raises(errors.Conflict, match="each merged into another"):
        steps.undo_step(cast.rows(Step)[0].id, actor=cast.operator)


def test_one_user_restores_under_another_name_and_agent(cast):
    assert cast.owner.key
    restore(SAMPLE, cast.operator)
    archive = export(cast.operator, user_id="ana")
    outcome = restore(archive, cast.operator, user_id="anna", agent="owner")
    assert (outcome.imported, outcome.errors) == (len(contents(archive)), [])
    assert contents(export(cast.owner.actor, user_id="anna")) == contents(archive)


def test_a_restore_joins_what_the_tenant_holds(cast, parser):
    cast.admin.say("Is anyone there?", "Hello?", session_id="first", user_id="ana")
    held = cast.admin.remember("Takes the late train", user_id="ana")
    cast.admin.remember("Likes Porto", user_id="ana")
    cast.run_jobs()
    outcome = restore(SAMPLE, cast.operator)
    cast.run_jobs()
    assert outcome.skipped >= 1
    assert all("had a graph here already" in each.problem for each in outcome.errors), faults(
        outcome
    )
    found = cast.admin.search("late train", user_id="ana")
    assert [each["id"] for each in found if "train" in each["content"]] == [held["id"]]
    said = [
        line["content"] for line in SAMPLE if line.get("role") and line["session_id"] == "first"
    ]
    assert cast.admin.transcript("first", user_id="ana") == ["Is anyone there?", "Hello?", *said]
    assert len(cast.rows(Name, folded="porto")) == len(cast.rows(Name, folded="lisbon")) == 1


def test_what_was_deleted_comes_back_to_its_own_tenant(cast):
    restore(SAMPLE, cast.operator)
    cast.run_jobs()
    archive, ids_before = export(cast.operator), [each.id for each in cast.rows(Memory)]
    ok(cast.admin.erase("ana"))
    cast.run_jobs()
    assert not cast.rows(Entity)
    assert restore(archive, cast.operator).errors == []
    assert [each.id for each in cast.rows(Memory)] == ids_before
    assert export(cast.operator)[1:] == archive[1:]


def test_work_that_was_waiting_is_done_after_the_restore(cast, parser, monkeypatch):
    monkeypatch.setattr(memory_records, "UPLOAD_PART_BYTES", 50)
    cast.admin.say("I work at Globex.", user_id="ana")
    upload(cast.admin, "Handbook.md", HANDBOOK)
    with cast.inside():
        requests.request_summaries(Session.objects.get(), actor=cast.operator)
    archive, other = export(cast.operator), Cast()
    assert len(of_kind(archive, "upload_part")) > 2
    assert of_kind(archive, "summary_due")
    assert restore(archive, other.operator, batch=2).errors == []
    for each in (cast, other):
        each.run_jobs()
    assert sorted(contents(export(other.operator))) == sorted(contents(export(cast.operator)))
    assert other.rows(Document)[0].read_version == 1
    assert other.rows(Memory, derived=True, content__contains="Globex")


def test_new_ids_keep_their_order_and_their_time():
    old = [new_id() for _ in range(5_000)]
    by = ids.distance(ids.mark_of("one"), ids.mark_of("another"))
    new = [ids.shifted(each, by) for each in old]
    assert new == sorted(set(new) - set(old))
    assert all(
        a.version == 7 and abs((a.int >> 80) - (b.int >> 80)) <= 1
        for a, b in zip(new, old, strict=True)
    )
    assert [ids.shifted(each, -by) for each in new] == old
