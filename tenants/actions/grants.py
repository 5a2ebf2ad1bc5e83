from collections.abc import Iterable

from django.contrib.auth.models import Group
from guardian.shortcuts import assign_perm

from tenants import access, audit
from tenants.actors import Actor, SpaceAccess
from tenants.errors import Invalid
from tenants.models import Capability, Permission, Space, User
from tenants.rls import tenant_transaction


def assign(holder: User | Group, space: Space, permissions: Iterable[Permission]) -> None:
    """Write guardian's rows, with no check: for actions that have made theirs."""
    for permission in permissions:
        assign_perm(permission.codename, holder, space)


def set_grant(
    space: SpaceAccess, agent_name: str, permissions: Iterable[Permission], *, actor: Actor
) -> list[Permission]:
    """Replace an agent's own grant on a space. No permissions takes it away."""
    access.require(actor, Capability.READ, Capability.WRITE)
    wanted = set(permissions)
    if wanted:
        # Writing, deleting and moving all reveal what is there.
        wanted.add(Permission.READ)
    for permission in wanted | {Permission.SHARE}:
        access.require_on(space, permission)
    granted = [permission for permission in Permission if permission in wanted]
    with tenant_transaction(actor.tenant.id):
        agent = access.agent(actor, agent_name)
        if agent.id == space.agent_id:
            raise Invalid("Owns this space, and always has full access to it.", field="agent")
        locked = Space.objects.select_for_update(no_key=True).get(id=space.id)
        access.grants(space).filter(user=agent.user).delete()
        assign(agent.user, locked, granted)
        action = "grant.set" if granted else "grant.revoked"
        audit.record(actor, action, space.id, agent=agent.id, permissions=granted)
    return granted
