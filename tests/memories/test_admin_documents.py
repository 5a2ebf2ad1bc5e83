import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tenants import limits
from tests.console import Person, audited, faults, saved, space_id

DOCUMENTS = "memories/document/"
TEXT = b"Goods may be returned within thirty days."


@pytest.fixture
def person(cast):
    return Person(cast)


def upload(person, data=TEXT, file_name="returns.txt", **fields):
    return person.submit(f"{DOCUMENTS}add/", file=SimpleUploadedFile(file_name, data), **fields)


def test_a_document_goes_to_the_chosen_space_and_is_deleted(cast, person):
    private = space_id(cast.owner, "private")
    page = saved(upload(person, space=private, user_id="ada"))
    cast.run_jobs()
    assert TEXT.decode() in cast.owner.recall("returned goods", user_id="ada")
    assert cast.stranger.recall("returned goods", user_id="ada") == []
    assert Person(cast, "viewer").rows(DOCUMENTS) == []
    assert TEXT.decode() in person.read(page)
    assert len(audited(cast, "document.viewed")) == len(audited(cast, "memory.read")) == 1
    saved(person.submit(f"{page}delete/"))
    assert cast.owner.recall("returned goods", user_id="ada") == []


def test_what_cannot_be_taken_is_refused_at_its_field(cast, person, monkeypatch):
    public = space_id(cast.admin, "public")
    assert faults(upload(person, space=public, user_id="ada")) == ["space"]
    assert faults(upload(person, b"")) == ["file"]
    assert faults(upload(person, b"\x89PNG\r\n\x1a\n\x00\x00")) == ["file"]
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", len(TEXT) - 1)
    assert faults(upload(person)) == ["file"]
    assert person.rows(DOCUMENTS) == []


def test_a_file_that_cannot_be_read_says_why(cast, person):
    page = saved(upload(person, b"%PDF-1.7\nbroken", "broken.pdf"))
    cast.run_jobs()
    assert "The file cannot be read." in person.read(page)
    assert "Failed" in person.read(DOCUMENTS)
