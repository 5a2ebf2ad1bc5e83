import pytest

pytest.register_assert_rewrite("tests.cast")
pytest_plugins = ["tests.database"]


@pytest.fixture
def cast(database):
    from tests.cast import Cast

    return Cast()
