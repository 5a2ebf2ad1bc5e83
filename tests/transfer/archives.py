"""Making exports, restoring them, and telling whether two hold the same."""

import json
import re
from pathlib import Path
from uuid import UUID

from graph.models import Entity, Name, Relation
from reflection.actions import by_hand, decide, runs
from reflection.decisions import Decision
from reflection.models import RunKind
from tenants import access
from tenants.actions import agents, grants
from tenants.ids import new_id
from tenants.models import Permission, Scope
from tests.cast import from_now, later, ok
from tests.reflection.furnishing import leave_work_waiting, reflect_on, set_against
from transfer.actions.export import Export, ExportRequest
from transfer.actions.import_outcome import Outcome
from transfer.actions.restore import Restorer
from transfer.archive.ids import mark_of
from transfer.formats.contract import ArchiveLine, Place

VERSION_1 = Path(__file__).with_name("export_version_1.jsonl")
ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")
HANDBOOK = """# Returns

A parcel may be sent back within thirty days. The refund goes to the card that paid.

# Shipping

Orders leave the Leeds warehouse on weekdays. Islands take two days longer.
"""


def parsed(data):
    return [json.loads(line) for line in data.splitlines()]


SAMPLE = parsed(VERSION_1.read_bytes())
HEADER = {name: value for name, value in SAMPLE[0].items() if name not in ("user_id", "agent")}
TIME = "2026-05-01T10:00:00Z"
PRIVATE = {"scope": "private", "name": "default"}


def row(record, **fields):
    return {"record": record, "id": str(new_id()), "created_at": TIME, **fields}


def memory(content="Likes tea", **fields):
    times = dict.fromkeys(("updated_at", "occurred_at", "valid_from", "last_used_at"), TIME)
    plain = {"kind": "fact", "state": "active", "tier": "working", "space": PRIVATE}
    rest = {"importance": 0.5, "stability": 365.0, "unique": True, "extract": False}
    return row("memory", content=content, **times | plain | rest | fields)


def archive_of(*records, into=None):
    """With `into`, ids stay as they are, as if that tenant had made the file."""
    header = HEADER | ({"origin": mark_of(into.tenant_id)} if into else {})
    return [header, *records, {"record": "end", "lines": len(records) + 2, "counts": {}}]


def export(actor, **request):
    return parsed(b"".join(Export(ExportRequest(**request), actor=actor).pieces()))


def downloaded(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def of_kind(archive, kind):
    return [line for line in archive if line.get("record") == kind]


def contents(archive):
    return [line["content"] for line in of_kind(archive, "memory")]


def restore(archive, actor, *, batch=500, finish=True, **options):
    """With a new `Restorer` for each batch, as an import has."""
    lines = [ArchiveLine(Place(number), line) for number, line in enumerate(archive, 1)]
    total = Outcome()
    for start in range(1, len(lines), batch):
        some = Restorer(archive[0], actor=actor, **options).restore(lines[start : start + batch])
        total.imported += some.imported
        total.skipped += some.skipped
        total.errors += some.errors
    if finish:
        Restorer(archive[0], actor=actor, **options).finish()
    return total


def faults(restored):
    return {error.place.line: error.problem for error in restored.errors}


def comparable(archive):
    """Less the first and last lines, and with each id as its rank, so that order counts too."""
    text = json.dumps(archive[1:-1])
    ranks = {each: str(rank) for rank, each in enumerate(sorted(set(ID.findall(text))))}
    return json.loads(ID.sub(lambda found: ranks[found[0]], text))


def upload(caller, name, text, **fields):
    return ok(caller.post("/documents", name=name, content=text, **fields))


def entity_named(cast, text, user_id="ana"):
    names = cast.rows(Name, text=text, alias_of=None, subgraph__subject__name=user_id)
    [name] = [each for each in names if each.type != "tag"]
    return name.entity_id


def furnish(cast):
    """Some of all that a tenant can hold. It needs the `parser` fixture."""
    owner, ana = cast.owner, {"user_id": "ana"}
    ids = reflect_on(cast, "Quill", user_id="bo")
    _give_access(cast)
    _talk(cast)
    _edit_the_graph(cast)

    draft = owner.remember("Takes the early train", tags=["travel"], metadata={"n": 1}, **ana)
    ok(owner.edit(draft, content="Takes the late train", occurred_at="2026-03-01T08:00:00+05:30"))
    ok(owner.move(draft, "shared"))
    cleared = owner.remember("Had a locker by the door", kind="event", **ana)
    by_hand.clear_now(UUID(cleared["id"]), actor=owner.actor)
    owner.remember("Has a voucher", expires_at=from_now(days=900), pinned=True, **ana)
    owner.remember("Shares a flat in Porto", user_group="household")
    cast.admin.remember("The shop closes at six", scope="public")
    upload(owner, "Handbook.md", HANDBOOK, scope="shared", tags=["policy"])
    for text in ("Likes green tea", "Likes green tea a lot", "Really likes green tea"):
        owner.remember(text, **ana)
    cast.run_jobs()

    sides = [owner.remember(text, **ana) for text in ("Is paid weekly", "Gets wages on the 1st")]
    merge = Decision(outcome="merge", content="Is paid weekly, with a bonus monthly", note="Both")
    ids["merged_id"] = decide.resolve(set_against(cast, *sides).id, merge, actor=cast.operator).id
    secret = cast.stranger.remember("Keeps a tortoise named Zebedee", **ana)
    set_against(cast, secret, owner.remember("Has no pets at all", scope="shared", **ana))
    cast.run_jobs()
    with later(hours=3):
        cast.run_jobs()
        runs.run_now(RunKind.REFLECT, actor=cast.operator)
        cast.run_jobs()
    leave_work_waiting(cast, ids)
    return ids


def _give_access(cast):
    assert cast.stranger.key
    space = access.space_for(cast.owner.actor, Scope.PRIVATE, None, Permission.SHARE)
    grants.set_grant(space, "default", [Permission.READ], actor=cast.owner.actor)
    retired = agents.create_agent("retired", actor=cast.operator)
    agents.update_agent(retired, name="retired", is_active=False, actor=cast.operator)
    ok(cast.admin.post("/user-groups", name="household", members=["ana", "bo"]))


def _talk(cast):
    said = {"role": "user", "name": "Ana", "occurred_at": "2026-01-05T09:00:00+01:00"}
    cast.owner.say(
        said | {"content": "I live in Lisbon. I work at Globex.", "external_id": "m1"},
        said | {"role": "assistant", "name": "Desk", "content": "Noted. How is your family?"},
        said | {"content": "My sister Marta lives in Madrid. She works at Initech."},
        said | {"content": "I play the cello, and I own a kayak."},
        user_id="ana",
    )
    cast.run_jobs()
    moved = said | {"content": "I moved to Porto.", "occurred_at": "2026-06-05T09:00:00+01:00"}
    cast.owner.say(moved, session_id="june", user_id="ana")
    cast.owner.say("I drive a tram.", session_id="anonymous")
    for text in ("Met Jonathan Smith in Oslo", "Met Jonathon Smith in Bergen"):
        cast.owner.remember(text, user_id="ana")
    cast.run_jobs()


def _edit_the_graph(cast):
    owner = cast.owner
    globex, madrid = entity_named(cast, "Globex"), entity_named(cast, "Madrid")
    ok(owner.patch(f"/entities/{globex}", aliases=["The Firm"]))
    made = ok(owner.post("/entities", name="Project Heron", user_id="ana"))
    ok(owner.post("/relations", subject=made["id"], object=str(globex), type="part_of"))
    [relation] = cast.rows(Relation, object=madrid)
    ok(owner.patch(f"/relations/{relation.id}", weight=0.9, valid_to=None))
    ok(owner.delete(f"/entities/{entity_named(cast, 'Initech')}"))
    [relation] = cast.rows(Relation, object=entity_named(cast, "kayak"))
    ok(owner.delete(f"/relations/{relation.id}"))
    oslo = entity_named(cast, "Oslo")
    ok(owner.post(f"/entities/{entity_named(cast, 'Bergen')}/merge", into=str(oslo)))
    ok(owner.post(f"/entities/{oslo}/split", names=["Bergen"]))
    assert cast.rows(Entity, hand_made=True)
