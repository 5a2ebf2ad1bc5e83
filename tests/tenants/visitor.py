"""Someone who is not logged in, from a network address of their own."""

import ipaddress
import itertools
import uuid
from urllib.parse import urlsplit

from django.test import Client

PASSWORD = "quiet harbour lantern"

_addresses = (str(ipaddress.ip_address("198.18.0.1") + n) for n in itertools.count())


def new_email():
    return f"{uuid.uuid4().hex}@example.com"


class Visitor(Client):
    def __init__(self, **headers):
        super().__init__(**{"HTTP_HOST": "localhost", "REMOTE_ADDR": next(_addresses), **headers})

    def open(self, link):
        return self.get(urlsplit(link).path, follow=True)

    def answer(self, link, **values):
        """Open a link, and send the form that it leads to."""
        return self.post(self.open(link).request["PATH_INFO"], values)

    def join(self, link, password=PASSWORD):
        return self.answer(link, password=password, again=password)

    def log_in(self, email, password):
        return self.post("/admin/login/", {"username": email, "password": password})

    @property
    def is_in(self):
        return self.get("/admin/password_change/").status_code == 200
