"""Input past each limit, sent to processes that have little memory to spare."""

import re
import resource
import time
from contextlib import closing

import psutil
import pytest

from tenants import limits
from tests.memories.documents import files
from tests.service import Installation, eventually, is_alive
from tests.transfer.formats.samples import repacked, zipped

SPARE_BYTES = 384 * 1024**2
MEBIBYTE = bytes(1024**2)
WORD = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'


def nested(depth, key="a"):
    return {key: nested(depth - 1, key)} if depth else {}


def filling(unit, size=limits.BODY_BYTES - 100):
    return unit * (size // len(unit))


def word(body):
    return repacked(files.word("Tea"), "word/document.xml", lambda _: body)


def upload(name, data):
    return {"files": {"file": (name, data)}}


PAST = {
    "body": lambda: ("/memories", {"content": MEBIBYTE * 40}),
    "body in chunks": lambda: ("/memories", {"content": iter([MEBIBYTE] * 40)}),
    "values": lambda: ("/memories", {"content": '{"tags": [' + filling("[{}],") + "0]}"}),
    "body depth": lambda: ("/memories", {"content": filling('{"a":', 500_000)}),
    "text": lambda: ("/memories", {"json": {"content": filling("tea ")}}),
    "metadata size": lambda: (
        "/memories",
        {"json": {"content": "a", "metadata": {"a": filling("b")}}},
    ),
    "metadata depth": lambda: ("/memories", {"json": {"content": "a", "metadata": nested(20)}}),
    "batch": lambda: ("/memories/batch", {"json": {"memories": [{"content": "a"}] * 90_000}}),
    "query": lambda: ("/search", {"json": {"query": filling("tea ")}}),
    "filter depth": lambda: ("/search", {"json": {"query": "a", "filter": nested(20, "NOT")}}),
    "filter": lambda: ("/search", {"json": {"query": "a", "filter": {"OR": [{"a": 1}] * 90_000}}}),
    "upload": lambda: ("/documents", upload("a.txt", b"a" * 2 * limits.DOCUMENT_BYTES)),
    "unpacked size": lambda: ("/documents", upload("a.docx", word(MEBIBYTE * 200))),
    "pages": lambda: ("/documents", upload("a.pdf", files.pdf(*[["A"]] * 1_001))),
    **{
        f"characters in {name}": lambda name=name, unit=unit: (
            "/documents",
            upload(name, filling(unit, limits.DOCUMENT_BYTES)),
        )
        for name, unit in [("a.txt", b"a\n\n"), ("a.md", b"- a\n"), ("a.html", b"<p>a")]
    },
    "characters in a.docx": lambda: (
        "/documents",
        upload(
            "a.docx",
            word(
                f"{WORD}<w:body>"
                + filling("<w:p><w:r><w:t>teas</w:t></w:r></w:p>", limits.DOCUMENT_BYTES * 2)
                + "</w:body></w:document>"
            ),
        ),
    ),
    "import unpacked": lambda: (
        "/imports",
        upload("a.zip", zipped({"a.json": b"[" + b" " * 10**8})),
    ),
}


@pytest.fixture(scope="module")
def capped(tmp_path_factory, parser):
    """A client, and the processes that must outlast what it sends."""
    with Installation(tmp_path_factory.mktemp("limits") / "home").up() as service:
        client = service.client()
        said = {"session_id": "s", "messages": [{"role": "user", "content": "I like tea"}]}
        for path, body in [("/messages", said), ("/documents", {"name": "a.md", "content": "Tea"})]:
            assert outcome(client, path, {"json": body}) == ""  # and so the models are loaded
        pids = service.pids()
        processes = [*psutil.Process(pids["web"]).children(), psutil.Process(pids["worker"])]
        for process in processes:
            cap = process.memory_info().data + SPARE_BYTES
            process.rlimit(resource.RLIMIT_DATA, (cap, cap))
        with closing(client):
            yield client, processes


def outcome(client, path, options):
    """Why it was refused, at once or by its job."""
    answer = client.post(f"/v1{path}", **options).json()
    if "job_id" not in answer:
        assert answer["status"] in (413, 422), answer
        return answer["detail"]
    job = f"/v1/jobs/{answer['job_id']}"
    eventually(lambda: any(map(client.get(job).json().get, ("finished_at", "error"))))
    if path == "/imports":
        return client.get(f"/v1/imports/{answer['id']}").json()["error"]
    return client.get(job).json()["error"] or ""


@pytest.mark.parametrize("limit", PAST)
def test_it_is_refused_with_the_limit_named(capped, limit):
    client, processes = capped
    path, options = PAST[limit]()
    started = time.monotonic()
    reason = outcome(client, path, options)
    print(f"\n{limit}: {time.monotonic() - started:.2f} s: {reason}")
    assert re.search(r"\d", reason), reason
    assert all(map(is_alive, processes))
