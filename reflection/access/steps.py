from uuid import UUID

from django.db.models import QuerySet

from memories.access import memories
from reflection.models import Step
from tenants.access import one
from tenants.actors import Actor


def steps(actor: Actor) -> QuerySet[Step]:
    return Step.objects.filter(tenant=actor.tenant.id, memory__in=memories(actor))


def step_for(actor: Actor, step_id: UUID) -> Step:
    return one(steps(actor).filter(id=step_id), "There is no step with this id that you may read.")
