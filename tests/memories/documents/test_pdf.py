from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from memories.documents import reading
from memories.documents.formats import Format
from tests.memories.documents.files import SCAN, chunks, pdf, sections


def test_chunks_carry_their_page_and_heading():
    data = pdf(["# Travel", "Book early."], ["Keep receipts.", "", "# Leave", "Ask first."])
    assert [(chunk.page, chunk.heading, chunk.body) for chunk in chunks(data)] == [
        (1, "Travel", "Book early."),
        (2, "Travel", "Keep receipts."),
        (2, "Leave", "Ask first."),
    ]


def test_broken_words_are_mended_and_compounds_are_not():
    lines = ["Our long-term plan needs new infra-", "structure, and a long-", "term lease."]
    mended = "Our long-term plan needs new infrastructure, and a long-term lease."
    assert sections(pdf(lines)) == [("", mended)]


def test_a_sentence_that_crosses_a_page_stays_whole():
    data = pdf(["The lease was signed by the har-"], ["bour master. It ends in May."])
    assert [chunk.body for chunk in chunks(data)] == [
        "The lease was signed by the harbour master.",
        "It ends in May.",
    ]


def test_a_running_header_is_kept_once_and_page_numbers_never():
    data = pdf(*([f"Invoice {n} is due."] for n in range(1, 4)), header="Acme handbook")
    assert [chunk.body for chunk in chunks(data)] == [
        "Acme handbook\n\nInvoice 1 is due.",
        "Invoice 2 is due.",
        "Invoice 3 is due.",
    ]


def test_lists_and_tables_are_kept():
    data = pdf(
        [
            "Bring:",
            "1.\tpassport",
            "• charger",
            "City\tDaily rate",
            "Porto\t90",
            "Faro . . . . . . 80",
        ]
    )
    assert sections(data) == [
        ("", "Bring:\n\n1. passport\n• charger\n\nCity | Daily rate\nPorto | 90\nFaro | 80")
    ]


def test_japanese_lines_join_without_a_space():
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    data = pdf(["会議は月曜日に東", "京で行われます。"], font="HeiseiMin-W3")
    assert sections(data) == [("", "会議は月曜日に東京で行われます。")]


def test_a_bad_character_map_gives_text_that_can_be_stored():
    cmap = (
        b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange 3 beginbfchar "
        b"<58> <D800> <59> <0000> <5A> <D83DDE00> endbfchar endcmap"
    )
    data = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources"
        b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>>>>>>>endobj\n"
        b"4 0 obj<<>>stream\nBT /F 11 Tf 72 500 Td (goodX newsY Z) Tj ET\nendstream endobj\n"
        b"5 0 obj<<>>stream\n" + cmap + b"\nendstream endobj\ntrailer<</Root 1 0 R>>"
    )
    [chunk] = chunks(data)
    assert chunk.body.startswith("good news")
    assert chunk.body.endswith("😀")
    assert chunk.body.isprintable()


def test_pages_without_text_are_reported():
    found = reading.read(pdf(["One."], SCAN, [], ["Four."], header="Acme"), Format.PDF)
    assert (found.pages, found.pages_without_text) == (4, [2, 3])


def test_a_file_that_opens_without_a_password_is_read():
    data = pdf(["Open to all."], encrypt=StandardEncryption("", "owner", canPrint=0))
    assert sections(data) == [("", "Open to all.")]
