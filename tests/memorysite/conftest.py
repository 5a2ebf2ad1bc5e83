import pytest

from tests.service import Installation


@pytest.fixture
def installation(tmp_path):
    """One that has never been started."""
    return Installation(tmp_path / "home")
