from typing import Any
from uuid import UUID

from memories import access
from memories.admin.spaces import space_choices
from memories.models import Kind, State
from tenants.actors import Actor
from tenants.admin.filters import ChoiceFilter
from tenants.models import Permission


class BySubject(ChoiceFilter):
    """Chosen by a link in the list, since a tenant may have too many end users to offer."""

    title = "subject"
    parameter_name = "subject"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        try:
            chosen = UUID(self.value() or "")
        except ValueError:
            return []
        # Through a memory, so that the name shows only to someone who can see it there.
        about = access.memories(actor).filter(subject=chosen)
        return [(chosen, name or "") for name in about.values_list("subject__name", flat=True)[:1]]


class BySpace(ChoiceFilter):
    title = "space"
    parameter_name = "space"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return space_choices(actor, Permission.READ)


class ByKind(ChoiceFilter):
    title = "kind"
    parameter_name = "kind"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(kind.value, str(kind.label)) for kind in Kind]


class ByState(ChoiceFilter):
    title = "state"
    parameter_name = "state"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(state.value, str(state.label)) for state in State]
