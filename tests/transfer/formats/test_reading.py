import gzip
import json
import tracemalloc
import zipfile
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests import manual
from tests.transfer.formats import test_chats, test_csv, test_json, test_notes
from tests.transfer.formats.samples import workbook, zipped
from transfer.formats import limits
from transfer.formats.contract import Format, Options, Unreadable
from transfer.formats.reading import open_items

TABLE = "content\nLikes tea\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        ("\r\n".encode("utf-16"), "empty"),
        (bytes(range(256)), "binary"),
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0", "Save it as XLSX"),
        (gzip.compress(b"content"), "gzip"),
        (zipped({"word/document.xml": ""}), "Word document"),
        (zipped({"a.png": ""}), "holds no"),
        (zipped({"a.csv": TABLE, "b.csv": TABLE}), "one at a time"),
        (zipped({"a.zip": zipped({"a.csv": TABLE})}), "'a.zip'"),
        (zipped({"a.csv": zipped({"a.csv": TABLE})}), "holds another"),
        (zipped({"a.csv": TABLE})[:-10], "cut off"),
        (zipped({"a.csv": TABLE}, zipfile.ZIP_STORED).replace(b"tea", b"ale"), "corrupt"),
        (zipped({"a.csv": TABLE}, zipfile.ZIP_BZIP2), "Deflate"),
        ("content," + "a," * limits.COLUMNS, "columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_its_cause(refusal, data, cause):
    assert cause in str(refusal(data))


def test_a_missing_file_is_refused(refusal, tmp_path):
    assert "No such file" in str(refusal(tmp_path / "gone.csv"))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MEMBERS", "files in it"),
        ("ZIP_DIRECTORY_BYTES", "files in it"),
        ("UNPACKED_BYTES", "unpacks to more than 1 bytes"),
        ("FREELY_PACKED_BYTES", "times its size"),
    ],
)
def test_limits_on_a_zip_archive(refusal, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    assert cause in str(refusal(zipped({"a.md": "x" * 500_000, "b.md": "x"})))


def test_content_decides_before_the_name(read):
    assert read(TABLE, "a.json").format == "csv"
    assert read('[{"text": "a"}]', "a.csv").format == "json"
    assert read("# Title\n\nProse\n").format == "markdown"
    assert read(zipped({"README.md": "About", "a.tsv": TABLE})).contents == ["Likes tea"]


def test_a_given_format_is_used_or_refused(read, refusal):
    assert read(TABLE, format=Format.MARKDOWN).only.content == TABLE.encode()
    assert read('[{"id": 1, "memory": "a"}]', format=Format.MEM0).only.metadata == {"mem0_id": 1}
    assert refusal(TABLE, format=Format.XLSX).option == "format"
    assert refusal('{"content": "a"}', format=Format.ARCHIVE).option == "format"


def long_file(format, count):
    rows = [{"content": f"{number:04} " * 400, "date": "2024-03-25"} for number in range(count)]
    if format == "jsonl":
        return "\n".join(map(json.dumps, rows)).encode()
    if format == "csv":
        return "".join(
            ["content,date\n", *("{content},{date}\n".format(**r) for r in rows)]
        ).encode()
    if format == "chatgpt":
        mappings = ({"a": test_chats.node(None, "user", row["content"])} for row in rows)
        conversations = json.dumps([test_chats.chatgpt(mapping=each) for each in mappings])
        return zipped({"conversations.json": conversations})
    return json.dumps({"results": rows}).encode()


@pytest.mark.parametrize("format", ["csv", "json", "jsonl", "chatgpt"])
def test_memory_is_flat_and_progress_is_even(tmp_path, format):
    def peak(count):
        (tmp_path / "file").write_bytes(long_file(format, count))
        tracemalloc.start()
        try:
            with open_items(tmp_path / "file", Options()) as items:
                assert items.progress() == 0
                for number, _ in enumerate(items):
                    if number == count // 2:
                        assert 0.4 < items.progress() < 0.8
                assert (number + 1, items.progress()) == (count, 1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # The longer file has 1.2 MB more text. Buffers vary by a few blocks.
    assert peak(800) - peak(200) < 400_000


WHOLE = [
    test_csv.CLEAN.encode(),
    test_json.LINES.encode(),
    json.dumps({"results": test_json.ROWS}).encode(),
    json.dumps([test_chats.chatgpt()]).encode(),
    json.dumps([test_chats.claude()]).encode(),
    test_notes.NOTE.encode(),
    zipped(test_notes.FILES),
    workbook({"One": [["content"], ["a"]]}),
]


@settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.sampled_from(WHOLE), st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4))
def test_damage_gives_a_refusal_or_a_report_that_can_be_stored(read, data, at, lost, added):
    start = int(len(data) * at)
    with suppress(Unreadable):
        for problem in read(data[:start] + added + data[start + lost :]).problems.values():
            assert problem.isprintable()


def test_the_manuals_samples_read_as_it_says(read):
    [table] = manual.blocks("import-formats.md", "csv")
    [lines] = manual.blocks("import-formats.md", "jsonl")
    [note] = manual.blocks("import-formats.md", "markdown")
    assert read(table).rows == read(lines).rows
    assert read(table).items[0].metadata == {"team": "red"}
    assert (read(note).only.tags, read(note).only.metadata) == (["travel"], {"author": "Ann"})


def test_the_manual_states_every_limit():
    page = (manual.DOCS / "limits.md").read_text()
    for name, value in vars(limits).items():
        if name.isupper():
            assert f"{value:,}" in page or f"{value // 1024**2:,} MiB" in page, name
