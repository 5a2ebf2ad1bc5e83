"""List filters. Django's own would offer every related row, and take any value."""

from datetime import timedelta
from typing import Any, ClassVar

from django.contrib.admin import SimpleListFilter
from django.db.models import Choices, Q, QuerySet
from django.http import HttpRequest

from tenants import clock
from tenants.actors import Actor
from tenants.admin.visits import actor_of
from tenants.inputs import text_fault


class Filter(SimpleListFilter):
    parameter_name: str
    is_typed: ClassVar[bool] = False
    # What leaving it alone is called.
    unset: ClassVar[str] = "Any"

    def condition(self, value: str) -> Q:
        return Q(**{self.parameter_name: value})

    def accepts(self, value: str) -> bool:
        raise NotImplementedError

    def value(self) -> str | None:
        """A form sends the filters that were left alone too."""
        return super().value() or None

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        value = self.value()
        if value is None:
            return queryset
        return queryset.filter(self.condition(value)) if self.accepts(value) else queryset.none()


class ChoiceFilter(Filter):
    """Narrows a list by one of the options that this actor is given. Any other matches nothing."""

    among: ClassVar[type[Choices]]

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(value, str(label).capitalize()) for value, label in self.among.choices]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(value), label) for value, label in self.options(actor_of(request))]

    def accepts(self, value: str) -> bool:
        return value in dict(self.lookup_choices)

    def has_output(self) -> bool:
        # Django skips a filter with no options, and would show every row for a foreign id.
        return super().has_output() or self.value() is not None


class YesOrNoFilter(ChoiceFilter):
    def holds(self, actor: Actor) -> Q:
        raise NotImplementedError

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [("yes", "Yes"), ("no", "No")]

    def condition(self, value: str) -> Q:
        holds = self.holds(actor_of(self.request))
        return holds if value == "yes" else ~holds


class TypedFilter(Filter):
    """For values that are too many to offer."""

    is_typed = True

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return []

    def accepts(self, value: str) -> bool:
        return not text_fault(value)

    def has_output(self) -> bool:
        return True


class ByPeriod(ChoiceFilter):
    title = "when"
    parameter_name = "hours"
    unset = "Any time"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(1, "Past hour"), (24, "Past day"), (168, "Past week"), (720, "Past 30 days")]

    def condition(self, value: str) -> Q:
        return Q(created_at__gte=clock.now() - timedelta(hours=int(value)))
