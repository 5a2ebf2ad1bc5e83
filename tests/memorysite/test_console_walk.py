"""Every route of the console, as each role, as another tenant's owner, and signed out."""

import re
import uuid

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django_celery_beat.models import PeriodicTask

from reflection.actions import runs
from reflection.models import RunKind
from tenants import clock
from tenants.actions import invitations
from tenants.actions.language_models import clear_model
from tenants.admin.section import Section
from tenants.models import AuditEntry, Role
from tests.cast import Cast, ok, sql, undone
from tests.console import Person
from tests.console_routes import EVERYONE, ROUTES, WAYS_IN, address, form_of, pages, served
from tests.console_tenant import SHOWN_TO, Furnished, kinds_in
from tests.model_server import ModelServer
from tests.ways_in import only_a_receiver

# A look at a private row is audited too.
READING = ("memory.read", "memory.versions_read", "document.viewed", "recall.read", "graph.read")
FORM_TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="\w+"')
ELSEWHERE = re.compile(r"""(src|href|action)=["'](https?:)?//""")


@pytest.fixture(scope="module")
def model_server():
    with (
        ModelServer() as server,
        pytest.MonkeyPatch.context() as patch,
        override_settings(TENANT_MODEL_ADDRESSES=[f"{server.url}/v1"]),
    ):
        server.point_litellm_here(patch)
        yield server


@pytest.fixture(scope="module")
def ours(database, parser, model_server):
    with only_a_receiver() as receiver:
        furnished = Furnished(Cast(), receiver)
        furnished.use_model_of(model_server)
        yield furnished


@pytest.fixture(autouse=True)
def _time_stands_still(ours):
    """Pages are compared letter for letter, and some say how long ago a thing was."""
    with clock.frozen_at(clock.now()):
        yield


@pytest.fixture(scope="module")
def outsider(database):
    """Another tenant's owner, with a row or two of their own so that no list is skipped."""
    cast = Cast()
    cast.owner.remember("Sells bicycles", user_id="zed", scope="shared")
    person = Person(cast)
    person.tenant_id = cast.tenant_id
    return person


def seen(response):
    """All that a response tells. It must carry the policy, and load nothing from elsewhere."""
    path = response.request["PATH_INFO"]
    assert response.status_code < 500, path
    policy = response["Content-Security-Policy"]
    assert "default-src 'self'" in policy, path
    assert "unsafe-inline" not in re.search(r"script-src[^;]*", policy)[0], path
    assert "no-store" in response["Cache-Control"] or "jsi18n" in path, path
    body = response.getvalue().decode()
    assert not ELSEWHERE.search(body), path
    return f"{response.status_code} {response.get('Location', '')} {FORM_TOKEN.sub('', body)}"


def send(client, name, ids, tenant_id):
    values = form_of(name, ids) | {"tenant": tenant_id}
    if "file" in values:
        values["file"] = ContentFile(values["file"].encode(), "hours.txt")
    return client.post(address(name, ids), values)


def state_of(cast):
    """What a form could change: the tenant's rows, and its part of the tables that all share."""
    with cast.inside():
        logins = sql("""
            SELECT t::text FROM tenants_user AS t WHERE id IN
            (SELECT person_id FROM tenants_membership UNION SELECT user_id FROM tenants_agent)
            ORDER BY id
        """)
    schedules = list(PeriodicTask.objects.filter(name__contains=cast.tenant_id).values())
    assert logins
    assert schedules
    shared = {"logins": logins, "schedules": schedules}
    return cast.dump() | shared | {"tenants_auditentry": writes_in(cast)}


def writes_in(cast):
    with cast.inside():
        return AuditEntry.objects.exclude(action__in=READING).count()


def missing_like(ids, hidden):
    """The same ids, with one that names nothing in place of each that is hidden."""
    stand_ins = {ids[name]: "nobody" if name == "user" else uuid.uuid4() for name in hidden}
    return ids | {name: stand_ins[ids[name]] for name in hidden}


def as_if(text, ids, others):
    """A page may repeat what its address held."""
    for name, value in ids.items():
        text = text.replace(str(value), str(others[name]))
    return text


def assert_hidden_looks_missing(client, ids, hidden):
    missing = missing_like(ids, hidden)
    for (name, url), (_, missing_url) in zip(pages(ids), pages(missing), strict=True):
        page = seen(client.get(url))
        if url != missing_url:
            page = as_if(page, ids, missing)
            assert page == seen(client.get(missing_url)), url
        yield name, url, page


def test_every_route_has_a_row():
    routes = list(served())
    assert {name for name, _ in routes if name} == {*WAYS_IN, *(f"admin:{n}" for n in ROUTES)}
    assert [path for name, path in routes if not name] == ["/admin/(?P<url>.*)$"]
    assert len(routes) == len(WAYS_IN) + len(ROUTES) + 1


@pytest.mark.parametrize("role", Role)
def test_each_role_opens_its_pages_and_sees_its_kinds_of_text(ours, role):
    client, shown = ours.people[role].client, set()
    may_see = {kind for kind, roles in SHOWN_TO.items() if role in roles}
    # Who reads all opens the private rows, and finds the shared ones in the lists.
    visits = dict.fromkeys(pages(ours.shared if role == Role.VIEWER else ours.private))
    if role == Role.OWNER:
        visits |= dict.fromkeys(pages(ours.shared))
    for name, url in visits:
        response, route = client.get(url), ROUTES[name]
        page = seen(response)
        assert response.status_code == (route.get if role in route.open_to else 403), url
        assert kinds_in(page) <= may_see, url
        assert ours.secret not in page, url
        assert "whsec_" not in page, url
        shown |= kinds_in(page)
    if role in (Role.OWNER, Role.VIEWER):
        assert shown == may_see


def test_to_a_viewer_a_private_row_looks_missing(ours):
    hidden = [name for name, value in ours.private.items() if value != ours.shared[name]]
    client = ours.people[Role.VIEWER].client
    for name, url, page in assert_hidden_looks_missing(client, ours.private, hidden):
        assert all(SHOWN_TO[kind] == EVERYONE for kind in kinds_in(page)), url
        if ROUTES[name].about in hidden:
            assert page[:3] == ("404" if Role.VIEWER in ROUTES[name].open_to else "403"), url


def test_to_another_tenants_owner_our_rows_look_missing(ours, outsider):
    hidden = set(ours.shared) - {"app", "slug"}
    for name, url, page in assert_hidden_looks_missing(outsider.client, ours.shared, hidden):
        assert kinds_in(page) == set(), url
        assert ours.cast.slug not in page, url
        assert not any(person.email in page for person in ours.people.values()), url
        assert page.startswith("404") or ROUTES[name].about not in hidden, url


@pytest.mark.parametrize("role", Role)
def test_a_roles_forms_go_through(ours, role):
    """So those that others send are refused for who they are, and not for a fault in the form."""
    cast, person, failed = ours.cast, ours.people[role], []
    Person(cast)  # the last owner cannot leave
    before = writes_in(cast)
    for name, route in ROUTES.items():
        if role in route.open_to and route.post is not None and not route.calls_a_model:
            with undone():
                client = Client(HTTP_HOST="localhost")
                client.force_login(person.user)
                page = seen(send(client, name, ours.private, cast.tenant_id))
                if page >= "400" or writes_in(cast) == before:
                    failed.append((name, page[:3]))
    assert failed == []


@pytest.mark.parametrize("role", [Role.REVIEWER, Role.VIEWER])
def test_any_other_post_of_a_role_changes_nothing(ours, role):
    cast, client = ours.cast, ours.people[role].client
    before = state_of(cast)
    with undone():
        for name, route in ROUTES.items():
            if role not in route.open_to or route.post is None:
                page = seen(send(client, name, ours.shared, cast.tenant_id))
                assert page.startswith("403") == (role not in route.open_to), name
                assert all(role in SHOWN_TO[kind] for kind in kinds_in(page)), name
        assert state_of(cast) == before


@pytest.mark.parametrize("named", ["theirs", "ours"])
def test_another_tenants_owner_changes_nothing_of_ours(ours, outsider, named):
    tenant_id = ours.cast.tenant_id if named == "ours" else outsider.tenant_id
    names = [name for name, route in ROUTES.items() if named == "theirs" or route.post is not None]
    before = state_of(ours.cast)
    with undone():
        for name in names:
            page = seen(send(outsider.client, name, ours.shared, tenant_id))
            assert kinds_in(page.replace(ours.shared["user"], "")) == set(), name
            assert page.startswith("404") or ROUTES[name].about in ("", "app"), name
        after = state_of(ours.cast)
    assert [table for table in before if before[table] != after[table]] == []


def test_signed_out_every_route_leads_to_the_login(ours):
    client, before = Client(HTTP_HOST="localhost"), state_of(ours.cast)
    for _, url in pages(ours.shared):
        assert seen(client.get(url)).startswith("302 /admin/login/"), url
    for name in ROUTES:
        page = seen(send(client, name, ours.shared, ours.cast.tenant_id))
        assert page.startswith("302 /admin/login/"), name
    assert state_of(ours.cast) == before


def test_an_agents_key_opens_nothing(ours):
    for _, url in pages(ours.shared):
        assert seen(ours.cast.admin.client.get(url)).startswith("302 /admin/login/"), url


def test_every_post_needs_its_csrf_token(ours):
    client = Client(HTTP_HOST="localhost", enforce_csrf_checks=True)
    client.force_login(ours.people[Role.OWNER].user)
    with undone():
        for name in ROUTES:
            assert send(client, name, ours.private, ours.cast.tenant_id).status_code == 403, name


@pytest.mark.parametrize("role", [None, *Role])
def test_the_ways_in_show_nothing_and_change_nothing(ours, role):
    for name, (arguments, status) in WAYS_IN.items():
        client, url = Client(HTTP_HOST="localhost"), reverse(name, args=arguments)
        if role:
            client.force_login(ours.people[role].user)
        before = writes_in(ours.cast)
        got, sent = seen(client.get(url)), seen(client.post(url))
        assert role or got.startswith(str(status)), name
        assert kinds_in(got + sent) == set(), name
        assert writes_in(ours.cast) == before, name


@pytest.mark.parametrize(
    "path",
    [
        *("auth/group/", "tenants/user/", "tenants/tenant/", "admin/logentry/"),
        *("axes/accessattempt/", "axes/accesslog/", "axes/accessfailurelog/", "axes/"),
        *("django_celery_beat/periodictask/", "django_celery_beat/crontabschedule/add/"),
        *("guardian/userobjectpermission/", "tenants/space/{space}/permissions/"),
        "autocomplete/?app_label=memories&model_name=memory&field_name=subject&term=zq",
        *("search/?s=zq", "r/1/{memory}/", "memories/memory/not-an-id/"),
        *("memories/memory/{memory}/history/", "reflection/conflict/{conflict}/history/"),
        *("tenants/agent/{agent}/delete/", "reflection/conflict/{conflict}/delete/"),
        *("reflection/conflict/add/", "reflection/feedback/", "memories/recall/"),
    ],
)
def test_pages_that_would_go_round_access_do_not_exist(ours, path):
    client, url = ours.people[Role.OWNER].client, f"/admin/{path.format(**ours.shared)}"
    assert [seen(each(url))[:3] for each in (client.get, client.post)] == ["404", "404"]


@pytest.fixture
def growing(ours, model_server):
    clear_model(actor=ours.cast.operator)
    # Or the run in `fill` would also deal with what is shared.
    runs.run_now(RunKind.REFLECT, actor=ours.cast.operator)
    yield ours
    ours.use_model_of(model_server)


def test_hidden_rows_change_no_count_chart_choice_or_score(growing, outsider):
    def views():
        viewer = growing.people[Role.VIEWER].client
        return {
            (client is viewer, url): seen(client.get(url))
            for name, url in pages(growing.shared)
            for client, is_shown in [
                (viewer, Role.VIEWER in ROUTES[name].open_to),
                (outsider.client, not ROUTES[name].about and "?" not in url),
            ]
            if is_shown
        }

    before, owner, about = views(), growing.cast.owner, {"user_id": growing.shared["user"]}
    growing.fill("private", "2")
    growing.use_the_ways_in()
    with undone():
        owner.remember("Lends a bicycle", **about)
        owner.say("My bicycle is red", session_id="new", **about)
        assert [place for place, page in views().items() if page != before[place]] == []


def test_query_counts_do_not_grow_with_rows(growing):
    cast, ids = growing.cast, growing.private

    def queries():
        counts = {}
        for _, url in pages(ids):
            with CaptureQueriesContext(connection) as captured:
                growing.people[Role.OWNER].client.get(url)
            counts[url] = len(captured)
        return counts

    def add(count):
        for number in range(count):
            name, about = f"zqagent {number}", {"user_id": ids["user"]}
            cast.agent(name, groups=[growing.text("group"), name])
            ok(cast.owner.post("/grants", agent=name))
            ok(cast.owner.edit({"id": ids["edited"]}, content=f"Wording {number}"))
            cast.owner.remember(f"Lends bicycle {number}", **about)
            cast.owner.say("Hello", "Again", session_id=f"talk {number}", **about)
            cast.owner.search("bicycle", **about)
            Person(cast, "reviewer")
            invitations.invite(f"{number}@example.com", Role.VIEWER, actor=cast.operator)

    with undone():  # as below, since savepoints are counted too
        add(1)  # the first row of a kind may cost a query, as its reading is audited
        before = queries()
    # A list that was full already cannot grow, and would show a query for each row here.
    lists = [url for name, url in pages(ids) if name.endswith("_changelist") and "q=" not in url]
    assert [url for url in lists if before[url] >= Section.list_per_page] == []
    growing.fill("private", "3")
    growing.use_the_ways_in()
    with undone():
        add(4)
        assert {url: (before[url], n) for url, n in queries().items() if n > before[url]} == {}
