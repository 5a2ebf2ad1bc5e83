import json
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memories.models import Document, Upload
from tenants import job_runner, limits
from tests.cast import ok, refusal
from tests.memories.documents.calls import chunks_in, job_of, shown, stored, upload
from tests.memories.documents.files import SCAN, pdf, picture, word

FILLER = [
    f"Crate {n} of the {fruit} harvest was weighed, labelled and moved to the cold store."
    for n in range(100)
    for fruit in ("apple", "pear", "plum")
]


def test_a_pdf_becomes_chunks_and_a_summary(cast):
    data = pdf(["# Travel", "Trains are booked by Ana."], SCAN, ["Hotels cost 90 a night."])
    labels = {"tags": ["hr", "travel"], "metadata": json.dumps({"team": "red"})}
    response = upload(cast.owner, data, "policy.pdf", user_id="ann", **labels)
    accepted = response.json()
    assert (response.status_code, accepted["status"], accepted["summary"]) == (
        202,
        "processing",
        None,
    )
    cast.run_jobs()

    document = shown(cast.owner, accepted)
    expected = {"name": "policy.pdf", "format": "pdf", "status": "ready", "error": None}
    expected |= {"version": 1, "pages": 3, "pages_without_text": [2], "chunk_count": 2}
    assert {name: document[name] for name in expected} == expected
    assert document["summary"] == "Trains are booked by Ana. Hotels cost 90 a night."
    assert job_of(cast.owner, accepted)["result"]["pages_without_text"] == [2]
    first, last = chunks_in(cast.owner, document, limit=1)
    assert last["metadata"] == {
        "team": "red",
        "document": "policy.pdf",
        "page": 3,
        "heading": "Travel",
    }
    assert (last["document_id"], last["user_id"]) == (document["id"], "ann")
    assert (last["tags"], last["agent"], last["derived"]) == (["hr", "travel"], "owner", True)
    summary = ok(cast.owner.get(f"/memories/{document['summary_id']}"))
    assert summary["kind"] == "summary"
    assert set(summary["source_ids"]) == {first["id"], last["id"]}
    assert summary["metadata"] == {"team": "red", "document": "policy.pdf"}
    assert cast.rows(Upload) == []


def test_chunks_are_found_by_their_words_and_heading_before_they_have_vectors(cast):
    ok(upload(cast.owner, "# Reimbursement\n\nSend receipts to Ana.\n\n# Leave\n\nAsk.", "a.md"))
    job_runner.run_next(cast.tenant_id)
    for query in ("receipts", "reimbursement"):
        found = ok(cast.owner.post("/search", query=query, kinds=["chunk"]))
        assert found["results"][0]["content"] == "Reimbursement\n\nSend receipts to Ana."
        assert found["degraded"] == ["vectors"]
    cast.run_jobs()
    assert ok(cast.owner.post("/search", query="receipts"))["degraded"] == []


def test_every_part_of_a_long_document_is_found_and_an_unrelated_query_scores_low(cast):
    facts = {
        "Who founded the cooperative?": "The cooperative was founded by Marta Quintela.",
        "How is the boiler fuelled?": "The boiler is fuelled with olive stones.",
        "When does the lease expire?": "The lease expires in October 2031.",
    }
    first, middle, last = facts.values()
    document = stored(cast, word(first, *FILLER[:150], middle, *FILLER[150:], last), "a.docx")
    assert document["chunk_count"] > 25
    for question, fact in facts.items():
        assert fact in cast.owner.recall(question, kinds=["chunk"])[0]
    assert cast.owner.search("Which opera did Verdi write last?")[0]["score"] < 0.3


def test_text_can_be_sent_as_json(cast):
    page = '<html><meta charset="windows-1251"><h1>Café</h1><p>Opens at nine.'
    accepted = ok(cast.owner.post("/documents", name="hours", content=page, tags=["a"]))
    cast.run_jobs()
    [chunk] = chunks_in(cast.owner, accepted)
    assert (chunk["content"], chunk["tags"]) == ("Café\n\nOpens at nine.", ["a"])


def test_a_list_matches_the_subject_exactly(cast):
    for name, about in [("a", {"user_id": "ann"}), ("b", {"user_id": "ann"}), ("c", {})]:
        ok(upload(cast.owner, "Text.", name, **about))

    def names(**query):
        return [each["name"] for page in cast.owner.pages("/documents", **query) for each in page]

    assert names(user_id="ann", limit=1) == ["b", "a"]
    assert names(user_id="ann", name="a") == ["a"]
    assert (names(), names(user_id="bob")) == (["c"], [])


@pytest.mark.parametrize(
    ("data", "reason"),
    [(pdf(SCAN), "scanned"), (pdf(["A"], encrypt="pw"), "encrypted"), (b"%PDF-1.7 x", "corrupt")],
    ids=["scanned", "encrypted", "corrupt"],
)
def test_an_unreadable_file_fails_at_once_and_for_the_same_reason_again(cast, data, reason):
    document = stored(cast, data, "a.pdf")
    job = job_of(cast.owner, document)
    assert (document["status"], job["status"], job["attempts"]) == ("failed", "failed", 1)
    assert reason in job["error"]
    assert document["error"] == job["error"]
    assert cast.rows(Upload) == []
    ok(cast.owner.post(f"/jobs/{job['id']}/retry"))
    cast.run_jobs()
    assert job_of(cast.owner, document)["error"] == job["error"]


@pytest.mark.parametrize(
    ("data", "status", "reason"),
    [
        (b"", 422, "empty"),
        (picture(), 422, "image"),
        (word("Hello")[:900], 422, "corrupt"),
        (b"a" * (limits.DOCUMENT_BYTES + 1), 413, "too large"),
        (b"a" * (limits.UPLOAD_BYTES + 1), 413, "too large"),
    ],
    ids=["empty", "image", "corrupt", "large file", "large form"],
)
def test_what_is_cheap_to_know_is_refused_at_upload(cast, data, status, reason):
    response = upload(cast.owner, data)
    assert refusal(response) == (status, ["file"])
    assert reason in response.json()["detail"]
    assert cast.rows(Document) == []


@pytest.mark.parametrize(
    "fields",
    [
        {"colour": "red"},
        {"summary_words": "49"},
        {"summary_words": "501"},
        {"summary_words": "many"},
        {"user_id": ["ann", "bob"]},
        {"user_id": ""},
        {"user_id": b"caf\xe9"},
        {"focus": "a\x00"},
        {"tags": "[oops"},
        {"metadata": "[1]"},
        {"metadata": '{"page": 1}'},
        {"content": "As well"},
        {"file": "not a file"},
        {"file": []},
        {"other": SimpleUploadedFile("b.txt", b"More")},
    ],
    ids=repr,
)
def test_a_bad_field_of_the_form_is_named(cast, fields):
    assert refusal(upload(cast.owner, "Text.", **fields)) == (422, list(fields))


def test_a_form_that_is_cut_off_stores_nothing(cast):
    body = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\nHalf of'
    response = cast.owner.client.post("/v1/documents", body, "multipart/form-data; boundary=b")
    assert refusal(response)[0] in (400, 422)
    assert cast.rows(Document) == []


def test_an_idempotency_key_covers_the_file_and_the_fields(cast):
    first = upload(cast.owner, "One.", key="k")
    again = upload(cast.owner, "One.", key="k")
    assert (again.content, again["Idempotent-Replayed"]) == (first.content, "true")
    for other in (
        upload(cast.owner, "Two.", key="k"),
        upload(cast.owner, "One.", key="k", tags="a"),
    ):
        assert refusal(other) == (422, ["Idempotency-Key"])


def test_the_web_process_loads_no_parser(database):
    code = (
        "import django, sys; django.setup(); import memorysite.urls;"
        "print({'lxml', 'markdown_it', 'pypdfium2'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr
