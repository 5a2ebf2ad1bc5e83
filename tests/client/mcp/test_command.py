"""`memorysite-mcp`: its flags, how it starts, and its page of the manual."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from memorysite.runtime import network
from memorysite_client.agents.subject import repository_subject
from memorysite_client.mcp import cli
from tests import manual
from tests.client.mcp.host import PROGRAM, connected, over_stdio
from tests.service import eventually, free_port


def test_a_repository_is_the_subject(home, api, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/HEAD").write_text("ref: refs/heads/main\n")
    (tmp_path / "src").mkdir()
    with connected(over_stdio(home, "--repository", cwd=tmp_path / "src")) as model:
        stored = model.call("remember", content="Releases are cut on Tuesdays")
    assert api.get(stored["id"]).user_id == repository_subject(tmp_path)


def test_claude_codes_project_comes_before_the_working_folder(tmp_path, monkeypatch):
    def subject(*path):
        return cli._parse(["--repository", *path]).repository

    project, other = tmp_path / "shop", tmp_path / "other"
    project.mkdir()
    other.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project))
    assert subject() == repository_subject(project)
    assert subject(str(other)) == repository_subject(other)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "")
    assert subject() == repository_subject(tmp_path)


def test_it_starts_without_the_service_and_finds_it_later(home, tmp_path, user_id):
    with connected(over_stdio(tmp_path, "--user-id", user_id)) as model:
        assert "Start one with `memorysite up`" in model.error("recall", query="bees")
        stopped = f"http://127.0.0.1:{free_port()}"
        (tmp_path / "local.json").write_text(json.dumps({"url": stopped, "key": "ms_key"}))
        assert f"{stopped} did not answer" in model.error("remember", content="Ada keeps bees")
        (tmp_path / "local.json").write_text((home / "local.json").read_text())
        assert model.call("remember", content="Ada keeps bees")["user_id"] == user_id


def test_up_restarts_it_and_doctor_reports_it(running):
    killed = running.service.pids()["mcp"]
    psutil.Process(killed).kill()
    eventually(lambda: running.service.pids().get("mcp") not in (None, killed))
    eventually(lambda: network.is_ready(f"http://127.0.0.1:{running.mcp_port}"))
    report = running.service.installation.run("doctor", "--json", MEMORYSITE_MCP_PORT="")
    checks = {check["name"]: check for check in json.loads(report.stdout)["checks"]}
    assert checks["mcp"]["detail"] == f"Ready at http://127.0.0.1:{running.mcp_port}/mcp."
    assert checks["local key"]["state"] == "on"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--user-id", ""], "not blank"),
        (["--user-id", "ada", "--repository"], "not allowed with"),
        (["--repository", ""], "there is no folder"),
        (["--url", "localhost:8000"], "must look like"),
        (["--port", "8001"], "need --http"),
        (["--http", "--port", "70000"], "from 1 to 65535"),
    ],
)
def test_bad_flags_are_refused(capsys, flags, complaint):
    with pytest.raises(SystemExit):
        cli.main(flags)
    assert complaint in capsys.readouterr().err


def test_a_taken_port_gets_one_sentence(running):
    with pytest.raises(SystemExit, match="Address already in use"):
        cli.main(["--http", "--port", str(running.mcp_port)])


def test_a_missing_extra_gets_one_sentence():
    script = "import sys; sys.modules['mcp'] = None; import memorysite_client.mcp.__main__"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert "memorysite-client[mcp]" in line


def test_the_manuals_code_runs(running, tmp_path):
    address = f"http://127.0.0.1:{running.mcp_port}/mcp"
    printed = manual.run_page("mcp.md", "python", running, tmp_path, MCP_URL=address)
    assert printed.splitlines() == ["Ada prefers aisle seats"] * 2


def test_the_manuals_settings_name_the_program_and_its_flags():
    [settings] = manual.blocks("mcp.md", "json")
    entry = json.loads(settings)["mcpServers"]["memorysite"]
    assert os.path.basename(entry["command"]) == os.path.basename(PROGRAM)
    assert cli._parse(entry["args"]).user_id == "ada"
