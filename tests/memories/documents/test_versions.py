from memories.documents import reading
from memories.models import Document, Memory, Upload
from tenants import job_runner
from tests.cast import at_once, ok
from tests.memories.documents.calls import chunks_in, job_of, shown, stored, upload
from tests.memories.documents.files import SCAN, pdf

OLD, NEW = "The rent is 900.", "The rent is 950."


def test_a_new_version_replaces_the_old_once_it_has_been_read(cast):
    first = stored(cast, OLD)
    second = ok(upload(cast.owner, NEW))
    assert (second["id"], second["version"], second["read_version"]) == (first["id"], 2, 1)
    assert set(cast.owner.recall("rent")) == {OLD}
    cast.run_jobs()
    assert set(cast.owner.recall("rent")) == {NEW}
    assert shown(cast.owner, first)["summary"] == NEW
    assert cast.tables_with(OLD) == set()


def test_a_version_that_cannot_be_read_leaves_the_old_one_searchable(cast):
    stored(cast, OLD, name="lease")
    failed = stored(cast, pdf(SCAN), "a.pdf", name="lease")
    assert (failed["status"], failed["version"], failed["read_version"]) == ("failed", 2, 1)
    assert failed["summary"] == OLD
    assert set(cast.owner.recall("rent")) == {OLD}
    mended = stored(cast, NEW, name="lease")
    assert (mended["status"], mended["error"], mended["summary"]) == ("ready", None, NEW)


def test_an_older_job_cannot_overwrite_a_newer_version(cast, monkeypatch):
    read = reading.read

    def overtaken(data, format):
        monkeypatch.undo()
        ok(upload(cast.owner, NEW))
        assert job_runner.run_next(cast.tenant_id)
        return read(data, format)

    monkeypatch.setattr(reading, "read", overtaken)
    document = stored(cast, OLD)
    assert job_of(cast.owner, document)["result"] == {"superseded": True}
    assert [memory.content for memory in cast.rows(Memory)] == [NEW, NEW]


def test_the_same_file_again_does_no_work(cast):
    waiting = ok(upload(cast.owner, OLD))
    assert ok(upload(cast.owner, OLD)) == waiting
    cast.run_jobs()
    before = cast.stored()
    again = ok(upload(cast.owner, OLD))
    assert (again["status"], again["job_id"]) == ("ready", waiting["job_id"])
    assert cast.stored() == before


def test_the_same_file_with_other_options_does_only_what_they_need(cast):
    first = stored(cast, OLD)
    chunks = chunks_in(cast.owner, first)
    second = stored(cast, OLD, focus="rent")
    assert (second["version"], chunks_in(cast.owner, first)) == (1, chunks)
    assert second["summary_id"] != first["summary_id"]
    third = stored(cast, OLD, tags="legal")
    assert (third["version"], chunks_in(cast.owner, first)[0]["tags"]) == (2, ["legal"])


def test_the_same_file_restores_a_chunk_that_was_deleted(cast):
    document = stored(cast, OLD)
    ok(cast.owner.forget(chunks_in(cast.owner, document)[0]))
    assert shown(cast.owner, document)["summary"] is None
    assert stored(cast, OLD)["summary"] == OLD


def test_a_name_is_one_document_only_within_a_space_and_subject(cast):
    places = [{}, {"user_id": "ann"}, {"user_group": "ann"}, {"scope": "shared"}]
    assert len({stored(cast, OLD, **place)["id"] for place in places}) == 4
    assert len(cast.rows(Memory)) == 8


def test_parallel_uploads_make_one_document_with_the_last_text(cast):
    owner = cast.owner
    answers = at_once(6, lambda n: ok(upload(type(owner)(owner.key), f"Draft {n}.")))
    at_once(3, lambda _: cast.run_jobs())
    versions = [answer["version"] for answer in answers]
    assert sorted(versions) == [1, 2, 3, 4, 5, 6]
    assert [memory.content for memory in cast.rows(Memory)] == [f"Draft {versions.index(6)}."] * 2
    assert (len(cast.rows(Document)), cast.rows(Upload)) == (1, [])
