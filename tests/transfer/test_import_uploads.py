import io
import zipfile

import pytest

from memories.models import Memory, SearchRow
from tenants import job_runner, jobs, limits
from tenants.actions import agents, keys
from tenants.models import Agent, ApiKey, Job, Membership
from tests.cast import later, ok, refusal
from tests.console import Person, saved
from tests.console import faults as form_faults
from tests.manual import run_page
from tests.rest.script import Engineer
from tests.transfer.archives import archive_of, memory
from tests.transfer.importing import as_file, counts, faults, imported, said, state, upload
from transfer.actions import import_job, import_run, import_uploads
from transfer.models import Import, ImportPiece

pytestmark = pytest.mark.usefixtures("parser")

MARKER = "zqxmarker"
AMBIGUOUS = b"content,occurred_at\nMoved house,03/04/2025\n"


@pytest.fixture
def short_turns(monkeypatch):
    """A turn of the job is one batch of two rows, and an upload is cut into many pieces."""
    monkeypatch.setattr(import_run, "_BATCH_CHARACTERS", 2 * import_run._LEAST_OF_ROW)
    monkeypatch.setattr(import_uploads, "_PIECE_BYTES", 50)
    monkeypatch.setattr(import_job, "_WORK_PER_SEEKING", 0)
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)


def test_an_upload_is_imported_by_a_job_and_then_dropped(cast):
    response = upload(cast.owner, [{"content": "Likes tea"}, {"content": " "}], user_id="ann")
    started = response.json()
    assert (response.status_code, started["status"], started["progress"]) == (202, "queued", 0)
    assert len(cast.rows(ImportPiece)) == 1
    cast.run_jobs()
    done = state(cast.owner, started)
    assert (done["status"], done["progress"], done["format"]) == ("succeeded", 1, "jsonl")
    assert (counts(done), list(faults(done))) == ((1, 0, 1), [2])
    assert ok(cast.owner.get(f"/jobs/{done['job_id']}"))["result"]["imported"] == 1
    assert [each["agent"] for each in cast.owner.search("tea", user_id="ann")] == ["owner"]
    assert cast.rows(ImportPiece) == []
    assert ok(cast.owner.get("/imports"))["results"] == [done]


def test_a_zip_of_notes_is_read_from_its_pieces(cast, short_turns):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("tea.md", "Steep rooibos for five minutes.")
        archive.writestr("oslo.md", "The ferry leaves at nine.")
    assert counts(imported(cast, cast.owner, packed.getvalue(), name="notes.zip")) == (2, 0, 0)
    assert "ferry" in cast.owner.recall("ferry")[0]


def test_a_long_import_shows_progress_and_gives_other_jobs_a_turn(cast, short_turns):
    started = ok(upload(cast.owner, [said("yes")] * 7, extract="false"))
    job_runner.run_next(cast.tenant_id)
    paused = state(cast.owner, started)
    assert (paused["status"], paused["imported"]) == ("running", 2)
    assert paused["progress"] > 0
    job_runner.run_next(cast.tenant_id)
    assert cast.rows(SearchRow, embedding=None) == []
    assert [job.status for job in cast.rows(Job, kind="embed")] == ["queued"]
    assert state(cast.owner, started)["imported"] == 2
    cast.run_jobs()
    assert counts(state(cast.owner, started)) == (7, 0, 0)
    assert cast.owner.transcript() == ["yes"] * 7
    assert sum(job.result["embedded"] for job in cast.rows(Job, kind="embed")) == 7


def test_a_dry_run_remembers_its_earlier_turns_and_stores_no_memory(cast, short_turns):
    rows = [{"content": text, "user_id": MARKER} for text in "abcab"]
    assert counts(imported(cast, cast.owner, rows, dry_run="true")) == (3, 2, 0)
    assert cast.tables_with(MARKER) == set()
    assert cast.rows(Memory) == cast.rows(ImportPiece) == []


def test_sending_a_file_twice_starts_one_import(cast):
    rows, once = [{"content": "Tea"}], {"Idempotency-Key": "k"}
    first = ok(upload(cast.owner, rows, headers=once))
    assert ok(upload(cast.owner, rows))["id"] == first["id"]
    cast.run_jobs()
    assert ok(upload(cast.owner, rows, headers=once)) == first
    assert upload(cast.owner, [{"content": "Mate"}], headers=once).status_code == 422
    assert len(cast.rows(Import)) == len(cast.rows(Job, kind="import")) == 1


def test_a_file_cannot_write_where_its_key_could_not(cast):
    cast.agent("other", groups=["board"])
    rows = [
        {"content": "a", "agent": "other"},
        {"content": "b", "scope": "public"},
        {"content": "c", "scope": "group", "group": "board"},
        said("d", scope="public"),
        {"content": "Tea", "scope": "group", "group": "team", "agent": "owner"},
    ]
    done = imported(cast, cast.owner, rows)
    assert faults(done) == {1: "agent", 2: "scope", 3: "group", 4: "scope"}
    assert [each.content for each in cast.rows(Memory)] == ["Tea"]
    assert refusal(upload(cast.owner, rows, agent="other")) == (403, ["agent"])
    assert refusal(upload(cast.owner, rows, scope="public")) == (403, ["scope"])
    assert refusal(upload(cast.key("owner", capabilities=["read"]), rows)) == (403, [])


def test_a_pinned_key_imports_for_its_own_user_alone(cast):
    unpinned, pinned = cast.owner, cast.key("owner", user_id="ann")
    rows = [{"content": "Tea"}, {"content": "a", "user_id": "bob"}, said("b", user_group="club")]
    assert faults(imported(cast, pinned, rows)) == {2: "user_id", 3: "user_group"}
    assert [each.content for each in cast.rows(Memory)] == unpinned.listed(user_id="ann")
    assert refusal(upload(pinned, rows, user_id="bob")) == (403, ["user_id"])


def test_an_import_is_hidden_from_other_agents_pins_and_tenants(cast):
    path = f"/imports/{ok(upload(cast.owner, [{'content': 'Tea'}]))['id']}"
    for caller in (cast.teammate, cast.admin, cast.key("owner", user_id="ann"), cast.outsider):
        assert (caller.get(path).status_code, caller.delete(path).status_code) == (404, 404)
        assert ok(caller.get("/imports"))["results"] == []


def test_revoking_the_key_stops_an_import_and_another_key_can_resume_it(cast, short_turns):
    rows, first, spare = [said("yes")] * 5, cast.owner, cast.key("owner")
    started = ok(upload(first, rows, extract="false"))
    job_runner.run_next(cast.tenant_id)
    [key] = cast.rows(ApiKey, id=first.actor.key_id)
    keys.revoke_key(key.prefix, actor=cast.operator)
    cast.run_jobs()
    stopped = state(spare, started)
    assert (stopped["status"], stopped["imported"]) == ("failed", 2)
    assert "no longer works" in stopped["error"]
    assert ok(spare.get(f"/jobs/{stopped['job_id']}"))["status"] == "failed"
    assert cast.rows(ImportPiece) == []
    resumed = imported(cast, spare, rows, extract="false")
    assert (resumed["id"], resumed["error"], counts(resumed)) == (started["id"], None, (5, 0, 0))


def test_a_grant_that_is_taken_away_holds_from_the_next_batch_of_a_restore(cast, short_turns):
    space = {"scope": "group", "name": "team"}
    ok(upload(cast.owner, archive_of(*(memory(text, space=space) for text in ("One", "Two")))))
    [record], [agent] = cast.rows(Import), cast.rows(Agent, name="owner")
    with import_uploads.fetched(record) as path:
        for _ in import_run.steps(record, path):
            if record.imported:
                agents.set_groups(agent, set(), actor=cast.operator)
    assert [each.content for each in cast.rows(Memory)] == ["One"]
    assert [each["line"] for each in record.errors] == [3]


def test_deleting_an_import_stops_it_and_keeps_what_it_stored(cast, short_turns):
    started = ok(upload(cast.owner, [said("yes")] * 5, extract="false"))
    job_runner.run_next(cast.tenant_id)
    ok(cast.owner.delete(f"/imports/{started['id']}"))
    cast.run_jobs()
    assert cast.rows(Import) == cast.rows(ImportPiece) == []
    assert len(cast.owner.transcript()) == 2


def test_erasing_a_user_drops_their_waiting_file_at_once(cast):
    for dry_run in ("true", "false"):
        rows = [{"content": MARKER}]
        ok(upload(cast.owner, rows, name=f"{MARKER}.jsonl", user_id=MARKER, dry_run=dry_run))
    ok(cast.admin.erase(MARKER))
    assert cast.rows(ImportPiece) == []
    cast.run_jobs()
    assert cast.tables_with(MARKER) == set()


def test_a_file_about_many_does_not_bring_back_one_who_was_erased(cast, short_turns):
    rows = [said(f"{user} {n}", user_id=user) for n in range(3) for user in (MARKER, "bob")]
    started = ok(upload(cast.owner, rows, extract="false"))
    job_runner.run_next(cast.tenant_id)
    ok(cast.admin.erase(MARKER))
    cast.run_jobs()
    assert counts(state(cast.owner, started)) == (4, 2, 0)
    assert cast.tables_with(MARKER) == set()
    assert cast.rows(ImportPiece) == []
    assert cast.owner.transcript(user_id="bob") == ["bob 0", "bob 1", "bob 2"]


def test_an_erasure_is_done_only_once_no_file_or_report_keeps_the_users_text(cast, short_turns):
    bad = {"content": "Tea", "user_id": "ann", "importance": MARKER}
    rows = [bad, *(said(f"{MARKER} {n}", user_id="ann") for n in range(7)), bad]
    started = ok(upload(cast.owner, rows, name=f"{MARKER}.jsonl", extract="false"))
    job_runner.run_next(cast.tenant_id)
    erasure = f"/jobs/{ok(cast.admin.erase('ann'))['job_id']}"
    assert MARKER not in str(state(cast.owner, started)["errors"])
    with later():
        while cast.rows(ImportPiece):
            assert ok(cast.admin.get(erasure))["status"] == "queued"
            assert MARKER not in str(state(cast.owner, started)["errors"])
            assert job_runner.run_next(cast.tenant_id)
    with later(minutes=1):
        cast.run_jobs()
    done = ok(cast.admin.get(erasure))
    assert (done["status"], done["result"]["deleted"]["memories"]) == ("succeeded", 1)
    assert list(faults(state(cast.owner, started))) == [1, 9]
    assert cast.tables_with(MARKER) == set()


def test_erasing_a_user_takes_their_words_out_of_earlier_reports(cast):
    rows = [{"content": "Tea", "user_id": MARKER}, {"content": "Tea", "pinned": MARKER}]
    imported(cast, cast.owner, rows, name=f"of_{MARKER}.jsonl")
    imported(cast, cast.owner, f"Likes tea,{MARKER}\n".encode(), name="no header.csv")
    ok(cast.admin.erase(MARKER))
    cast.run_jobs()
    assert cast.tables_with(MARKER) == set()
    reports = [(each.name, each.status, len(each.errors)) for each in cast.rows(Import)]
    assert reports == [("(name withheld)", "succeeded", 1), ("no header.csv", "failed", 0)]


def test_erasing_anyone_drops_the_file_of_an_import_whose_job_gave_up(cast):
    cast.admin.remember("Tea", user_id="ann")
    ok(upload(cast.owner, [{"content": "Mate", "user_id": "ann"}]))
    with cast.inside():
        Job.objects.filter(kind="import").update(status="failed")
    ok(cast.admin.erase("ann"))
    assert cast.rows(ImportPiece) == []


def test_ambiguous_dates_name_the_field_that_settles_them(cast):
    stopped = imported(cast, cast.owner, AMBIGUOUS, name="rows.csv")
    assert (stopped["status"], "`dates`" in stopped["error"]) == ("failed", True)
    assert counts(imported(cast, cast.owner, AMBIGUOUS, name="rows.csv", dates="mdy")) == (1, 0, 0)


def test_a_bad_request_is_refused_by_field_and_keeps_nothing(cast, monkeypatch):
    rows = [{"content": "Tea"}]
    for field, value in {
        "dates": "ymd",
        "extract": "2",
        "colour": "red",
        "agent": ["a", "b"],
    }.items():
        assert refusal(upload(cast.owner, rows, **{field: value})) == (422, [field])
    assert refusal(upload(cast.owner, b"")) == (422, ["file"])
    assert refusal(cast.owner.post("/imports", content="Tea")) == (422, ["file"])
    assert refusal(cast.owner.client.post("/v1/imports", {"dates": "dmy"})) == (422, ["file"])
    monkeypatch.setattr(limits, "IMPORT_BYTES", 10)
    assert refusal(upload(cast.owner, rows)) == (413, ["file"])
    assert refusal(upload(cast.owner, b"x" * 2**21)) == (413, ["file"])
    assert cast.rows(Import) == []


def test_only_so_many_files_may_wait(cast, monkeypatch):
    monkeypatch.setattr(limits, "IMPORTS_WAITING", 1)
    ok(upload(cast.owner, [{"content": "Tea"}]))
    assert refusal(upload(cast.owner, [{"content": "Mate"}])) == (409, [])


def test_owners_import_through_the_management_api_while_they_are_owners(cast):
    owner, reviewer, url = Engineer(cast), Engineer(cast, "reviewer"), f"/api/tenants/{cast.slug}"

    def send(person, content):
        form = {"file": as_file([{"content": content}]), "agent": "stranger"}
        return person.client.post(f"{url}/imports/", form)

    assert cast.stranger.listed() == []
    started = ok(send(owner, "Tea"))
    cast.run_jobs()
    assert counts(ok(owner.get(f"imports/{started['id']}/"))) == (1, 0, 0)
    assert send(reviewer, "Mate").status_code == reviewer.get("imports/").status_code == 403
    ok(owner.delete(f"imports/{started['id']}/"))
    ok(send(owner, "Coffee"))
    with cast.inside():
        Membership.objects.filter(person=owner.user).update(role="viewer")
    cast.run_jobs()
    [stopped] = Engineer(cast).listed("imports/")
    assert "no longer an owner" in stopped["error"]
    assert cast.stranger.listed() == ["Tea"]


def test_the_console_follows_an_import_and_lists_its_bad_rows(cast):
    person, add = Person(cast), "transfer/import/add/"
    rows = [{"content": "Tea"}, {"content": "a", "agent": "<b>bold</b>"}]
    page = saved(person.submit(add, file=as_file(rows), user_id="ann"))
    assert "Waiting for a worker" in person.read(page)
    cast.run_jobs()
    shown = person.read(page)
    assert ("Line 2" in shown, "&lt;b&gt;bold" in shown, "<b>bold" in shown) == (True, True, False)
    assert cast.admin.listed(user_id="ann") == ["Tea"]
    assert len(person.rows("transfer/import/")) == 1
    assert form_faults(person.submit(add, file=as_file(rows), encoding="runes")) == ["encoding"]
    assert Person(cast, "reviewer").get(page).status_code == 403

    page = saved(person.submit(add, file=as_file(AMBIGUOUS, "rows.csv")))
    cast.run_jobs()
    assert "“Order of dates”" in person.read(page)
    saved(person.submit(f"{page}delete/"))
    assert len(cast.rows(Import)) == 1


def test_a_report_prints_on_a_terminal_that_lacks_its_letters(running, tmp_path):
    (tmp_path / "rows.csv").write_bytes("content,pinned\nTea,sí\n".encode())
    arguments = ("importmemories", running.new_tenant()["tenant"], str(tmp_path / "rows.csv"))
    printed = running.service.installation.run(*arguments, PYTHONIOENCODING="ascii").stdout
    assert r"holds 's\xed'" in printed


def test_the_manual_runs_against_the_service(running, tmp_path):
    tenant = running.new_tenant()
    variables = {"TENANT": tenant["tenant"], "MEMORYSITE_API_KEY": tenant["key"]}
    printed = run_page("import.md", "sh", running, tmp_path, **variables)
    assert "2 would be imported, 0 skipped, 1 bad." in printed
    assert "2 imported, 0 skipped, 1 bad." in printed
    assert '"status":"succeeded","progress":1.0,"imported":2,' in printed
