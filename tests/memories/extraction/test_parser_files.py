"""Fetching and loading the parser's pipeline."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest

from memories import installs
from memories.extraction.parser import DEFAULT_PARSER, canonical_name, files, is_ready, load
from tenants.errors import Unavailable

COMMIT = "c" * 40
# In a process of its own, since the hub's client reads its address when it is imported.
FETCH = """
import pathlib, sys
from memories import installs
from memories.extraction import parser
from tenants.errors import Unavailable

installs.cache_folder = lambda: pathlib.Path(sys.argv[1])
try:
    parser.fetch(sys.argv[2])
except Unavailable as error:
    sys.exit(str(error))
assert "spacy" not in sys.modules
"""


class Hub(BaseHTTPRequestHandler):
    """Serves `server.files` as any repository, or refuses if there are none."""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        served, path = self.server.files, unquote(urlsplit(self.path).path)
        self.server.paths.append(path)
        if "/resolve/" in path:
            body = served[path.partition("/resolve/")[2].partition("/")[2]]
        elif "/tree/" in path:
            entries = [
                {"type": "file", "path": name, "size": len(content), "oid": digest(content)}
                for name, content in served.items()
            ]
            body = json.dumps(entries).encode()
        else:
            siblings = [{"rfilename": name} for name in served]
            body = json.dumps({"id": "a/b", "sha": COMMIT, "siblings": siblings}).encode()
        self.send_response(200 if served else 403)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{digest(body)}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def log_message(self, *arguments):
        """Keep test output quiet."""


def digest(content):
    return hashlib.sha1(content).hexdigest()


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.paths = {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def real_folder(parser):
    return files.find(DEFAULT_PARSER)


@pytest.fixture
def fetch(real_folder, hub, tmp_path, monkeypatch):
    """Fetch into an empty cache, with only the programs in `tmp_path` on PATH."""
    cache = tmp_path / "cache"
    monkeypatch.setattr(installs, "cache_folder", lambda: cache)
    environment = os.environ | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "0",
        "NO_PROXY": "127.0.0.1",
        "PATH": str(tmp_path),
    }
    return lambda name: subprocess.run(
        [sys.executable, "-c", FETCH, cache, name], env=environment, capture_output=True, text=True
    )


def provide_conda(folder, script):
    tool = folder / "micromamba"
    tool.write_text(f"#!{sys.executable}\nimport pathlib, sys\n{script}\n")
    tool.chmod(0o755)


def test_a_pipeline_comes_from_the_hub_once(fetch, hub, real_folder):
    hub.files = {
        str(path.relative_to(real_folder)): path.read_bytes()
        for path in real_folder.rglob("*")
        if path.is_file() and not str(path.relative_to(real_folder)).startswith(".")
    } | {"copy.whl": b"unwanted"}
    assert not is_ready("acme/english")
    result = fetch("acme/english")
    assert result.returncode == 0, result.stderr
    assert not any(path.endswith(".whl") for path in hub.paths)
    assert load("acme/english").nlp("Dogs bark")[0].dep_

    hub.paths.clear()
    assert fetch("acme/english").returncode == 0
    assert hub.paths == []


def test_the_default_comes_from_conda_forge_when_the_hub_refuses(fetch, tmp_path):
    provide_conda(
        tmp_path,
        "assert {'--no-deps', 'conda-forge'} <= set(sys.argv)\n"
        "folder = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], 'en_core_web_sm/3.8')\n"
        "folder.mkdir(parents=True)\n"
        "(folder / 'config.cfg').touch()",
    )
    assert fetch(DEFAULT_PARSER).returncode == 0
    assert is_ready(DEFAULT_PARSER)


@pytest.mark.parametrize(
    ("name", "conda", "remedy"),
    [
        (DEFAULT_PARSER, None, "Put micromamba, mamba or conda on PATH"),
        (DEFAULT_PARSER, "sys.exit(1)", "Check the network"),
        ("acme/english", None, "Check the name"),
    ],
)
def test_a_failed_fetch_gives_the_remedy(fetch, tmp_path, name, conda, remedy):
    if conda:
        provide_conda(tmp_path, conda)
    assert remedy in fetch(name).stderr
    assert not is_ready(name)


def test_a_repository_of_another_kind_is_refused(fetch, hub):
    hub.files = {"README.md": b"Not a parser"}
    assert "not a spaCy pipeline" in fetch("acme/english").stderr
    assert not is_ready("acme/english")


def test_loading_never_downloads():
    with pytest.raises(Unavailable, match="memorysite up"):
        load("acme/absent")


def test_a_process_loads_a_parser_once(parser):
    assert load(DEFAULT_PARSER) is parser


def test_a_damaged_folder_is_unavailable(tmp_path):
    (tmp_path / "config.cfg").write_text("nonsense")
    with pytest.raises(Unavailable, match="could not be loaded"):
        load(canonical_name(str(tmp_path)))


def test_a_pipeline_that_does_not_parse_english_is_unavailable(tmp_path):
    import spacy

    spacy.blank("de").to_disk(tmp_path)
    with pytest.raises(Unavailable, match="does not parse English"):
        load(str(tmp_path))


def test_a_name_is_a_hub_name_or_a_pipelines_folder(real_folder, tmp_path):
    assert canonical_name(f" {real_folder}/ ") == str(real_folder.resolve())
    with pytest.raises(ValueError, match="hub name"):
        canonical_name(str(tmp_path))
