"""Plain text, Markdown and HTML: their encodings and their structure."""

import pytest

from memories.documents import markdown
from memories.documents.formats import identify
from tests.memories.documents.files import chunks, pdf, sections, word

WESTERN = "Zoë’s café charges £5 – “a fair price”."
JAPANESE = "会議は月曜日の午前十時に東京の本社で行われます。"
CHINESE = "会议将于星期一上午十点在北京总部举行。"
RUSSIAN = "Встреча состоится в понедельник в главном офисе."
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, each) for text in (WESTERN, JAPANESE, CHINESE, RUSSIAN) for each in UNICODE),
        (WESTERN, "cp1252"),
        ("It’s £5 – “ok”", "cp1252"),
        (JAPANESE, "shift_jis"),
        (CHINESE, "gbk"),
        (RUSSIAN, "cp1251"),
        ("Zażółć gęślą jaźń, proszę pana.", "cp1250"),
    ],
)
def test_text_is_read_in_the_encoding_that_it_was_saved_in(text, encoding):
    assert sections(text.encode(encoding), "a.txt") == [("", text)]


def test_a_windows_byte_pasted_into_utf8_spoils_nothing():
    assert sections("Zoë, Émile".encode() + b" \x96 done") == [("", "Zoë, Émile – done")]


@pytest.mark.parametrize(
    ("declared", "encoding"), [("koi8-r", "koi8-r"), ("windows-1251", "utf-8"), ("hex", "utf-8")]
)
def test_a_meta_charset_counts_unless_the_bytes_deny_it(declared, encoding):
    page = f'<html><meta charset="{declared}"><p>Да</p>'
    assert sections(page.encode(encoding)) == [("", "Да")]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_gives_the_same_chunks(ending):
    text = "# Trip\n\nPack light.\n\n- passport\n- charger\n".replace("\n", ending)
    assert sections(text) == [("Trip", "Pack light.\n\n- passport\n- charger")]


def test_what_cannot_be_stored_or_typed_is_cleaned_away():
    text = "The \ufb01nal of\xadfer\x00 from the cafe\u0301\xa0\x1b[32mstands\x1b[0m &#0; as it is."
    assert sections(text, "a.md") == [("", "The final offer from the café stands \ufffd as it is.")]


def test_wrapped_lines_are_joined_and_records_are_not():
    text = (
        "Travel\n======\n"
        "Staff who travel for more than six hours may book a seat in the\n"
        "front cabin.\n\n"
        "Name: Ana Reis\nDesk: 14\n\n"
        "City\tRate\nPorto\t90\n"
    )
    assert sections(text, "a.txt") == [
        (
            "Travel",
            "Staff who travel for more than six hours may book a seat in the front cabin.\n\n"
            "Name: Ana Reis\n\nDesk: 14\n\nCity | Rate\nPorto | 90",
        )
    ]


def test_markdown_keeps_its_structure_and_its_angle_brackets():
    text = """---
owner: Ana
---
# Guide
## Set-up
Use **List<String>** and a <script> tag, as [the notes](notes.md) say.

1. Unpack
   - gently
2. Plug in

```
# not a heading
```
## Prices
| Plan | Cost |
| --- | --- |
| Team | 40 |
"""
    assert sections(text, "a.md") == [
        ("", "owner: Ana"),
        (
            "Guide > Set-up",
            "Use List<String> and a <script> tag, as the notes say.\n\n"
            "1. Unpack\n  - gently\n2. Plug in\n\n# not a heading",
        ),
        ("Guide > Prices", "Plan | Cost\nTeam | 40"),
    ]


def test_html_gives_what_a_reader_would_see():
    page = """<!DOCTYPE html><title>Menu</title><style>p {color: red}</style>
    <script src="a.js"/><nav><a>Home</a></nav><script>alert("<p>no</p>")</script>
    <h2>Soups &amp; stews</h2><!-- draft --><p>Served <b>hot</b>,
    daily.<br>Ask us.<p hidden>Secret<p style="display: none">Secret</p>
    <ol start=3><li>Leek<li><p>Pea</p></ol>
    <table><tr><th>Day<th>Soup<th>Price<tr><td rowspan=2>Mon<td>Leek<td><tr><td>Pea<td>4</table>
    </body></html><p>Closed in May."""
    assert sections(page) == [
        (
            "Menu > Soups & stews",
            "Served hot, daily.\nAsk us.\n\n3. Leek\n4. Pea\n\n"
            "Day | Soup | Price\nMon | Leek | \nMon | Pea | 4\n\nClosed in May.",
        )
    ]


def test_a_table_that_lays_out_a_page_keeps_its_headings():
    page = "<table><tr><td><h1>News</h1><p>We moved.</p></td><td>Call us.</td></tr></table>"
    assert sections(page) == [("News", "We moved.\n\nCall us.")]


def test_tags_that_are_never_closed_lose_no_text():
    assert chunks("<html>" + "<font>word " * 1500 + "last")[-1].body.endswith("last")


@pytest.mark.parametrize(
    ("data", "name", "format"),
    [
        (pdf(["Hello"]), "notes.txt", "pdf"),
        (word("Hello"), "notes.doc", "docx"),
        (b"<!doctype html><p>Hello", "notes.doc", "html"),
        (b"<p>Hello</p>", "", "html"),
        (b"<p>Hello</p>", "README.MD", "markdown"),
        (b"Intro\n\n## Part\n", "notes", "markdown"),
        (b"A PDF starts with %PDF-1.7 <always>.", "notes.txt", "text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_content_tells_the_format_as_well_as_the_name(data, name, format):
    assert identify(data, name) == format


def test_markdown_nested_past_the_parsers_limit_loses_no_words():
    outline = "\n".join(f"{'  ' * depth}- level{depth}" for depth in range(30))
    text = " ".join(block.text for block in markdown.read(outline.encode()).blocks)
    assert all(f"level{depth}" in text for depth in range(30))
