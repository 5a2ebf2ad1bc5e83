import pytest

from tests.service import Installation, free_port, sentence


@pytest.fixture
def unused(tmp_path):
    return Installation(tmp_path / "home")


def test_help_needs_no_home_and_makes_none(unused):
    result = unused.run("help")
    assert {"up", "doctor", "migrate"} <= set(result.stdout.split())
    assert not unused.home.path.exists()


def test_a_bad_setting_is_named(unused):
    assert sentence(unused.run("up", MEMORYSITE_PORT="eighty")).startswith("MEMORYSITE_PORT ")


@pytest.mark.parametrize("command", [["migrate"], ["createtenant", "acme"]])
def test_a_command_before_the_first_start_points_to_up(unused, command):
    assert "`memorysite up`" in sentence(unused.run(*command))
    assert not unused.home.path.exists()


def test_an_unreachable_database_is_reported_without_its_password(unused):
    url = f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/memories"
    said = sentence(unused.run("migrate", DATABASE_URL=url))
    assert "DATABASE_URL" in said
    assert "hunter2" not in said
