from datetime import timedelta

import pytest

from memories.actions import delete
from memories.models import Memory
from tenants import clock, job_runner, jobs
from tenants.models import Job
from tests.cast import from_now, later, ok
from tests.memories.documents.calls import chunks_in, shown, stored


def test_from_the_instant_of_expiry_no_route_returns_a_memory(cast):
    admin, start = cast.admin, clock.now()
    end = start + timedelta(hours=1)
    memory = admin.remember("Likes tea", user_id="ann", expires_at=end.isoformat(), pinned=True)
    pinned_key = cast.key("default", user_id="ann")

    def sightings():
        searches = [{"mode": mode} for mode in ("hybrid", "vector", "keyword", "rrf")]
        searches += [{"diversity": 0.5}, {"as_of": (end - timedelta(minutes=1)).isoformat()}]
        responses = [
            admin.read(memory),
            pinned_key.read(memory),
            admin.get(f"/memories/{memory['id']}/history"),
            admin.edit(memory),
            admin.move(memory, "private"),
            admin.get("/memories", user_id="ann"),
            admin.post("/search", query="tea", all_users=True),
            *(admin.post("/search", query="tea", user_id="ann", **each) for each in searches),
        ]
        return {b"Likes tea" in response.content for response in responses}

    with clock.frozen_at(end - timedelta(microseconds=1)):
        assert sightings() == {True}
    with clock.frozen_at(end):
        assert sightings() == {False}


def test_an_expired_message_leaves_its_session(cast):
    first, _ = cast.admin.say("brief", "lasting")["ids"]
    ok(cast.admin.edit({"id": first}, expires_at=from_now(hours=1)))
    with later(hours=2):
        assert cast.admin.transcript() == cast.admin.recall("brief") == ["lasting"]
        assert ok(cast.admin.get("/sessions"))["results"][0]["message_count"] == 1


@pytest.mark.parametrize("is_summarised_again", [False, True])
def test_a_document_shows_nothing_of_an_expired_chunk_until_it_is_sent_again(
    cast, is_summarised_again
):
    text = "The safe opens with a brass key."
    document = stored(cast, text)
    [chunk] = chunks_in(cast.owner, document)
    ok(cast.owner.edit(chunk, expires_at=from_now(hours=1)))
    if is_summarised_again:
        ok(cast.owner.post(f"/documents/{document['id']}/summary", summary_words=100))
        cast.run_jobs()
    with later(hours=2):
        left = shown(cast.owner, document)
        assert (left["chunk_count"], left["summary"], cast.owner.recall("safe")) == (0, None, [])
        assert stored(cast, text)["summary"] == text


def test_an_expiry_can_be_lifted(cast):
    memory = cast.admin.remember("Likes tea", expires_at=from_now(hours=1))
    ok(cast.admin.edit(memory, expires_at=None))
    with later(hours=2):
        assert cast.admin.recall("tea") == ["Likes tea"]


def test_a_memory_that_is_born_expired_is_hidden_and_spares_its_twin(cast):
    lasting = cast.admin.remember("Likes tea")
    expired = cast.admin.remember("Likes tea", expires_at="2001-01-01")
    assert (cast.admin.read(lasting).status_code, cast.admin.read(expired).status_code) == (
        200,
        404,
    )


def test_the_purge_deletes_what_has_expired_and_no_more(cast):
    cast.admin.remember("zqxmarker", expires_at=from_now(hours=1))
    cast.admin.remember("Lasts longer", expires_at=from_now(hours=3))
    with later(hours=2):
        jobs.enqueue_for_period(cast.tenant_id, "purge_expired", timedelta(hours=1))
        cast.run_jobs()
    assert cast.tables_with("zqxmarker") == set()
    assert cast.admin.listed() == ["Lasts longer"]


def test_a_long_purge_takes_turns_and_counts_them_all(cast, monkeypatch):
    for text in ("One", "Two", "Three"):
        cast.admin.remember(text, expires_at=from_now(hours=1))
    cast.run_jobs()
    monkeypatch.setattr(delete, "_ROWS_PER_TRANSACTION", 2)
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    with later(hours=2):
        jobs.enqueue_for_period(cast.tenant_id, "purge_expired", timedelta(hours=1))
        job_runner.run_next(cast.tenant_id)
        assert len(cast.rows(Memory)) == 1
        cast.run_jobs()
    assert [job.result for job in cast.rows(Job, kind="purge_expired")] == [{"deleted": 3}]
