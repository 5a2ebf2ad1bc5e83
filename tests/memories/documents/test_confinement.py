from concurrent.futures import ThreadPoolExecutor

import pytest

from memories.documents import confinement, reading
from memories.documents.formats import Format
from tenants import limits
from tenants.errors import TooLarge
from tests.memories.documents.calls import job_of, stored
from tests.memories.documents.files import SCAN, pdf, word

# A few hundred kilobytes, which stand for gigabytes: each use of a link repeats its address.
LINKS = "[a] " * 20_000 + "\n\n[a]: /" + "b" * 200_000
# Each short row is filled up to the header's width.
TABLES = ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n") * 10


def test_files_read_at_once_come_back_as_they_were_read():
    files = [
        (pdf(["# Travel", "Book early."], SCAN), Format.PDF),
        (pdf(["Keep receipts."]), Format.PDF),
        (word("Café 😀"), Format.DOCX),
        (b"<h2>Soup</h2><ul><li>Leek", Format.HTML),
    ]
    with ThreadPoolExecutor(len(files)) as pool:
        found = list(pool.map(lambda file: confinement.read(*file), files))
    assert found == [reading.read(*file) for file in files]


def test_a_small_file_that_takes_much_memory_fails_once_and_says_so(cast, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_READING_MEBIBYTES", 300)
    document = stored(cast, LINKS, "links.md")
    assert "limit of 300 MiB" in document["error"]
    assert (document["status"], job_of(cast.owner, document)["attempts"]) == ("failed", 1)
    assert stored(cast, "# Rent\n\nIt is 900.", "links.md")["status"] == "ready"


def test_an_ordinary_note_starts_no_process(monkeypatch):
    monkeypatch.delattr(confinement, "subprocess")
    note = b"# Tea\n\n| Kind | Cups |\n| - | - |\n| Green | 2 |\n"
    assert confinement.read(note, Format.MARKDOWN) == reading.read(note, Format.MARKDOWN)


def test_a_small_file_that_takes_long_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_READING_SECONDS", 1)
    with pytest.raises(TooLarge, match="limit of 1 seconds"):
        confinement.read(TABLES.encode(), Format.MARKDOWN)
