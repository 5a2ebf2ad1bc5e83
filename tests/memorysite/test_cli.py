import pytest

from tests.service import free_port, sentence


def test_help_needs_no_home_and_makes_none(installation):
    result = installation.run("help")
    assert {"up", "doctor", "migrate"} <= set(result.stdout.split())
    assert not installation.home.path.exists()


def test_a_bad_setting_is_named(installation):
    assert sentence(installation.run("up", MEMORYSITE_PORT="eighty")).startswith("MEMORYSITE_PORT ")


@pytest.mark.parametrize("command", [["migrate"], ["createtenant", "acme"]])
def test_a_command_before_the_first_start_points_to_up(installation, command):
    assert "`memorysite up`" in sentence(installation.run(*command))
    assert not installation.home.path.exists()


def test_an_unreachable_database_is_reported_without_its_password(installation):
    url = f"postgresql://ada:hunter2@127.0.0.1:{free_port()}/memories"
    said = sentence(installation.run("migrate", DATABASE_URL=url))
    assert "DATABASE_URL" in said
    assert "hunter2" not in said
