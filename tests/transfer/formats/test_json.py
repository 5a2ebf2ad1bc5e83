import json
from datetime import datetime
from pathlib import Path

import pytest

from transfer.formats import json_mending, limits
from transfer.formats.contract import ArchiveLine, Format, MemoryRow, Place

ROWS = [
    {"content": "Café", "user_id": 7, "tags": ["a"], "importance": 1, "Big": 10**30},
    {"Text": "Tea", "pinned": True, "metadata": {"size": 1.5}, "occurred_at": None},
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
SAVED = {
    "lines": ("jsonl", LINES),
    "lines from Windows": ("jsonl", LINES.replace("\n", "\r\n\r\n").encode("utf-16")),
    "lines with commas": ("jsonl", LINES.replace("\n", ",\n").encode("cp1252")),
    "pages": ("jsonl", "".join(json.dumps({"results": [row]}) + "\n" for row in ROWS)),
    "an array": ("json", json.dumps(ROWS)),
    "an array with a mark": ("json", json.dumps(ROWS, indent=2).encode("utf-8-sig")),
    "one after another": ("json", "\n".join(json.dumps(row, indent=2) for row in ROWS)),
    "pasted from a chat": ("json", f"```json\n{json.dumps(ROWS)[:-1]},\n]\n```\n"),
    "lines pasted from a chat": ("jsonl", f"```jsonl\n{LINES}```\n"),
    "wrapped": ("json", json.dumps({"count": 2, "links": [{"a": 1}], "memories": ROWS})),
    "wrapped in any name": ("json", json.dumps({"mine": ROWS}, indent=2)),
}


@pytest.mark.parametrize("how", SAVED)
def test_ways_of_saving_the_same_rows(read, how):
    format, data = SAVED[how]
    reading = read(data)
    assert reading.format == format
    assert reading.rows == [
        MemoryRow(None, "Café", user_id="7", tags=["a"], importance=1, metadata={"Big": 10**30}),
        MemoryRow(None, "Tea", pinned=True, metadata={"size": 1.5}),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_one_object_is_one_row(read, indent):
    assert read(json.dumps({"content": "a", "items": [{"b": 1}]}, indent=indent)).contents == ["a"]


@pytest.mark.parametrize("data", ["[]", '{"results": []}'])
def test_an_empty_list_is_no_fault(read, data):
    assert read(data).items == []


def test_rows_take_the_user_that_is_named_around_them(read):
    rows = [{"content": "a"}, {"content": "b", "user_group": "family"}]
    reading = read(json.dumps({"memories": rows, "user_id": "ann"}))
    assert [(row.user_id, row.user_group) for row in reading.items] == [
        *[("ann", None), (None, "family")]
    ]


@pytest.mark.parametrize("format", [Format.JSON, Format.JSON_LINES])
@pytest.mark.parametrize(
    ("around", "own"),
    [
        ({"user_id": "ann", "user": None}, {}),
        ({"user_id": "ann", "user": "Ann Smith"}, {}),
        ({"user_id": "ann", "user": {"name": "Ann"}}, {}),
        ({"userId": "ann"}, {"userId": None}),
        ({"user_id": "ann"}, {"user_id": ""}),
    ],
)
def test_a_blank_or_a_lesser_name_does_not_hide_that_user(read, format, around, own):
    data = json.dumps(around | {"memories": [{"content": "a"} | own]})
    assert read(data, format=format).only == MemoryRow(Place(1), "a", user_id="ann")


@pytest.mark.parametrize("around", [{}, {"session_id": None}])
def test_each_line_of_messages_is_its_own_session(read, around):
    def line(text):
        parts = [{"type": "text", "text": text}]
        return json.dumps(around | {"messages": [{"role": "user", "content": parts}]}) + "\n"

    first, second = read(line("a") + line("b")).items
    assert (first.content, first.role) == ("a", "user")
    assert first.session_id != second.session_id == read(line("b") + line("c")).items[0].session_id


@pytest.mark.parametrize("at", [0, 1, 2])
@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"content": "cut', "not JSON"),
        ("7", "not an object"),
        ('{"note": "x"}', "no 'content' field"),
        ('{"content": {"a": 1}}', "not text"),
        ('{"content": "x", "metadata": 3}', "JSON object"),
        pytest.param('{"content": "x", "a": ' + "[" * 70 + "]" * 70 + "}", "nested", id="deep"),
        pytest.param('{"content": ' + "[" * 5_000 + "]" * 5_000 + "}", "nested", id="deeper"),
        pytest.param(f'{{"content": "{"x" * limits.ROW_CHARACTERS}"}}', "longer", id="long"),
    ],
)
def test_a_bad_line_is_reported_and_the_rest_are_read(read, at, line, problem):
    lines = LINES.splitlines()
    lines.insert(at, line)
    reading = read("\n".join(lines), "rows.jsonl")
    assert reading.contents == ["Café", "Tea"]
    assert problem in reading.problems[at + 1]


def test_an_item_past_a_limit_costs_only_itself(read, monkeypatch):
    monkeypatch.setattr(limits, "ITEM_TOKENS", 500)
    deep, wide = "[" * 70 + "]" * 70, json.dumps([0] * 600)
    reading = read(f'[{{"content": "a"}}, {deep}, {wide}, {{"content": "b"}}]')
    assert reading.contents == ["a", "b"]
    assert "nested" in reading.problems[2]
    assert "Split it" in reading.problems[3]


@pytest.mark.parametrize("wrapper", ["", '{"results": '])
@pytest.mark.parametrize(
    ("end", "cause"),
    [
        (', {"content": "b', "cut off"),
        ("", "cut off"),
        (' {"content": "b"}]', "not valid on line 1"),
    ],
)
def test_a_document_that_breaks_off_says_so_after_its_good_rows(read, wrapper, end, cause):
    reading = read(wrapper + '[{"content": "a"}' + end)
    assert reading.contents == ["a"]
    assert "Nothing from this item on was read" in reading.problems[2]
    assert cause in reading.problems[2]


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_half_an_emoji_does_not_stop_the_file(read, monkeypatch, block):
    monkeypatch.setattr(json_mending, "_BLOCK_CHARACTERS", block)
    data = json.dumps([{"content": "😀 \ud83d é \ude00 \\ud83d"}])
    assert read(data).contents == ["😀 \ufffd é \ufffd \\ud83d"]


@pytest.mark.parametrize("block", [1, 7, 1000])
def test_pythons_nan_is_no_value_and_text_like_it_is_left_alone(read, monkeypatch, block):
    monkeypatch.setattr(json_mending, "_BLOCK_CHARACTERS", block)
    text = 'NaN ", ] ```py -Infinity \\'
    row = {"content": text, "importance": float("nan"), "a": text}
    assert read(json.dumps([row] * 2)).rows == [MemoryRow(None, text, metadata={"a": text})] * 2


def test_a_fault_in_a_long_document_is_found_by_line(read):
    reading = read("[\n" + '{"content": "a"},\n' * 3_000 + "{content: 1},\n{}\n]")
    assert "not valid on line 3002" in reading.problems[3_001]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('[{"note": "a"}]', "the first object has 'note'"),
        ('["a"]', "Give a list of objects"),
        ('{"ann": [{"text": "a"}], "bob": [{"text": "b"}]}', "several lists"),
        ('[{"content": ', "cut off"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_refusals(refusal, data, cause):
    assert cause in str(refusal(data))


def test_our_archive_is_passed_on_line_by_line(read):
    reading = read('{"format": "memorysite", "version": 1}\n\n{"type": "user"}\n[]\n{"ty')
    assert reading.format == "memorysite"
    assert reading.items[:2] == [
        ArchiveLine(Place(1), {"format": "memorysite", "version": 1}),
        ArchiveLine(Place(3), {"type": "user"}),
    ]
    assert list(reading.problems) == [4, 5]


def test_our_archive_without_its_first_line_is_not_taken_for_plain_rows(refusal):
    lines = (Path(__file__).parents[1] / "export_version_1.jsonl").read_bytes()
    assert "first line is missing" in str(refusal(lines.partition(b"\n")[2]))


def test_mem0s_fields_become_ours(read):
    memory = {
        "id": "m1",
        "memory": "Likes tea",
        "hash": "ab",
        "user_id": "ann",
        "role": "user",
        "agent_id": "bot",
        "run_id": "r1",
        "categories": ["food"],
        "metadata": {"a": 1},
        "created_at": "2024-07-26T10:29:11-07:00",
        "updated_at": None,
        "expiration_date": "2030-01-31",
        "structured_attributes": {"day": 26},
    }
    reading = read(json.dumps({"count": 1, "next": None, "results": [memory]}))
    assert reading.format == "mem0"
    assert reading.only == MemoryRow(
        Place(1),
        "Likes tea",
        user_id="ann",
        tags=["food"],
        metadata={"a": 1, "mem0_id": "m1", "agent_id": "bot", "run_id": "r1", "role": "user"},
        occurred_at=datetime.fromisoformat("2024-07-26T10:29:11-07:00"),
        expires_at=datetime.fromisoformat("2030-01-31T23:59:59.999999"),
    )
