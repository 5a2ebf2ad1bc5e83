"""Uploads in a Django storage, which here is a folder."""

import json
from datetime import timedelta
from io import BytesIO

import pytest

from memorysite import config
from tenants import jobs, uploads
from tests import commands
from tests.cast import Cast, at_once, ok
from tests.transfer.importing import counts, imported, state, upload
from tests.ways_in import whole


@pytest.fixture
def folder(tmp_path, settings):
    chosen = config.Config(upload_storage=str(tmp_path / "uploads")).upload_storage
    settings.STORAGES = settings.STORAGES | {"uploads": chosen.model_dump()}
    return tmp_path / "uploads"


def held(folder):
    return sorted(path.read_text("utf-8-sig") for path in folder.glob("*/*"))


def document(cast, text, name="menu", **fields):
    return cast.admin.post("/documents", name=name, content=text, **fields)


def test_a_file_waits_there_and_goes_once_it_is_read(cast, folder):
    ok(document(cast, "We serve soup."))
    ok(document(cast, "We serve tea."))
    started = ok(upload(cast.admin, [{"content": "Likes tea"}]))
    assert held(folder) == ["We serve tea.", json.dumps({"content": "Likes tea"}) + "\n"]
    assert cast.tables_with(b"tea".hex()) <= {"memories_searchrow"}
    assert {path.stat().st_mode & 0o777 for path in folder.glob("*/*")} == {0o600}

    cast.run_jobs()
    assert counts(state(cast.admin, started)) == (1, 0, 0)
    assert "We serve tea." in cast.admin.recall("tea")
    assert held(folder) == []


def test_deleting_and_erasing_take_their_own_files(cast, folder):
    ok(document(Cast(), "Another tenant's"))
    for user in ("ann", "bob", "cy"):
        last = ok(document(cast, f"Of {user}", user_id=user))
    ok(cast.admin.delete(f"/imports/{ok(upload(cast.admin, [{'content': 'A row'}]))['id']}"))
    ok(cast.admin.delete(f"/documents/{last['id']}"))
    commands.run("eraseuser", cast.slug, "ann")
    assert held(folder) == ["Another tenant's", "Of bob"]
    commands.run("deletetenant", cast.slug, "--confirm", cast.slug)
    assert held(folder) == ["Another tenant's"]


def test_a_file_is_swept_only_once_its_writer_has_failed(cast, folder):
    with cast.inside():
        uploads.save(cast.tenant_id, BytesIO(b"No row names it"))
        at_once(1, lambda _: uploads.sweep(cast.tenant_id))
        assert held(folder) == ["No row names it"]
    jobs.enqueue_for_period(cast.tenant_id, "housekeeping", timedelta(hours=1))
    cast.run_jobs()
    assert held(folder) == []


def test_an_export_holds_a_file_that_waits(cast, folder):
    ok(document(cast, "We serve tea."))
    other = Cast()
    imported(other, other.admin, whole(cast.admin.get("/export")).content)
    assert "We serve tea." in other.admin.recall("tea")


def test_a_lost_file_fails_its_job_and_can_be_sent_again(cast, folder):
    job_id = ok(document(cast, "We serve tea."))["job_id"]
    next(folder.glob("*/*")).unlink()
    cast.run_jobs()
    assert "Upload it again" in ok(cast.admin.get(f"/jobs/{job_id}"))["error"]
    ok(document(cast, "We serve tea."))
    cast.run_jobs()
    assert "We serve tea." in cast.admin.recall("tea")


def test_while_the_storage_fails_an_upload_is_refused_and_an_erasure_is_not_done(cast, folder):
    ok(document(cast, "Of Ann", user_id="ann"))
    folder.rename(folder.with_name("away"))
    folder.touch()
    assert document(cast, "We serve tea.").status_code == 503
    assert ok(cast.admin.get("/documents"))["results"] == []
    assert commands.run("eraseuser", cast.slug, "ann", "--wait", "0")["finished"] is False
