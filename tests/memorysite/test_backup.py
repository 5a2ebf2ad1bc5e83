"""Backups, restores and the secret key's rotation, by the commands."""

import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from zipfile import ZipFile

import pytest

from memorysite.backup import archive
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import OWNER_ROLE
from tests.outside import Outside
from tests.service import Installation, eventually, sentence
from tests.transfer.formats.samples import repacked

SAID = ["I live in Leeds and work at Initech.", "My sister Maya keeps bees."]


def answers(client):
    asked = {"query": "Where do I work?", "user_id": "ann", "learn": False}
    found = client.post("/v1/search", json=asked).raise_for_status().json()["results"]
    paths = ("profile", "entities", "relations", "sessions")
    lists = [client.get(f"/v1/{path}", params={"user_id": "ann"}).json() for path in paths]
    return [[(each["id"], each["content"], round(each["score"], 3)) for each in found], *lists]


@pytest.fixture(scope="module")
def backed_up(running, tmp_path_factory):
    """The file, a key, what it was answered, and the writes from before the backup began."""
    path, key = tmp_path_factory.mktemp("backup") / "all.zip", running.new_tenant()["key"]
    written, is_done = [], threading.Event()
    with running.service.client(key) as client, ThreadPoolExecutor(1) as pool:
        messages = [{"role": "user", "content": text} for text in SAID]
        body = {"user_id": "ann", "session_id": "s", "messages": messages}
        job = client.post("/v1/messages", json=body).json()["job_id"]
        eventually(lambda: client.get(f"/v1/jobs/{job}").json()["finished_at"])

        def write():
            for number in count():
                note = {"content": f"Note {number}", "user_id": "bob"}
                written.append(client.post("/v1/memories", json=note).raise_for_status().json())
                if is_done.wait(0.2):
                    return

        writing = pool.submit(write)
        before = eventually(written.copy)
        try:
            assert running.command("backup", str(path))["has_secret_key"]
        finally:
            is_done.set()
        writing.result()
        return path, key, answers(client), before


def test_a_restored_home_gives_the_same_answers_and_can_change_its_secret(backed_up, tmp_path):
    path, key, expected, written = backed_up
    assert path.stat().st_mode & 0o777 == 0o600
    installation = Installation(tmp_path / "home")
    assert "main" in installation.command("restore", str(path))["tenants"]
    assert "has a database already" in sentence(installation.run("restore", str(path)))

    with installation.up() as service, service.client(key) as client:
        assert answers(client) == expected
        assert all(client.get(f"/v1/memories/{each['id']}").is_success for each in written)
        installation.command("rotatesecret", "start")
        assert "Restart it first" in sentence(installation.run("rotatesecret", "finish"))
        assert not installation.home.backups.exists()
        # As the release before would have left it.
        assert installation.run("migrate", "transfer", "0001").returncode == 0
    with installation.up() as service, service.client(key) as client:
        [before_upgrade] = installation.home.backups.iterdir()
        with archive.opened(before_upgrade) as (manifest, _):
            assert manifest.migrations[-1] == "transfer.0001_imports"
        assert answers(client) == expected
        waiting = json.loads(installation.run("rotatesecret", "finish", "--json").stdout)["waiting"]
        assert (key[:11] in str(waiting), "main" in waiting) == (False, True)
        assert installation.command("rotatesecret", "finish", "--force")["finished"]
    assert not installation.home.old_secret_keys.exists()


def test_it_restores_into_an_operators_database_and_backs_that_up(backed_up, database, tmp_path):
    path, outside = str(backed_up[0]), Outside(database, tmp_path / "home")
    roles = {"role": outside.name, "migrate_as": OWNER_ROLE}
    assert "another secret key" in sentence(outside.run("restore", path, **roles))

    with ZipFile(path) as backup:
        secret = backup.read("secret_key").decode().strip()
    outside.installation.environment["MEMORYSITE_SECRET_KEY"] = secret
    assert outside.run("restore", path, **roles).returncode == 0
    counted = "SELECT count(*) > 0 FROM memories_memory"
    assert [outside.execute(counted, role=r) for r in (OWNER_ROLE, outside.name)] == [
        (True,),
        (False,),
    ]

    again = tmp_path / "again.zip"
    assert "BYPASSRLS" in sentence(outside.run("backup", str(again), role=outside.name))
    assert list(tmp_path.glob("again*")) == []
    assert outside.run("backup", str(again), "--without-secrets", **roles).returncode == 0
    assert secret.encode() not in again.read_bytes()

    outside.execute("INSERT INTO django_migrations VALUES (DEFAULT, 'graph', '9999_later', now())")
    assert "from a newer version" in sentence(outside.run("up", **roles))


def test_a_trial_restore_does_not_take_the_originals_uploads(backed_up, tmp_path):
    installation = Installation(tmp_path / "home", MEMORYSITE_UPLOAD_STORAGE=str(tmp_path))
    refusal = sentence(installation.run("restore", str(backed_up[0])))
    assert "MEMORYSITE_UPLOAD_STORAGE" in refusal
    assert "cut off" in sentence(installation.run("restore", __file__, "--take-over"))


def with_manifest(data, **changes):
    return repacked(data, "manifest.json", lambda text: json.dumps(json.loads(text) | changes))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda data: data[:-100], "cut off or damaged"),
        (lambda data: data[:9_000] + secrets.token_bytes(8) + data[9_008:], "cut off or damaged"),
        (lambda data: b'{"format": "memorysite"}', "not from `memorysite backup`"),
        (lambda data: with_manifest(data, format=2, made_at=None), "newer version"),
        (lambda data: with_manifest(data, migrations=["tenants.9999_later"]), "newer version"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_first(backed_up, tmp_path, spoil, complaint):
    (path := tmp_path / "spoilt.zip").write_bytes(spoil(backed_up[0].read_bytes()))
    with pytest.raises(StartError, match=complaint), archive.opened(path):
        pass
