"""What people see of memories across end users. It adds to `access`, and is read the same way."""

from dataclasses import replace
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from memories import access
from memories.models import Memory, Recall
from tenants.access import require_unpinned
from tenants.actors import Actor
from tenants.models import ActorKind, Capability, Subject, SubjectKind
from tenants.oversight import reads_every_space

# No index can find an id in an array under row-level security, so this many searches are read.
RECALLS_LOOKED_THROUGH = 2_000


def searcher(actor: Actor, *, space_id: UUID | None = None) -> Actor:
    """A person lists every end user's memories in their spaces, so they may search them too."""
    is_person = actor.kind == ActorKind.PERSON
    return replace(
        actor,
        capabilities=actor.capabilities | {Capability.ADMIN} if is_person else actor.capabilities,
        spaces=tuple(space for space in actor.spaces if space_id in (None, space.id)),
    )


def subjects(actor: Actor) -> QuerySet[Subject]:
    """A name is known only to who may read something about it."""
    require_unpinned(actor)
    rows = Subject.objects.filter(tenant=actor.tenant.id, name__isnull=False)
    if reads_every_space(actor):
        return rows
    return rows.filter(Exists(about(actor, OuterRef("id"))))


def about(actor: Actor, subject: UUID | OuterRef) -> QuerySet[Memory]:
    """For a subject that `subjects` gave."""
    return access.beside_results(actor).filter(subject=subject)


def recalls(actor: Actor) -> QuerySet[Recall]:
    """Agents' searches. A query is as private as the agent's own space."""
    rows = Recall.objects.filter(tenant=actor.tenant.id, agent__isnull=False)
    if not reads_every_space(actor):
        return rows.none()
    being_erased = Subject.objects.filter(tenant=actor.tenant.id, name=None)
    return rows.exclude(subject__in=being_erased)


def recalls_of(actor: Actor, memory: Memory) -> QuerySet[Recall]:
    """The recent searches that returned it, or the message that search shows in its place."""
    recent = recalls(actor)
    if memory.subject and memory.subject.kind == SubjectKind.USER:
        recent = recent.filter(subject=memory.subject)
    looked_through = recent.order_by("-created_at").values("id")[:RECALLS_LOOKED_THROUGH]
    shown_as = [memory.id, memory.origin] if memory.origin else [memory.id]
    found = Recall.objects.filter(id__in=looked_through, memory_ids__overlap=shown_as)
    return found.order_by("-created_at")


def sources(actor: Actor, memory: Memory) -> QuerySet[Memory]:
    return access.memories(actor).filter(derived_links__memory=memory)


def derived_from(actor: Actor, memory: Memory) -> QuerySet[Memory]:
    return access.memories(actor).filter(source_links__source=memory)


def turns(actor: Actor, session_id: UUID) -> QuerySet[Memory]:
    spoken = access.memories(actor).filter(session=session_id, position__isnull=False)
    return spoken.order_by("position")


def turns_around(actor: Actor, turn: Memory, each_side: int) -> list[Memory]:
    if turn.session_id is None:
        return []
    spoken = turns(actor, turn.session_id)
    before = spoken.filter(position__lt=turn.position).reverse()[:each_side]
    after = spoken.filter(position__gt=turn.position)[:each_side]
    return [*reversed(before), turn, *after]
