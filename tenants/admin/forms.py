"""A console form gathers an action's arguments, calls it, and shows its refusal."""

import logging
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

from django import forms
from django.db import DatabaseError
from django.db.models import Model
from django.http import HttpRequest, QueryDict
from django.utils.datastructures import MultiValueDict

from tenants.actors import Actor
from tenants.admin.sent import posted
from tenants.admin.visits import actor_of
from tenants.errors import Problem, Unavailable
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

M = TypeVar("M", bound=Model)

SWITCHED_TENANT = "You have switched tenant since this page was opened. Open it again."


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


def database_refusal(error: DatabaseError) -> Problem:
    """Its message may quote a row, so only its class is logged."""
    logger.error("The database refused a console request: %s", type(error.__cause__ or error))
    return Unavailable(
        "The database could not do this just now, perhaps because someone else was changing the "
        "same thing. Try again."
    )


class ConsoleForm(forms.Form):
    title: ClassVar[str]
    button: ClassVar[str] = "Save"
    explanation: ClassVar[str] = ""
    is_destructive: ClassVar[bool] = False

    tenant = forms.UUIDField(widget=forms.HiddenInput)

    def __init__(
        self,
        data: QueryDict | None,
        files: MultiValueDict[str, Any] | None = None,
        *,
        actor: Actor,
    ) -> None:
        super().__init__(data, files, initial={"tenant": actor.tenant.id})
        self.actor = actor
        self.prepare()

    @classmethod
    def from_request(cls, request: HttpRequest) -> Self:
        actor = actor_of(request)
        with tenant_transaction(actor.tenant.id):
            return cls(posted(request), request.FILES or None, actor=actor)

    @classmethod
    def is_open_to(cls, actor: Actor) -> bool:
        return actor.manages_tenant

    def prepare(self) -> None:
        """Fill in choices and initial values. Runs inside the tenant."""

    def perform(self) -> Done | ShownOnce:
        """Call the action. Runs outside any transaction: open one to join several actions."""
        raise NotImplementedError

    def submit(self) -> Done | ShownOnce | None:
        """Check and perform. None if the form is to be shown, with any refusal on it."""
        try:
            with tenant_transaction(self.actor.tenant.id):
                if not self.is_valid():
                    return None
            return self.perform()
        except Problem as problem:
            self.refuse(problem)
        except DatabaseError as error:
            self.refuse(database_refusal(error))
        return None

    def clean_tenant(self) -> None:
        if self.cleaned_data["tenant"] != self.actor.tenant.id:
            raise forms.ValidationError(SWITCHED_TENANT)

    def refuse(self, problem: Problem) -> None:
        name = (problem.field or "").partition(".")[0]
        self.add_error(name if name in self.fields else None, problem.detail)


class RowForm(ConsoleForm, Generic[M]):
    """A form about a row that exists. `link` is its button on that row's page."""

    link: ClassVar[str] = "Edit"
    # That button does it at once, for what is harmless and asks nothing.
    is_instant: ClassVar[bool] = False

    def __init__(self, data: QueryDict | None, *, row: M, actor: Actor) -> None:
        self.row = row
        super().__init__(data, actor=actor)

    @classmethod
    def applies_to(cls, row: M) -> bool:
        """Whether to offer it. The action has the last word."""
        return True
