"""Keep this version's database, export and schemas: `python -m tests.releases.keeping`."""

import gzip
import json
import os
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from tests.service import Installation

FOLDER = Path(__file__).parent
# It guards nothing but the invented data beside it.
SECRET_KEY = "the-secret-key-of-the-stored-releases-for-tests"
PINNED = {"content": "The lighthouse key hangs behind the clock.", "user_id": "keeper"}


def schemas():
    from memorysite import rest
    from memorysite.api import api
    from memorysite.mem0 import urls as mem0

    return {
        "/v1": json.loads(json.dumps(api.get_openapi_schema())),
        "/mem0": json.loads(json.dumps(mem0.api.get_openapi_schema(path_prefix="/mem0/"))),
        "/api": json.loads(rest.openapi_document()),
    }


def keep(folder, scratch):
    installation = Installation(
        scratch / "home",
        MEMORYSITE_SECRET_KEY=SECRET_KEY,
        MEMORYSITE_PRIVATE_TARGETS="127.0.0.1",
        MODEL_KEY="invented",
    )
    command = installation.command
    with installation.up() as service:
        login = command("demo")
        key = command("createkey", "demo", "default")["key"]
        command("setprivacy", "demo", "--recall-days", "36500")
        with service.client(key) as agent, service.client() as other:
            agent.post("/v1/memories", json=PINNED | {"pinned": True}).raise_for_status()
            # In a tenant with no memories, so that neither address is ever called.
            hook = other.post("/v1/webhooks", json={"url": installation.url}).json()
            other.patch(f"/v1/webhooks/{hook['id']}", json={"is_active": False}).raise_for_status()
        model = ("openai/invented", "--base-url", installation.url, "--api-key-env", "MODEL_KEY")
        command("setmodel", "main", *model)
        command("reflect", "demo")
        command("exportmemories", "demo", str(scratch / "export.jsonl"))
        command("backup", str(folder / "backup.zip"))
    (folder / "access.json").write_text(json.dumps(login | {"key": key}, indent=2) + "\n")
    (folder / "export.jsonl.gz").write_bytes(gzip.compress((scratch / "export.jsonl").read_bytes()))
    (folder / "openapi.json.gz").write_bytes(gzip.compress(json.dumps(schemas()).encode()))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    (release := FOLDER / version("memorysite")).mkdir()
    with TemporaryDirectory() as temporary:
        keep(release, Path(temporary))
