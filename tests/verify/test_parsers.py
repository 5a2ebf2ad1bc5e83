"""Our own parsers on spoilt input: each gives a result or a refusal, and nothing else."""

import json
import operator
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memories import dates, ranking
from tenants.errors import Invalid, TooLarge
from tenants.inputs import text_fault
from tenants.models import Job
from tests.cast import ok, undone
from tests.memories.documents import files
from tests.transfer.formats.samples import workbook, zipped
from tests.transfer.importing import imported
from transfer.formats.contract import Options, Unreadable
from transfer.formats.reading import open_items

EXPORT = (Path(__file__).parents[1] / "transfer/export_version_1.jsonl").read_bytes()
SPLINTERS = [
    *(b"\x00", b"\xff", b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"\r", b"\n\n"),
    *(b'"', b",", b";", b"\t", b"[", b"]", b"{", b"}", b"<", b"&", b"-", b":", b"#", b"|", b"null"),
    *(b"1e999", b"-1", b"9" * 30, b"0000", b"9999-12-31", b"0001-01-01", b"+99:99", "²٣İ".encode()),
]
ODD_VALUES = [
    None,
    True,
    -1,
    2**63,
    1e308,
    "",
    " ",
    "x" * 600,
    "0001-01-01",
    [],
    [[]],
    {},
    {"a": 1},
]
ROW = {"content": "Likes tea", "user_id": "ann", "occurred_at": "2024-05-24T13:30:00+02:00"}
ROW |= {"tags": ["food"], "metadata": {"size": 3}, "importance": 0.5, "kind": "fact"}
TABLE = [["content", "user_id", "date", "tags"], ["Likes tea", "ann", "24/05/2024 1:30 pm", "a;b"]]
TURN = {"author": {"role": "user"}, "create_time": 1716550200.5}
TURN |= {"content": {"content_type": "text", "parts": ["I like tea"]}}
TREE = {"r": {"id": "r", "children": ["a"]}, "a": {"id": "a", "parent": "r", "message": TURN}}
SAID = {"uuid": "m", "sender": "human", "created_at": "2024-05-24T13:30:00Z", "text": "I like tea"}
JSON_FILES = {
    "rows.json": [ROW, ROW | {"role": "user", "session_id": "s", "kind": "message"}],
    "chatgpt.json": [{"id": "c", "title": "Tea", "current_node": "a", "mapping": TREE}],
    "claude.json": [{"uuid": "c", "name": "Tea", "chat_messages": [SAID]}],
    "mem0.json": {"results": [{"id": "1", "memory": "Likes tea", "categories": ["food"]}]},
}
NOTE = b"---\ntags: [food]\ndate: 2024-05-24\n---\n# Tea\n\n"
NOTE += b"- One *cup*\n\n| a | b |\n| - | - |\n| 1 | 2 |\n"
IMPORTS = {
    **{name: json.dumps(value).encode() for name, value in JSON_FILES.items()},
    "rows.jsonl": f"{json.dumps(ROW)}\n".encode() * 2,
    "rows.csv": "\r\n".join(map(",".join, TABLE)).encode(),
    "rows.xlsx": workbook({"Rows": TABLE}),
    "notes.zip": zipped({"tea.md": NOTE}),
    "export.jsonl": EXPORT,
}
DOCUMENTS = {
    "a.txt": "Tea\n===\n\nWe serve thé.\n".encode("utf-16"),
    "a.md": NOTE,
    "a.html": b"<meta charset=utf-8><h1>Tea</h1><ol start=3><li>One<table><td colspan=2>A</table>",
    "a.docx": files.word("We serve tea.", build=lambda document: document.add_table(1, 2)),
}
PHRASES = [
    "I left on the 3rd of May 2019 at 1:30am, two weeks before Easter",
    "between 2023-10-29T01:30+01:00 and mid-March next year, every other Friday",
    "from Q3 to 29/02/2024, 999 days ago, last winter, in the 1990s",
]


@pytest.fixture
def rounds(is_long):
    return 20 if is_long else 1


def spoilt(data, chance):
    """A few bytes cut, repeated or put in. An archive is mostly spoilt inside, and packed again."""
    if data.startswith(b"PK") and chance.random() < 0.7:
        with ZipFile(BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        small = [name for name, held in members.items() if len(held) < 5_000]
        name = chance.choice(small)
        return zipped(members | {name: spoilt(members[name], chance)})
    for _ in range(chance.randint(1, 3)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 1, 1, 2, 8, 40])
        data = data[:start] + chance.choice([b"", data[start:end] * 2, *SPLINTERS]) + data[end:]
    return data


def with_an_odd_value(value, chance):
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.05:
        return chance.choice(ODD_VALUES)
    copy = value.copy()
    place = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[place] = with_an_odd_value(copy[place], chance)
    return copy


def spoilt_import(name, chance):
    if name in JSON_FILES and chance.random() < 0.6:
        return json.dumps(with_an_odd_value(JSON_FILES[name], chance)).encode()
    if name == "export.jsonl" and chance.random() < 0.8:
        lines = [json.loads(line) for line in EXPORT.splitlines()]
        for place in chance.sample(range(1, len(lines)), 6):
            lines[place] = with_an_odd_value(lines[place], chance)
        return "\n".join(map(json.dumps, lines)).encode()
    return spoilt(IMPORTS[name], chance)


@pytest.mark.parametrize("name", IMPORTS)
def test_a_spoilt_file_is_read_or_refused(name, tmp_path, rounds):
    chance, outcomes = random.Random(name), Counter()
    for _ in range(50 * rounds):
        (tmp_path / "last").write_bytes(spoilt_import(name, chance))
        try:
            with open_items(tmp_path / "last", Options(), name=name) as items:
                outcomes["read"] += bool(list(items))
        except Unreadable:
            outcomes["refused"] += 1
    assert outcomes["read"]


@pytest.mark.parametrize("name", IMPORTS)
def test_what_is_read_from_it_is_stored_or_reported(name, cast, parser, rounds):
    chance = random.Random(name)
    for _ in range((1 if name == "export.jsonl" else 3) * rounds):
        data = spoilt_import(name, chance)
        with undone():
            outcome = imported(cast, cast.admin, data, name=name)
            errors = [job.error for job in cast.rows(Job) if "internal" in job.error]
        assert (outcome["status"] in ("succeeded", "failed"), errors) == (True, []), data


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_spoilt_document_is_read_or_refused(name, rounds):
    chance, read = random.Random(name), 0
    for _ in range(25 * rounds):
        with suppress(Invalid, TooLarge):
            chunks = files.chunks(spoilt(DOCUMENTS[name], chance), name)
            assert not any(text_fault(chunk.content) for chunk in chunks)
            read += 1
    assert read


def test_spoilt_dates_give_periods_that_run_forwards(rounds):
    chance, now = random.Random(0), datetime(2024, 2, 29, tzinfo=UTC)
    for _ in range(500 * rounds):
        text = spoilt(chance.choice(PHRASES).encode(), chance).decode(errors="ignore")
        assert all(each.period.start < each.period.end for each in dates.find(text, now)), text
        ranking.parse_query(text, speakers=["May"], now=now)


def test_a_spoilt_cursor_is_refused(cast, rounds):
    for text in ("One", "Two", "Three"):
        cast.admin.remember(text)
    cursor, chance = ok(cast.admin.get("/memories", limit=1))["next"].encode(), random.Random(0)
    for _ in range(50 * rounds):
        tried = spoilt(cursor, chance)
        status = cast.admin.get("/memories", cursor=tried).status_code
        assert status == (200 if tried == cursor else 422), tried


VALUES = [None, True, 0, 1, 2.5, -(2**70), "", "1", "a%", "É", "it's", [1], {"b": 1}]
ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
values, keys = st.sampled_from(VALUES), st.sampled_from(["a", "a.b", "%s", "'"])
tests = st.one_of(
    st.dictionaries(st.sampled_from(["eq", "ne", *ORDERS]), values, min_size=1, max_size=2),
    st.dictionaries(st.sampled_from(["in", "nin"]), st.lists(values, max_size=3), min_size=1),
)
filters = st.recursive(
    st.dictionaries(keys, tests, max_size=2),
    lambda inner: st.dictionaries(
        st.sampled_from(["AND", "OR", "NOT"]), st.lists(inner, min_size=1, max_size=2), max_size=2
    ),
    max_leaves=4,
)
anything = st.recursive(
    values,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["a", ".", "", "OR", "NOT", "like", "in", "gt"]), inner)
    ),
    max_leaves=6,
)


def holds(conditions, metadata):
    """What docs/api.md says that a filter means."""

    def passes(stored, test, value):
        if test in ORDERS:
            is_alike = {type(stored), type(value)} in ({str}, {int}, {float}, {int, float})
            return is_alike and ORDERS[test](stored, value)
        choices = map(json.dumps, value if test in ("in", "nin") else [value])
        return (json.dumps(stored) in choices) == (test in ("eq", "in"))

    def one(key, given):
        if key in ("AND", "OR", "NOT"):
            each = [holds(inner, metadata) for inner in given]
            return {"AND": all(each), "OR": any(each), "NOT": not any(each)}[key]
        stored = metadata.get(key)
        if key == "a.b" and isinstance(metadata.get("a"), dict):
            stored = metadata["a"].get("b")
        return all(passes(stored, test, value) for test, value in given.items())

    return all(one(key, given) for key, given in conditions.items())


def test_a_filter_means_what_the_manual_says_or_is_refused(cast, rounds):
    stored = {
        f"Note {n}": {"a": v, "%s": VALUES[-n], "'": VALUES[n // 2]} for n, v in enumerate(VALUES)
    }
    stored["Note bare"] = {}
    for content, metadata in stored.items():
        cast.admin.remember(content, metadata=metadata)

    @settings(
        max_examples=60 * rounds,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(filters, anything)
    def attempt(conditions, rubbish):
        assert cast.admin.post("/search", query="note", filter=rubbish).status_code in (200, 422)
        answer = cast.admin.post("/search", query="note", filter=conditions, top_k=50)
        if answer.status_code == 422:
            assert "Must be a number or a string" in answer.json()["detail"]
        else:
            found = {each["content"] for each in ok(answer)["results"]}
            assert found == {text for text in stored if holds(conditions, stored[text])}

    attempt()
