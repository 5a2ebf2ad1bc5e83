"""The URLs that docs/security.md gives. Each works over TLS, and refuses a wrong certificate."""

import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import redis

from memorysite.runtime.home import OWNER_ROLE, SOCKET_PORT
from tenants import mail
from tenants.errors import Unavailable
from tests import certificates, stores
from tests.mail_server import receiving_mail
from tests.outside import Outside
from tests.service import Installation, sentence

WAKE_A_WORKER = "from memorysite.celery import app; app.send_task('any', retry=False)"


@pytest.fixture
def certificate(tmp_path):
    return certificates.self_signed("localhost", tmp_path)


def test_postgresql(database, certificate, tmp_path):
    outside = Outside(database, tmp_path / "home")
    socket = database.socket / f".s.PGSQL.{SOCKET_PORT}"
    with certificates.in_front_of(socket, certificate) as port:

        def run(*arguments, host):
            options = f"sslmode=verify-full&sslrootcert={certificate}"
            url = f"postgresql://{{}}@{host}:{port}/{outside.name}?{options}"
            return outside.installation.run(
                *arguments,
                DATABASE_URL=url.format(outside.name),
                MEMORYSITE_MIGRATION_DATABASE_URL=url.format(OWNER_ROLE),
            )

        assert "certificate" in sentence(run("migrate", host="127.0.0.1"))
        for command in (["migrate"], ["backup", str(tmp_path / "backup")]):
            done = run(*command, host="localhost")
            assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("address", "is_trusted", "is_sent"),
    [
        ("localhost:{port}/0", True, True),
        ("localhost:{port}/0", False, False),
        ("127.0.0.1:{port}/0", True, False),
        ("localhost:{port}/0?ssl_ca_certs={certificate}", False, True),
        ("localhost:{port}/0?ssl_cert_reqs=none", False, True),
    ],
)
def test_the_broker(certificate, tmp_path, address, is_trusted, is_sent):
    with (
        stores.valkey(tmp_path / "valkey.log") as valkey,
        certificates.in_front_of(urlsplit(valkey.url).port, certificate) as port,
        redis.Redis.from_url(valkey.url) as behind,
    ):
        url = "rediss://" + address.format(port=port, certificate=certificate)
        trust = {"SSL_CERT_FILE": str(certificate)} if is_trusted else {}
        ours = Installation(tmp_path, REDIS_URL=url, MEMORYSITE_SECRET_KEY="k" * 32, **trust)
        command = [sys.executable, "-c", WAKE_A_WORKER]
        done = subprocess.run(command, env=ours.environment, capture_output=True, text=True)
        assert behind.llen("quick") == is_sent, done.stderr
        assert ("certificate verify failed" in done.stderr) != is_sent


@pytest.mark.parametrize("scheme", ["smtps", "smtp+starttls"])
def test_mail(scheme, certificate, monkeypatch, settings):
    with (
        receiving_mail(monkeypatch) as inbox,
        certificates.in_front_of(inbox.server_address[1], certificate) as front,
    ):
        inbox.tls = certificates.serving(certificate)
        port = front if scheme == "smtps" else inbox.server_address[1]
        monkeypatch.setattr(settings.CONFIG, "smtp_url", f"{scheme}://post:secret@localhost:{port}")
        letter = "ann@example.com", "reset", {"link": "https://memory.example/a"}
        with pytest.raises(Unavailable):
            mail.send(*letter)
        assert inbox.login is None
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        mail.send(*letter)
        assert inbox.link_for("ann@example.com") == "https://memory.example/a"
