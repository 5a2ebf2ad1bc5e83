"""List filters. Django's own would offer every related row, and take any value."""

from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from tenants.actors import Actor
from tenants.admin.visits import actor_of


class ChoiceFilter(SimpleListFilter):
    """Narrows a list by one of the options that this actor is given. Any other matches nothing."""

    parameter_name: str

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        raise NotImplementedError

    def condition(self, value: str) -> Q:
        return Q(**{self.parameter_name: value})

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(value), label) for value, label in self.options(actor_of(request))]

    def has_output(self) -> bool:
        # Django skips a filter with no options, and would show every row for a foreign id.
        return super().has_output() or self.value() is not None

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        is_offered = value in dict(self.lookup_choices)
        return queryset.filter(self.condition(value)) if is_offered else queryset.none()
