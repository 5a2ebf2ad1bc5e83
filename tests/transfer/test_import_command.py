import io
import json

import pytest
from django.core.management import CommandError, call_command

from memories.models import Document, Memory, SearchRow
from tenants import clock, limits
from tenants.models import Job, Subject, Tenant
from tests import commands
from tests.cast import Cast, later, ok
from tests.transfer.archives import VERSION_1
from tests.transfer.importing import as_lines, command, counts, faults, said
from transfer.actions import import_batch, import_run


@pytest.fixture
def saved(tmp_path):
    def save(data, name="rows.jsonl"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else as_lines(data))
        return tmp_path / name

    return save


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(import_run, "_BATCH_CHARACTERS", 2 * import_run._LEAST_OF_ROW)


def set_quota(cast, memories):
    with cast.inside():
        Tenant.objects.filter(id=cast.tenant_id).update(max_memories=memories)


def test_rows_are_facts_found_by_keyword_with_no_worker_and_vectors_follow(cast, saved, parser):
    table = b"content,user_id,kind\nLikes rooibos,,\nFlew to Oslo,bob,event\n"
    outcome = command(cast, saved(table, "rows.csv"), "--user", "ann")
    assert (outcome["imported"], outcome["skipped"], outcome["errors"]) == (2, 0, [])
    [found] = cast.admin.search("rooibos", user_id="ann", mode="keyword")
    assert (found["kind"], found["agent"], found["scope"]) == ("fact", "default", "private")
    assert cast.admin.listed(user_id="bob", kind="event") == ["Flew to Oslo"]
    assert [row.embedding for row in cast.rows(SearchRow)] == [None, None]
    cast.run_jobs()
    assert cast.rows(SearchRow, embedding=None) == cast.rows(Memory, analysed_at=None) == []


def test_a_bad_row_is_reported_by_line_and_the_rest_go_in(cast, saved):
    rows = [
        {"content": "x" * (limits.CONTENT_CHARACTERS + 1)},
        {"content": "Fine"},
        {"content": "a", "tags": [str(n) for n in range(limits.TAGS + 1)]},
        {"content": "b", "metadata": {"deep": ["\x00"]}},
        {"content": "c", "scope": "public", "user_id": "ann"},
        {"content": "d", "agent": "nobody"},
        {"content": "e", "user_id": "ann", "user_group": "club"},
        {"content": "f\x00"},
        said("g", occurred_at="0001-01-01T00:00:00+14:00"),
        said("h", session_id="s" * 600),
        said("Fine too"),
    ]
    outcome = command(cast, saved(as_lines(rows) + b"{broken\n"))
    assert counts(outcome) == (2, 0, 10)
    assert list(faults(outcome)) == [1, 3, 4, 5, 6, 7, 8, 9, 10, 12]
    named = {1: "content", 3: "tags", 4: "metadata", 5: "scope", 6: "agent", 10: "session_id"}
    assert named.items() <= faults(outcome).items()
    assert sorted(cast.admin.listed()) == ["Fine", "Fine too"]
    assert cast.rows(Subject) == []


def test_the_list_of_bad_rows_is_bounded_and_the_count_is_not(cast, saved):
    outcome = command(cast, saved([{"content": "a", "user_id": "u" * 600}] * 650))
    assert (len(outcome["errors"]), outcome["error_count"]) == (limits.IMPORT_ERRORS_LISTED, 650)


def test_a_second_import_changes_nothing(cast, saved, small_batches):
    rows = [
        said("yes"),
        {"content": "Likes tea", "tags": ["drink"], "metadata": {"cups": 1}},
        said("yes"),
        said("yes", session_id=None),
        said("Hello", external_id="m1"),
        {"content": "Ran a marathon", "kind": "event"},
        {"content": "Old offer", "expires_at": "2001-01-01T00:00:00Z"},
        said("Old code", expires_at="2001-01-01T00:00:00Z"),
        {"content": "likes tea.", "tags": ["hot"], "metadata": {"cups": 2}},
    ]
    assert counts(command(cast, saved(rows))) == (6, 3, 0)
    assert cast.admin.transcript() == ["yes", "yes", "Hello"]
    assert [tea.tags for tea in cast.rows(Memory, content="Likes tea")] == [["drink", "hot"]]
    before = cast.dump()
    with later(days=2):
        assert counts(command(cast, saved(rows))) == (0, 9, 0)
    for table in ("memories_memory", "memories_memoryversion", "memories_session"):
        assert cast.dump()[table] == before[table]


def test_a_mended_file_adds_only_what_is_new(cast, saved):
    command(cast, saved([said("yes"), said("no", name="n" * 200), said("yes")]))
    mended = [said("yes"), said("no"), said("yes"), said("yes")]
    assert counts(command(cast, saved(mended))) == (2, 2, 0)


def test_an_undated_row_does_not_revive_a_fact_that_has_ended(cast, saved):
    path = saved([{"content": "Lives in Paris"}])
    command(cast, path)
    with cast.inside():
        Memory.objects.update(valid_to=clock.now())
    assert counts(command(cast, path)) == (0, 1, 0)


def test_interleaved_sessions_keep_their_order_and_their_users(cast, saved, small_batches):
    rows = [said(f"{user} {n}", user_id=user) for n in range(3) for user in ("ann", "bob", "cy")]
    command(cast, saved(rows))
    assert cast.admin.transcript(user_id="bob") == ["bob 0", "bob 1", "bob 2"]


def test_an_import_that_was_killed_goes_on_from_its_last_batch(
    cast, saved, small_batches, monkeypatch
):
    path, write, written = saved([said("yes")] * 7), import_batch.write, []

    def write_and_die_once(entries, *arguments, **options):
        write(entries, *arguments, **options)
        written.append([entry.place.line for entry in entries])
        if len(written) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(import_batch, "write", write_and_die_once)
    with pytest.raises(KeyboardInterrupt):
        command(cast, path)
    assert len(cast.admin.transcript()) == 4
    assert counts(command(cast, path)) == (7, 0, 0)
    assert written == [[1, 2], [3, 4], [5, 6], [5, 6], [7]]
    assert len(cast.admin.transcript()) == 7


def test_a_dry_run_writes_nothing_and_reports_what_a_real_one_does(cast, saved, small_batches):
    cast.admin.remember("Known already", user_id="ann")
    rows = [
        {"content": "Known already"},
        {"content": "New", "user_id": "bob"},
        said("yes", external_id="1"),
        {"content": "a", "agent": "nobody"},
        {"content": "new.", "user_id": "bob"},
        said("yes", external_id="1"),
        said("yes"),
    ]
    before = cast.dump()
    foreseen = command(cast, saved(rows), "--user", "ann", "--dry-run")
    assert cast.dump() == before
    assert counts(foreseen) == (3, 3, 1)
    assert command(cast, saved(rows), "--user", "ann") == foreseen | {"dry_run": False}


def test_the_quota_stops_an_import_which_goes_on_once_there_is_room(cast, saved, small_batches):
    path = saved([{"content": f"Note {n}"} for n in range(7)])
    set_quota(cast, 5)
    with pytest.raises(CommandError, match=r"(?s)quota 'memories' of 5.* 4 would be imported"):
        command(cast, path, "--dry-run")
    with pytest.raises(CommandError, match=r"(?s)quota 'memories' of 5.* 4 imported"):
        command(cast, path)
    set_quota(cast, 7)
    assert counts(command(cast, path)) == (7, 0, 0)


def test_rows_go_to_the_agent_and_scope_that_they_or_the_flags_name(cast, saved):
    owner, teammate, stranger = cast.owner, cast.teammate, cast.stranger
    rows = [
        {"content": "Tea for the team"},
        {"content": "Tea for one", "scope": "private"},
        {"content": "Tea for another", "scope": "private", "agent": "stranger"},
    ]
    command(cast, saved(rows), "--agent", "owner", "--scope", "group", "--group", "team")
    assert sorted(owner.listed()) == ["Tea for one", "Tea for the team"]
    assert (teammate.listed(), stranger.listed()) == (["Tea for the team"], ["Tea for another"])


def test_facts_are_extracted_from_messages_unless_that_is_declined(cast, saved, parser):
    path = saved([said("I am allergic to peanuts.")])
    command(cast, path, "--user", "ann")
    command(cast, path, "--user", "bob", "--no-extract")
    cast.run_jobs()
    assert "peanuts" in cast.admin.listed(user_id="ann", kind="evergreen")[0]
    assert cast.admin.listed(user_id="bob") == ["I am allergic to peanuts."]


def test_analysis_falls_due_bit_by_bit_so_that_live_work_is_not_held_up(cast, saved, small_batches):
    with later():
        command(cast, saved([said(f"Turn {n}") for n in range(6)]))
        waits = sorted(job.due_at - clock.now() for job in cast.rows(Job, kind="analyse"))
    assert [wait.total_seconds() for wait in waits] == [0, 0.04, 0.08]


def test_notes_become_documents_and_a_changed_one_a_new_version(cast, tmp_path):
    (tmp_path / "trips").mkdir()
    (tmp_path / "trips" / "oslo.md").write_text("---\ntags: [travel]\n---\n# Oslo\n\nFerry at 9.\n")
    (tmp_path / "tea.md").write_text("Steep rooibos for five minutes.\n")
    assert counts(command(cast, tmp_path, "--user", "ann", "--dry-run")) == (2, 0, 0)
    assert counts(command(cast, tmp_path, "--user", "ann")) == (2, 0, 0)
    cast.run_jobs()
    assert cast.admin.search("ferry", user_id="ann")[0]["tags"] == ["travel"]
    (tmp_path / "tea.md").write_text("Steep rooibos for six minutes.\n")
    assert counts(command(cast, tmp_path, "--user", "ann")) == (1, 1, 0)
    versions = {each.name: each.version for each in cast.rows(Document)}
    assert versions == {"tea.md": 2, "trips/oslo.md": 1}


def test_a_note_that_names_its_user_is_hidden_from_the_others(cast, saved):
    path = saved(b"---\nuser_id: ann\nscope: private\n---\nThe ferry is at nine.\n", "trip.md")
    command(cast, path, "--scope", "shared")
    cast.run_jobs()
    assert {each["scope"] for each in cast.admin.search("ferry", user_id="ann")} == {"private"}
    assert cast.admin.search("ferry", user_id="bob") == []


def test_our_own_export_is_rehearsed_restored_and_then_skipped(cast, tmp_path, small_batches):
    cast.admin.say("Hello", "Goodbye", user_id="ann", extract=False)
    ok(cast.admin.edit(cast.admin.remember("Likes tea", user_id="ann"), content="Likes mate"))
    path, empty = tmp_path / "all.jsonl", Cast()
    commands.run("exportmemories", cast.slug, path)
    before = empty.dump()
    assert counts(command(empty, path, "--dry-run")) == (3, 0, 0)
    assert empty.dump() == before
    with pytest.raises(CommandError, match="says where each memory belongs"):
        command(empty, path, "--scope", "shared")
    assert counts(command(empty, path)) == (3, 0, 0)
    assert counts(command(empty, path)) == counts(command(empty, path, "--dry-run")) == (0, 3, 0)
    assert empty.admin.listed(user_id="ann") == cast.admin.listed(user_id="ann")


def test_our_own_export_whose_first_line_is_not_json_is_refused(cast, saved):
    with pytest.raises(CommandError, match="first line of this export"):
        command(cast, saved(b"```json " + VERSION_1.read_bytes()))


def test_half_a_character_in_metadata_is_refused_as_v1_would(cast, saved):
    odd = {"metadata": {"a": ["\ud800"]}}
    outcome = command(cast, saved([{"content": "Tea"} | odd, said("yes", **odd)]))
    assert ["Is not valid UTF-8" in each["problem"] for each in outcome["errors"]] == [True] * 2


def test_ambiguous_dates_name_the_flag_that_settles_them(cast, saved):
    path = saved(b"content,occurred_at\nMoved house,03/04/2025\n", "rows.csv")
    with pytest.raises(CommandError, match="--dates"):
        command(cast, path)
    assert counts(command(cast, path, "--dates", "dmy")) == (1, 0, 0)
    assert cast.rows(Memory)[0].occurred_at.month == 4


@pytest.mark.parametrize(
    ("name", "flags", "refusal"),
    [
        ("missing.csv", [], "Cannot read .*missing.csv: No such file"),
        ("rows.jsonl", ["--agent", "nobody"], "--agent: There is no agent"),
        ("rows.jsonl", ["--encoding", "rot13"], "--encoding: Is not a known encoding"),
        ("rows.jsonl", ["--user", " "], "--user: Is blank"),
        ("rows.jsonl", ["--scope", "group"], "--group: Is required"),
    ],
)
def test_a_bad_argument_is_refused_by_name(cast, saved, name, flags, refusal):
    with pytest.raises(CommandError, match=refusal):
        command(cast, saved([{"content": "Tea"}]).with_name(name), *flags)


def test_progress_goes_to_standard_error(cast, saved):
    out, err = io.StringIO(), io.StringIO()
    path = str(saved([{"content": "Tea"}]))
    call_command("importmemories", cast.slug, path, "--json", stdout=out, stderr=err)
    assert json.loads(out.getvalue())["imported"] == 1
    assert "100%  Rows read: 1" in err.getvalue()
