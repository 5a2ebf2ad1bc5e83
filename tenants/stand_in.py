"""A person who acts as an agent: with that agent's grants, and under their own name."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from tenants import access
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import AgentGrant, Capability, GroupGrant, Permission, Space
from tenants.rls import tenant_transaction


@dataclass(frozen=True, slots=True, kw_only=True)
class StandIn(Actor):
    """What it writes belongs to the agent, and its audit rows name the person."""

    acts_as: UUID

    @property
    def agent_id(self) -> UUID:
        return self.acts_as


def stand_in_for(agent_id: UUID, *, actor: Actor) -> StandIn:
    """It sees what a key of that agent would, and has none of the person's own powers."""
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        agent = access.one(
            access.agents(actor).filter(id=agent_id), "There is no such agent.", field="agent"
        )
        if not agent.is_active:
            raise Invalid("Is switched off, so its keys see nothing. Switch it on.", field="agent")
        held: dict[UUID, set[Permission]] = defaultdict(set)
        for grants in (
            AgentGrant.objects.filter(user=agent.user_id),
            GroupGrant.objects.filter(group__user=agent.user_id),
        ):
            for space_id, codename in grants.values_list("content_object", "permission__codename"):
                held[space_id].add(Permission.from_codename(codename))
        rows = Space.objects.filter(tenant=actor.tenant.id, id__in=held)
        spaces = access.spaces_with(rows, held.__getitem__)
    return StandIn(
        tenant=actor.tenant,
        kind=actor.kind,
        id=actor.id,
        name=actor.name,
        capabilities=frozenset({Capability.READ, Capability.WRITE}),
        spaces=spaces,
        acts_as=agent.id,
    )
