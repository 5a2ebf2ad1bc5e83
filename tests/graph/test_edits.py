"""What a person does to the graph, and that extraction leaves it so."""

import uuid

import pytest

from tenants.models import AuditEntry
from tests.cast import ok, refusal
from tests.graph.viewer import graph_rows, path_of, person

WORKS = ("Ana", "works at", "Globex")


@pytest.fixture
def memory(ann):
    return ann.tell(*WORKS)


def add(viewer, name, **fields):
    return viewer.caller.post("/entities", name=name, **viewer.subject, **fields)


def relation_path(viewer):
    return f"/relations/{viewer.relations(history=True)[0]['id']}"


def test_a_hand_made_entity_needs_no_mention_and_gathers_those_that_come(ann):
    made = add(ann, "Globex Group", type="organisation", aliases=["Globex"])
    assert (made.status_code, made.json()["mention_count"]) == (201, 0)
    memory = ann.tell(*WORKS)
    assert ann.said() == ["Ana works at Globex Group"]
    ok(ann.caller.forget(memory))
    assert ann.entities() == [made.json()]


def test_making_an_entity_that_exists_gives_that_one(ann, memory):
    ok(ann.edit("Globex", name="Globex Group"))
    again = add(ann, "GLOBEX")
    assert again.json()["name"] == "Globex Group"
    assert (again.status_code, again.json()["mention_count"]) == (200, 1)


def test_a_new_name_and_type_survive_extraction(ann, memory):
    edited = ok(ann.edit("Ana", name="Ana Silva", type="thing"))
    assert (edited["name"], edited["aliases"]) == ("Ana Silva", ["Ana"])
    ann.reword(memory, person("Ana"), "works at", "Globex")
    assert ann.entity("Ana Silva") == edited


def test_an_edited_entity_is_gone_with_its_last_memory_and_keeps_none_of_its_text(ann, cast):
    memory = ann.tell("Zelda", "likes", "tea")
    edited = ok(ann.edit("Zelda", name="Someone"))
    ok(ann.caller.forget(memory))
    assert (ann.entities(), ann.caller.get(path_of(edited)).status_code) == ([], 404)
    assert cast.tables_with("elda") == set()


def test_a_name_that_another_entity_has_is_refused(ann, memory):
    assert refusal(ann.edit("Ana", name="globex")) == (409, ["name"])
    assert refusal(ann.edit("Ana", aliases=["Annie", "Globex"])) == (409, ["aliases.1"])
    assert ann.entity("Ana")["aliases"] == []


def test_aliases_are_replaced_whole_and_a_dropped_one_stays_dropped(ann):
    memory = ann.tell(person("Ana", "Boss"), "likes", "tea")
    assert ok(ann.edit("Ana", aliases=["Annie", "Boss"]))["aliases"] == ["Annie", "Boss"]
    assert ok(ann.edit("Ana", aliases=["Nita"]))["aliases"] == ["Nita"]
    ann.reword(memory, person("Ana", "Boss"), "likes", "tea")
    assert (ann.entity("Ana")["aliases"], ann.names(name="NIT")) == (["Nita"], ["Ana"])


def test_a_name_that_memories_use_cannot_be_dropped(ann, memory):
    assert ok(ann.edit("Ana", name="Ana Silva", aliases=[]))["aliases"] == ["Ana"]


def test_a_merge_joins_relations_and_survives_extraction(ann, memory):
    other = ann.tell("Nita", "works at", "Globex")
    ann.tell("Nita", "knows", "Ana")
    first = ann.relations()[-1]["id"]
    kept = ok(ann.merge("Ana", into="Nita"))
    assert (kept["name"], kept["aliases"], kept["mention_count"]) == ("Nita", ["Ana"], 3)
    assert [(each["id"], each["support_count"]) for each in ann.relations()] == [(first, 2)]
    ann.reword(memory, *WORKS)
    ann.reword(other, "Nita", "works at", "Globex")
    assert ann.said() == ["Nita works at Globex"]


def test_a_split_undoes_a_merge(ann, memory):
    ann.tell_each([("Nita", "works at", "Globex"), ("Nita", "knows", "Ana")])
    before = ann.said()
    ok(ann.merge("Nita", into="Ana"))
    new = ann.split("Ana", names=["nita"])
    assert (new.status_code, new.json()["name"], ann.said()) == (201, "Nita", before)
    assert {each["weight"] for each in ann.relations()} == {0.5}


def test_two_people_of_one_name_are_split_by_their_memories(ann, memory):
    other = ann.tell("Ana", "lives in", "Lima")
    first = ann.entity("Ana")["id"]
    second = ok(ann.split("Ana", memory_ids=[other["id"]]))["id"]
    ann.reword(other, "Ana", "lives in", "Lima")
    ann.reword(memory, *WORKS)
    ann.tell("Ana", "likes", "tea")
    whose = {each["object"]["name"]: each["subject"]["id"] for each in ann.relations()}
    assert whose == {"Globex": first, "Lima": second, "tea": first}
    ok(ann.caller.delete(f"/entities/{second}"))
    ann.reconcile(memory, other)
    assert ann.said() == ["Ana likes tea", "Ana works at Globex"]


def test_merges_and_splits_that_make_no_sense_are_refused(ann, memory):
    ann.tell("Rui", "likes", "tea", scope="shared", tags=["food"])
    tag = path_of(ann.tags()["food"])
    answers = [
        (ann.merge("Ana", into="Ana"), "into"),
        (ann.merge("Ana", into="Rui"), "into"),
        (ann.caller.post(f"{tag}/merge", into=ann.entity("tea")["id"]), "into"),
        (ann.caller.patch(tag, type="thing"), "type"),
        (ann.split("Ana", names=["Ana"]), "names"),
        (ann.split("Ana", names=["Rui"]), "names.0"),
        (ann.split("Ana", memory_ids=[memory["id"]]), "memory_ids"),
        (ann.split("Ana", memory_ids=[str(uuid.uuid4())]), "memory_ids.0"),
        (ann.split("Ana"), "names"),
        (ann.edit("Ana", name=None), "name"),
        (add(ann, "#"), "name"),
        (ann.relate("Ana", "Ana", type="knows"), "object"),
        (ann.relate("Ana", "Rui", type="knows"), "object"),
        (
            ann.caller.patch(relation_path(ann), valid_from="2024-01-01", valid_to="2020-01-01"),
            "valid_to",
        ),
        (ann.caller.get("/relations", as_of="2024-01-01", history=True), "history"),
    ]
    assert [refusal(answer) for answer, _ in answers] == [(422, [field]) for _, field in answers]


def test_a_deleted_entity_stays_deleted_until_it_is_made_by_hand(ann, memory, cast):
    ok(ann.caller.delete(path_of(ann.entity("Globex"))))
    ann.reword(memory, *WORKS)
    assert (ann.names(), ann.said()) == (["Ana"], [])
    assert "globex" not in str(graph_rows(cast)).lower()
    assert add(ann, "Globex").status_code == 201
    ann.reconcile(memory)
    assert ann.said() == ["Ana works at Globex"]


def test_a_changed_relation_survives_extraction(ann, memory):
    ok(ann.caller.patch(relation_path(ann), type="owns", wording="Founded", weight=0.9))
    ok(ann.caller.patch(relation_path(ann), valid_from="2019-01-01", valid_to="2021-01-01"))
    ann.reword(memory, *WORKS)
    ann.tell(*WORKS, content="Said again")
    [relation] = ann.relations(as_of="2020-01-01")
    assert (relation["type"], relation["wording"], relation["weight"]) == ("owns", "founded", 0.9)
    assert (relation["support_count"], relation["edited"], ann.said()) == (2, True, [])


def test_a_relation_changed_into_another_takes_its_place(ann, memory):
    ann.tell("Ana", "owns", "Globex")
    changed = ok(ann.caller.patch(relation_path(ann), type="works_at", wording="works at"))
    assert (ann.relations(), changed["support_count"]) == ([changed], 2)


def test_a_deleted_relation_stays_deleted_by_any_name_of_its_ends(ann, cast):
    memory = ann.tell(*WORKS)
    ok(ann.edit("Ana", aliases=["Nita"]))
    ok(ann.caller.delete(relation_path(ann)))
    ann.reword(memory, *WORKS)
    ann.tell("Nita", "works at", "Globex")
    assert (ann.names(), ann.said()) == (["Ana", "Globex"], [])
    assert "works" not in str(graph_rows(cast))


def test_a_hand_made_relation_lasts_as_long_as_its_ends(ann, memory):
    made = ann.relate("Globex", "Ana", type="responsible_for")
    assert (made.status_code, made.json()["wording"]) == (201, "responsible for")
    assert ann.relate("Globex", "Ana", type="responsible_for").status_code == 200
    ann.reword(memory, *WORKS)
    assert ann.relations(type="responsible_for") == [made.json()]
    ok(ann.caller.forget(memory))
    assert ann.said() == []


def test_a_write_is_repeated_by_its_idempotency_key_and_audited_without_names(ann, memory, cast):
    ann.tell("Nita", "likes", "tea")
    merge = ("POST", f"{path_of(ann.entity('Nita'))}/merge", {"into": ann.entity("Ana")["id"]})
    first, again = (ann.caller.request(*merge, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert (ok(first), again["Idempotent-Replayed"]) == (ok(again), "true")
    ok(ann.edit("Ana", name="Zelda"))
    ok(ann.caller.delete(relation_path(ann)))
    actions = [row.action for row in cast.rows(AuditEntry, action__regex="^(entity|relation)")]
    assert actions == ["entity.merged", "entity.edited", "relation.deleted"]
    assert "tenants_auditentry" not in cast.tables_with("Zelda") | cast.tables_with("Nita")


def test_lists_are_filtered_ordered_and_paged(ann):
    ann.tell_each([(person("Ana"), "owns", f"Bike {n}") for n in range(4)])
    ann.tell("Bike 2", "is in", "Lima")
    by_mentions = [each["name"] for each in ann.entities(limit=2)]
    assert by_mentions == ["Ana", "Bike 2", "Lima", "Bike 3", "Bike 1", "Bike 0"]
    assert ann.entities(order="newest", limit=1)[0]["name"] == "Lima"
    assert (ann.names(type="person"), ann.names(name="ke 1")) == (["Ana"], ["Bike 1"])
    touching = ann.said(entity=ann.entity("Bike 2")["id"], limit=1)
    assert touching == ["Ana owns Bike 2", "Bike 2 is in Lima"]
