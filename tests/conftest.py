import gc

import pytest

pytest.register_assert_rewrite("tests.cast")
pytest_plugins = ["tests.database", "tests.parser", "tests.running"]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run tests/verify at its full length")


def pytest_collection_modifyitems(items):
    """The longest first, or one of them would be left running alone at the end."""
    items.sort(key=lambda item: item.path.parent.name != "verify")


def pytest_collection_finish():
    """Or every full collection would walk through thousands of tests and all their modules."""
    gc.freeze()


@pytest.fixture(scope="session")
def is_long(pytestconfig):
    return pytestconfig.getoption("long")


@pytest.fixture
def cast(database):
    from tests.cast import Cast

    return Cast()


@pytest.fixture
def provider(monkeypatch):
    """A scripted model provider that LiteLLM is pointed at."""
    from tests.model_server import ModelServer

    with ModelServer() as server:
        server.point_litellm_here(monkeypatch)
        yield server
