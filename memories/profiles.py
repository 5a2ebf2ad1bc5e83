"""What is known of one subject, put together when asked, from what the caller may read.

Nothing is stored, so a correction or a deletion shows at once.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from pydantic import BaseModel, Field

from memories import access
from memories.extraction.contract import Facet, Triple
from memories.models import Memory, State
from tenants import clock
from tenants.access import SubjectName, about, require
from tenants.actors import Actor
from tenants.models import Capability
from tenants.rls import tenant_transaction

ITEMS_PER_FACET = 50
# The most important this many are read, so that a profile's cost has a bound.
_MEMORIES_READ = 1_000


class ProfileItem(BaseModel):
    text: str
    attribute: str | None = Field(description='For one with a single value, such as "home"')
    importance: float
    said_at: datetime = Field(description="When it was last said")
    disputed: bool = Field(description="It is in an open conflict, whose other side you may read")
    memory_ids: list[UUID] = Field(description="The memories that state it, latest first")


class Profile(BaseModel):
    attributes: list[ProfileItem]
    preferences: list[ProfileItem]
    interests: list[ProfileItem]
    skills: list[ProfileItem]
    goals: list[ProfileItem]


def profile_of(subject: SubjectName, *, as_of: datetime | None = None, actor: Actor) -> Profile:
    by_facet: dict[str, list[ProfileItem]] = {f"{facet}s": [] for facet in Facet}
    for latest, *earlier in current_statements(subject, as_of=as_of, actor=actor):
        items = by_facet[f"{latest.facet}s"]
        if len(items) < ITEMS_PER_FACET:
            item = ProfileItem(
                text=latest.content,
                attribute=latest.slot or None,
                importance=latest.importance,
                said_at=_last_said(latest, as_of),
                disputed=any(access.is_disputed(actor, each) for each in (latest, *earlier)),
                memory_ids=[memory.id for memory in (latest, *earlier)],
            )
            items.append(item)
    return Profile(**by_facet)


def current_statements(
    subject: SubjectName, *, as_of: datetime | None, actor: Actor
) -> list[list[Memory]]:
    """Each thing that holds, as the memories that say it, latest first. Important ones lead."""
    require(actor, Capability.READ)
    rows = access.holding(access.memories(actor), as_of).filter(about(subject)).exclude(facet="")
    rows = rows.exclude(state=State.DECAYED)
    # A plan whose time has passed is no longer a goal.
    rows = rows.exclude(Q(facet=Facet.GOAL.value, event_end__lte=as_of or clock.now()))
    with tenant_transaction(actor.tenant.id):
        memories = list(rows.order_by("-pinned", "-importance", "-id")[:_MEMORIES_READ])
    memories.sort(key=lambda memory: (_last_said(memory, as_of), memory.id), reverse=True)
    speakers = {memory.speaker for memory in memories} - {""}
    groups = list(_not_replaced(_alike(memories), by_speaker=len(speakers) > 1))
    return sorted(groups, key=lambda group: (not group[0].pinned, -group[0].importance))


def _last_said(memory: Memory, as_of: datetime | None) -> datetime:
    return memory.occurred_at if as_of and memory.last_said_at > as_of else memory.last_said_at


def _alike(memories: Iterable[Memory]) -> Iterable[list[Memory]]:
    """The same statement may stand in several spaces."""
    groups: dict[object, list[Memory]] = {}
    for memory in memories:
        groups.setdefault(memory.fingerprint or memory.id, []).append(memory)
    return groups.values()


def _not_replaced(
    latest_first: Iterable[list[Memory]], *, by_speaker: bool
) -> Iterator[list[Memory]]:
    """Leave out an earlier value of an attribute, and what was later denied or affirmed again."""
    slots: set[tuple[str, str]] = set()
    polarity: dict[tuple[str, str, str], bool] = {}
    for group in latest_first:
        memory = group[0]
        claims = {_claim(each): each.negated for each in map(Triple.model_validate, memory.triples)}
        reversed_since = [polarity.setdefault(claim, no) != no for claim, no in claims.items()]
        if claims and all(reversed_since):
            continue
        if memory.slot and not memory.negated:
            # With one speaker, what is noted of "the user" is about them too.
            slot = (memory.speaker if by_speaker else "", memory.slot)
            if slot in slots:
                continue
            slots.add(slot)
        yield group


def _claim(triple: Triple) -> tuple[str, str, str]:
    return triple.subject.name.casefold(), triple.relation, triple.object.name.casefold()
