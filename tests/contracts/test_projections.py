"""One contract for keyword search and for traversal on each back end, and one for the stores."""

from contextlib import ExitStack
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import pytest
from django.core.management import CommandError

from memories.search import scan
from memorysite.runtime import checkup
from tenants import directory, projections
from tenants.actions import projection_drift, projection_feed, projection_upkeep
from tenants.models import Job, Projection, ProjectionChange
from tests import certificates, commands, stores
from tests.cast import Cast, later, ok
from tests.graph import test_traversal
from tests.graph.viewer import Viewer
from tests.memorysite.scraping import TOKEN, scrape
from tests.service import eventually
from tests.shelving import shelve_all

ANN = {"user_id": "ann"}


@pytest.fixture(scope="module")
def switch_to(database, tmp_path_factory):
    switches = {}

    def switch_to(name):
        if name not in switches:
            log = tmp_path_factory.mktemp(name) / "out"
            switches[name] = stores.Switch(stack.enter_context(getattr(stores, name)(log)).url)
            stack.callback(switches[name].close)
        return switches[name]

    with ExitStack() as stack:
        yield switch_to


class Backend:
    """A store, or PostgreSQL alone, and the tenants that a test has made."""

    def __init__(self, name, cast):
        self.name, self.casts, self.seconds = name, [cast], 0
        self.cast, self.ann = cast, Viewer(cast, cast.owner, **ANN)

    def tenant(self):
        self.casts.append(Cast())
        return self.casts[-1]

    def command(self, name, *arguments):
        return commands.run(name, self.name, *arguments)

    def catch_up(self):
        """As Beat and a worker do."""
        projection_upkeep.tend_all()
        self.seconds += 11
        with later(seconds=self.seconds):
            for cast in self.casts:
                cast.run_jobs()

    @property
    def live(self):
        return Projection.objects.get(store=self.name, state="live").id

    def held(self, cast=None, projection=None):
        tenant_id = (cast or self.cast).tenant_id
        return projections.store(self.name).digests(
            projection or self.live, tenant_id, UUID(int=0), 100
        )

    def write(self, word):
        return self.ann.tell("Depot", "owns", word)

    def ask(self):
        """The words that were written, by a request that consults the store, and its `degraded`."""
        if self.name == "neo4j":
            found = self.ann.neighbours("Depot")
            return {each["name"] for each in found["entities"]} - {"Depot"}, found["degraded"]
        found = ok(self.cast.owner.post("/search", query="depot", mode="keyword", **ANN))
        return {each["content"].split()[-1] for each in found["results"]}, found["degraded"]


@pytest.fixture
def backend(request, cast, switch_to, settings, monkeypatch):
    backend = Backend(request.param, cast)
    # This process's database holds the tenants of many other tests.
    ours = lambda: [each.tenant_id for each in backend.casts]  # noqa: E731
    behind = projection_upkeep.behind
    monkeypatch.setattr(directory, "all_tenant_ids", ours)
    monkeypatch.setattr(projection_upkeep, "behind", lambda **of: behind(tenant__in=ours(), **of))
    if backend.name != "postgresql":
        backend.switch = switch_to(backend.name)
        backend.switch.turn("up")
        monkeypatch.setattr(settings.CONFIG, f"{backend.name}_url", backend.switch.url)
        monkeypatch.setattr(projections, "ASK_SECONDS", 60)
        monkeypatch.setattr(projections, "_resting_until", {})
        backend.command("reindex")
    yield backend
    Projection.objects.all().delete()


def on(*names):
    return pytest.mark.parametrize("backend", names, indirect=True)


@on("postgresql", "opensearch")
class TestKeywords:
    @pytest.fixture(params=["scanned", "shelved"])
    def find(self, request, backend):
        def find(caller, query, **fields):
            if request.param == "shelved":
                shelve_all(backend.cast)
            backend.catch_up()
            found = ok(caller.post("/search", query=query, **{"mode": "keyword"} | fields))
            assert found["degraded"] == []
            return [each["content"] for each in found["results"]]

        return find

    def test_words_match_by_stem_identifier_and_pair_of_characters(self, cast, find):
        texts = ["Bought two kayaks", "Saw error E1234", "Saw error E1235", "我喜欢喝绿茶"]
        for text in texts:
            cast.owner.remember(text, **ANN)
        queries = ["buy a kayak", "error E1234", "error E1235", "绿茶"]
        assert [find(cast.owner, query, **ANN)[0] for query in queries] == texts
        assert find(cast.owner, "kayak", mode="hybrid", **ANN)[0] == texts[0]
        assert find(cast.owner, "zebra", **ANN) == []

    def test_only_what_is_within_reach_is_found(self, backend, cast, find):
        backend.tenant().admin.remember("Tea abroad", **ANN)
        cast.stranger.remember("Tea in private", **ANN)
        cast.stranger.remember("Tea shared", scope="shared", **ANN)
        cast.owner.remember("Tea for Bob", user_id="bob", scope="shared")
        cast.owner.remember("Tea is sold")
        cast.owner.say("Tea talk", extract=False)
        assert set(find(cast.owner, "tea", **ANN)) == {"Tea shared", "Tea is sold"}
        assert set(find(cast.owner, "tea")) == {"Tea talk", "Tea is sold"}
        assert set(find(cast.admin, "tea", all_users=True)) == {"Tea shared", "Tea for Bob"}

    def test_a_rare_word_and_a_narrow_filter_reach_past_many_matches(self, cast, find):
        old = [{"content": f"Tea order {n}", "metadata": {"n": n}, **ANN} for n in range(150)]
        old[0]["content"] = "Tea from Assam"
        ok(cast.owner.post("/memories/batch", memories=old))
        assert find(cast.owner, "assam tea", **ANN)[0] == "Tea from Assam"
        assert len(find(cast.owner, "tea", filter={"n": {"lt": 12}}, **ANN)) == 10


@on("opensearch")
def test_opensearch_spares_the_scan_and_holds_no_text(backend, monkeypatch):
    backend.write("kayaks")
    backend.catch_up()
    for name in ("scan", "unless_shelved"):
        monkeypatch.setattr(scan, name, None)
    assert backend.ask() == ({"kayaks"}, [])
    [hit] = projections.store("opensearch")._search(backend.live)["hits"]["hits"]
    assert "kayak" not in str(hit)


class CaughtUp(Viewer):
    def neighbours(self, name, **query):
        return self._sound(super().neighbours, name, **query)

    def paths(self, start, goal, **query):
        return self._sound(super().paths, start, goal, **query)

    def _sound(self, walk, *ends, **query):
        for projection in Projection.objects.all():
            projection_feed.send(projection.id, actor=self.cast.operator)
        found = walk(*ends, **query)
        assert found["degraded"] == []
        return found


@on("neo4j")
@pytest.mark.parametrize(
    "behaviour",
    [
        test
        for name, test in vars(test_traversal).items()
        if name.startswith("test_")
        and test.__code__.co_varnames[: test.__code__.co_argcount] == ("ann",)
    ],
)
def test_neo4j_walks_as_postgresql_does(backend, cast, behaviour):
    behaviour(CaughtUp(cast, cast.owner, **ANN))


@on("neo4j")
def test_relations_that_have_expired_do_not_crowd_out_the_rest(backend, cast):
    ann = CaughtUp(cast, cast.owner, **ANN)
    ann.tell("Depot", "owns", "Kayak")
    for memory in ann.tell_each([("Depot", "owns", f"Crate {n}") for n in range(8)]):
        ann.set(memory, expires_at="2020-01-01T00:00Z")
    assert ann.depths("Depot", cap=1) == {"Depot": 0, "Kayak": 1}


@on("opensearch", "neo4j")
class TestEveryStore:
    def test_a_write_is_found_before_the_store_has_it_and_the_lag_shows(
        self, backend, settings, monkeypatch
    ):
        monkeypatch.setattr(settings.CONFIG, "metrics_token", TOKEN)
        backend.write("Kayak")
        assert (backend.held(), backend.ask()) == ({}, ({"Kayak"}, []))
        assert scrape()("projection_lag_changes", store=backend.name) > 0
        assert scrape()("projection_lag_seconds", store=backend.name) > 0
        backend.catch_up()
        assert (len(backend.held()), backend.ask()) == (1, ({"Kayak"}, []))
        assert scrape()("projection_lag_changes") == 0
        assert checkup._projection(backend.name).state == "on"

    @pytest.mark.parametrize("outage", ["down", "hung"])
    def test_without_it_postgresql_answers_and_then_it_catches_up(
        self, backend, outage, monkeypatch
    ):
        gone = backend.write("Kayak")
        backend.catch_up()
        backend.switch.turn(outage)
        backend.write("Canoe")
        ok(backend.cast.owner.forget(gone))
        with monkeypatch.context() as impatient:
            impatient.setattr(projections, "ASK_SECONDS", 0.2)
            assert backend.ask() == ({"Canoe"}, [backend.name])
        backend.switch.turn("down")
        backend.catch_up()
        projections._resting_until.clear()
        assert backend.ask() == ({"Canoe"}, [backend.name])
        assert checkup._projection(backend.name).state == "fault"
        assert backend.cast.rows(Job, status="failed") == []
        backend.switch.turn("up")
        backend.catch_up()
        assert (len(backend.held()), backend.ask()) == (1, ({"Canoe"}, []))
        assert backend.command("drift", "--tenant", backend.cast.slug)["drift"] == {}

    def test_a_write_that_arrives_late_does_not_undo_a_delete(self, backend):
        cast, memory = backend.cast, backend.write("Kayak")
        backend.catch_up()
        version = projection_feed.next_number()
        late = projection_feed.documents_for(backend.name, list(backend.held()), cast.operator)
        ok(cast.owner.forget(memory))
        backend.catch_up()
        projections.store(backend.name).write(backend.live, cast.tenant_id, late, version)
        assert (len(late), backend.held()) == (1, {})

    def test_one_that_hangs_is_not_waited_for_by_every_tenant(self, backend, monkeypatch):
        monkeypatch.setattr(projection_feed, "PROBE_SECONDS", 0.2)
        monkeypatch.setattr(projection_feed, "_WHILE_DOWN", timedelta(hours=1))
        other = backend.tenant()
        backend.write("Kayak")
        Viewer(other, other.owner).tell("Shop", "owns", "Van")
        backend.switch.turn("hung")
        for cast, reason in [(backend.cast, "TimeoutError"), (other, "a moment ago")]:
            with pytest.raises(projections.StoreDown, match=reason):
                projection_feed.send(backend.live, actor=cast.operator)

    def test_it_is_reached_over_tls_if_its_certificate_is_trusted(
        self, backend, settings, monkeypatch, tmp_path
    ):
        certificate = certificates.self_signed("localhost", tmp_path)
        plain, projection = urlsplit(backend.switch.url), backend.live
        secure = {"http": "https", "bolt": "bolt+s"}[plain.scheme]
        login = plain.netloc.removesuffix(f"127.0.0.1:{plain.port}")

        def exists():
            with certificates.in_front_of(plain.port, certificate) as port:
                url = f"{secure}://{login}localhost:{port}"
                monkeypatch.setattr(settings.CONFIG, f"{backend.name}_url", url)
                return projections.store(backend.name).exists(projection)

        with pytest.raises(Exception, match=r"CERTIFICATE_VERIFY_FAILED|SSLCertVerificationError"):
            exists()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert exists()

    def test_reindex_builds_anew_and_swaps(self, backend):
        other = backend.tenant()
        Viewer(other, other.owner).tell("Shop", "owns", "Van")
        backend.write("Kayak")
        backend.catch_up()
        old, held = backend.live, backend.held()
        backend.command("reindex")
        assert backend.live != old
        assert not projections.store(backend.name).exists(old)
        assert backend.held() == held
        assert len(backend.held(other).keys() - held.keys()) == 1

    def test_a_store_that_lost_its_data_is_built_again(self, backend):
        backend.write("Kayak")
        backend.catch_up()
        projections.store(backend.name).drop(backend.live)
        backend.write("Canoe")
        assert backend.ask() == ({"Kayak", "Canoe"}, [backend.name])
        eventually(lambda: backend.catch_up() or projections.lag(backend.name).is_up)
        backend.catch_up()
        assert len(backend.held()) == 2
        assert backend.cast.rows(ProjectionChange) == []

    def test_drift_is_found_and_repaired(self, backend, monkeypatch):
        for module in (projection_feed, projection_drift):
            monkeypatch.setattr(module, "_BATCH", 2)
        for word in ("Kayak", "Canoe", "Raft", "Punt", "Skiff"):
            backend.write(word)
        backend.catch_up()
        cast, held = backend.cast, backend.held()
        first, second, *_ = held
        copy = projection_feed.documents_for(backend.name, [second], cast.operator)[second]
        damage = {first: None, second: copy | {"digest": "old"}, uuid4(): copy}
        version = projection_feed.next_number()
        projections.store(backend.name).write(backend.live, cast.tenant_id, damage, version)
        backend.write("Yawl")  # lag is not drift
        found = backend.command("drift", "--tenant", cast.slug, "--repair")
        assert found["status"] == 3
        assert found["drift"] == {cast.slug: {"missing": 1, "stale": 1, "extra": 1}}
        backend.catch_up()
        assert held.items() <= backend.held().items()
        assert len(backend.held()) == 6

    @pytest.mark.parametrize("has_url", [True, False])
    def test_an_erasure_ends_only_when_the_store_has_been_told(
        self, backend, has_url, settings, monkeypatch
    ):
        cast = backend.cast
        Viewer(cast, cast.owner, user_id="bob").tell("Shop", "owns", "Van")
        backend.catch_up()
        bobs = backend.held()
        backend.write("Kayak")
        backend.catch_up()
        backend.switch.turn("down")
        job = f"/jobs/{ok(cast.admin.erase('ann'))['job_id']}"
        with monkeypatch.context() as worker:
            if not has_url:
                worker.setattr(settings.CONFIG, f"{backend.name}_url", None)
            cast.run_jobs()
        assert ok(cast.admin.get(job))["status"] == "queued"
        backend.switch.turn("up")
        with later(seconds=11):
            cast.run_jobs()
        assert (ok(cast.admin.get(job))["status"], backend.held()) == ("succeeded", bobs)

    def test_a_store_that_is_gone_can_be_stopped(self, backend, settings, monkeypatch):
        with pytest.raises(CommandError, match="Unset"):
            backend.command("reindex", "--stop")
        monkeypatch.setattr(settings.CONFIG, f"{backend.name}_url", None)
        backend.write("Kayak")
        assert checkup._projection(backend.name).state == "fault"
        backend.command("reindex", "--stop")
        backend.write("Canoe")
        backend.catch_up()
        assert backend.cast.rows(ProjectionChange) == []
        assert backend.ask() == ({"Kayak", "Canoe"}, [])
