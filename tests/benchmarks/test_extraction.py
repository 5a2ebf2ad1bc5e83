from datetime import UTC, datetime
from types import SimpleNamespace

from benchmarks import extraction, extraction_cost
from benchmarks.extraction_set import Item, date_label, fact_label
from memories.dates.period import DateMention, Period
from memories.extraction.contract import Extraction, Statement, Turn

YEARS = {
    year: Period(datetime(year, 1, 1, tzinfo=UTC), datetime(year + 1, 1, 1, tzinfo=UTC), "year")
    for year in (2020, 2021)
}


def examine(*statements, role="user"):
    item = Item(
        topic="personal",
        turn=Turn(role, "", "I took up rowing in 2020, love it", datetime(2025, 1, 1, tzinfo=UTC)),
        earlier=(),
        facts=(fact_label("took rowing", plain=True), fact_label("love rowing", plain=False)),
        triples=(),
        dates=(date_label("in 2020", "2020", UTC),),
        lookalikes=(),
    )
    extractor = SimpleNamespace(extract=lambda turns, earlier: Extraction(statements))
    mentions = [DateMention(0, 0, period, "") for period in YEARS.values()]
    return extraction.examine(item, extractor, lambda text, said_at: mentions)


def statement(text, period=None):
    return Statement(text, "fact", 0.5, (0,), period=period)


def test_figures_count_what_was_given_and_what_was_labelled():
    marks = [examine(statement("User took up rowing"), statement("User loves it")).facts] * 2
    assert extraction.cells(marks) == (4, 2, "50.0", 4, 2, "50.0")
    assert extraction.plain_cells(marks) == (2, 2, "100.0")


def test_a_statements_period_goes_before_the_texts():
    dates = examine(statement("User took up rowing", YEARS[2021])).dates
    assert (dates.right, dates.wrong) == ([], [YEARS[2021]])


def test_with_no_dated_statement_the_first_date_of_the_text_counts():
    dates = examine(statement("User took up rowing")).dates
    assert (dates.right, dates.wrong) == ([YEARS[2020]], [])


def test_a_system_prompt_is_not_dated():
    assert examine(role="system").dates.right == []


def test_errors_name_what_was_wrong_and_what_was_missed():
    outcome = examine(statement("User took up rowing"), statement("User loves it"))
    assert extraction.errors(outcome) == ["wrong fact: User loves it", "missed fact: love rowing"]


def test_the_cost_ratio_is_of_totals(capsys):
    extraction_cost.print_costs(
        [extraction_cost.Cost(9, 2, 1.0, 0.5, 0.5), extraction_cost.Cost(9, 2, 9.0, 2.0, 1.0)]
    )
    [row] = [line for line in capsys.readouterr().out.splitlines() if "analysis jobs" in line]
    assert row.replace("|", "").split()[2:] == ["10.00", "5000.0", "2.50"]
