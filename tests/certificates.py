"""TLS for the servers that tests start: a certificate, and a front that ends TLS with it."""

import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from socketserver import BaseRequestHandler, ThreadingTCPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_POSTGRES_ASKS_FOR_TLS = 8  # bytes, in the clear


def self_signed(name, folder):
    """One file, with the certificate and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), 1)
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, folder / f"{name}.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path


def serving(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@contextmanager
def in_front_of(server, certificate):
    """Gives its port. The server is a port on loopback, or the path of PostgreSQL's socket."""
    is_postgres = not isinstance(server, int)

    class Relay(BaseRequestHandler):
        def handle(self):
            behind = socket.socket(socket.AF_UNIX if is_postgres else socket.AF_INET)
            with suppress(OSError), behind:
                if is_postgres:
                    self.request.recv(_POSTGRES_ASKS_FOR_TLS)
                    self.request.sendall(b"S")
                with serving(certificate).wrap_socket(self.request, server_side=True) as client:
                    behind.connect(str(server) if is_postgres else ("127.0.0.1", server))
                    _relay(client, behind)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as front:
        front.daemon_threads = True
        threading.Thread(target=front.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield front.server_address[1]
        finally:
            front.shutdown()


def _relay(client, behind):
    """On one thread, since a TLS socket cannot be shared by two."""
    while True:
        source = select.select([client, behind], [], [])[0][0]
        if not (data := source.recv(65536)):
            return
        (behind if source is client else client).sendall(data)
