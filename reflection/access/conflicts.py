"""Which conflicts an actor may see and decide. A conflict is seen only by who reads both sides."""

from uuid import UUID

from django.db.models import F, Q, QuerySet

from memories.models import Kind, Memory, MemorySource
from memories.models.memory import STATEMENT_KINDS
from reflection.models import Conflict, ConflictEntry, EntryKind, Vote
from reflection.models.conflicts import NEEDS_A_PERSON
from tenants import clock
from tenants.access import not_being_erased, one, require
from tenants.actors import Actor
from tenants.errors import Forbidden
from tenants.models import ActorKind, AuditEntry, Capability, Membership, Permission, Role, Subject

REVIEWING_ROLES = (Role.OWNER, Role.ADMIN, Role.REVIEWER)


def conflicts(actor: Actor) -> QuerySet[Conflict]:
    readable = actor.space_ids(Permission.READ)
    rows = Conflict.objects.filter(
        tenant=actor.tenant.id, earlier_space__in=readable, later_space__in=readable
    )
    # Both of these sets are small, so excluding them is cheaper than joining the rest.
    expired = Memory.objects.filter(tenant=actor.tenant.id, expires_at__lte=clock.now())
    rows = rows.exclude(Q(earlier__in=expired) | Q(later__in=expired))
    if actor.pin:
        return rows.filter(subject=actor.pin.subject_id)
    return rows.exclude(subject__in=Subject.objects.filter(tenant=actor.tenant.id, name=None))


def queue(actor: Actor) -> QuerySet[Conflict]:
    """Those that are open, and automatic supersessions that nobody has looked at."""
    return conflicts(actor).filter(NEEDS_A_PERSON)


def conflict_for(actor: Actor, conflict_id: UUID, *, lock: bool = False) -> Conflict:
    rows = conflicts(actor).filter(id=conflict_id)
    return one(
        rows.select_for_update(of=["self"]) if lock else rows,
        "There is no conflict with this id that you may read.",
    )


def is_reviewer(actor: Actor) -> bool:
    return actor.manages_tenant or actor.role in REVIEWING_ROLES


def require_reviewer(actor: Actor) -> None:
    if not is_reviewer(actor):
        raise Forbidden("Only an owner, an admin or a reviewer of the tenant may do this.")


def require_decider(actor: Actor) -> None:
    """What can be checked before looking for the conflict."""
    if actor.kind == ActorKind.AGENT:
        require(actor, Capability.ADMIN, Capability.READ)
    else:
        require_reviewer(actor)


def require_decider_of(actor: Actor, conflict: Conflict) -> None:
    require_decider(actor)
    if is_reviewer(actor):
        return
    if conflict.crosses_spaces:
        raise Forbidden("A conflict across spaces is decided by a person, in the console.")
    if conflict.earlier_space_id not in actor.space_ids(Permission.WRITE):
        raise Forbidden("Deciding this needs a 'write' grant on its space. An admin can give it.")


def reviewers(actor: Actor) -> QuerySet[Membership]:
    """Those to whom a conflict can be assigned."""
    rows = Membership.objects.filter(
        tenant=actor.tenant.id, role__in=REVIEWING_ROLES, person__is_active=True
    )
    return rows if is_reviewer(actor) else rows.none()


def answer_to_merge(actor: Actor, suggestion_id: UUID) -> AuditEntry | None:
    """A suggestion is deleted once it is answered, so only the audit log knows by whom."""
    require_reviewer(actor)
    return AuditEntry.objects.filter(
        tenant=actor.tenant.id,
        target_id=suggestion_id,
        action__in=("suggestion.accepted", "suggestion.rejected"),
    ).first()


def entries(actor: Actor, conflict: Conflict) -> QuerySet[ConflictEntry]:
    """Oldest first. Reviewers' notes are for reviewers."""
    rows = conflict.entries.filter(not_being_erased())
    if actor.pin:
        rows = rows.filter(subject=actor.pin.subject_id)
    return (rows if is_reviewer(actor) else rows.exclude(kind=EntryKind.NOTE)).order_by("id")


def reads_note(actor: Actor, entry: ConflictEntry) -> bool:
    """A challenger may have quoted what only it can read."""
    if is_reviewer(actor) or entry.kind in (EntryKind.DECIDED, EntryKind.UNDONE):
        return True
    return entry.author_id == actor.id


def votes(actor: Actor, memory: Memory) -> QuerySet[Vote]:
    """Of a memory that `memories.access` gave."""
    return Vote.objects.filter(tenant=actor.tenant.id, memory=memory)


def statings() -> QuerySet[MemorySource]:
    """Links from facts to the messages that state them, and not those that explain a pronoun."""
    links = MemorySource.objects.filter(source__kind=Kind.MESSAGE, memory__kind__in=STATEMENT_KINDS)
    return links.filter(Q(essential=False) | Q(source=F("memory__origin")))
