"""What a context block can be made from, read through `access`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from memories import access, profiles
from memories.models import Kind, Memory, MemorySource, Role, State
from memories.models.memory import STATEMENT_KINDS
from tenants import clock
from tenants.access import SubjectName, about
from tenants.actors import Actor
from tenants.rls import tenant_transaction

# About what a line's date and id take.
_LABEL_TOKENS = 30
_MOST_PLANS = 10
_MOST_LATEST_TURNS = 100
_MOST_PROFILE_ITEMS = 100


@dataclass
class Material:
    hits: list[Memory]
    neighbours: dict[UUID, list[Memory]]  # of each hit that is a turn
    profile: list[Memory] = field(default_factory=list)
    plans: list[Memory] = field(default_factory=list)
    summaries: list[Memory] = field(default_factory=list)
    latest: list[Memory] = field(default_factory=list)  # newest first
    covered: dict[UUID, UUID] = field(default_factory=dict)  # from a hit to its summary
    sources: dict[UUID, set[UUID]] = field(default_factory=lambda: defaultdict(set))


def gather(
    hit_ids: Sequence[UUID],
    subject: SubjectName | None,
    session_name: str | None,
    *,
    as_of: datetime | None,
    is_filtered: bool = False,
    actor: Actor,
) -> Material:
    # What has decayed comes back only as a hit.
    visible = access.holding(access.memories(actor), as_of).exclude(state=State.DECAYED)
    nearby = access.holding(access.beside_results(actor), as_of)
    turns = nearby.filter(kind=Kind.MESSAGE).exclude(Q(role=Role.SYSTEM) | Q(state=State.DECAYED))
    with tenant_transaction(actor.tenant.id):
        found = nearby.in_bulk(hit_ids)
        hits = [found[each] for each in hit_ids if each in found]
        hits, covered = _with_summaries(hits, nearby, is_filtered=is_filtered)
        material = Material(hits, _neighbours(hits, turns), covered=covered)
        if subject:
            statements = profiles.current_statements(subject, as_of=as_of, actor=actor)
            material.profile = [group[0] for group in statements[:_MOST_PROFILE_ITEMS]]
            material.plans = _plans(visible.filter(about(subject)), as_of or clock.now())
        if session_name:
            sessions = access.sessions(actor).filter(about(subject), name=session_name)
            _add_session(material, list(sessions.values_list("id", flat=True)), turns, as_of, actor)
        facts = [*hits, *material.profile, *material.plans]
        sourced = [each.id for each in facts if each.origin and each.kind in STATEMENT_KINDS]
        links = MemorySource.objects.filter(memory__in=sourced)
        for memory_id, source_id in links.values_list("memory", "source"):
            material.sources[memory_id].add(source_id)
    return material


def _with_summaries(
    hits: list[Memory], readable: QuerySet[Memory], *, is_filtered: bool
) -> tuple[list[Memory], dict[UUID, UUID]]:
    """Put a consolidated summary in the place of the first of its sources, if that saves tokens."""
    summaries = readable.filter(kind=Kind.SUMMARY, derived=True, session=None, document=None)
    hit_ids = [hit.id for hit in hits]
    # A summary must not bring back a source that a filter, or forgetting, has kept out.
    others = MemorySource.objects.filter(memory=OuterRef("id")).exclude(source__in=hit_ids)
    barred = others if is_filtered else others.filter(source__state=State.DECAYED)
    citing = summaries.filter(~Exists(barred), source_links__source__in=hit_ids)
    by_source = {
        each.cited: each for each in citing.annotate(cited=F("source_links__source")).order_by("id")
    }
    saved: Counter[UUID] = Counter()
    for hit in hits:
        if hit.id in by_source:
            saved[by_source[hit.id].id] += hit.tokens + _LABEL_TOKENS
    stand_ins = {
        source: summary
        for source, summary in by_source.items()
        if saved[summary.id] > summary.tokens + _LABEL_TOKENS
    }
    shown = {each.id: each for each in (stand_ins.get(hit.id, hit) for hit in hits)}
    return list(shown.values()), {source: summary.id for source, summary in stand_ins.items()}


def _neighbours(hits: list[Memory], turns: QuerySet[Memory]) -> dict[UUID, list[Memory]]:
    places = {
        hit.id: [(hit.session_id, hit.position + step) for step in (-1, 1)]
        for hit in hits
        if hit.position is not None
    }
    wanted = Q(pk__in=[])
    for (session_id, before), (_, after) in places.values():
        wanted |= Q(session=session_id, position__in=[max(before, 0), after])
    at = {(turn.session_id, turn.position): turn for turn in turns.filter(wanted)}
    return {hit: [at[each] for each in near if each in at] for hit, near in places.items()}


def _plans(memories: QuerySet[Memory], now: datetime) -> list[Memory]:
    ahead = Q(kind=Kind.FORESIGHT, event_end__gt=now) | Q(
        kind__in=STATEMENT_KINDS, event_start__gt=now
    )
    return list(memories.filter(ahead).order_by("event_start", "id")[:_MOST_PLANS])


def _add_session(
    material: Material,
    session_ids: list[UUID],
    turns: QuerySet[Memory],
    as_of: datetime | None,
    actor: Actor,
) -> None:
    summaries = access.rolling_summaries(actor).filter(session__in=session_ids)
    material.summaries = list(summaries.filter(occurred_at__lte=as_of) if as_of else summaries)
    recent = turns.filter(session__in=session_ids).exclude(
        derived_links__memory__in=[summary.id for summary in material.summaries]
    )
    # A name may be in use in several spaces. Ids follow arrival, as positions do within one.
    order = "-position" if len(session_ids) == 1 else "-id"
    material.latest = list(recent.order_by(order)[:_MOST_LATEST_TURNS])
