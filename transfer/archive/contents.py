"""All that an export holds, in an order in which a line refers only to lines before it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from operator import itemgetter

from django.db.models import Case, Exists, F, OuterRef, UUIDField, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from graph.models import Association, Mention, Suggestion, Support
from memories.actions.requests import SUMMARISE_JOB
from memories.models import MemorySource, MemoryVersion, Upload
from memories.models.memory import at_offset
from reflection.access.conflicts import is_reviewer, reads_note
from reflection.actions.policy import Settings
from reflection.models import (
    AwaitedVector,
    ConflictEntry,
    NearDuplicate,
    Policy,
    Question,
    Rewording,
    Ruling,
    Step,
    Valuation,
    Vote,
)
from reflection.models.consolidation import Apart
from tenants import jobs, oversight, uploads
from tenants.errors import Invalid
from tenants.models import Agent, AgentGroup, Permission, Space, UserGroupMember
from transfer.access.exports import among
from transfer.archive import graph_decisions
from transfer.archive.reading import Entry, Reading
from transfer.archive.records import graph, memories, reflection, tenant
from transfer.archive.snapshot import ROWS_PER_FETCH, Fields


def entries(reading: Reading) -> Iterator[Entry]:
    if reading.selection.actor.manages_tenant:
        yield from _settings_and_agents(reading)
        yield from _access(reading)
    for part in (_subjects, _subgraphs, _memories, _graph, _conflicts, _learning, _work_to_do):
        yield from part(reading)


def _settings_and_agents(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    if chosen.subject_id:
        return
    for fields in reading.fields(tenant.Policy, chosen.ours(Policy)):
        if fields != Settings().model_dump():
            yield tenant.Policy, fields
    yield from reading.entries(tenant.Agent, chosen.ours(Agent).order_by("name"))
    yield from reading.entries(tenant.AgentGroup, chosen.ours(AgentGroup).order_by("name"))


def _access(reading: Reading) -> Iterator[Entry]:
    """Who may enter each space. With one subject, only each that holds something about them."""
    chosen, spaces = reading.selection, reading.selection.ours(Space)
    if chosen.subject_id:
        spaces = spaces.filter(id__in=chosen.memories.values("space"))
    group, agent = "group__name", "group__auth_group__user__agent__name"
    members = spaces.annotate(member=F(agent)).exclude(member=None).order_by(group, "member")
    for fields in reading.snapshot.rows(members, group=group, agent="member"):
        yield tenant.AgentGroupMember, fields

    order = ("content_object__scope", "content_object__agent__name", "content_object__group__name")
    grants = oversight.agent_grants(chosen.actor).filter(content_object__in=spaces)
    rows = reading.snapshot.rows(
        grants.order_by(*order, "user__agent__name"),
        space="content_object",
        agent="user__agent__name",
        codename="permission__codename",
    )
    for (space_id, name), held in groupby(rows, itemgetter("space", "agent")):
        codenames = {each["codename"] for each in held}
        permissions = [each for each in Permission if each.codename in codenames]
        space = reading.spaces[space_id]
        yield tenant.Grant, {"space": space, "agent": name, "permissions": permissions}


def _subjects(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    yield from reading.entries(tenant.Subject, chosen.subjects, subject_kind="kind", subject="name")
    if chosen.actor.pin:
        return
    members = chosen.ours(UserGroupMember).filter(among(chosen.subjects, "user"))
    named = members.filter(group__name__isnull=False).order_by("group__name", "user__name")
    for fields in reading.snapshot.rows(named, user_group="group__name", user_id="user__name"):
        yield tenant.UserGroupMember, fields


def _subgraphs(reading: Reading) -> Iterator[Entry]:
    return reading.entries(graph.Subgraph, reading.selection.subgraphs)


def _as_said(fields: Fields) -> Fields:
    fields["occurred_at"] = at_offset(fields["occurred_at"], fields.pop("utc_offset"))
    return fields


def _memories(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    yield from reading.entries(memories.Session, chosen.sessions)
    yield from reading.entries(memories.Document, chosen.documents)
    # One that was compared without its vector is due again, as it would be once it had one.
    has_waited = Exists(AwaitedVector.objects.filter(memory=OuterRef("id")))
    for fields in reading.fields(
        memories.Memory,
        chosen.memories,
        utc_offset="utc_offset",
        session_id="session__name",
        unique=Case(When(fingerprint=None, then=False), default=True),
        compared_at=Case(When(~has_waited, then="compared_at")),
    ):
        yield memories.Memory, _as_said(fields)

    readable = chosen.actor.space_ids(Permission.READ)
    versions = chosen.of_memories(MemoryVersion, "memory").filter(space__in=readable)
    for fields in reading.fields(memories.Version, versions, utc_offset="utc_offset"):
        yield memories.Version, _as_said(fields)
    yield from reading.entries(
        memories.Source, chosen.of_memories(MemorySource, "memory", "source")
    )

    others = ("origin", "superseded_by", "outdated_by", "split_from")
    links: Fields = {name: reading.if_exported(name) for name in others}
    linked = chosen.memories.exclude(**dict.fromkeys(links))
    for fields in reading.fields(memories.Lineage, linked, memory_id="id", **links):
        if any(fields[name] for name in links):
            yield memories.Lineage, fields


def _graph(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    yield from reading.entries(
        graph.Entity,
        chosen.entities,
        via="subgraph__",
        from_conversation="subgraph__from_conversation",
    )
    for kind, is_own in ((graph.Name, True), (graph.Alias, False)):
        for fields in reading.fields(kind, chosen.names.filter(alias_of__isnull=is_own)):
            yield kind, fields | {"sketch": fields["sketch"] and b64encode(fields["sketch"])}
    yield from reading.entries(graph.Mention, chosen.of_memories(Mention, "memory"))
    for fields in reading.fields(graph.Relation, chosen.relations):
        yield graph.Relation, fields | {"changes": fields["changes"] or None}
    yield from reading.entries(graph.Support, chosen.of_memories(Support, "memory"))
    yield from graph_decisions.entries(reading)
    pairs = chosen.ours(Suggestion).filter(
        among(chosen.names, "name"), among(chosen.names, "other")
    )
    yield from reading.entries(graph.Suggestion, pairs)
    associations = chosen.of_memories(Association, "first", "second")
    yield from reading.entries(graph.Association, associations)


def _some_at_a_time(rows: Iterable[Fields]) -> Iterator[list[Fields]]:
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_PER_FETCH)):
        yield some


def _conflicts(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    written = reading.if_exported("written")
    for some in _some_at_a_time(
        reading.fields(reflection.Conflict, chosen.conflicts, written_id=written)
    ):
        _hide_in_changes(some, reading)
        yield from ((reflection.Conflict, each) for each in some)

    agent_ids = {name: agent_id for agent_id, name in reading.agents.items()}
    history = chosen.conflict_entries
    for fields in reading.fields(reflection.ConflictEntry, history, agent="author_id"):
        entry = ConflictEntry(kind=fields["kind"], author_id=agent_ids.get(fields["agent"]))
        note = fields["note"] if reads_note(chosen.actor, entry) else ""
        yield reflection.ConflictEntry, fields | {"note": note}
    yield from reading.entries(reflection.Vote, chosen.of_memories(Vote, "memory"))
    questions = chosen.of_memories(Question, "earlier", "later")
    yield from reading.entries(reflection.Question, questions)


def _hide_in_changes(conflicts: list[Fields], reading: Reading) -> None:
    """Make each one's `changes` a list, with no id of what has gone or may not be read."""
    for each in conflicts:
        changed = sorted(each["changes"].items())
        each["changes"] = [{"memory_id": memory_id, **made} for memory_id, made in changed]
    changes = [change for each in conflicts for change in each["changes"]]
    periods = [change[when] for change in changes for when in ("before", "after")]
    memory_ids = reading.exported(
        reading.selection.memories,
        [*(each["memory_id"] for each in changes), *(p["superseded_by_id"] for p in periods)],
    )
    closed = (other for change in changes for other in change.get("also_closed", ()))
    conflict_ids = reading.exported(reading.selection.conflicts, closed)
    for period in periods:
        if period["superseded_by_id"] not in memory_ids:
            period["superseded_by_id"] = None
    for change in changes:
        change["also_closed"] = [i for i in change.get("also_closed", ()) if i in conflict_ids]
    for each in conflicts:
        each["changes"] = [made for made in each["changes"] if made["memory_id"] in memory_ids]


def _learning(reading: Reading) -> Iterator[Entry]:
    chosen = reading.selection
    pairs = chosen.of_memories(NearDuplicate, "first", "second")
    for fields in reading.fields(reflection.NearDuplicate, pairs):
        # The dispute may be with a memory that this key cannot read. Reflection finds it again.
        if fields["apart"] == Apart.DISPUTED and not is_reviewer(chosen.actor):
            fields["apart"] = Apart.WAITING
        yield reflection.NearDuplicate, fields
    yield from reading.entries(reflection.Rewording, chosen.of_memories(Rewording, "memory"))
    yield from reading.entries(reflection.Valuation, chosen.of_memories(Valuation, "memory"))
    yield from reading.entries(reflection.Ruling, chosen.of_memories(Ruling, "memory"))
    yield from reading.entries(
        reflection.Consolidation,
        chosen.consolidations,
        settled=Case(When(signature="", then=False), default=True),
        summary_id=reading.if_exported("summary"),
    )
    steps = reading.fields(reflection.Step, chosen.of_memories(Step, "memory"))
    for some in _some_at_a_time(steps):
        yield from ((reflection.Step, each) for each in _standing_alone(some, reading))


def _standing_alone(steps: list[Fields], reading: Reading) -> Iterator[Fields]:
    """Those that need nothing outside the export, less the ids of what lies outside it."""
    afters = [each["after"] for each in steps]
    survivors = [
        s[when]["survivor"] for s in steps for when in ("before", "after") if "survivor" in s[when]
    ]
    memory_ids = reading.exported(
        reading.selection.memories,
        [
            *(each.get("superseded_by") for each in afters),
            *(source for each in afters for source in each.get("source_ids", ())),
            *(each["origin"] for each in survivors),
        ],
    )
    clusters = (each.get("consolidation") for each in afters)
    known = {None, *memory_ids, *reading.exported(reading.selection.consolidations, clusters)}
    for survivor in survivors:
        if survivor["origin"] not in known:
            survivor["origin"] = None
    for step, after in zip(steps, afters, strict=True):
        if "source_ids" in after:
            after["source_ids"] = [each for each in after["source_ids"] if each in known]
        if {after.get("superseded_by"), after.get("consolidation")} <= known:
            yield step


def _work_to_do(reading: Reading) -> Iterator[Entry]:
    """Last, since each of these starts a job, which must find all the rest in place."""
    chosen = reading.selection
    unread = chosen.ours(Upload).filter(among(chosen.documents, "document")).order_by("document")
    for upload in reading.snapshot.rows(unread, "document_id", "data", "stored_as", per_fetch=1):
        if name := upload.pop("stored_as"):
            with suppress(Invalid):  # it has been read since the snapshot, and is gone
                upload["data"] = b"".join(uploads.chunks(name))
        for offset in range(0, len(upload["data"]), memories.UPLOAD_PART_BYTES):
            part = b64encode(upload["data"][offset : offset + memories.UPLOAD_PART_BYTES])
            yield memories.UploadPart, upload | {"offset": offset, "data": part}
    waiting = jobs.open_jobs(chosen.actor.tenant.id, SUMMARISE_JOB)
    session_ids = waiting.values(session=Cast(KT("payload__session"), UUIDField()))
    due = chosen.sessions.filter(id__in=session_ids)
    yield from reading.entries(memories.SummaryDue, due, session_id="name")
