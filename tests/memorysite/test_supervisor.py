import subprocess

import psutil

from memorysite.runtime.errors import StartError
from memorysite.runtime.supervisor import Program, Supervisor, next_delay
from tests.service import eventually, is_alive


def shell(name, script, **options):
    return Program(
        name, lambda: subprocess.Popen(["sh", "-c", script], start_new_session=True), **options
    )


def test_delays_double_up_to_a_limit_and_start_over_after_a_healthy_run():
    delays = [0]
    for _ in range(7):
        delays.append(next_delay(delays[-1], lifetime=1))
    assert delays[1:] == [0.5, 1, 2, 4, 8, 15, 15]
    assert next_delay(15, lifetime=60) == 0.5


def test_a_crashed_child_takes_its_own_children_with_it_and_returns(capsys):
    with Supervisor() as supervisor:
        supervisor.start(shell("web", "sleep 600 & wait"))
        child = psutil.Process(supervisor.pids()["web"])
        [grandchild] = eventually(child.children)
        child.kill()
        eventually(
            lambda: supervisor.tend() or supervisor.pids().get("web") not in (None, child.pid)
        )
        eventually(lambda: not is_alive(grandchild))
    assert "The web process ended with signal 9" in capsys.readouterr().err


def test_a_restart_that_fails_is_tried_again(capsys):
    attempts = []

    def launch():
        attempts.append(None)
        if len(attempts) == 2:
            raise StartError("no room")
        return subprocess.Popen(["true"], start_new_session=True)

    with Supervisor() as supervisor:
        supervisor.start(Program("database", launch))
        eventually(lambda: supervisor.tend() or len(attempts) == 3)
    assert "could not start (no room); restarting it in 1 s" in capsys.readouterr().err


def test_the_database_stops_last_and_a_stubborn_child_is_killed(tmp_path):
    order = tmp_path / "order"

    def polite(name, **options):
        return shell(name, f"trap 'echo {name} >> {order}; exit' TERM; sleep 600 & wait", **options)

    with Supervisor() as supervisor:
        supervisor.start(polite("database", stops_last=True))
        supervisor.start(polite("web"))
        supervisor.start(shell("worker", "trap '' TERM; sleep 600 & wait", grace_seconds=0.1))
        children = [psutil.Process(pid) for pid in supervisor.pids().values()]
        eventually(lambda: all(child.children() for child in children))
    assert order.read_text().split() == ["web", "database"]
    assert not any(map(is_alive, children))
