"""What holds on every page of the console."""

import re
import uuid

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, reverse

from memorysite.console import site
from tenants import access
from tenants.models import AuditEntry, Role
from tests.cast import Cast, ok
from tests.console import Person, saved

EVERYONE = set(Role)
MANAGERS = {Role.OWNER, Role.ADMIN}
READERS = {*MANAGERS, Role.REVIEWER}
OPEN_TO = {
    "index": EVERYONE,
    "jsi18n": EVERYONE,
    "password_change": EVERYONE,
    "password_change_done": EVERYONE,
    "switch_tenant": EVERYONE,
    "memories_memory_changelist": EVERYONE,
    "memories_memory_change": EVERYONE,
    "memories_memory_add": MANAGERS,
    "memories_memory_edit": MANAGERS,
    "memories_memory_delete": MANAGERS,
    "memories_memory_pin": MANAGERS,
    "memories_memory_unpin": MANAGERS,
    "memories_memory_share": MANAGERS,
    "memories_memory_restore": MANAGERS,
    "memories_memory_forget": MANAGERS,
    "memories_memory_undo": MANAGERS,
    "memories_document_changelist": EVERYONE,
    "memories_document_change": EVERYONE,
    "memories_document_stage": EVERYONE,
    "memories_document_add": MANAGERS,
    "memories_document_delete": MANAGERS,
    "tenants_subject_changelist": EVERYONE,
    "tenants_subject_change": EVERYONE,
    "tenants_subject_timeline": EVERYONE,
    "tenants_subject_sessions": EVERYONE,
    "tenants_subject_searches": READERS,
    "tenants_subject_erase": MANAGERS,
    "tenants_job_changelist": MANAGERS,
    "tenants_job_change": MANAGERS,
    "tenants_job_stage": MANAGERS,
    "tenants_job_retry": MANAGERS,
    "tenants_job_retry_all": MANAGERS,
    "tenants_auditentry_changelist": MANAGERS,
    "tenants_auditentry_change": MANAGERS,
    "tenants_space_changelist": EVERYONE,
    "tenants_space_change": EVERYONE,
    "tenants_space_grant": MANAGERS,
    "tenants_space_revoke": MANAGERS,
    "models": MANAGERS,
    "models_choose": MANAGERS,
    "models_remove": MANAGERS,
    "models_test": MANAGERS,
    "models_test_embedder": MANAGERS,
    "graph": EVERYONE,
    "leave": EVERYONE,
    "people": MANAGERS,
    "people_invite": MANAGERS,
    "playground": MANAGERS,
    "policy": MANAGERS,
    "reflection_conflict_changelist": READERS,
    "reflection_run_changelist": READERS,
    "schedules": MANAGERS,
    "usage": MANAGERS,
    "tenants_agent_changelist": EVERYONE,
    "tenants_agent_change": EVERYONE,
    "tenants_agent_add": MANAGERS,
    "tenants_agent_edit": MANAGERS,
    "tenants_agentgroup_changelist": EVERYONE,
    "tenants_agentgroup_change": EVERYONE,
    "tenants_agentgroup_add": MANAGERS,
    "tenants_agentgroup_edit": MANAGERS,
    "tenants_apikey_changelist": MANAGERS,
    "tenants_apikey_change": MANAGERS,
    "tenants_apikey_add": MANAGERS,
    "tenants_apikey_rotate": MANAGERS,
    "tenants_apikey_revoke": MANAGERS,
}
# They show no rows. None is the route that catches unknown addresses.
WAYS_IN_AND_OUT = {"login", "logout", "app_list", None}
# The further routes of these pages are walked by the pages' own tests.
WALKED_ELSEWHERE = ("graph_", "people_", "playground_", "reflection_")
LISTS = [
    f"{app}/{model}/"
    for app, model, _ in (name.split("_") for name in OPEN_TO if name.endswith("_changelist"))
    if app != "reflection"
]
MARKUP = '<img src=x>{{ 7|add:7 }}"'


@pytest.fixture(autouse=True)
def _tenants_may_choose_a_model(settings):
    """Nothing here calls it."""
    settings.TENANT_MODEL_ADDRESSES = ["https://models.invalid/v1"]


def routes(patterns=None):
    for pattern in site.get_urls() if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns)
        else:
            yield pattern


def furnish(cast, word):
    """One row of each kind, with `word` wherever text can go. Returns their ids by model."""
    cast.agent(word, groups=[word])
    caller = cast.key(word, name=word, user_id=word)
    memory = caller.remember(word, scope="shared", tags=[word], metadata={word: word})
    ok(caller.patch(f"/memories/{memory['id']}", content=f"{word} again", tags=[]))
    caller.say(word, {"role": "assistant", "content": word, "name": word}, session_id=word)
    document = ok(caller.post("/documents", name=word, content=word, scope="shared"))
    caller.search(word)
    actor = cast.operator
    with cast.inside():
        return {
            "document": document["id"],
            "job": document["job_id"],
            "subject": access.subject(actor, "user", word).id,
            "space": next(space.id for space in actor.spaces if space.scope == "shared"),
            "auditentry": AuditEntry.objects.get(action="agent.created", details__name=word).id,
            "memory": memory["id"],
            "agent": access.agent(actor, word).id,
            "agentgroup": access.agent_groups(actor).get(name=word).id,
            "apikey": access.keys(actor).get(name=word).id,
        }


def addresses(ids):
    """Each page's name, its address, and whether it is about one row."""
    for route in routes():
        if route.name in OPEN_TO:
            arguments = [ids[route.name.split("_")[1]]] if route.pattern.converters else []
            yield route.name, reverse(f"admin:{route.name}", args=arguments), bool(arguments)


def without_tokens(response):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)


def test_every_route_has_a_row_in_the_table():
    names, listed = {route.name for route in routes()}, set(OPEN_TO) | WAYS_IN_AND_OUT
    assert listed <= names
    assert [name for name in names - listed if not name.startswith(WALKED_ELSEWHERE)] == []


def test_the_site_passes_djangos_checks():
    assert site.check(None) == []


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_its_pages_and_no_others(cast, role):
    ids, person = furnish(cast, "walrus"), Person(cast, role)
    for name, url, _ in addresses(ids):
        is_open = role in OPEN_TO[name]
        assert person.client.get(url).status_code == (200 if is_open else 403), name
        if not is_open:
            assert person.client.post(url, {"tenant": cast.tenant_id}).status_code == 403, name


def test_every_page_asks_a_stranger_to_log_in(cast):
    client = Client(HTTP_HOST="localhost")
    for name, url, _ in addresses(furnish(cast, "walrus")):
        assert client.get(url).url.startswith("/admin/login/"), name
        assert client.post(url).url.startswith("/admin/login/"), name


def test_another_tenants_owner_sees_nothing_and_a_foreign_id_looks_missing(cast):
    ids, other = furnish(cast, "walrus"), Cast()
    client = Person(other).client
    missing = addresses(dict.fromkeys(ids, uuid.uuid4()))
    for (name, url, is_of_row), (_, missing_url, _) in zip(addresses(ids), missing, strict=True):
        for response in (client.get(url), client.post(url, {"tenant": other.tenant_id})):
            assert "walrus" not in response.text, name
            assert cast.slug not in response.text, name
            if is_of_row:
                assert response.status_code == 404, name
                assert without_tokens(response) == without_tokens(client.get(missing_url)), name
    figures = {tile.label: tile.figure for tile in client.get("/admin/").context["tiles"]}
    assert (figures["Memories"], figures["Searches"]) == ("0", "0")


def test_stored_text_stays_text_and_nothing_comes_from_another_host(cast):
    ids, person = furnish(cast, MARKUP), Person(cast)
    showing = 0
    for name, url, _ in addresses(ids):
        response = person.client.get(url)
        assert "<img src=x>" not in response.text, name
        assert not re.search(r"""(src|href|action)=["'](https?:)?//""", response.text), name
        assert "default-src 'self'" in response["Content-Security-Policy"], name
        showing += "&lt;img src=x&gt;{{ 7|add:7 }}&quot;" in response.text
    assert showing >= 30


def test_query_counts_do_not_grow_with_rows(cast):
    ids, person = furnish(cast, "first"), Person(cast)
    cast.key("first").remember("First, and private, so that reading is audited", user_id="first")
    cast.key("first").search("first", user_id="first")
    ok(cast.admin.post("/grants", agent="first", scope="shared"))

    def counts():
        found = {}
        for name, url, _ in addresses(ids):
            with CaptureQueriesContext(connection) as queries:
                person.client.get(url)
            found[name] = len(queries)
        return found

    before = counts()
    for number in range(4):
        furnish(cast, f"more {number}")
        cast.agent(f"member {number}", groups=["first"]).say("Hello", user_id=f"user {number}")
        editor = cast.key("first")
        editor.say("Hello", "Again", user_id="first", session_id=f"talk {number}")
        editor.remember(f"First thing {number}", user_id="first")
        editor.search("first", user_id="first")
        ok(cast.admin.post("/grants", agent=f"member {number}", scope="shared"))
        ok(editor.patch(f"/memories/{ids['memory']}", content=f"Wording {number}"))
    assert counts() == before


@pytest.mark.parametrize(
    "path",
    [
        "auth/group/",
        "django_celery_beat/periodictask/",
        "tenants/user/",
        "autocomplete/",
        "search/",
        "r/1/1/",
        "memories/memory/not-an-id/",
        "tenants/agent/{agent}/history/",
        "tenants/agent/{agent}/delete/",
    ],
)
def test_pages_that_would_go_round_access_do_not_exist(cast, path):
    assert Person(cast).get(path.format(**furnish(cast, "walrus"))).status_code == 404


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


def test_a_form_needs_its_csrf_token(cast):
    client = Client(HTTP_HOST="localhost", enforce_csrf_checks=True)
    client.force_login(Person(cast).user)
    values = {"tenant": cast.tenant_id, "name": "forged"}
    assert client.post("/admin/tenants/agent/add/", values).status_code == 403
