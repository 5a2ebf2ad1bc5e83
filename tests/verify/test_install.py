"""Installing as a user does: into a clean environment, outside the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from uv import find_uv_bin

from tests.service import Installation, eventually

ROOT = Path(__file__).parents[2]
USE_THE_CLIENT = """
import importlib.util, memorysite_client
assert not importlib.util.find_spec("django")
print(memorysite_client.Client().search("Which seat?", user_id="ann")[0].content)
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def repository(tmp_path):
    """The files as they are now, committed or not."""
    copy = tmp_path / "repository"
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).exists(), listed.splitlines()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-C", copy]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "--message", "All"]):
        run(*git, *step)
    return copy


def from_wheel(source, environment):
    """With uv and the locked versions, which is quick and the same every day."""
    uv, wheels = find_uv_bin(), environment.with_suffix(".wheels")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", wheels, cwd=source)
    locked = re.findall(r"^(\w.*) \\$", (ROOT / "requirements.lock").read_text(), re.MULTILINE)
    (constraints := wheels / "constraints.txt").write_text("\n".join(locked))
    run(uv, "venv", "--python", sys.executable, environment, cwd=wheels)
    wheel = next(wheels.glob("*.whl"))
    run(uv, "pip", "install", "--python", environment, "-c", constraints, wheel, cwd=wheels)


def from_git(source, environment):
    """With pip and the newest versions that are allowed, as the manual has it."""
    is_client = source.name == "client"
    url = (
        f"git+{source.parent.as_uri()}#subdirectory=client"
        if is_client
        else f"git+{source.as_uri()}"
    )
    run(sys.executable, "-m", "venv", environment)
    run(environment / "bin/pip", "install", url)


def pytest_generate_tests(metafunc):
    ways = [from_wheel, from_git] if metafunc.config.getoption("long") else [from_wheel]
    metafunc.parametrize("install", ways)


def test_it_serves_the_api_and_a_styled_console(install, repository, tmp_path, monkeypatch, parser):
    install(repository, tmp_path / "server")
    install(repository / "client", tmp_path / "client")
    shutil.rmtree(repository)
    monkeypatch.chdir(tmp_path)
    installation = Installation(tmp_path / "home")
    command = [tmp_path / "server/bin/memorysite", "up"]

    with installation.launch(command, installation.environment) as service, service.client() as api:
        said = {"role": "user", "content": "I prefer aisle seats."}
        body = {"user_id": "ann", "session_id": "s", "messages": [said]}
        job = api.post("/v1/messages", json=body).json()["job_id"]
        eventually(lambda: api.get(f"/v1/jobs/{job}").json()["status"] == "succeeded")
        assert "aisle" in api.get("/v1/profile", params={"user_id": "ann"}).text
        python = tmp_path / "client/bin/python"
        assert "aisle" in run(python, "-c", USE_THE_CLIENT, env=installation.environment)

        with httpx.Client(base_url=installation.url, follow_redirects=True, trust_env=False) as web:
            form = web.get("/admin/")
            login = {"username": service.printed("Login"), "password": service.printed("Password")}
            web.post(form.url, data=login | {"csrfmiddlewaretoken": web.cookies["csrftoken"]})
            pages = [
                web.get(path).text
                for path in ("/admin/", "/admin/graph/", "/v1/docs", "/api/docs/")
            ]
            assert "Overview" in pages[0]
            files = set(re.findall(r'"(/static/[^"]+)"', "".join(pages)))
            assert {"/static/console/console.css", "/static/console/graph.js"} <= files
            assert {web.get(each).status_code for each in files} == {200}
