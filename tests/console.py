"""A person at the console, who fills in its forms as a browser would."""

import re
import uuid
from html.parser import HTMLParser

from django.test import Client

from memories.models import Memory
from reflection.models import Conflict
from tenants.actions import people
from tenants.models import AuditEntry, Role


class Person:
    def __init__(self, cast, role="owner", *, email=None):
        self.email = email or f"{uuid.uuid4().hex}@localhost"
        self.user, self.password = people.add_person(self.email, Role(role), actor=cast.operator)
        self.client = Client(HTTP_HOST="localhost")
        self.client.force_login(self.user)

    def get(self, path, **query):
        return self.client.get(f"/admin/{path}", query)

    def read(self, path, **query):
        response = self.get(path, **query)
        assert response.status_code == 200
        return response.text

    def rows(self, path, **query):
        return list(self.get(path, **query).context["cl"].result_list)

    def open_form(self, path):
        """The values that the page's form would send untouched."""
        return _Form(self.read(path)).values

    def post(self, path, values):
        sent = {name: value for name, value in values.items() if value is not False}
        return self.client.post(f"/admin/{path}", sent)

    def submit(self, path, **changes):
        """False clears a checkbox."""
        return self.post(path, self.open_form(path) | changes)


def saved(response):
    """The path, under /admin/, that a form went on to."""
    assert response.status_code == 302, response.context["form"].errors
    return response.url.removeprefix("/admin/")


def faults(response):
    assert response.status_code == 200
    return list(response.context["form"].errors)


def memory_page(memory):
    return f"memories/memory/{memory['id']}/"


def space_id(caller, scope):
    return next(space.id for space in caller.actor.spaces if space.scope == scope)


def audited(cast, action):
    with cast.inside():
        return list(AuditEntry.objects.filter(action=action, actor_kind="person").order_by("id"))


def open_conflict(cast, earlier, later):
    with cast.inside():
        one, other = (Memory.objects.get(id=each["id"]) for each in (earlier, later))
        return Conflict.objects.create(
            tenant_id=cast.tenant_id,
            kind="contradiction",
            reason="They give two homes.",
            subject_id=one.subject_id,
            earlier=one,
            earlier_space_id=one.space_id,
            later=other,
            later_space_id=other.space_id,
        )


class _Form(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.values = {}
        self._select = self._textarea = None
        self.feed(page.partition('id="console-form"')[2])

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        name = attrs.get("name")
        if tag == "input" and attrs["type"] in ("checkbox", "radio"):
            if "checked" in attrs:
                self.values.setdefault(name, []).append(attrs.get("value", "on"))
        elif tag == "input":
            self.values[name] = attrs.get("value", "")
        elif tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in attrs or self._select not in self.values):
            self.values[self._select] = attrs["value"]
        elif tag == "textarea":
            self._textarea = name

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] = re.sub(r"\r?\n", "\r\n", data.removeprefix("\n"))

    def handle_endtag(self, tag):
        self._textarea = None
