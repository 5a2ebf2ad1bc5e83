import uuid

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from graph.traversal import scene as scenes
from tenants.models import Subject
from tests.cast import Cast, from_now, later, ok
from tests.console import Person, audited, faults
from tests.graph.hub import make_hub
from tests.graph.viewer import Viewer, person, term

MARKUP = "<img src=x onerror=alert(1)> {{ 7|add:7 }}"


@pytest.fixture
def owner(cast):
    return Person(cast)


@pytest.fixture
def told(ann):
    ann.tell(person("Ana"), "works at", term("Globex", "organisation"))
    ann.tell(term("Globex", "organisation"), "is in", term("Lisbon", "place"))
    return ann


def subject_id(cast, name="ann"):
    return cast.rows(Subject, name=name)[0].id


def scene(someone, cast, **query):
    return ok(someone.get("graph/scene/", **{"subject": subject_id(cast), **query}))


def said(found):
    names = {each["id"]: each["name"] for each in found["entities"]}
    return [f"{names[r['source']]} {r['wording']} {names[r['target']]}" for r in found["relations"]]


def names(found):
    return sorted(each["name"] for each in found["entities"])


def at(viewer, name):
    return f"graph/entity/{viewer.entity(name)['id']}/"


def every_path(viewer):
    entity, relation = at(viewer, "Ana"), f"graph/relation/{viewer.relations()[0]['id']}/"
    reads = [entity, f"{entity}memories/", relation, f"{relation}memories/"]
    writes = [f"{entity}{name}/" for name in ("edit", "merge", "split", "delete")]
    return reads, [*writes, f"{relation}edit/", f"{relation}delete/"]


def test_it_opens_on_someone_with_a_graph_or_on_whom_a_link_names(cast, owner, told):
    Viewer(cast, cast.owner, user_group="family").tell("Rex", "likes", "bones")
    cast.owner.remember("Has no graph", user_id="cy")

    def whose(**query):
        subject = owner.get("graph/", **query).context["subject"]
        return subject and subject.name

    assert whose() == "family"
    assert whose(subject=subject_id(cast, "cy")) == "cy"
    assert whose(entity=told.entity("Ana")["id"]) == "ann"
    assert whose(subject="nobody") is None
    assert [each.name for each in owner.get("graph/subjects/").context["subjects"]] == [
        "family",
        "ann",
    ]
    assert [each.name for each in owner.get("graph/subjects/", find="AN").context["subjects"]] == [
        "ann"
    ]


def test_a_scene_has_one_subjects_graph_with_the_heaviest_first(cast, owner, told):
    told.tell(person("Ana"), "works at", "Globex", content="Ana is at Globex")
    Viewer(cast, cast.owner).tell("Earth", "is in", "space")
    ok(cast.owner.post("/entities", name="Loner", user_id="ann"))
    found = scene(owner, cast)
    assert said(found) == ["Ana works at Globex", "Globex is in Lisbon"]
    assert names(found) == ["Ana", "Globex", "Lisbon", "Loner"]
    assert said(scene(owner, cast, subject="")) == ["Earth is in space"]


def test_search_and_filters_narrow_it(cast, owner, told):
    told.tell(person("Ana"), "likes", "tea", tags=["drinks"])
    globex = told.entity("Globex")["id"]
    assert said(scene(owner, cast, name="LISB")) == ["Globex is in Lisbon"]
    assert said(scene(owner, cast, type="place")) == ["Globex is in Lisbon"]
    assert said(scene(owner, cast, relation="prefers")) == ["Ana likes tea"]
    assert said(scene(owner, cast, entity=globex, type="person")) == ["Ana works at Globex"]
    assert names(scene(owner, cast, type="tag")) == ["drinks"]
    assert names(scene(owner, cast, name="nothing")) == []


def test_the_date_chooses_what_held_then(cast, owner, ann):
    old = ann.tell("Ana", "works at", "Initech", occurred_at="2020-01-01T12:00:00Z")
    ann.set(old, valid_to="2022-01-01T00:00:00Z")
    ann.tell("Ana", "works at", "Globex")
    assert said(scene(owner, cast)) == ["Ana works at Globex"]
    assert said(scene(owner, cast, when="on", day="2020-01-01")) == ["Ana works at Initech"]
    assert names(scene(owner, cast, when="on", day="2020-01-01")) == ["Ana", "Initech"]
    assert [each["ended"] for each in scene(owner, cast, when="ever")["relations"]] == [False, True]


def test_what_has_expired_or_been_erased_is_gone(cast, owner, ann):
    ann.tell("Ana", "likes", "tea", expires_at=from_now(hours=1))
    with later(hours=2):
        assert names(scene(owner, cast)) == []
    erased = subject_id(cast)
    ok(cast.admin.erase("ann"))
    assert names(ok(owner.get("graph/scene/", subject=erased))) == []
    assert owner.get("graph/", subject=erased).status_code == 404


def test_a_hub_comes_in_pages_that_miss_nothing_in_a_fixed_number_of_queries(cast, owner, ann):
    hub = make_hub(ann, 130)
    pages, counts, after = [], set(), {}
    while after is not None:
        with CaptureQueriesContext(connection) as queries:
            pages.append(ok(owner.get("graph/scene/", entity=hub["id"], **after)))
        counts.add(len(queries))
        after = pages[-1]["next"]
    assert [page["more"] for page in pages] == [90, 50, 10, 0]
    relations = [each for page in pages for each in page["relations"]]
    assert len({each["id"] for each in relations}) == 130
    assert relations == sorted(relations, key=lambda each: -each["weight"])
    assert len(counts) == 1


def test_counting_stops_at_a_limit(cast, owner, ann, monkeypatch):
    monkeypatch.setattr(scenes, "MOST_COUNTED", 5)
    make_hub(ann, 50)
    found = scene(owner, cast)
    assert (found["more"], found["more_uncounted"]) == (5, True)


def test_a_viewer_sees_only_shared_graphs_and_learns_of_no_other(cast, owner, told):
    viewer = Person(cast, "viewer")
    assert viewer.get("graph/", subject=subject_id(cast)).status_code == 404
    assert viewer.get("graph/").context["subject"] is None
    assert viewer.get("graph/subjects/").context["subjects"] == []
    for path in every_path(told)[0]:
        assert viewer.get(path).status_code == 404
    assert viewer.get("graph/scene/", entity=told.entity("Ana")["id"]).status_code == 404

    told.tell(term("Globex", "organisation"), "owns", "a ferry", scope="shared")
    found = scene(viewer, cast)
    assert (said(found), found["twins"]) == (["Globex owns a ferry"], [])
    assert scene(owner, cast)["twins"]
    assert "private" not in str(viewer.get("graph/").context["spaces"])


def test_a_reviewer_reads_all_and_is_audited_but_changes_nothing(cast, told):
    reviewer, (reads, writes) = Person(cast, "reviewer"), every_path(told)
    assert len(scene(reviewer, cast, name="Ana")["entities"]) == 2
    [row] = audited(cast, "graph.read")
    assert (row.actor_id, len(row.details["entities"])) == (reviewer.user.id, 2)
    assert "Ana works at Globex" in reviewer.read(reads[0])
    assert "data-form" not in reviewer.read(reads[0])
    assert audited(cast, "memory.read")
    for path in writes:
        assert reviewer.get(path).status_code == 403
        assert reviewer.post(path, {"tenant": cast.tenant_id}).status_code == 403
    assert len(told.said()) == 2


def test_reading_a_shared_graph_is_not_audited(cast, owner, ann):
    ann.tell("Ana", "likes", "tea", scope="shared")
    assert said(scene(owner, cast)) == ["Ana likes tea"]
    assert audited(cast, "graph.read") == []


def test_another_tenants_owner_finds_nothing(cast, told):
    other = Cast()
    outsider, (reads, writes) = Person(other), every_path(told)
    for path in (*reads, *writes):
        assert outsider.get(path).status_code == 404
        assert outsider.post(path, {"tenant": other.tenant_id}).status_code == 404
    assert outsider.get("graph/", subject=subject_id(cast)).status_code == 404
    assert names(scene(outsider, cast)) == []


def test_a_write_needs_a_post_with_the_csrf_token(cast, owner, told):
    path = f"{at(told, 'Ana')}delete/"
    values = owner.open_form(path)
    owner.client = Client(HTTP_HOST="localhost", enforce_csrf_checks=True)
    owner.client.force_login(owner.user)
    assert owner.post(path, values).status_code == 403
    assert "Ana" in told.names()


def test_an_edit_sends_only_what_was_changed(cast, owner, told):
    done = ok(owner.submit(f"{at(told, 'Globex')}edit/", name="Globex Group", aliases="GG\r\n"))
    entity = told.entity("Globex Group")
    assert done["select"] == {"kind": "entity", "id": entity["id"]}
    assert sorted(entity["aliases"]) == ["GG", "Globex"]
    assert audited(cast, "entity.edited")[0].details == {"fields": ["aliases", "name"]}

    path = f"graph/relation/{told.relations(type='works_at')[0]['id']}/edit/"
    ok(owner.submit(path, wording="leads", valid_from="2019-05-01"))
    [relation] = told.relations(type="works_at")
    assert (relation["wording"], relation["valid_from"]) == ("leads", "2019-05-01T00:00:00Z")
    assert audited(cast, "relation.edited")[0].details == {"fields": ["valid_from", "wording"]}


def test_merge_then_split_then_delete(cast, owner, told):
    told.tell(person("Anna"), "likes", "tea")
    told.tell(person("Anne"), "likes", "jam", scope="shared")
    path, ana = f"{at(told, 'Anna')}merge/", told.entity("Ana")["id"]
    offered = owner.get(path, find="an").context["form"].fields["into"].widget.choices
    assert [label for _, label in offered] == ["Ana · person"]
    assert ok(owner.submit(path, into=ana))["select"]["id"] == ana
    assert "Ana likes tea" in told.said()
    ok(owner.submit(f"{at(told, 'Ana')}split/", names=["Anna"]))
    assert "Anna likes tea" in told.said()
    assert ok(owner.submit(f"{at(told, 'Anna')}delete/"))["select"] is None
    ok(owner.submit(f"graph/relation/{told.relations(type='works_at')[0]['id']}/delete/"))
    assert told.said() == ["Anne likes jam", "Globex is in Lisbon"]


def test_a_refusal_comes_back_in_the_form_and_changes_nothing(cast, owner, told):
    ana, relation = at(told, "Ana"), f"graph/relation/{told.relations()[0]['id']}/edit/"
    before = told.entities(), told.relations()
    assert faults(owner.submit(f"{ana}edit/", name="Globex", type="animal")) == ["name"]
    assert faults(owner.submit(f"{ana}edit/", aliases="x" * 201)) == ["aliases"]
    assert faults(owner.submit(f"{ana}edit/", name="Bo", tenant=uuid.uuid4())) == ["tenant"]
    assert faults(owner.submit(f"{ana}merge/", into=uuid.uuid4())) == ["into"]
    assert faults(owner.submit(f"{ana}split/")) == ["__all__"]
    assert faults(owner.submit(relation, weight="2")) == ["weight"]
    assert faults(owner.submit(relation, valid_to="1999-01-01")) == ["valid_to"]
    assert (told.entities(), told.relations()) == before


def test_a_bad_query_is_refused_by_name(cast, owner, told):
    bad = {"subject": "1", "name": "a\0", "type": "x", "day": "soon", "after_weight": "nan"}
    for name, value in bad.items():
        response = owner.get("graph/scene/", **{name: value})
        assert (response.status_code, response.json()["detail"].split(":")[0]) == (422, name)
    assert owner.get("graph/scene/", when="on").status_code == 422
    assert owner.get("graph/", entity="1").status_code == 404
    assert owner.get("graph/subjects/", find="\0%").status_code == 200


def test_memories_come_a_few_at_a_time(owner, ann):
    for number in range(7):
        ann.tell("Ana", "likes", "tea", content=f"Tea, cup {number}")
    first = owner.get(at(ann, "Ana")).context
    rest = owner.get(f"{at(ann, 'Ana')}memories/", before=first["before"]).context
    cups = [memory.content[-1] for page in (first, rest) for memory, _ in page["memories"]]
    assert ("".join(cups), rest["before"]) == ("6543210", None)


def test_markup_stays_text(cast, owner):
    viewer = Viewer(cast, cast.owner, user_id=MARKUP)
    viewer.tell("Ana", "likes", MARKUP)
    entity, relation = at(viewer, MARKUP), f"graph/relation/{viewer.relations()[0]['id']}/"
    forms = [f"{entity}edit/", f"{entity}split/", f"{at(viewer, 'Ana')}merge/"]
    for path in ("graph/", "graph/subjects/", entity, relation, *forms):
        html = owner.read(path)
        assert "<img src=x" not in html
        assert "&lt;img src=x onerror=alert(1)&gt; {{ 7|add:7 }}" in html
