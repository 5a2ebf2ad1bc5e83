"""Auditing what a person reads of the graph in agents' private and group spaces."""

from collections.abc import Mapping
from uuid import UUID

from tenants import audit
from tenants.actors import Actor
from tenants.models import Scope


def record(space_of_entity: Mapping[UUID, UUID], *, actor: Actor) -> None:
    """One row for an answer. It names ids alone, and not the search that led to them."""
    closed = {space.id for space in actor.spaces if space.scope in (Scope.PRIVATE, Scope.GROUP)}
    if read := [entity for entity, space in space_of_entity.items() if space in closed]:
        audit.record(
            actor,
            "graph.read",
            read[0] if len(read) == 1 else None,
            entities=read,
            spaces=sorted(closed.intersection(space_of_entity.values())),
        )
