"""The review queue, as its forms are sent."""

import re
import uuid

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from graph.models import Suggestion
from reflection.admin import review
from reflection.admin.review_bulk import MOST_AT_ONCE
from reflection.models import Conflict, ConflictEntry
from tenants import clock
from tests.cast import Cast, ok
from tests.console import Person, audited, open_conflict, saved
from tests.graph.viewer import Viewer, person
from tests.reflection.conflicting import LYON, PARIS, TO_BERLIN, now, standing, state, tell

QUEUE = "reflection/conflict/"
MERGES = f"{QUEUE}merges/"
MARKUP = '<img src=x>{{ 7|add:7 }}"'


@pytest.fixture
def rita(cast):
    return Person(cast, "reviewer")


def pair(cast, user_id="ann", earlier=PARIS, later=LYON):
    sides = state(cast.owner, earlier, 1, user_id), state(cast.owner, later, 2, user_id)
    return open_conflict(cast, *sides)


def disputed(cast, text="Refunds take five days.", note="It is ten."):
    memory = cast.owner.remember(text, scope="shared")
    ok(cast.teammate.post(f"/memories/{memory['id']}/dispute", note=note))
    return cast.rows(Conflict, earlier=memory["id"])[0]


def superseded(cast):
    state(cast.owner, PARIS, 1)
    state(cast.owner, TO_BERLIN, 2)
    cast.run_jobs()
    return cast.rows(Conflict, awaits_look=True)[0]


def alike(cast, user_id="ann"):
    viewer = Viewer(cast, cast.owner, user_id=user_id)
    viewer.tell(person("Ana"), "likes", "tea")
    viewer.tell(person("Anna"), "likes", "jam")
    return viewer, f"{MERGES}{cast.rows(Suggestion)[-1].id}/"


def at(conflict):
    return f"{QUEUE}{conflict.id}/"


def fresh(cast, conflict):
    return cast.rows(Conflict, id=conflict.id)[0]


def held(cast, conflict):
    sides = (now(cast.owner, {"id": each}) for each in conflict.memory_ids)
    return [side["valid_to"] is None for side in sides]


def badge(reader):
    menu = reader.get("").context["sidebar_navigation"][0]["items"]
    return {link["title"]: link.get("badge") for link in menu}.get("Review queue")


def many(reader, action, conflicts, **more):
    sent = {"action": action, "_selected_action": [each.id for each in conflicts], **more}
    return reader.client.post(f"/admin/{QUEUE}", sent, follow=True).text


def dates_shown(reader, conflict):
    inputs = r'name="((?:shown\.)?(?:earlier|later)\.\w+)" value="([^"]*)"'
    return dict(re.findall(inputs, reader.read(at(conflict)))) | {"outcome": "set_dates"}


@pytest.mark.usefixtures("parser")
def test_a_page_shows_both_sides_their_conversations_and_the_reason(cast, rita):
    cast.owner.say({"role": "assistant", "content": "Where is home?"}, user_id="ann")
    tell(cast.owner, PARIS, 1)
    tell(cast.owner, LYON, 2, session_id="another")
    cast.run_jobs()
    [conflict] = cast.rows(Conflict)
    page = rita.read(at(conflict))
    assert re.findall(r"<mark[^>]*>(.*?)</mark>", page) == ["Paris", "Lyon"]
    for words in ("Where is home?", conflict.reason, "Accept: keep later", "1 Feb 2024"):
        assert words in page
    assert "User, in a talk with owner" in page
    assert conflict.reason in rita.read(f"{at(conflict)}change/")


@pytest.mark.parametrize(
    ("sent", "holding"),
    [
        ({"outcome": "keep_earlier"}, [True, False]),
        ({"outcome": "keep_later"}, [False, True]),
        ({"outcome": "keep_both"}, [True, True]),
        ({"outcome": "merge", "content": "I live in Paris and Lyon."}, [False, False]),
        ({"outcome": "set_dates", "earlier.valid_to": "2024-01-20T10:00"}, [False, True]),
    ],
)
def test_each_outcome_is_recorded_and_can_be_undone(cast, rita, sent, holding):
    conflict = pair(cast)
    assert saved(rita.post(at(conflict), sent | {"note": "She told us"})) == QUEUE
    decided = fresh(cast, conflict)
    assert (decided.outcome, decided.decided_by) == (sent["outcome"], rita.email)
    assert held(cast, conflict) == holding
    assert "She told us" in rita.read(at(conflict))
    assert saved(rita.post(at(conflict), {"action": "undo"})) == at(conflict)
    assert (fresh(cast, conflict).status, held(cast, conflict)) == ("open", [True, True])


@pytest.mark.parametrize(
    ("sent", "holds"),
    [
        ({"outcome": "keep"}, True),
        ({"outcome": "retire"}, False),
        ({"outcome": "correct", "content": "Refunds take ten days."}, False),
    ],
)
def test_a_dispute_shows_its_note_and_is_decided(cast, rita, sent, holds):
    conflict = disputed(cast)
    assert "It is ten." in rita.read(at(conflict))
    saved(rita.post(at(conflict), sent))
    assert held(cast, conflict) == [holds]


def test_a_supersession_is_confirmed_or_undone(cast, rita):
    conflict = superseded(cast)
    assert "Confirm the change" in rita.read(at(conflict))
    saved(rita.post(at(conflict), {"outcome": "keep_later"}))
    assert (rita.rows(QUEUE), held(cast, conflict)) == ([], [False, True])
    saved(rita.post(at(conflict), {"action": "undo"}))
    assert (rita.rows(QUEUE), held(cast, conflict)) == ([conflict], [True, True])


def test_dates_that_were_left_alone_stay_as_the_page_showed_them(cast, rita):
    conflict = superseded(cast)
    shown = dates_shown(rita, conflict)
    assert "Change at least one date" in rita.post(at(conflict), shown).text
    saved(rita.post(at(conflict), shown | {"earlier.valid_from": "2020-05-01T00:00"}))
    paris = now(cast.owner, {"id": conflict.earlier_id})
    assert (paris["valid_from"][:10], paris["valid_to"][:10]) == ("2020-05-01", "2024-02-01")


def test_a_decision_leads_to_the_next_under_the_same_filters_and_then_to_the_skipped(cast, rita):
    first = pair(cast)
    pair(cast, "bob")
    second = pair(cast, earlier="I like tea.", later="I hate tea.")
    third = pair(cast, earlier="I am 30.", later="I am 31.")
    steps = rita.get(at(second), user="ann").context
    assert steps["back_url"] == f"/admin/{at(third)}?user=ann"
    assert steps["skip_url"] == f"/admin/{at(first)}?user=ann"
    for conflict, following in [(second, at(first)), (first, at(third)), (third, QUEUE)]:
        response = rita.post(f"{at(conflict)}?user=ann", {"outcome": "keep_both"})
        assert saved(response) == f"{following}?user=ann"


def test_filters(cast, rita):
    change, dispute, plain, done = (
        superseded(cast),
        disputed(cast),
        pair(cast, "b"),
        pair(cast, "c"),
    )
    saved(rita.post(at(done), {"outcome": "keep_both"}))
    saved(rita.post(at(plain), {"action": "assign", "assignee": rita.user.id}))
    for query, expected in [
        ({}, [plain, dispute, change]),
        ({"status": "open"}, [plain, dispute]),
        ({"status": "automatic"}, [change]),
        ({"status": "resolved"}, [done]),
        ({"status": "all", "user": "c"}, [done]),
        ({"kind": "dispute"}, [dispute]),
        ({"rule": change.rule}, [change]),
        ({"assignee": "me"}, [plain]),
        ({"assignee": rita.user.id}, [plain]),
        ({"assignee": "nobody"}, [dispute, change]),
        ({"assignee": "\x00"}, []),
    ]:
        assert rita.rows(QUEUE, **query) == expected, query


def test_a_second_reviewer_is_told_who_decided_and_how_and_keeps_their_text(cast, rita):
    conflict, sam = pair(cast), Person(cast, "admin")
    saved(rita.post(at(conflict), {"outcome": "keep_earlier"}))
    page = sam.post(at(conflict), {"outcome": "merge", "content": "A careful wording"}).text
    assert f"{rita.email} has already decided this: keep earlier" in page
    assert "A careful wording" in page
    assert held(cast, conflict) == [True, False]


def test_undo_spares_a_decision_that_was_made_after_the_page_was_drawn(cast, rita):
    conflict, seen_at = pair(cast), clock.now().isoformat()
    saved(Person(cast).post(at(conflict), {"outcome": "keep_later"}))
    stale = rita.post(at(conflict), {"action": "undo", "seen_at": seen_at})
    assert "since you saw it" in stale.text
    assert "since you saw it" in many(rita, "undo", [conflict], seen_at=seen_at)
    assert fresh(cast, conflict).status == "resolved"


def test_bad_input_is_explained_and_changes_nothing(cast, rita):
    conflict = pair(cast)
    before = standing(cast)
    for sent in [
        {},
        {"outcome": "retire"},
        {"outcome": "merge", "content": " "},
        {"outcome": "keep_both", "note": "x" * 2001},
        {"outcome": "keep_both", "note": "\x00"},
        {"outcome": "set_dates", "later.valid_to": "soon"},
        {"outcome": "set_dates", "later.valid_to": "2001-01-01T00:00"},
        {"action": "undo"},
        {"action": "undo", "seen_at": "2024-01-01"},
        {"action": "note", "remark": " "},
        {"action": "assign", "assignee": "x"},
        {"action": "assign", "assignee": Person(cast, "viewer").user.id},
    ]:
        assert "Nothing was changed." in rita.post(at(conflict), sent).text, sent
    assert (standing(cast), cast.rows(ConflictEntry)) == (before, [])


def test_bulk_decisions_count_what_was_done_and_say_why_the_rest_was_not(cast, rita):
    one, two, taken, dispute = pair(cast), pair(cast, "b"), pair(cast, "c"), disputed(cast)
    saved(rita.post(at(taken), {"outcome": "keep_both"}))
    foreign = pair(Cast())
    page = many(rita, "keep_later", [one, two, taken, dispute, foreign], note="Checked")
    assert "Decided 2 of 5." in page
    assert f"1 not decided: {rita.email} has already decided this" in page
    assert "1 not decided: “Keep later” is for a pair" in page
    assert "1 not decided: There is no conflict" in page
    assert [fresh(cast, each).note for each in (one, two, taken)] == ["Checked", "Checked", ""]
    assert "Undone 2 of 2." in many(rita, "undo", [one, two])
    assert "Assigned 2 of 2." in many(rita, f"assign:{rita.user.id}", [one, two])
    assert rita.rows(QUEUE, assignee="me") == [two, one]


def test_bulk_accepts_each_suggestion_and_refuses_a_bad_request_whole(cast, rita):
    change, dispute = superseded(cast), disputed(cast)
    too_many = [change, *(Conflict(id=uuid.uuid4()) for _ in range(MOST_AT_ONCE))]
    assert "Select from 1 to" in many(rita, "keep_later", too_many)
    assert "Choose what to do" in many(rita, "merge", [change])
    assert "no suggestion to accept" in many(rita, "accept_suggestion", [change, dispute])
    assert rita.rows(QUEUE) == [dispute]


@pytest.mark.parametrize(
    ("outcome", "names", "how"),
    [("merge", ["Ana"], "merged them"), ("keep_apart", ["Ana", "Anna"], "kept them apart")],
)
def test_a_reviewer_answers_an_entity_merge_once(cast, rita, outcome, names, how):
    ann, path = alike(cast)
    assert "Anna" in rita.read(MERGES)
    assert "likes jam" in rita.read(path)
    assert rita.post(path, {"outcome": "perhaps"}).status_code == 422
    assert saved(rita.post(path, {"outcome": outcome})) == MERGES
    assert (ann.names(type="person"), ann.suggested()) == (names, [])
    late = Person(cast).client.post(f"/admin/{path}", {"outcome": "merge"}, follow=True)
    assert f"{rita.email} has already decided on that pair, and {how}." in late.text


def test_entity_merges_are_answered_in_bulk(cast, rita):
    (ann, _), (bob, _), (_, taken) = alike(cast), alike(cast, "bob"), alike(cast, "cy")
    sent = {"action": "merge", "_selected_action": [each.id for each in cast.rows(Suggestion)]}
    saved(rita.post(taken, {"outcome": "keep_apart"}))
    page = rita.client.post(f"/admin/{MERGES}", sent, follow=True).text
    assert "Decided 2 of 3." in page
    assert f"1 not decided: {rita.email} has already decided" in page
    assert ann.names(type="person") == bob.names(type="person") == ["Ana"]


def test_the_badge_counts_all_that_waits(cast, rita, monkeypatch):
    assert badge(rita) == ""
    superseded(cast)
    disputed(cast)
    alike(cast, "bob")
    saved(rita.post(at(pair(cast, "cy")), {"outcome": "keep_both"}))
    assert (badge(rita), badge(Person(Cast())), badge(Person(cast, "viewer"))) == ("3", "", None)
    monkeypatch.setattr(review, "_MOST_CONFLICTS", 1)
    assert badge(rita) == "2+"


def test_viewers_other_tenants_and_forged_forms_are_refused(cast, rita):
    conflict, (_, merge) = pair(cast), alike(cast, "bob")
    viewer, outsider = Person(cast, "viewer"), Person(Cast())
    forger = Client(HTTP_HOST="localhost", enforce_csrf_checks=True)
    forger.force_login(rita.user)
    sent = {"outcome": "merge", "content": "x", "action": "keep_both"}
    sent["_selected_action"] = conflict.id
    for path in (QUEUE, MERGES, at(conflict), f"{at(conflict)}change/", merge):
        assert viewer.get(path).status_code == viewer.post(path, sent).status_code == 403
        assert forger.post(f"/admin/{path}", sent).status_code == 403
        if path in (QUEUE, MERGES):
            assert outsider.get(path).context["lines"] == []
        else:
            assert outsider.get(path).status_code == outsider.post(path, sent).status_code == 404
    assert badge(rita) == "2"


def test_reading_private_spaces_is_audited(cast, rita):
    conflict, (_, merge) = pair(cast), alike(cast, "bob")
    for path in (QUEUE, at(conflict), merge):
        rita.read(path)
    listed, opened, _ = (set(each.details["memories"]) for each in audited(cast, "memory.read"))
    assert listed == opened == set(map(str, conflict.memory_ids))
    assert len(audited(cast, "graph.read")) == 1


def test_stored_text_stays_text(cast, rita):
    conflict, dispute = pair(cast, MARKUP, MARKUP, f"{MARKUP} not"), disputed(cast, MARKUP, MARKUP)
    saved(rita.post(at(conflict), {"action": "note", "remark": f"</textarea>{MARKUP}"}))
    pages = [rita.read(path) for path in (QUEUE, at(conflict), at(dispute))]
    saved(rita.post(at(dispute), {"outcome": "correct", "content": f"{MARKUP}!", "note": MARKUP}))
    for page in [*pages, rita.read(at(dispute))]:
        assert "<img src=x>" not in page
        assert "&lt;img src=x&gt;{{ 7|add:7 }}&quot;" in page


def test_query_counts_do_not_grow_with_rows(cast, rita):
    def add(name):
        conflict, (_, merge) = pair(cast, name), alike(cast, name)
        saved(rita.post(at(conflict), {"action": "assign", "assignee": Person(cast).user.id}))
        disputed(cast, f"Rule {name}")
        return conflict, merge

    def counts():
        found = []
        for path in (QUEUE, MERGES, at(middle), merge):
            with CaptureQueriesContext(connection) as queries:
                rita.read(path)
            found.append(len(queries))
        return found

    add("first")
    middle, merge = add("second")
    before = counts()
    for name in "abc":
        add(name)
        saved(rita.post(at(middle), {"action": "note", "remark": name}))
    assert counts() == before
