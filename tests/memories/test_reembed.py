import threading

import pytest
from django.core.management import CommandError

from memories import embedder_lock
from memories.actions import reembed
from memories.actions.remember import remember
from memories.inputs import NewMemory
from memories.models import SearchRow
from tenants import job_runner
from tenants.actions.jobs import retry_failed_jobs
from tenants.errors import Forbidden
from tenants.job_runner import MAX_ATTEMPTS
from tenants.models import Job
from tests import commands, hub_models
from tests.cast import Cast, at_once, later, ok, sql
from tests.service import eventually


def command(cast, *arguments):
    return commands.run("reembed", cast.slug, *arguments)


def search(cast, query, **fields):
    found = ok(cast.admin.post("/search", query=query, **{"mode": "vector"} | fields))
    return [result["content"] for result in found["results"]], found["degraded"]


def widths(cast):
    with cast.inside():
        return set(sql("SELECT model, vector_dims(embedding) FROM memories_searchrow"))


def settle(cast):
    with later(seconds=reembed.OLD_ROWS_STAY.total_seconds() + 1):
        cast.run_jobs()


@pytest.fixture
def target(provider):
    provider.width = 96
    return provider.embedder_name


def test_a_tenant_moves_to_another_width_and_the_old_vectors_go(cast, target):
    other = Cast()
    other.admin.remember("Likes tea")
    cast.admin.say(*(f"Parcel {n} is late" for n in range(150)), "I keep bees", extract=False)
    moved = command(cast, target)
    assert (moved["embedder"], moved["embedded"]) == (target, 151)
    assert search(cast, "bees", top_k=1) == (["I keep bees"], [])
    assert widths(cast) == {("fast", 256), (target, 96)}
    settle(cast)
    assert (widths(cast), widths(other)) == ({(target, 96)}, {("fast", 256)})
    assert command(cast, target)["job_id"] is None


def test_writes_during_a_move_are_found_before_and_after_the_switch(cast, target, provider):
    kept, edited, deleted = (cast.admin.remember(text) for text in ("Bees", "Coffee", "Cocoa"))
    command(cast, target, "--no-wait")
    vector, seen = provider.vector, []

    def write(_):
        ok(cast.admin.edit(edited, content="Tea"))
        ok(cast.admin.forget(deleted))
        ok(cast.admin.move(kept, "shared"))
        cast.admin.remember("Maps")
        return search(cast, "Maps", top_k=1)

    def write_while_embedding(text):
        if not seen:
            seen.extend(at_once(1, write))
        return vector(text)

    provider.vector = write_while_embedding
    cast.run_jobs()
    assert seen == [(["Maps"], [])]
    assert cast.operator.tenant.embedder == target
    assert [search(cast, text, top_k=1) for text in ("Tea", "Maps")] == [
        (["Tea"], []),
        (["Maps"], []),
    ]
    assert sorted(search(cast, "Cocoa")[0]) == ["Bees", "Maps", "Tea"]
    assert cast.stranger.recall("Bees") == ["Bees"]


def test_a_writer_that_began_before_the_switch_loses_nothing(cast, target):
    stale = cast.admin.actor
    command(cast, target)
    remember(NewMemory(content="Likes tea"), actor=stale)
    assert search(cast, "tea", mode="hybrid") == (["Likes tea"], ["vectors"])
    cast.run_jobs()
    assert widths(cast) == {(target, 96)}


def test_a_move_starts_only_after_the_writes_under_way(cast, target):
    holding = threading.Event()

    def write_or_move(number):
        if number:
            holding.wait(60)
            return reembed.start(target, actor=cast.operator).kind
        with cast.inside():
            embedder_lock.for_writing(cast.tenant_id)
            holding.set()
            eventually(
                lambda: sql("SELECT FROM pg_locks WHERE locktype='advisory' AND NOT granted")
            )
            return embedder_lock.for_writing(cast.tenant_id)

    assert at_once(2, write_or_move) == [("fast", ""), "reembed"]


def test_a_failing_model_leaves_search_alone_and_the_move_can_go_on(cast, target, provider):
    cast.admin.remember("Likes tea")
    job_id = command(cast, target, "--no-wait")["job_id"]
    assert command(cast, target, "--no-wait")["job_id"] == job_id
    provider.down = True
    for hours in range(MAX_ATTEMPTS):
        with later(hours=hours):
            job_runner.run_next(cast.tenant_id, ["documents"])
    assert [job.status for job in cast.rows(Job, id=job_id)] == ["failed"]
    assert search(cast, "tea") == (["Likes tea"], [])
    provider.down = False
    retry_failed_jobs(actor=cast.operator)
    cast.run_jobs()
    assert cast.operator.tenant.embedder == target
    assert search(cast, "tea") == (["Likes tea"], [])


def test_a_text_that_the_provider_refuses_is_named(cast, target, provider):
    _, refused = (cast.admin.remember(text) for text in ("Likes tea", "Unspeakable"))
    job_id, vector = command(cast, target, "--no-wait")["job_id"], provider.vector
    provider.vector = lambda text: [] if text == "Unspeakable" else vector(text)
    for hours in range(MAX_ATTEMPTS):
        with later(hours=hours):
            job_runner.run_next(cast.tenant_id, ["documents"])
    assert refused["id"] in cast.rows(Job, id=job_id)[0].error
    ok(cast.admin.forget(refused))
    retry_failed_jobs(actor=cast.operator)
    cast.run_jobs()
    assert cast.operator.tenant.embedder == target


def test_naming_the_present_embedder_calls_a_move_off(cast, target):
    command(cast, target, "--no-wait")
    cast.admin.remember("Likes tea")
    assert command(cast, "fast")["job_id"] is None
    settle(cast)
    assert [row.model for row in cast.rows(SearchRow)] == ["fast"]
    assert search(cast, "tea") == (["Likes tea"], [])


def test_a_model_that_does_not_work_is_refused_before_anything_changes(cast, target, provider):
    provider.down = True
    before = cast.stored()
    for name, reason in [("best", "is not an embedder"), (target, "failed")]:
        with pytest.raises(CommandError, match=reason):
            command(cast, name)
    with pytest.raises(Forbidden):
        reembed.start("fast", actor=cast.admin.actor)
    assert cast.stored() == before


def test_a_multilingual_model_finds_a_memory_in_another_language(cast, tmp_path):
    asked = {
        "Ich bin allergisch gegen Erdnüsse.": "Which food must I avoid?",
        "私の娘は大学で医学を勉強しています。": "¿Qué estudia mi hija?",
        "Моя машина сломалась вчера.": "Qu'est-il arrivé à ma voiture ?",
        "My flight leaves on Friday morning.": "我的航班什么时候起飞？",
    }
    for text in asked:
        cast.admin.remember(text)
    command(cast, hub_models.build(hub_models.MULTILINGUAL, tmp_path))
    assert [cast.admin.recall(question)[0] for question in asked.values()] == list(asked)
