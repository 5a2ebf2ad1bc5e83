import pytest
from django.db import connections

from memories.actions import embed
from memories.models import SearchRow
from tenants.job_runner import MAX_ATTEMPTS
from tenants.models import Job
from tests.cast import Cast, later, ok
from tests.model_server import Reply


@pytest.fixture
def cast(database, provider):
    return Cast(embedder=provider.embedder_name)


def search(cast, query="tea", **fields):
    found = ok(cast.admin.post("/search", query=query, **fields))
    return [result["content"] for result in found["results"]], found["degraded"]


def test_each_vector_records_the_model_of_its_tenant(cast, provider):
    other = Cast(embedder="fast")
    for each, model in [(cast, provider.embedder_name), (other, "fast")]:
        each.admin.remember("Likes tea")
        assert [row.model for row in each.rows(SearchRow)] == [model]
        assert search(each, mode="vector") == (["Likes tea"], [])


def test_with_the_embedder_down_text_is_found_by_keyword_and_embedded_later(cast, provider):
    provider.down = True
    cast.admin.remember("Likes tea")
    assert cast.admin.say("I own a bicycle", extract=False)["degraded"] == ["vectors"]
    for mode in ("hybrid", "vector", "rrf"):
        assert search(cast, mode=mode, diversity=0.5) == (["Likes tea"], ["embedder"])
    provider.down = False
    cast.admin.remember("Sells maps", user_id="bob")
    assert search(cast) == (["Likes tea"], ["vectors"])
    cast.run_jobs()
    assert search(cast, mode="vector") == (["Likes tea", "I own a bicycle"], [])
    assert [job.result for job in cast.rows(Job, kind="embed")] == [{"embedded": 2}]


def test_an_outage_that_outlasts_the_job_shows_and_is_made_up_for(cast, provider):
    provider.down = True
    cast.admin.remember("Likes tea")
    for hours in range(MAX_ATTEMPTS):
        with later(hours=hours):
            cast.run_jobs()
    [job] = cast.rows(Job, kind="embed")
    assert ok(cast.admin.get(f"/jobs/{job.id}"))["status"] == "failed"
    provider.down = False
    embed.request_if_needed(cast.tenant_id)
    cast.run_jobs()
    assert search(cast, mode="vector") == (["Likes tea"], [])


def test_garbage_from_the_model_loses_no_text(cast, provider):
    provider.script.append(Reply(body=b"<html>"))
    assert cast.admin.remember("Likes tea")["content"] == "Likes tea"
    assert [row.embedding for row in cast.rows(SearchRow)] == [None]


def test_an_edit_during_an_outage_drops_the_stale_vector(cast, provider):
    memory = cast.admin.remember("Likes coffee")
    provider.down = True
    ok(cast.admin.edit(memory, content="Likes tea"))
    assert [row.embedding for row in cast.rows(SearchRow)] == [None]
    provider.down = False
    cast.run_jobs()
    assert search(cast, mode="vector") == (["Likes tea"], [])


def test_a_model_that_changes_width_loses_no_write_and_mixes_no_vectors(cast, provider):
    cast.admin.remember("Likes tea")
    provider.width = 64
    cast.admin.remember("Sells tea")
    found, degraded = search(cast, diversity=0.5)
    assert set(found) == {"Likes tea", "Sells tea"}
    assert degraded


def test_only_new_text_calls_the_model(cast, provider):
    memory = cast.admin.remember("Likes tea")
    message = {"role": "user", "content": "Hello", "external_id": "1"}
    cast.admin.say(message, extract=False)
    provider.requests.clear()
    ok(cast.admin.edit(memory, tags=["a"], metadata={"b": 1}, importance=1))
    ok(cast.admin.move(memory, "shared"))
    cast.admin.say(message, extract=False)
    cast.admin.search("tea", mode="keyword")
    cast.run_jobs()
    assert provider.requests == []
    ok(cast.admin.edit(memory, content="Likes coffee"))
    assert [request["input"] for request in provider.requests] == [["Likes coffee"]]


def test_no_transaction_is_open_while_the_model_is_called(cast, provider):
    ours, in_transaction, vector = connections["default"], [], provider.vector

    def watched(text):
        in_transaction.append(ours.in_atomic_block)
        return vector(text)

    provider.down = True
    memory = cast.admin.remember("Waits for the job")
    provider.down, provider.vector = False, watched
    cast.run_jobs()
    cast.admin.request("POST", "/memories", {"content": "a"}, headers={"Idempotency-Key": "k"})
    cast.admin.say("b")
    cast.admin.edit(memory, content="c")
    cast.admin.search("d")
    assert len(in_transaction) >= 5
    assert not any(in_transaction)
