"""The queue's filters. They travel in the address, so a conflict's page knows what comes next."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from memories.admin.filters import BySubject, ByUser
from reflection.access import conflicts
from reflection.admin.review_words import KINDS, RULES
from reflection.models import Status
from reflection.models.conflicts import NEEDS_A_PERSON
from tenants.actors import Actor
from tenants.admin.filters import ChoiceFilter, Filter
from tenants.admin.visits import actor_of

_STATUSES = {
    "open": ("Open", Q(status=Status.OPEN)),
    "automatic": ("To confirm", NEEDS_A_PERSON & Q(awaits_look=True)),
    "resolved": ("Decided", Q(status=Status.RESOLVED, awaits_look=False)),
    "all": ("All", Q()),
}


class ByStatus(ChoiceFilter):
    title = parameter_name = "status"
    unset = "Waiting"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(value, label) for value, (label, _) in _STATUSES.items()]

    def condition(self, value: str) -> Q:
        return _STATUSES[value][1]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() is None:
            return queryset.filter(NEEDS_A_PERSON)
        return super().queryset(request, queryset)


class ByKind(ChoiceFilter):
    title = parameter_name = "kind"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(kind, words.name) for kind, words in KINDS.items()]


class ByRule(ChoiceFilter):
    title = parameter_name = "rule"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return list(RULES.items())


class ByAssignee(ChoiceFilter):
    title = parameter_name = "assignee"
    unset = "Anyone"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [("me", "Me"), ("nobody", "Nobody"), *assignees(actor)]

    def condition(self, value: str) -> Q:
        named = {"me": actor_of(self.request).id, "nobody": None}
        return Q(assignee=named.get(value, value))


FILTERS: list[type[Filter]] = [ByStatus, ByKind, ByRule, ByAssignee, ByUser, BySubject]


def assignees(actor: Actor) -> list[tuple[str, str]]:
    members = conflicts.reviewers(actor).select_related("person")
    return sorted(((str(m.person_id), str(m.person)) for m in members), key=lambda each: each[1])
