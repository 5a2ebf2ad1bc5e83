"""Spaces by name, widest first."""

from uuid import UUID

from django.utils.text import capfirst

from tenants import access
from tenants.actors import Actor
from tenants.models import Permission, Scope, Space

_WIDEST_FIRST = [Scope.PUBLIC, Scope.SHARED, Scope.GROUP, Scope.PRIVATE]


def space_name(space: Space) -> str:
    return capfirst(str(space))


def space_choices(actor: Actor, permission: Permission) -> list[tuple[UUID, str]]:
    spaces = access.spaces(actor, permission).select_related("agent", "group")
    in_order = sorted(spaces, key=lambda s: (_WIDEST_FIRST.index(Scope(s.scope)), str(s)))
    return [(space.id, space_name(space)) for space in in_order]
