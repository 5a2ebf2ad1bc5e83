from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from benchmarks import extraction_matching as matching
from benchmarks.extraction_set import date_label, fact_label, triple_label
from memories.dates.period import Period
from memories.extraction.contract import Statement, Term, Triple

BERLIN = ZoneInfo("Europe/Berlin")
statement_matches = partial(
    matching.statement_matches, dates=[date_label("yesterday", "2025-05-07", BERLIN)]
)


def statement(text):
    return Statement(text.lstrip("!"), "fact", 0.5, (0,), negated=text.startswith("!"))


def term(names):
    name, *aliases = names.split("=")
    return Term(name=name, type="thing", aliases=aliases)


@pytest.mark.parametrize(
    ("text", "label", "matches"),
    [
        ("User works at Acme", "user job|work acme", True),
        ("User works", "user work acme", False),
        ("User is 40", "user 4", False),
        ("User sold my van", "user sold van", False),
        ("User sold the van yesterday", "user sold van", False),
        ("User sold the van and", "user sold van", False),
        ("!User doesn't ski", "!user ski", True),
        ("!User doesn't ski", "user ski", False),
        ("User skis", "!user ski", False),
        ("!User skis", "!user ski", False),
        ("User hates jazz", "~user hate jazz", True),
        ("!User hates jazz", "~user hate jazz", True),
    ],
)
def test_a_statement_needs_its_key_words_and_polarity_and_no_context(text, label, matches):
    assert statement_matches(statement(text), fact_label(label, plain=True)) is matches


@pytest.mark.parametrize(("day", "matches"), [(6, False), (7, True), (8, False)])
def test_a_statement_with_a_false_date_is_wrong(day, matches):
    ends = (datetime(2025, 5, each, tzinfo=BERLIN) for each in (day, day + 1))
    dated = replace(statement("User sold the van"), period=Period(*ends, "day"))
    assert statement_matches(dated, fact_label("sold van", plain=True)) is matches


def test_a_triple_that_spells_out_a_possessive_counts_only_if_required():
    triple = Triple(subject=term("Ada"), predicate="has", relation="owns", object=term("Ada's van"))
    assert matching.is_counted(triple, [triple_label("ada owns van")])
    assert not matching.is_counted(triple, [triple_label("?ada owns van")])
    assert matching.is_counted(triple.model_copy(update={"object": term("van")}), [])


@pytest.mark.parametrize(
    ("given", "label", "matches"),
    [
        (("User", "works_at", "Acme Ltd"), "user works_at acme", True),
        (("User", "owns", "Acme"), "user works_at acme", False),
        (("Acme", "works_at", "User"), "user works_at acme", False),
        (("User", "works_at", "Acme"), "!user works_at acme", False),
        (("User's sister", "works_at", "Acme"), "user works_at acme", False),
        (("Ana=User's sister", "works_at", "Acme"), "sister works_at acme", True),
        (("Ana", "knows", "User"), "user knows ana", True),
        (("User", "related_to", "chess"), "user * chess", True),
        (("User", "created", "chess"), "user * chess", False),
    ],
)
def test_a_triple_needs_both_ends_and_an_allowed_relation(given, label, matches):
    subject, relation, object_ = given
    triple = Triple(subject=term(subject), predicate="", relation=relation, object=term(object_))
    assert matching.triple_matches(triple, triple_label(label)) is matches


@pytest.mark.parametrize(
    ("start", "end", "label", "matches"),
    [
        ("2025-12-01", "2026-01-01", "2025-12", True),
        ("2025-12-01", "2025-12-02", "2025-12", False),
        ("2025-01-01", "2026-01-01", "2024|2025", True),
        ("2025-03-01", "2025-06-01", "2025-03/2025-06", True),
        ("2025-05-07T15:00", "2025-05-07T15:01", "2025-05-07T15:00", True),
        ("2025-05-07T15:00", "2025-05-08", "2025-05-07T15:00", False),
        ("2025-05-07T06:00", "2025-05-07T12:00", "in 2025-05-07", True),
        ("2025-05-07T18:00", "2025-05-08T06:00", "in 2025-05-07", False),
        ("2025-10-22", "2025-10-23", "2025-10-22~7", True),
        ("2025-10-20", "2025-10-27", "2025-10-22~7", True),  # the clocks go back
        ("2025-10-15", "2025-10-22", "2025-10-22~7", False),
        ("2025-10-18", "2025-10-27", "2025-10-22~7", False),
    ],
)
def test_a_period_needs_both_ends_in_place(start, end, label, matches):
    ends = (datetime.fromisoformat(each).replace(tzinfo=BERLIN) for each in (start, end))
    period = Period(*(each.astimezone(UTC) for each in ends), "day")
    assert matching.period_matches(period, date_label("then", label, BERLIN)) is matches


def test_an_optional_label_makes_a_statement_right_and_is_never_missed():
    skis, rows, sings = map(statement, ("User skis", "User rows", "User sings"))
    labels = [fact_label(each, plain=True) for each in ("ski", "swim", "?row", "?run")]
    marks = matching.mark([skis, rows, sings], labels, statement_matches)
    assert (marks.right, marks.wrong) == ([skis, rows], [sings])
    assert (marks.found, marks.missed) == ([labels[0]], [labels[1]])
