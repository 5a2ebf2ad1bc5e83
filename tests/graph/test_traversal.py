"""Neighbours, paths and the tag graph."""

from itertools import pairwise

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext

from graph.models import Entity, Name, Relation
from graph.names import Naming
from graph.traversal import links
from memories.extraction.contract import EntityType
from tenants import rls
from tests.cast import Cast, from_now, later, ok, refusal
from tests.graph.viewer import Viewer, path_of, person
from tests.memories.test_plans import nodes


def chain(viewer, *names, **fields):
    viewer.tell_each([(a, "knows", b) for a, b in pairwise(names)], **fields)


def routes(found):
    return [" ".join(entity["name"] for entity in path["entities"]) for path in found["paths"]]


def test_neighbours_go_both_ways_to_a_depth(ann):
    chain(ann, *"PQRSTU")
    assert ann.depths("Q") == {"Q": 0, "P": 1, "R": 1}
    assert ann.depths("P", depth=3) == {"P": 0, "Q": 1, "R": 2, "S": 3}
    too_deep = ann.caller.get(f"{path_of(ann.entity('P'))}/neighbours", depth=4)
    assert refusal(too_deep) == (422, ["depth"])


def test_a_cycle_gives_each_entity_and_relation_once(ann):
    chain(ann, *"PQRP")
    found = ann.neighbours("P", depth=3)
    assert (len(found["entities"]), len(found["relations"]), found["cut_hops"]) == (3, 3, [])
    assert routes(ann.paths("P", "R")) == ["P R", "P Q R"]


def test_a_walk_may_keep_to_one_type(ann):
    ann.tell_each([("P", "knows", "Q"), ("P", "owns", "R"), ("R", "knows", "Q")])
    assert ann.depths("P", type="owns", depth=2) == {"P": 0, "R": 1}
    assert routes(ann.paths("P", "R", type="knows")) == ["P Q R"]


def test_a_hop_keeps_its_heaviest_links_and_says_that_it_cut(ann):
    ann.tell_each([("P", "knows", "Q"), *(("Q", "owns", f"Bike {n}") for n in range(3))])
    ann.tell("Q", "owns", "Bike 0", content="Said again")
    found = ann.neighbours("P", depth=2, cap=1)
    assert ([each["name"] for each in found["entities"]], found["cut_hops"]) == (
        ["P", "Q", "Bike 0"],
        [2],
    )
    assert ann.neighbours("P", depth=2, cap=3)["cut_hops"] == []


def test_paths_are_at_most_three_hops_and_the_shortest_come_first(ann):
    chain(ann, *"PQRST")
    chain(ann, *"SVP")
    found = ann.paths("P", "S")
    assert (routes(found), found["cut"]) == (["P V S", "P Q R S"], False)
    assert [each["subject"]["name"] for each in found["paths"][0]["relations"]] == ["V", "S"]
    assert routes(ann.paths("P", "S", depth=2)) == ["P V S"]
    assert routes(ann.paths("P", "S", depth=1)) == []
    assert routes(ann.paths("P", "Q", depth=1)) == ["P Q"]
    assert routes(ann.paths("P", "T")) == ["P V S T"]
    assert routes(ann.paths("P", "P")) == ["P"]
    assert ann.paths("P", "S", limit=1)["cut"]


def test_a_walk_joins_what_the_user_their_group_and_the_public_know(ann, cast):
    ok(cast.owner.post("/user-groups", name="family", members=["ann"]))
    public = Viewer(cast, cast.admin)
    ann.tell("Ana", "works at", "Globex")
    Viewer(cast, cast.owner, user_group="family").tell("Globex Inc", "is in", "Lisbon")
    public.tell("Lisbon", "is in", "Portugal", scope="public")
    assert ann.depths("Ana", depth=3) == {"Ana": 0, "Globex": 1, "Lisbon": 2, "Portugal": 3}
    assert ann.neighbours("Ana", depth=2)["entities"][2]["same_as"] == [
        public.entity("Lisbon")["id"]
    ]
    assert routes(ann.paths("Ana", public.entity("Portugal"))) == ["Ana Globex Lisbon Portugal"]
    general = Viewer(cast, cast.owner)
    assert general.depths("Portugal", depth=3) == {"Portugal": 0, "Lisbon": 1}
    assert general.depths("Portugal", depth=3, user_id="ann")["Ana"] == 3


def test_a_relative_name_joins_only_one_subjects_own_scopes(ann, cast):
    ok(cast.owner.post("/user-groups", name="family", members=["ann"]))
    ann.tell("Rui", "knows", "Mum")
    ann.tell("Mum", "likes", "tea", scope="shared")
    Viewer(cast, cast.owner, user_group="family").tell("Mum", "likes", "jam")
    Viewer(cast, cast.owner).tell("Mum", "likes", "gin")
    assert ann.depths("Rui", depth=3) == {"Rui": 0, "Mum": 1, "tea": 2}


def test_two_sisters_in_two_scopes_are_not_joined(ann):
    ann.tell(person("Ana", "User's sister"), "likes", "tea")
    ann.tell(person("Bea", "User's sister"), "likes", "jam", scope="shared")
    assert ann.depths("Ana", depth=3) == {"Ana": 0, "tea": 1}


def test_tags_are_listed_by_use_and_linked_by_the_memories_that_have_both(ann, cast):
    tagged = [["trip", "Oslo"], ["Trip", "oslo", "ski"], ["ski", "gear"], ["trip"]]
    for number, tags in enumerate(tagged):
        ann.tell("trip", "has", f"Stop {number}", tags=tags)
    ann.tell("P", "has", "Q", tags=["trip", "oslo"], scope="shared")
    ann.tell("P", "has", "R", tags=["trip", "gear"], expires_at=from_now(days=1))
    with later(days=2):
        trip = ann.listed("/tags")[0]
        near, far = (
            ok(ann.caller.get(f"/tags/{trip['id']}/neighbours", depth=depth)) for depth in (1, 2)
        )
    assert (trip["name"], trip["type"], trip["mention_count"]) == ("trip", "tag", 3)
    assert [tag["name"] for tag in near["tags"]] == ["trip", "Oslo", "ski"]
    names = {tag["id"]: tag["name"] for tag in far["tags"]}
    weights = {" ".join(sorted(map(names.get, k["tags"]))): k["weight"] for k in far["links"]}
    assert weights == {"Oslo trip": 3, "ski trip": 1, "Oslo ski": 1, "gear ski": 1}
    assert ann.caller.get(f"/tags/{ann.entity('trip')['id']}/neighbours").status_code == 404


SPOKES = 10_000


@pytest.fixture(scope="module")
def hub(database):
    """A hub with very many spokes, and a light path from it: Hub, P, Q, R."""
    cast = Cast()
    viewer = Viewer(cast, cast.owner, user_id="ann")
    chain(viewer, "Hub", *"PQR")
    ids = {name: viewer.entity(name)["id"] for name in ("Hub", "R")}
    [centre] = cast.rows(Entity, id=ids["Hub"])
    place = {"tenant_id": centre.tenant_id, "subgraph_id": centre.subgraph_id}
    spokes = [Entity(**place, type="thing", hand_made=True) for _ in range(SPOKES)]
    names = [Name.of(Naming.of(f"n{n}", EntityType.THING), s) for n, s in enumerate(spokes)]
    for name in names:
        name.given = True
    heavy = {"type": "owns", "wording": "owns", "weight": 0.9, "hand_made": True}
    with cast.inside():
        Entity.objects.bulk_create(spokes)
        Name.objects.bulk_create(names)
        Relation.objects.bulk_create(
            Relation(**place, **heavy, subject=centre, object=spoke) for spoke in spokes
        )
    with connections["owner"].cursor() as cursor:
        cursor.execute("ANALYZE")
    return viewer.caller, ids


def test_a_hop_from_a_hub_reads_little_more_than_its_cap(hub, monkeypatch):
    caller, ids = hub
    plans = []

    def explaining(tenant_id, statement, parameters):
        explain = f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}"
        plans.append(rls.tenant_rows(tenant_id, explain, parameters)[0][0][0]["Plan"])
        return rls.tenant_rows(tenant_id, statement, parameters)

    monkeypatch.setattr(links, "tenant_rows", explaining)
    found = ok(caller.get(f"/entities/{ids['Hub']}/neighbours", depth=3, cap=20))
    assert (len(found["relations"]), found["cut_hops"]) == (20, [1])
    for node in (node for plan in plans for node in nodes(plan)):
        assert node["Actual Rows"] + node.get("Rows Removed by Filter", 0) < 100, node


@pytest.mark.parametrize("ends", [("Hub", "R"), ("R", "Hub")])
def test_a_path_to_a_hub_is_found_whatever_the_cap(hub, ends):
    caller, ids = hub
    found = ok(caller.get(f"/entities/{ids[ends[0]]}/paths", to=ids[ends[1]], cap=5))
    assert ([len(path["relations"]) for path in found["paths"]], found["cut"]) == ([3], False)


@pytest.mark.parametrize("route", ["/entities", "/relations", "/entities/{Hub}/neighbours"])
def test_statements_do_not_grow_with_the_rows(hub, route):
    caller, ids = hub

    def statements(size):
        query = {"cap": size} if "Hub" in route else {"user_id": "ann", "limit": size}
        with CaptureQueriesContext(connection) as captured:
            ok(caller.get(route.format(**ids), **query))
        return len(captured)

    assert statements(2) == statements(100)
