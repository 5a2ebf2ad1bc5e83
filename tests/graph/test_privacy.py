"""Nothing in the graph is visible more widely than the memories that it came from."""

import json
import uuid

import pytest

from tests.cast import ok
from tests.graph.viewer import Viewer, furnish, graph_rows, path_of, person

SECRET = "zqx"


def tell_openly(viewer):
    viewer.tell(person("Ana", "User's sister"), "works at", "Globex", scope="shared", tags=["job"])
    viewer.tell("Rui", "lives in", "Lisbon", scope="shared", tags=["home", "town"])


def tell_secrets(viewer, **fields):
    """Memories that use the same names as the open ones, and join them up."""
    viewer.tell(person("Ana", f"{SECRET} Nita"), "works at", "Globex", content=SECRET, **fields)
    viewer.tell("Globex", "is in", "Lisbon", tags=["job", "home", SECRET], **fields)
    viewer.tell(person("Anna"), "knows", f"{SECRET} Bea", **fields)
    viewer.tell(person("Bea", "User's sister"), "works at", "Lisbon", **fields)


def everything(viewer):
    """All that the routes and search tell a caller."""
    caller, entities, tags = viewer.caller, viewer.entities(), viewer.listed("/tags")
    seen = [entities, tags, viewer.relations(history=True), viewer.suggestions()]
    seen += [viewer.entities(name=SECRET), viewer.listed("/tags", name=SECRET)]
    for entity in entities + tags:
        seen.append(ok(caller.get(path_of(entity))))
        seen.append(ok(caller.get(f"{path_of(entity)}/neighbours", depth=3, cap=1)))
        seen.append([m["id"] for m in ok(caller.get(f"{path_of(entity)}/memories"))["results"]])
        seen += [ok(caller.get(f"{path_of(entity)}/paths", to=other["id"])) for other in entities]
    seen += [ok(caller.get(f"/tags/{tag['id']}/neighbours", depth=3)) for tag in tags]
    found = caller.search(
        "Who lives in my sister's employer's city?", explain=True, **viewer.subject
    )
    return [*seen, {each["id"]: each["explain"].get("graph") for each in found}]


@pytest.mark.parametrize("whose", ["agent", "user", "user group", "conversation", "tenant"])
def test_no_answer_changes_when_someone_elses_memories_are_added(cast, whose):
    readers = [
        Viewer(cast, cast.stranger, user_id="ann"),
        Viewer(cast, cast.key("stranger", user_id="ann")),
    ]
    tell_openly(readers[0])
    before = [everything(reader) for reader in readers]
    assert "Globex" in json.dumps(before[1])

    if whose == "agent":
        tell_secrets(Viewer(cast, cast.owner, user_id="ann"))
        tell_secrets(Viewer(cast, cast.owner))
        tell_secrets(Viewer(cast, cast.owner, user_id="ann"), scope="group", group="team")
    elif whose == "user":
        tell_secrets(Viewer(cast, cast.stranger, user_id="bob"), scope="shared")
    elif whose == "user group":
        tell_secrets(Viewer(cast, cast.stranger, user_group="club"), scope="shared")
    elif whose == "conversation":
        tell_secrets(Overheard(cast, cast.stranger), scope="shared")
    else:
        other = type(cast)()
        tell_secrets(Viewer(other, other.admin, user_id="ann"), scope="shared")
    assert [everything(reader) for reader in readers] == before


class Overheard(Viewer):
    """Facts from a conversation for which no `user_id` was given."""

    def analyse(self, memory, *triples):
        self.set(memory, from_conversation=True)
        super().analyse(memory, *triples)


def test_the_same_memories_would_show_to_a_caller_who_may_read_them(cast, ann):
    tell_openly(ann)
    tell_secrets(ann)
    assert SECRET in json.dumps(everything(ann))


def test_two_users_mothers_are_two_entities(cast, ann):
    bob = Viewer(cast, cast.owner, user_id="bob")
    ann.tell(person("Mum"), "likes", "tea")
    bob.tell(person("Mum"), "likes", "gin")
    assert (ann.depths("Mum"), bob.depths("Mum")) == ({"Mum": 0, "tea": 1}, {"Mum": 0, "gin": 1})
    merged = cast.owner.post(f"{path_of(ann.entity('Mum'))}/merge", into=bob.entity("Mum")["id"])
    assert merged.status_code == 422


def test_an_error_does_not_tell_a_hidden_id_or_name_from_a_missing_one(cast, ann):
    hidden = furnish(ann, SECRET)
    stranger = Viewer(cast, cast.stranger, user_id="ann")
    tell_openly(stranger)
    caller, ours = stranger.caller, stranger.entity("Ana")

    def answers(entity_id, memory_id):
        responses = [
            caller.post(f"{path_of(ours)}/merge", into=entity_id),
            caller.post(f"{path_of(ours)}/split", memory_ids=[memory_id]),
            caller.get(f"{path_of(ours)}/paths", to=entity_id),
            caller.post("/relations", subject=ours["id"], object=entity_id, type="knows"),
            caller.get("/relations", user_id="ann", entity=entity_id),
        ]
        return [(each.status_code, each.content) for each in responses]

    real = answers(hidden["entity_id"], ann.relations()[0]["memory_ids"][0])
    assert real == answers(str(uuid.uuid4()), str(uuid.uuid4()))
    assert [status for status, _ in real] == [404, 422, 404, 404, 200]
    assert stranger.edit("Ana", name=f"{SECRET}corp").status_code == 200
    assert caller.post("/entities", name=f"{SECRET}ville", user_id="ann").status_code == 201


def test_a_pinned_key_cannot_look_as_another_user(cast, ann):
    ann.tell("Ana", "likes", "tea")
    Viewer(cast, cast.owner, user_id="bob").tell("Ana", "likes", "gin")
    path = f"{path_of(ann.entity('Ana'))}/neighbours"
    assert cast.key("owner", user_id="ann").get(path, user_id="bob").status_code == 403
    assert cast.owner.get(path, user_id="bob").status_code == 404


def test_a_grant_to_read_does_not_allow_edits(cast, ann):
    ids = furnish(ann, SECRET)
    guest = cast.stranger
    ok(cast.owner.post("/grants", agent="stranger", permissions=["read"]))
    entity, relation = f"/entities/{ids['entity_id']}", f"/relations/{ids['relation_id']}"
    assert ok(guest.get(entity))["name"] == f"{SECRET}corp"
    refused = [
        guest.patch(entity, name="Ours"),
        guest.delete(entity),
        guest.post(f"{entity}/merge", into=ids["other_id"]),
        guest.patch(relation, weight=0.1),
        guest.delete(relation),
        guest.post(f"/merge-suggestions/{ids['suggestion_id']}/reject"),
    ]
    assert {response.status_code for response in refused} == {404}


def test_erasure_hides_a_users_graph_at_once_and_then_leaves_no_row(cast, ann):
    furnish(Viewer(cast, cast.owner, user_id="bob"), "other")
    before = cast.dump()
    ids = furnish(ann, SECRET)
    body = {"name": f"{SECRET} made", "user_id": "ann"}
    ok(cast.owner.request("POST", "/entities", body, headers={"Idempotency-Key": "k"}))
    ok(ann.relate(f"{SECRET} made", f"{SECRET}corp", type="owns", wording=SECRET))
    ok(cast.owner.patch(f"/relations/{ids['relation_id']}", wording=SECRET))
    ok(cast.owner.delete(f"/entities/{ids['tag_id']}"))
    assert len(graph_rows(cast)) == 7

    ok(cast.admin.erase("ann"))
    assert ann.entities() == ann.relations() == ann.suggestions() == []
    assert cast.owner.get(f"/entities/{ids['entity_id']}").status_code == 404
    assert cast.owner.get(f"/relations/{ids['relation_id']}").status_code == 404
    cast.run_jobs()
    after = cast.dump()
    assert [t for t in after if t.startswith("graph_") and after[t] != before[t]] == []
    assert cast.tables_with(SECRET) == set()
