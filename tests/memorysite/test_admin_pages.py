"""What holds for every section of the console. `test_console_walk` opens each route."""

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from memorysite.console import site
from tenants.models import AuditEntry
from tests.console import Person, saved
from tests.console_routes import ROUTES

LISTS = [
    reverse(f"admin:{name}").removeprefix("/admin/")
    for name in ROUTES
    if name.endswith("_changelist")
]


def test_the_site_passes_djangos_checks():
    assert site.check(None) == []


@pytest.mark.parametrize("path", LISTS)
def test_a_lists_address_cannot_break_it_or_filter_by_any_column(cast, path):
    person = Person(cast)
    for query in [{"q": "\x00"}, {"q": "\"'%\\"}, {"o": "99.x"}, {"p": "9" * 30}, {"_facets": "1"}]:
        assert person.get(path, **query).status_code in (200, 302), query
    for each in person.get(path).context["cl"].model_admin.filters:
        for value in ("\x00", "9" * 30):
            assert person.rows(path, **{each.parameter_name: value}) == [], each
    for name in ["digest__startswith", "tenant", "id__gt", "subject__name"]:
        assert person.get(path, **{name: "a"}).status_code == 400, name


def test_a_write_is_audited_as_the_person_and_djangos_log_stays_empty(cast):
    person = Person(cast)
    saved(person.submit("memories/memory/add/", content="Opens at nine"))
    with cast.inside():
        assert AuditEntry.objects.get(action="memory.created").actor_name == person.email
    assert not LogEntry.objects.exists()
