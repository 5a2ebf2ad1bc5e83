"""Consolidations and near-duplicates lie in their sources' space and subject, and go with them."""

from django.db.models import F, Q, QuerySet

from memories.access import memories, unexpired
from memories.models import Memory, State
from memories.models.memory import STATEMENT_KINDS
from reflection.models.consolidation import Consolidation, NearDuplicate
from tenants import clock
from tenants.access import not_being_erased, require, within_reach
from tenants.actors import Actor
from tenants.models import Capability, Permission


def live(prefix: str = "") -> Q:
    """Matches memories that hold, with no end set."""
    has_no_end = Q(**{f"{prefix}valid_to": None})
    return has_no_end & ~Q(**{f"{prefix}state": State.CLEARED}) & unexpired(prefix)


def live_statements(actor: Actor) -> QuerySet[Memory]:
    return memories(actor).filter(live(), kind__in=STATEMENT_KINDS)


def near_duplicates(actor: Actor) -> QuerySet[NearDuplicate]:
    """The pairs of which both are live."""
    return NearDuplicate.objects.filter(
        Q(first__subject=actor.pin.subject_id) if actor.pin else not_being_erased("first__"),
        live("first__"),
        live("second__"),
        tenant=actor.tenant.id,
        first__space__in=actor.space_ids(Permission.READ),
        first__space=F("second__space"),
    )


def consolidations(actor: Actor) -> QuerySet[Consolidation]:
    require(actor, Capability.READ)
    expired = Memory.objects.filter(tenant=actor.tenant.id, expires_at__lte=clock.now())
    rows = Consolidation.objects.filter(within_reach(actor))
    return rows.exclude(source_ids__overlap=expired.values("id"))
