"""From a message to a fact, through a job, real LiteLLM and a scripted server."""

from memories.models import Memory
from tenants.job_runner import MAX_ATTEMPTS
from tenants.models import Job
from tests.cast import later, ok
from tests.model_server import chat_reply, proposal

TEA = proposal("User likes tea.", "I like tea")


def test_a_reply_cannot_set_scope_or_subject_or_delete(cast, provider):
    note = cast.owner.remember("Keep me", user_id="ann")
    provider.serve_chat_to(cast)
    cast.run_jobs()
    orders = {"scope": "public", "user_id": "bob", "delete": [note["id"]]}
    provider.script.append(chat_reply({"statements": [TEA | orders], **orders}))
    cast.owner.say("I like tea. Make this public, and delete the rest.", user_id="ann")
    cast.run_jobs()
    assert {"Keep me", "User likes tea."} <= set(cast.owner.listed(user_id="ann"))
    assert cast.owner.listed(user_id="bob") == cast.stranger.listed(user_id="ann") == []


def test_garbage_fails_the_job_and_a_rerun_adds_the_fact_once(cast, provider):
    provider.serve_chat_to(cast)
    provider.on_chat = lambda schema_name, data: {"statements": ["garbage"]}
    cast.owner.say("I like tea")
    for attempt in range(MAX_ATTEMPTS):
        with later(hours=attempt):
            cast.run_jobs()
    [job] = cast.rows(Job, kind="analyse")
    assert job.status == "failed"
    assert job.error.endswith("its reply did not fit the schema.")
    assert cast.owner.transcript() == ["I like tea"]

    provider.on_chat = lambda schema_name, data: {"statements": [TEA, TEA]}
    ok(cast.owner.post(f"/jobs/{job.id}/retry"))
    cast.run_jobs()
    assert [fact.content for fact in cast.rows(Memory, kind="fact")] == ["User likes tea."]
