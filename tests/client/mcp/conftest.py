import pytest

from memorysite_client import Client


@pytest.fixture(autouse=True)
def home(running, monkeypatch):
    path = running.service.installation.home.path
    monkeypatch.setenv("MEMORYSITE_HOME", str(path))
    monkeypatch.delenv("MEMORYSITE_URL", raising=False)
    monkeypatch.delenv("MEMORYSITE_API_KEY", raising=False)
    return path


@pytest.fixture
def api(running):
    with Client(running.url, running.key) as client:
        yield client
