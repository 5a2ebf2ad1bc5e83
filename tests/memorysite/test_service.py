"""`memorysite service`, in a home folder of its own and with stand-ins for the managers."""

import io
import json
import os
import plistlib
import re
import shlex
import stat
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.core.management import call_command

from memorysite import config
from memorysite.runtime.errors import StartError
from memorysite.runtime.service import launchd
from memorysite.runtime.service.systemd import Systemd
from tests.service import Installation, free_port

AWKWARD = 'it\'s 100% "odd" \\ $HOME `id` <&> é\n second line\\'
# Where a real `up` finds the programs and models that are on this machine already.
SURROUNDINGS = {name: os.environ[name] for name in ("HOME", "PATH") if name in os.environ}
# Each keeps its state in files beside it, and uses nothing but the shell's own commands.
PRELUDE = """#!/bin/sh
here=${0%/*}
echo "$*" >> "$here/calls"
[ -e "$here/unreachable" ] && { echo "Failed to connect to bus" >&2; exit 1; }
"""
STAND_INS = {
    "systemctl": """
case $2 in
  start|restart) echo yes > "$here/running" ;;
  disable) : > "$here/running" ;;
  is-active) [ -s "$here/running" ] || exit 3 ;;
esac
""",
    "launchctl": """
case $1 in
  print) [ -s "$here/loaded" ] || exit 113 ;;
  bootstrap)
    [ -s "$here/stopping" ] && { : > "$here/stopping"; exit 5; }
    [ -s "$here/loaded" ] && exit 5
    echo yes > "$here/loaded"; echo yes > "$here/running" ;;
  kickstart) echo yes > "$here/running" ;;
  bootout)
    [ -s "$here/loaded" ] || exit 3
    : > "$here/loaded"; : > "$here/running"; echo yes > "$here/stopping" ;;
  list)
    [ -s "$here/running" ] && pid=4242 || pid=-
    printf 'PID\\tStatus\\tLabel\\n7\\t0\\tother\\n%s\\t0\\tlocal.memorysite\\n' $pid ;;
esac
""",
}


@dataclass
class Machine:
    user: Path
    programs: Path

    def service(self, *arguments):
        """The exit status and the output."""
        output = io.StringIO()
        try:
            call_command("service", *arguments, stdout=output)
        except SystemExit as ending:
            return ending.code, output.getvalue()
        return 0, output.getvalue()

    def report(self, *arguments):
        return json.loads(self.service(*arguments, "--json")[1])

    def calls(self):
        """Those since the last look."""
        lines = (self.programs / "calls").read_text().splitlines()
        (self.programs / "calls").unlink()
        return lines

    def files(self):
        return {path: path.read_bytes() for path in self.user.rglob("*") if path.is_file()}


@pytest.fixture(params=STAND_INS)
def machine(request, tmp_path, monkeypatch):
    user, programs = tmp_path / "Ann O'Neil [50%]", tmp_path / "bin"
    programs.mkdir()
    (programs / request.param).write_text(PRELUDE + STAND_INS[request.param])
    (programs / request.param).chmod(0o755)
    for name in [*config.variables(), "XDG_CONFIG_HOME"]:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("PATH", str(programs))  # so the machine's own manager cannot be found
    monkeypatch.setenv("MEMORYSITE_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(launchd, "RETRY_SECONDS", 0)
    return Machine(user, programs)


under_systemd = pytest.mark.parametrize("machine", ["systemctl"], indirect=True)
under_launchd = pytest.mark.parametrize("machine", ["launchctl"], indirect=True)


def unit_value(name):
    return re.search(rf"^{name}=(.*)$", Systemd().path.read_text(), re.MULTILINE)[1]


def unit_command():
    return shlex.split(unit_value("ExecStart").replace("%%", "%").replace("$$", "$"))


def stops(calls):
    return [call for call in calls if re.search("restart|bootout|disable", call)]


def test_install_status_and_uninstall(machine, tmp_path):
    assert machine.service("status") == (
        3,
        "The service is not installed. Run `memorysite service install`.\n",
    )
    file = Path(machine.report("install")["file"])
    assert file.is_relative_to(machine.user)
    assert machine.service("status")[0] == 0

    (tmp_path / "data").mkdir()
    assert f"Its data stays in {tmp_path / 'data'}." in machine.service("uninstall")[1]
    assert (tmp_path / "data").exists()
    assert not (machine.programs / "running").read_text()
    assert [path.name for path in machine.files()] in ([], ["memorysite.log"])
    assert machine.service("uninstall") == (0, "The service is not installed.\n")


def test_repeating_an_install_changes_and_stops_nothing(machine):
    assert machine.report("install")["changed"]
    before, _ = machine.files(), machine.calls()
    assert not machine.report("install")["changed"]
    assert machine.files() == before
    assert not stops(machine.calls())


def test_a_stopped_service_is_reported_and_started_by_another_install(machine):
    machine.service("install")
    (machine.programs / "running").write_text("")
    status, text = machine.service("status")
    assert (status, text.splitlines()[0]) == (3, "The service is not running.")
    machine.service("install")
    assert machine.report("status")["running"]


def test_new_settings_restart_it_and_lost_ones_are_named(machine, monkeypatch):
    monkeypatch.setenv("MEMORYSITE_WEB_THREADS", "8")
    machine.service("install")
    machine.calls()
    monkeypatch.delenv("MEMORYSITE_WEB_THREADS")
    assert "It no longer has these: MEMORYSITE_WEB_THREADS." in machine.service("install")[1]
    assert stops(machine.calls())
    assert machine.report("status")["running"]


def test_secrets_are_for_the_user_alone_and_others_stay_behind(machine, monkeypatch):
    monkeypatch.setenv("MEMORYSITE_SECRET_KEY", "hunter2")
    monkeypatch.setenv("PROVIDER_KEY", "hunter3")
    monkeypatch.setenv("UNRELATED_TOKEN", "hunter4")
    _, text = machine.service("install", "--env", "PROVIDER_KEY")
    written = b"".join(machine.files().values())
    assert re.findall(rb"hunter\d", written) == [b"hunter2", b"hunter3"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in machine.files()} == {0o600}
    assert "hunter" not in text + "".join(machine.calls())


def test_status_speaks_of_the_installed_home(machine, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMORYSITE_HOME", AWKWARD)
    machine.service("install")
    monkeypatch.delenv("MEMORYSITE_HOME")
    assert f"Home:  {tmp_path / AWKWARD}\n" in machine.service("status")[1]


def test_a_manager_that_cannot_be_reached_leaves_nothing_behind(machine):
    (machine.programs / "unreachable").touch()
    with pytest.raises(StartError, match="failed: Failed to connect to bus"):
        machine.service("install")
    assert not machine.files()


@under_systemd
@pytest.mark.parametrize(
    ("name", "complaint"),
    [("ABSENT", "ABSENT is not set"), ("KEY=hunter2", "name alone"), ("BELL", "BELL has control")],
)
def test_a_variable_that_cannot_be_taken_along_is_refused(machine, monkeypatch, name, complaint):
    monkeypatch.setenv("BELL", "hunter2\a")
    with pytest.raises(StartError, match=complaint) as refusal:
        machine.service("install", "--env", name)
    assert "hunter2" not in str(refusal.value)
    assert not machine.files()


@under_systemd
def test_without_a_manager_it_says_so(machine):
    (machine.programs / "systemctl").unlink()
    with pytest.raises(StartError, match="Neither systemctl nor launchctl"):
        machine.service("status")


@under_systemd
@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_someone_elses_unit_is_left_alone(machine, action):
    Systemd().path.parent.mkdir(parents=True)
    Systemd().path.write_text("[Service]\nExecStart=/bin/true\n")
    with pytest.raises(StartError, match="was not written by this command"):
        machine.service(action)
    assert unit_value("ExecStart") == "/bin/true"


@under_systemd
def test_systemd_gets_values_whole_from_a_file_apart_from_the_unit(machine, monkeypatch):
    monkeypatch.setenv("ODD", AWKWARD)
    machine.service("install", "--env", "ODD", "--mcp")
    assert "--user enable memorysite.service" in machine.calls()
    assert "odd" not in Systemd().path.read_text()
    assert unit_value("EnvironmentFile").endswith(
        r"/Ann O'Neil \[50%%]/.config/memorysite/service.env"
    )
    # systemd.exec(5) gives double quotes in this file the meaning that a shell does.
    script = '. "$HOME/.config/memorysite/service.env"; printf %s "$MEMORYSITE_MCP_PORT $ODD"'
    read = subprocess.check_output(["/bin/sh", "-c", script], env={"HOME": str(machine.user)})
    assert read.decode() == f"8001 {AWKWARD}"


@under_systemd
@pytest.mark.parametrize("folder", ["plain", "with space 100%h", 'o\'neil "x" \\ $HOME ${HOME}'])
def test_the_unit_runs_a_program_in_any_folder(machine, tmp_path, folder):
    program = tmp_path / folder / "python"
    program.parent.mkdir()
    program.symlink_to("/bin/echo")
    Systemd().install([str(program), "up"], {})
    assert not re.search("[%$]", re.sub(r"%%|\$\$", "", unit_value("ExecStart")))
    assert not re.search(r"""["'\\$]""", unit_command()[0])
    assert subprocess.check_output(unit_command()) == b"up\n"


@under_launchd
def test_launchd_gets_a_property_list_with_values_whole(machine, monkeypatch):
    monkeypatch.setenv("ODD", AWKWARD)
    file = Path(machine.report("install", "--env", "ODD")["file"])
    agent = plistlib.loads(file.read_bytes())
    assert file == machine.user / "Library/LaunchAgents" / f"{agent['Label']}.plist"
    assert agent["EnvironmentVariables"]["ODD"] == AWKWARD
    assert agent["ProgramArguments"][0] == sys.executable
    assert agent["RunAtLoad"]
    assert f"bootstrap gui/{os.getuid()} {file}" in machine.calls()


@under_systemd
def test_the_unit_serves_and_status_shows_the_login_that_the_log_lacks(machine, tmp_path):
    installation = Installation(tmp_path / "data", MEMORYSITE_MCP_PORT=str(free_port()))
    assert installation.run("service", "install").returncode == 0
    assert "is starting" in machine.service("status")[1]

    environment = Systemd().environment() | SURROUNDINGS
    with installation.launch(unit_command(), environment) as service:
        status = installation.run("service", "status").stdout
        assert f"The service is ready at {installation.url}." in status
        key = re.search(r"API key: +(\S+)", status)[1]
        with service.client(key) as client:
            assert client.get("/v1/users").status_code == 200
        assert "MCP is served at" in service.output
        assert not re.search("Password|ms_", service.output)
        assert key not in machine.service("status")[1]
        assert service.stop() == 0


@under_systemd
def test_an_mcp_server_that_could_not_start_is_refused(machine, monkeypatch):
    monkeypatch.setenv("MEMORYSITE_MCP_PORT", "8000")
    with pytest.raises(StartError, match="must differ"):
        machine.service("install")
    monkeypatch.delenv("MEMORYSITE_MCP_PORT")
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(StartError, match=r"install memorysite-client\[mcp\]"):
        machine.service("install", "--mcp")
