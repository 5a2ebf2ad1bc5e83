"""A console form gathers an action's arguments, calls it, and shows its refusal."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from django import forms
from django.db.models import Model
from django.http import QueryDict

from tenants.actors import Actor
from tenants.errors import Problem

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Done:
    """Go on to the row's page, or to the list. The message is stored, so keep users' text out."""

    message: str
    row: Model | None = None


@dataclass(frozen=True)
class ShownOnce:
    """Answer with this page and no redirect, so that what it shows is kept nowhere."""

    template: str
    context: dict[str, Any]


class ConsoleForm(forms.Form):
    title: ClassVar[str]
    button: ClassVar[str] = "Save"
    explanation: ClassVar[str] = ""
    is_destructive: ClassVar[bool] = False

    tenant = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, actor: Actor) -> None:
        super().__init__(data, initial={"tenant": actor.tenant.id})
        self.actor = actor
        self.prepare()

    @classmethod
    def is_open_to(cls, actor: Actor) -> bool:
        return actor.manages_tenant

    def prepare(self) -> None:
        """Fill in choices and initial values. Runs inside the tenant."""

    def perform(self) -> Done | ShownOnce:
        """Call the action. Runs outside any transaction: open one to join several actions."""
        raise NotImplementedError

    def clean_tenant(self) -> None:
        if self.cleaned_data["tenant"] != self.actor.tenant.id:
            raise forms.ValidationError(
                "You have switched tenant since this page was opened. Open it again."
            )

    def refuse(self, problem: Problem) -> None:
        name = (problem.field or "").partition(".")[0]
        self.add_error(name if name in self.fields else None, problem.detail)


class RowForm(ConsoleForm, Generic[M]):
    """A form about a row that exists. `link` is its button on that row's page."""

    link: ClassVar[str] = "Edit"

    def __init__(self, data: QueryDict | None, *, row: M, actor: Actor) -> None:
        self.row = row
        super().__init__(data, actor=actor)

    @classmethod
    def applies_to(cls, row: M) -> bool:
        """Whether to offer it. The action has the last word."""
        return True
