"""Sending files to be imported, by each way in."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests import commands
from tests.cast import ok


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def as_file(data, name="rows.jsonl"):
    return SimpleUploadedFile(name, data if isinstance(data, bytes) else as_lines(data))


def upload(caller, data, *, name="rows.jsonl", headers=None, **fields):
    form = {"file": as_file(data, name), **fields}
    return caller.client.post("/v1/imports", form, headers=headers)


def state(caller, started):
    return ok(caller.get(f"/imports/{started['id']}"))


def imported(cast, caller, data, **fields):
    """The import, once the worker is done with it."""
    started = ok(upload(caller, data, **fields))
    cast.run_jobs()
    return state(caller, started)


def command(cast, path, *flags):
    return commands.run("importmemories", cast.slug, path, *flags)


def counts(outcome):
    return outcome["imported"], outcome["skipped"], outcome["error_count"]


def faults(outcome):
    """The field that each bad row is refused for, by line."""
    return {each["line"]: each["problem"].partition(":")[0] for each in outcome["errors"]}


def said(content, **fields):
    return {"role": "user", "session_id": "chat", "content": content, **fields}
