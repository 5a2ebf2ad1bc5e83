"""The ways to ask for an export, who may, and what the file is like."""

import csv
import io
import json
import stat

import pytest
from django.core.management import CommandError

from memories.models import Memory
from tenants.errors import TooManyRequests
from tenants.models import AuditEntry, Capability
from tests import commands
from tests.cast import Cast, from_now, later, ok, refusal, sql
from tests.console import Person, audited, faults
from tests.transfer.archives import contents, downloaded, export, of_kind, parsed, restore
from transfer.actions import export as exporting
from transfer.actions.export import Export, ExportRequest
from transfer.archive.snapshot import AT_ONCE

FORMULAS = ["=1+1", "+1", "-2 degrees", "@SUM(A1)", "\t=cmd", " =HYPERLINK(1)", "'=already"]


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(exporting, "_PIECE_BYTES", 1)


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_the_command_writes_a_file_that_only_its_owner_reads(cast, tmp_path):
    cast.owner.remember("Likes tea", user_id="ana")
    cast.owner.remember("Likes coffee", user_id="bo")
    path = tmp_path / "ana.jsonl"
    printed = commands.run("exportmemories", cast.slug, path, "--user", "ana")
    archive = parsed(path.read_bytes())
    assert (printed["memories"], printed["bytes"]) == (1, path.stat().st_size)
    assert contents(archive) == ["Likes tea"]
    assert (archive[0]["format"], archive[0]["version"]) == ("memorysite", 1)
    assert (archive[-1]["record"], archive[-1]["lines"]) == ("end", len(archive))
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_failed_export_leaves_the_earlier_file(cast, tmp_path, monkeypatch, small_pieces):
    def fail(reading):
        raise OSError(28, "No space left on device")
        yield

    path = tmp_path / "all.jsonl"
    path.write_text("earlier")
    monkeypatch.setattr(exporting.contents, "entries", fail)
    with pytest.raises(CommandError, match="No space left"):
        commands.run("exportmemories", cast.slug, path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        (path.name, "earlier")
    ]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("missing/all.jsonl", [], "No such file"),
        (".", [], "is not a file"),
        ("all.xlsx", [], "not written as .xlsx"),
        ("all.jsonl", ["--user", "nobody"], "no user of that name"),
        ("all.jsonl", ["--user", ""], "blank"),
    ],
)
def test_the_command_names_what_is_wrong(cast, tmp_path, name, options, cause):
    with pytest.raises(CommandError, match=cause):
        commands.run("exportmemories", cast.slug, tmp_path / name, *options)
    assert not list(tmp_path.iterdir())


def test_an_export_is_of_one_moment_while_writes_go_on(cast, small_pieces):
    kept = cast.owner.remember("Likes tea", user_id="ana")
    pieces = Export(ExportRequest(), actor=cast.operator).pieces()
    first = next(pieces)
    cast.owner.remember("Likes coffee", user_id="bo")
    ok(cast.owner.edit(kept, content="Likes cocoa"))
    archive = parsed(first + b"".join(pieces))
    assert contents(archive) == ["Likes tea"]
    assert not of_kind(archive, "version")


def test_a_dropped_download_gives_back_its_turn(cast, small_pieces):
    running = [Export(ExportRequest(), actor=cast.operator).pieces() for _ in range(AT_ONCE - 1)]
    for each in running:
        next(each)
    dropped = cast.admin.get("/export")
    assert refusal(cast.admin.get("/export"))[0] == TooManyRequests.status
    assert downloaded(cast.outsider.get("/export"))
    dropped.close()
    assert parsed(downloaded(cast.admin.get("/export")))[-1]["record"] == "end"
    for each in running:
        each.close()
    assert sql("SELECT current_tenant_id()") == [(None,)]


def test_what_has_expired_or_is_being_erased_is_left_out(cast):
    cast.admin.remember("Has a voucher", tags=["coupon"], expires_at=from_now(days=1))
    cast.admin.say("Hello", user_id="gone")
    ok(cast.admin.erase("gone"))
    with later(days=2):
        text = json.dumps(export(cast.operator))
    assert not any(trace in text for trace in ("voucher", "coupon", "Hello", "gone"))


def test_odd_text_and_times_come_back_as_they_were(cast):
    text = 'Line\u2028break\r\n"quoted" \\ \x85 🙂'
    metadata = {"big": 10**30, "small": 1e-30, "nested": [{"a": None}]}
    cast.admin.remember(text, metadata=metadata, occurred_at="1850-01-01T12:00:00+00:09:21")
    cast.admin.remember("Far off", user_id="a/b\n", occurred_at="9999-12-30T00:00:00Z")
    data = downloaded(cast.admin.get("/export"))
    assert len(data.decode().splitlines()) == parsed(data)[-1]["lines"]
    other = Cast()
    assert restore(parsed(data), other.operator).errors == []
    was, now = ([(m.content, m.metadata, m.said_at) for m in c.rows(Memory)] for c in (cast, other))
    assert now == was


def test_a_row_outside_the_format_is_still_written(cast):
    memory = cast.admin.remember("Likes tea")
    with cast.inside():
        Memory.objects.filter(id=memory["id"]).update(stability=10**9)
    assert contents(export(cast.operator)) == ["Likes tea"]


def test_every_user_needs_admin_and_opens_no_private_space(cast):
    cast.owner.remember("Private", user_id="ana")
    cast.owner.remember("Shared", user_id="ana", scope="shared")
    assert refusal(cast.owner.get("/export")) == (403, ["user_id"])
    response = cast.admin.get("/export")
    assert response["Memorysite-Memories"] == "1"
    archive = parsed(downloaded(response))
    assert contents(archive) == ["Shared"]
    assert not of_kind(archive, "agent") + of_kind(archive, "grant")
    assert [each.actor_name for each in cast.rows(AuditEntry, action="export.started")] == [
        "default"
    ]


def test_a_pinned_key_exports_its_user_alone(cast):
    cast.owner.remember("Likes tea", user_id="ana")
    cast.owner.remember("Likes coffee", user_id="bo")
    ok(cast.admin.post("/user-groups", name="household", members=["ana", "bo"]))
    pinned = cast.key("owner", user_id="ana")
    text = downloaded(pinned.get("/export")).decode()
    assert contents(parsed(text)) == ["Likes tea"]
    assert not any(trace in text for trace in ('"bo"', "household"))
    assert refusal(pinned.get("/export", user_id="bo")) == (403, ["user_id"])


def test_v1_refuses_before_it_streams(cast):
    cast.owner.remember("Likes tea", user_id="ana")
    writer = cast.key("owner", capabilities=frozenset({Capability.WRITE}))
    assert refusal(writer.get("/export", user_id="ana"))[0] == 403
    assert refusal(cast.outsider.get("/export", user_id="ana")) == (404, ["user_id"])
    assert refusal(cast.admin.get("/export", format="xlsx")) == (422, ["format"])
    assert refusal(cast.admin.get("/export", user="ana")) == (422, ["user"])


def test_the_console_exports_for_owners_and_admins_and_audits_it(cast):
    cast.owner.remember("Private", user_id="ana")
    admin = Person(cast, "admin")
    response = admin.submit("export/", user_id="ana")
    assert response["Content-Disposition"].startswith(f'attachment; filename="{cast.slug}-')
    assert contents(parsed(downloaded(response))) == ["Private"]
    [entry] = audited(cast, "export.started")
    assert (entry.actor_name, entry.target_id) == (admin.email, cast.rows(Memory)[0].subject_id)
    assert faults(admin.submit("export/", user_id="nobody")) == ["user_id"]
    for role in ("reviewer", "viewer"):
        person = Person(cast, role)
        assert person.get("export/").status_code == 403
        assert (
            person.post("export/", {"format": "csv", "tenant": cast.tenant_id}).status_code == 403
        )


def test_the_management_api_exports_for_owners_and_admins(cast):
    cast.owner.remember("Private", user_id="ana")
    path = f"/api/tenants/{cast.slug}/export/"
    response = Person(cast).client.get(path, {"format": "csv"})
    assert [row["content"] for row in table(downloaded(response))] == ["Private"]
    assert len(audited(cast, "export.started")) == 1
    assert Person(cast, "reviewer").client.get(path).status_code == 403
    assert Person(Cast()).client.get(path).status_code == 404


def test_no_cell_of_a_csv_can_run_as_a_formula(cast):
    for text in FORMULAS:
        cast.admin.remember(text, user_id=text, tags=[text])
        turn = {"role": "user", "content": text, "name": text, "external_id": text}
        cast.admin.say(turn, session_id=text, extract=False)
    rows = table(downloaded(cast.admin.get("/export", format="csv")))
    assert len(rows) == 2 * len(FORMULAS)
    for cell in (cell for row in rows for cell in row.values()):
        assert not cell.lstrip().startswith(("=", "+", "-", "@"))
        assert not cell.startswith(("\t", "\r"))


def test_no_part_of_a_cell_can_run_where_a_spreadsheet_splits_at_semicolons(cast):
    text = "a;=1+1;\\;@SUM(A1)"
    cast.admin.remember(text, tags=[text], metadata={text: text})
    data = downloaded(cast.admin.get("/export", format="csv"))
    assert [part for part in data.split(b";") if part.startswith((b"=", b"@"))] == []
    [row] = table(data)
    assert (json.loads(row["tags"]), json.loads(row["metadata"])) == ([text], {text: text})


def test_a_csv_adds_nothing_to_the_tenant_that_it_came_from(cast, tmp_path):
    cast.admin.say("Hello", user_id="ana", extract=False)
    cast.admin.say("Hello", extract=False)
    path = tmp_path / "all.csv"
    commands.run("exportmemories", cast.slug, path)
    assert commands.run("importmemories", cast.slug, path)["skipped"] == 2
    path.write_bytes(path.read_bytes().replace(b",ana,", b",bo,"))
    assert commands.run("importmemories", cast.slug, path)["imported"] == 1


def test_a_csv_imports_again(cast, tmp_path):
    about = {"user_id": "=ana", "occurred_at": "2026-03-01T08:00:00+05:30"}
    for text in [*FORMULAS, 'Says "olá",\r\ntwice; really']:
        cast.admin.remember(
            text, tags=["a, b", "=c"], metadata={"n": 1.5}, importance=0.25, **about
        )
    cast.admin.remember("Open late", scope="shared", pinned=True, expires_at="2999-01-01T00:00:00Z")
    cast.admin.say({"role": "user", "content": "-hi", "name": "Ana", "external_id": "007"})
    [message] = cast.rows(Memory, external_id="007")
    kept = {
        "tags": ["a;b"],
        "importance": 0.9,
        "pinned": True,
        "expires_at": "2999-01-01T00:00:00Z",
    }
    ok(cast.admin.edit({"id": message.id}, **kept))
    other, first, second = Cast(), tmp_path / "first.csv", tmp_path / "second.csv"
    commands.run("exportmemories", cast.slug, first)
    assert not commands.run("importmemories", other.slug, first)["errors"]
    commands.run("exportmemories", other.slug, second)

    columns = first.read_text("utf-8-sig").partition(",state,")[0].split(",")
    assert columns == [
        *("id", "content", "kind", "role", "name", "session_id", "external_id", "user_id"),
        *("user_group", "agent", "scope", "group", "tags", "metadata", "importance"),
        *("occurred_at", "expires_at", "pinned"),
    ]
    was, now = (
        sorted([row[name] for name in columns[1:]] for row in table(path.read_bytes()))
        for path in (first, second)
    )
    assert now == was
