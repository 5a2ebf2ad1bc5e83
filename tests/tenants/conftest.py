import pytest

from tests.mail_server import receiving_mail


@pytest.fixture
def inbox(database, monkeypatch):
    with receiving_mail(monkeypatch) as inbox:
        yield inbox
