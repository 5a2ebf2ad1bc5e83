"""An SMTP server on loopback, which keeps what it is given."""

import base64
import email
import email.policy
import queue
import re
import threading
from contextlib import contextmanager
from socketserver import StreamRequestHandler, ThreadingTCPServer

from django.conf import settings

SENDER = "Memorysite <memory@example.com>"
PUBLIC_URL = "https://memory.example"


class _Conversation(StreamRequestHandler):
    def say(self, line):
        self.wfile.write(f"{line}\r\n".encode())

    def handle(self):
        self.say("220 ready")
        recipients = []
        while line := self.rfile.readline():
            verb, _, rest = line.decode().strip().partition(" ")
            match verb.upper():
                case "EHLO":
                    self.say("250-here\r\n250-STARTTLS\r\n250 AUTH PLAIN")
                case "STARTTLS":
                    self.say("220 go on")
                    self.request = self.server.tls.wrap_socket(self.request, server_side=True)
                    self.setup()
                case "AUTH":
                    self.server.login = base64.b64decode(rest.split()[1]).decode().split("\0")[1:]
                    self.say("235 welcome")
                case "RCPT" if self.server.refuses:
                    self.say("550 no such mailbox")
                case "RCPT":
                    recipients.append(re.search("<(.*)>", rest)[1])
                    self.say("250 ok")
                case "DATA":
                    self.say("354 go on")
                    data = b"".join(iter(self.rfile.readline, b".\r\n"))
                    message = email.message_from_bytes(data, policy=email.policy.default)
                    self.server.received.put((recipients, message))
                    self.say("250 kept")
                case "QUIT":
                    return self.say("221 bye")
                case _:
                    self.say("250 ok")
        return None


class Inbox(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.received = queue.Queue()
        self.refuses = False
        self.login = None
        self.tls = None  # a context, for STARTTLS

    def link_for(self, address):
        """The link in the next message, which must be to this address alone."""
        recipients, message = self.received.get(timeout=30)
        assert (recipients, message["To"], message["From"]) == ([address], address, SENDER)
        [link] = re.findall(r"https?://\S+", message.get_content())
        return link


@contextmanager
def receiving_mail(monkeypatch, public_url=PUBLIC_URL):
    with Inbox() as inbox:
        threading.Thread(target=inbox.serve_forever, args=[0.01], daemon=True).start()
        url = f"smtp://post:p%40ss@127.0.0.1:{inbox.server_address[1]}"
        for name, value in {"smtp_url": url, "mail_from": SENDER, "public_url": public_url}.items():
            monkeypatch.setattr(settings.CONFIG, name, value)
        yield inbox
        inbox.shutdown()
