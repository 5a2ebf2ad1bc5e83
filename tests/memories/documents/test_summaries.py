import pytest

from memories.models import Memory
from tests.cast import later, ok, refusal
from tests.memories.documents.calls import chunks_in, job_of, shown, stored, upload
from tests.memories.documents.files import SCAN, pdf
from tests.memories.summaries.test_summarise import REPORT
from tests.model_server import Reply, chat_reply

TEXT = "\n\n".join(REPORT)


def summarise(cast, document, **choice):
    return cast.owner.post(f"/documents/{document['id']}/summary", **choice)


def test_a_new_length_and_focus_replace_the_summary_and_leave_the_chunks(cast):
    document = stored(cast, TEXT, summary_words=300)
    chunks = chunks_in(cast.owner, document)
    assert 240 <= len(document["summary"].split()) <= 300
    accepted = ok(summarise(cast, document, summary_words=50, focus="vaccines"))
    assert (accepted["status"], accepted["summary"]) == ("processing", None)
    assert shown(cast.owner, document)["summary"] == document["summary"]
    cast.run_jobs()
    summary = shown(cast.owner, document)["summary"]
    assert len(summary.split()) <= 50
    assert summary.count("vaccines") >= 2
    assert cast.owner.listed(kind="summary") == [summary]
    assert chunks_in(cast.owner, document) == chunks


def test_a_summary_needs_text_that_has_been_read(cast):
    document = ok(upload(cast.owner, pdf(SCAN), "a.pdf"))
    assert refusal(summarise(cast, document)) == (409, [])
    cast.run_jobs()
    assert refusal(summarise(cast, document)) == (409, [])


def test_a_model_writes_the_summary_and_code_holds_it_to_its_length(cast, provider):
    provider.serve_chat_to(cast)
    provider.on_chat = lambda schema_name, data: {"summary": "The harbour was dredged. " * 40}
    document = stored(cast, TEXT, summary_words=50, focus="boats")
    assert document["summary"] == ("The harbour was dredged. " * 12).strip()
    assert document["summary_model"] == "openai/scripted"
    assert provider.chat_data == [{"passages": REPORT, "focus": "boats"}]


@pytest.mark.parametrize(
    "reply",
    [Reply(429, {"error": {"message": "slow down"}}), chat_reply({"summary": " "})],
    ids=["rate-limited", "blank"],
)
def test_a_failing_model_holds_nothing_back_and_a_rerun_adds_nothing(cast, provider, reply):
    provider.serve_chat_to(cast)
    provider.on_chat = lambda schema_name, data: reply
    document = stored(cast, "The rent is 900.")
    assert (document["status"], document["chunk_count"]) == ("processing", 1)
    assert (document["summary"], document["summary_model"]) == ("The rent is 900.", None)
    chunks = chunks_in(cast.owner, document)

    for hours in range(1, 10):
        with later(hours=hours):
            cast.run_jobs()
    job, failed = job_of(cast.owner, document), shown(cast.owner, document)
    assert (job["status"], failed["status"], failed["error"]) == ("failed", "failed", job["error"])
    assert job["attempts"] > 1
    assert "model" in job["error"]

    provider.on_chat = lambda schema_name, data: {"summary": "Rent: 900."}
    ok(cast.owner.post(f"/jobs/{job['id']}/retry"))
    cast.run_jobs()
    assert shown(cast.owner, document)["status"] == "ready"
    assert [(m.kind, m.content) for m in cast.rows(Memory)] == [
        ("chunk", "The rent is 900."),
        ("summary", "Rent: 900."),
    ]
    assert chunks_in(cast.owner, document) == chunks
