"""That a script's changes take effect, as agents and the audit log see them."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections

from memories import embedders
from memories.models import Recall
from reflection.models import Conflict
from tests.cast import Caller, later, ok, refusal
from tests.console import audited, open_conflict
from tests.model_server import chat_reply
from tests.rest.script import Engineer


def agent_with_key(owner, name, **fields):
    agent = ok(owner.post("agents/", name=name, **fields))
    key = ok(owner.post("keys/", agent_id=agent["id"]))
    return agent, key, Caller(key["secret"])


def conflict(cast, place):
    sides = [cast.owner.remember(f"Lives in {place}{end}", user_id=place) for end in ("a", "o")]
    return str(open_conflict(cast, *sides).id)


def test_a_key_is_shown_once_rotated_and_revoked(cast, owner):
    _, key, first = agent_with_key(owner, "desk")
    assert key["secret"] not in owner.get(f"keys/{key['id']}/").text + owner.get("audit/").text
    new = ok(owner.post(f"keys/{key['id']}/rotate/", grace_seconds=60))
    second = Caller(new["secret"])
    assert first.listed() == second.listed() == []
    with later(seconds=61):
        assert first.get("/memories").status_code == 401
        assert [each["id"] for each in owner.listed("keys/", status="expired")] == [key["id"]]
    assert ok(owner.post(f"keys/{new['id']}/revoke/"))["status"] == "revoked"
    assert second.get("/memories").status_code == 401
    [entry] = owner.listed("audit/", action="key.rev", target_id=new["id"])
    assert entry["actor_name"] == owner.email


def test_an_edit_of_an_agent_changes_only_what_it_names(owner):
    agent, _, caller = agent_with_key(owner, "desk", groups=["team"])
    ok(owner.patch(f"agents/{agent['id']}/", is_active=False))
    edited = ok(owner.patch(f"agents/{agent['id']}/", name="till"))
    assert edited == agent | {"name": "till", "is_active": False}
    assert caller.get("/memories").status_code == 401


def test_groups_and_grants_decide_what_an_agent_reads(owner):
    one, _, writer = agent_with_key(owner, "one")
    other, _, reader = agent_with_key(owner, "other")
    group = ok(owner.post("groups/", name="team", agent_ids=[one["id"]]))
    writer.remember("Ours", scope="group", group="team")
    writer.remember("Mine")
    grant = f"spaces/{one['space_id']}/grants/{other['id']}/"
    assert reader.listed() == []
    ok(owner.patch(f"groups/{group['id']}/", agent_ids=[one["id"], other["id"]]))
    granted = ok(owner.put(grant, permissions=["write"]))
    assert granted["permissions"] == ["read", "write"]
    assert ok(owner.get(f"spaces/{one['space_id']}/"))["grants"] == [granted]
    assert reader.listed() == ["Mine", "Ours"]
    ok(owner.delete(grant))
    assert reader.listed() == ["Ours"]


def test_a_refused_request_leaves_nothing_behind(owner):
    response = owner.post("groups/", name="team", agent_ids=[str(owner.user.id)])
    assert refusal(response) == (404, ["agent_ids.0"])
    assert owner.listed("groups/") == []


def test_only_an_owner_makes_an_owner_and_the_last_one_stays(cast, owner):
    admin = Engineer(cast, "admin")
    assert admin.patch(f"people/{admin.user.id}/", role="owner").status_code == 403
    assert admin.delete(f"people/{owner.user.id}/").status_code == 403
    assert admin.post("invitations/", email="a@example.com", role="owner").status_code == 403
    assert owner.post("leave/").status_code == 409


def test_an_invitation_that_cannot_be_mailed_gives_its_link_once(owner):
    sent = ok(owner.post("invitations/", email="Ann@example.com", role="reviewer"))
    assert "/admin/join/" in sent["link"]
    [listed] = owner.listed("invitations/")
    assert (listed["email"], "link" in listed) == ("ann@example.com", False)


def test_lists_are_paged_by_cursor(cast, owner):
    for number in range(3):
        cast.owner.remember(f"Fact {number}")
        cast.owner.search(f"Query {number}")
    assert [m["content"][-1] for m in owner.listed("memories/", limit=2)] == ["2", "1", "0"]
    assert [r["query"][-1] for r in owner.listed("recalls/", limit=2)] == ["2", "1", "0"]


def test_a_reviewer_decides_and_a_second_is_told(cast, owner):
    reviewer, path = Engineer(cast, "reviewer"), f"conflicts/{conflict(cast, 'Rom')}/"
    ok(owner.post(f"{path}assign/", assignee=str(reviewer.user.id)))
    assert len(reviewer.listed("conflicts/", assignee_id=reviewer.user.id, waiting=True)) == 1
    assert reviewer.listed("conflicts/", unassigned=True) == []
    ok(reviewer.post(f"{path}notes/", note="Asked them"))
    ok(reviewer.post(f"{path}resolve/", outcome="keep_later"))
    assert cast.owner.recall("lives", user_id="Rom") == ["Lives in Romo"]
    again = owner.post(f"{path}resolve/", outcome="keep_both")
    assert (again.status_code, reviewer.email in again.json()["detail"]) == (409, True)
    undone = ok(owner.post(f"{path}undo/"))
    assert [entry["kind"] for entry in undone["history"]] == ["note", "decided", "undone"]
    assert len(cast.owner.recall("lives", user_id="Rom")) == 2


def test_in_bulk_one_refusal_stops_no_other(cast, owner):
    ids = [conflict(cast, place) for place in ("Rom", "Mil", "Tor")]
    ok(owner.post(f"conflicts/{ids[1]}/resolve/", outcome="keep_both"))
    result = ok(owner.post("conflicts/resolve/", ids=ids, outcome="keep_later"))
    assert result["done"] == [ids[0], ids[2]]
    assert [(each["id"], each["status"]) for each in result["refused"]] == [(ids[1], 409)]
    assert ok(owner.post("conflicts/undo/", ids=ids))["done"] == ids[::-1]
    with cast.inside():
        Conflict.objects.filter(id=ids[0]).update(suggested="keep_earlier")
    assert ok(owner.post("conflicts/resolve/", ids=ids, outcome="suggested"))["done"] == ids[:1]
    assert ok(owner.get(f"conflicts/{ids[0]}/"))["outcome"] == "keep_earlier"


def test_a_memory_is_added_to_a_private_space_edited_and_shared(cast, owner):
    agent, _, caller = agent_with_key(owner, "desk")
    assert refusal(owner.post("memories/", content="Likes tea")) == (422, ["scope"])
    target = {"space_id": agent["space_id"]}
    added = ok(owner.request("POST", "memories/", {"content": "Likes tea"}, query=target))
    assert (caller.listed(), cast.stranger.listed()) == (["Likes tea"], [])
    path = f"memories/{added['id']}/"
    ok(owner.patch(path, content="Likes coffee", scope="shared", version=1))
    assert owner.patch(path, pinned=True, version=1).status_code == 409
    assert cast.stranger.listed() == ["Likes coffee"]
    assert [v["content"] for v in owner.listed(f"{path}versions/")] == ["Likes tea", "Likes coffee"]
    assert len(audited(cast, "memory.versions_read")) == 1
    viewer = Engineer(cast, "viewer")
    assert [v["content"] for v in viewer.listed(f"{path}versions/")] == ["Likes coffee"]


def test_only_private_reading_is_audited(cast, owner):
    private, shared = cast.owner.remember("Mine"), cast.owner.remember("Ours", scope="shared")
    owner.listed("memories/")
    assert [
        e["action"] for e in owner.listed("audit/", target_id=private["id"], actor_kind="person")
    ] == ["memory.read"]
    assert owner.listed("audit/", target_id=shared["id"], actor_kind="person") == []


def test_a_search_as_an_agent_sees_what_that_agent_would(cast, owner):
    cast.owner.remember("Likes tea", user_id="ann")
    cast.stranger.remember("Likes green tea", user_id="ann")
    [agent] = owner.listed("agents/", name="owner")
    asked = {"query": "tea", "user_id": "ann"}
    found = ok(owner.post(f"agents/{agent['id']}/search/", **asked))["results"]
    assert [each["content"] for each in found] == ["Likes tea"]
    assert "green" not in ok(owner.post(f"agents/{agent['id']}/context/", **asked))["text"]
    assert len(ok(owner.post("search/", **asked))["results"]) == 2
    assert refusal(owner.post("search/", learn=True, **asked)) == (422, ["learn"])
    assert not any(recall.learn for recall in cast.rows(Recall))


def test_a_file_is_uploaded_and_read(cast, owner):
    form = {"file": SimpleUploadedFile("hours.txt", b"We open at nine."), "scope": "public"}
    document = ok(owner.client.post(f"/api/tenants/{cast.slug}/documents", form))
    cast.run_jobs()
    assert ok(owner.get(f"documents/{document['id']}/"))["status"] == "ready"
    [chunk] = owner.listed(f"documents/{document['id']}/chunks/")
    assert (chunk["content"], chunk["scope"]) == ("We open at nine.", "public")


def test_erasure_leaves_a_receipt_and_no_trace(cast, owner):
    cast.owner.remember("Keeps a quagga", user_id="a/b quagga")
    [user] = owner.listed("users/", name="a/b quagga")
    owner.listed("memories/", user_id=user["name"])
    job = ok(owner.delete(f"users/{user['id']}/"))
    cast.run_jobs()
    assert ok(owner.get(f"jobs/{job['id']}/"))["result"]["deleted"]["memories"] == 1
    assert cast.tables_with("quagga") == set()


def test_policy_schedules_and_runs_are_those_of_v1(cast, owner):
    ok(owner.patch("policy/", min_kept_days=400))
    ok(owner.patch("schedules/", decay={"every_minutes": 5}))
    assert ok(cast.admin.get("/policy"))["min_kept_days"] == 400
    assert ok(cast.admin.get("/schedules"))["decay"]["every_minutes"] == 5
    assert ok(owner.put("policy/"))["min_kept_days"] != 400
    ok(owner.post("runs/"))
    cast.run_jobs()
    [run] = owner.listed("runs/")
    assert run["started_by"] == owner.email
    assert ok(owner.get("statistics/"))["last_reflection"]["report"] == run["report"]


def test_a_model_is_chosen_and_tried(cast, owner, provider, settings):
    settings.TENANT_MODEL_ADDRESSES = [address := f"{provider.url}/v1"]
    chosen = owner.put("models/language/", name="small", address=address, api_key="sk-quagga")
    assert ok(chosen)["language_model"]["has_own_key"]
    assert "quagga" not in chosen.text
    provider.script.append(chat_reply('{"ready": true}'))
    assert ok(owner.post("models/language/test/"))["milliseconds"] > 0
    assert ok(owner.get("usage/"))["total"]["calls"] == 1
    ok(owner.delete("models/language/"))
    assert ok(owner.get("models/"))["language_model"] is None


def test_no_transaction_is_open_across_a_model_call(cast, owner, monkeypatch):
    memory, pair = cast.owner.remember("Likes tea"), conflict(cast, "Rom")
    [agent] = owner.listed("agents/", name="owner")
    kind, in_transaction = type(embedders.load("fast")), []

    def watch(name):
        real = getattr(kind, name)

        def watched(*arguments, **options):
            in_transaction.append(main.in_atomic_block)
            return real(*arguments, **options)

        monkeypatch.setattr(kind, name, watched)

    main = connections["default"]
    watch("embed_query"), watch("embed_texts")
    for method, path, body in [
        ("POST", "memories/", {"content": "Opens at nine", "scope": "shared"}),
        ("PATCH", f"memories/{memory['id']}/", {"content": "Likes coffee"}),
        ("POST", "search/", {"query": "tea"}),
        ("POST", f"agents/{agent['id']}/search/", {"query": "tea"}),
        ("POST", f"agents/{agent['id']}/context/", {"query": "tea"}),
        ("POST", f"conflicts/{pair}/resolve/", {"outcome": "merge", "content": "Has two homes"}),
        ("POST", "models/embedder/test/", None),
    ]:
        in_transaction.clear()
        ok(owner.request(method, path, body))
        assert set(in_transaction) == {False}, path
