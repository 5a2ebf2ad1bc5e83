from typing import Any

from django.db.models import Q

from memories import oversight
from memories.admin.display import TIER_NAMES
from memories.admin.spaces import space_choices
from memories.models import Kind, State
from tenants import clock
from tenants.actors import Actor
from tenants.admin.filters import ChoiceFilter, TypedFilter, YesOrNoFilter
from tenants.admin.sent import as_id
from tenants.models import Permission, SubjectKind

SUPERSEDED = "superseded"


class ByUser(TypedFilter):
    title = "end user"
    parameter_name = "user"
    unset = "Anyone"

    def condition(self, value: str) -> Q:
        return Q(subject__kind=SubjectKind.USER, subject__name=value)


class BySubject(ChoiceFilter):
    """Chosen by a link, which then holds no name, and so leaves none in a log."""

    title = "about"
    parameter_name = "subject"
    unset = "Anyone"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        chosen = as_id(self.value())
        found = oversight.subjects(actor).filter(id=chosen) if chosen else ()
        return [(subject.id, str(subject)) for subject in found]


class BySpace(ChoiceFilter):
    title = "space"
    parameter_name = "space"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return space_choices(actor, Permission.READ)


class ByKind(ChoiceFilter):
    title = parameter_name = "kind"
    among = Kind


class ByState(ChoiceFilter):
    title = parameter_name = "state"
    among = State

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [*super().options(actor), (SUPERSEDED, "Superseded or ended")]

    def condition(self, value: str) -> Q:
        return Q(valid_to__lte=clock.now()) if value == SUPERSEDED else Q(state=value)


class ByTier(ChoiceFilter):
    title = parameter_name = "tier"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(TIER_NAMES.items())


class ByDispute(YesOrNoFilter):
    title = parameter_name = "disputed"

    def holds(self, actor: Actor) -> Q:
        """As `access.is_disputed`: who reads only one side is not told."""
        return Q(disputed_in__overlap=actor.space_ids(Permission.READ))


class ByPin(YesOrNoFilter):
    title = parameter_name = "pinned"

    def holds(self, actor: Actor) -> Q:
        return Q(pinned=True)


class ByMatch(ChoiceFilter):
    """It changes how the search box is read, and narrows nothing itself."""

    title = parameter_name = "match"
    unset = "Meaning"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [("words", "Exact words")]

    def condition(self, value: str) -> Q:
        return Q()
