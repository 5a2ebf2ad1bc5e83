"""Today's code opens what each release stored, and keeps what its APIs promised."""

import copy
import gzip
import json
from collections import Counter
from zipfile import ZipFile

import pytest

from memorysite.runtime.home import OWNER_ROLE
from tests import commands
from tests.outside import Outside
from tests.releases import keeping
from tests.releases.breaks import Comparison

RELEASES = sorted(each.parent for each in keeping.FOLDER.glob("*/backup.zip"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def unpacked(path):
    return gzip.decompress(path.read_bytes())


def records(export):
    return [json.loads(line) for line in export.splitlines()[1:-1]]


@each_release
def test_its_database_opens_whole(release, database, parser, tmp_path):
    outside, access = Outside(database, tmp_path / "home"), (release / "access.json").read_text()
    with ZipFile(release / "backup.zip") as backup:
        needed = json.loads(backup.read("manifest.json"))["postgresql"]
    if int(outside.execute("SHOW server_version_num")[0]) < needed * 10_000:
        pytest.skip(f"the backup needs PostgreSQL {needed}")
    installation, access = outside.installation, json.loads(access)
    installation.environment |= {
        "DATABASE_URL": outside.url(outside.name),
        "MEMORYSITE_MIGRATION_DATABASE_URL": outside.url(OWNER_ROLE),
        "MEMORYSITE_OLD_SECRET_KEYS": keeping.SECRET_KEY,
    }
    installation.command("restore", str(release / "backup.zip"))

    # Before the service starts, and lets memories fade by today's date.
    installation.command("exportmemories", "demo", str(tmp_path / "now.jsonl"))
    stored = records(unpacked(release / "export.jsonl.gz"))
    fields = {each["record"]: set() for each in stored}
    for each in stored:
        fields[each["record"]] |= each.keys()
    now = [
        {name: value for name, value in each.items() if name in fields.get(each["record"], ())}
        for each in records((tmp_path / "now.jsonl").read_bytes())
    ]
    assert [each for each in stored if each not in now] == []

    with installation.up() as service, service.client(access["key"]) as client:
        found = client.post("/v1/search", json={"query": "lighthouse", "user_id": "keeper"})
        assert found.json()["results"][0]["content"] == keeping.PINNED["content"]
        login = {name: access[name] for name in ("email", "password")}
        assert client.post("/api/token/", json=login).status_code == 200
        secrets = installation.command("rotatesecret", "finish", "--force")
        assert (secrets["encrypted"], secrets["unreadable"]) == (2, [])


@each_release
def test_its_export_is_restored_whole(release, cast, tmp_path):
    (path := tmp_path / "then.jsonl").write_bytes(export := unpacked(release / "export.jsonl.gz"))
    assert commands.run("importmemories", cast.slug, str(path))["errors"] == []
    again = commands.run("exportmemories", cast.slug, str(tmp_path / "now.jsonl"))["records"]
    assert Counter(each["record"] for each in records(export)) <= Counter(again)


@each_release
def test_its_apis_are_kept(release):
    today = keeping.schemas()
    for root, promised in json.loads(unpacked(release / "openapi.json.gz")).items():
        assert list(Comparison(promised, today[root]).breaks()) == []


@pytest.mark.parametrize(
    ("change", "noticed"),
    [
        (lambda paths, _: paths["/v1/search"].clear(), "post /v1/search is gone"),
        (lambda paths, _: paths["/v1/users"]["get"]["parameters"].clear(), "limit is gone"),
        (lambda _, named: named["MemoryRecord"]["properties"].pop("tags"), "tags is gone"),
        (lambda _, named: named["MemoryRecord"]["required"].remove("id"), "id is optional"),
        (lambda _, named: named["MemoryRecord"]["properties"]["id"].update(type="integer"), "type"),
        (lambda _, named: named["NewMemory"]["required"].append("tags"), "tags is required"),
        (lambda _, named: named["NewMemory"]["properties"]["tags"].update(maxItems=1), "maxItems"),
        (lambda _, named: named["Kind"]["enum"].pop(), "fewer values"),
    ],
)
def test_a_break_is_noticed(change, noticed):
    old = json.loads(unpacked(RELEASES[0] / "openapi.json.gz"))["/v1"]
    new = copy.deepcopy(old)
    change(new["paths"], new["components"]["schemas"])
    assert any(noticed in each for each in Comparison(old, new).breaks())
