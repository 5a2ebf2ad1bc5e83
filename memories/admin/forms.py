import json
from datetime import datetime
from typing import Any
from uuid import UUID

from django import forms
from pydantic_core import from_json
from unfold import widgets

from memories.actions import delete, edit, remember
from memories.actions.drafts import DEFAULT_IMPORTANCE
from memories.admin.spaces import space_choices
from memories.inputs import MemoryChanges, NewMemory
from memories.models import Kind, Memory, State
from tenants import clock
from tenants.actors import SpaceAccess
from tenants.admin import fields
from tenants.admin.display import local
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.errors import Invalid, Problem
from tenants.inputs import Time, checked, text_fault
from tenants.models import Permission, Scope

_WORDING = ("content", "kind", "tags", "metadata", "importance", "expires_at", "pinned")
_AUDIENCES = {
    Scope.GROUP: "The agents in the group {}",
    Scope.SHARED: "Every agent (shared)",
    Scope.PUBLIC: "Every agent, for every end user (public)",
}


class _WordingForm(ConsoleForm):
    content = fields.Paragraphs(label="Text", rows=6)
    kind = forms.ChoiceField(
        # A message belongs in a session, which only the API can write.
        choices=[choice for choice in Kind.choices if choice[0] != Kind.MESSAGE],
        initial=Kind.FACT,
        widget=widgets.UnfoldAdminSelectWidget,
    )
    tags = fields.Paragraphs(rows=2, required=False, help_text="One on each line.")
    metadata = fields.Paragraphs(rows=3, required=False, help_text="A JSON object.")
    importance = forms.FloatField(
        min_value=0,
        max_value=1,
        initial=DEFAULT_IMPORTANCE,
        help_text="From 0 to 1.",
        widget=widgets.UnfoldAdminDecimalFieldWidget,
    )
    expires_at = fields.moment(
        label="Expires", help_text="In the tenant's time zone. Leave it empty for never."
    )
    pinned = fields.switch(help_text="A pinned memory does not fade.")

    def clean_tags(self) -> list[str]:
        return [tag for line in self.cleaned_data["tags"].split("\n") if (tag := line.strip())]

    def clean_metadata(self) -> Any:
        try:
            metadata = from_json(self.cleaned_data["metadata"].strip() or "{}", allow_inf_nan=False)
        except ValueError as error:
            raise forms.ValidationError(f"Is not valid JSON: {error}.") from None
        # JSON can spell a NUL, which PostgreSQL cannot store. An escaped backslash is none.
        if r"\u0000" in json.dumps(metadata).replace(r"\\", ""):
            raise forms.ValidationError(str(text_fault("\x00")))
        return metadata

    def clean_expires_at(self) -> datetime | None:
        given = self.cleaned_data["expires_at"]
        if given is None or "expires_at" not in self.changed_data:
            return None
        try:
            moment = self.actor.tenant.localise(checked(Time, given), field="expires_at")
        except Invalid as problem:
            raise forms.ValidationError(problem.detail) from None
        if moment <= clock.now():
            raise forms.ValidationError("Is in the past. Give a later time, or none.")
        return moment


class DestinationForm(ConsoleForm):
    """Asks where something new goes, and whom it is about."""

    space = forms.ChoiceField(
        help_text="Decides which agents recall it.", widget=widgets.UnfoldAdminSelectWidget
    )
    user_id = fields.user_id(
        label="About the end user", help_text="A user_id. Leave it empty if it is about nobody."
    )

    def prepare(self) -> None:
        fields.offer(self.fields["space"], space_choices(self.actor, Permission.WRITE))
        self.initial["space"] = next(s.id for s in self.actor.spaces if s.scope == Scope.SHARED)

    def chosen_space(self) -> SpaceAccess:
        return self.actor.space(UUID(self.cleaned_data["space"]))

    def refuse(self, problem: Problem) -> None:
        super().refuse(
            Invalid(problem.detail, field="space") if problem.field == "scope" else problem
        )


class AddMemory(_WordingForm, DestinationForm):
    title = "Add a memory"
    button = "Add"
    field_order = ["content", "space", "user_id"]

    def perform(self) -> Done:
        new = checked(NewMemory, {name: self.cleaned_data[name] for name in (*_WORDING, "user_id")})
        stored = remember.remember_in(self.chosen_space(), new, actor=self.actor)
        message = "The memory was added." if stored.is_new else "This memory was there already."
        return Done(message, stored.memory)


class _LiveMemoryForm(RowForm[Memory]):
    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return row.state != State.CLEARED


class EditMemory(_WordingForm, _LiveMemoryForm):
    title = "Edit the memory"
    explanation = "What it says now is kept as an earlier version."

    version = forms.IntegerField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        memory = self.row
        if memory.kind == Kind.MESSAGE:
            del self.fields["kind"]
        metadata = json.dumps(memory.metadata, indent=2, ensure_ascii=False)
        self.initial.update(
            version=memory.version,
            content=memory.content,
            kind=memory.kind,
            tags="\n".join(memory.tags),
            metadata=metadata if memory.metadata else "",
            importance=memory.importance,
            expires_at=memory.expires_at and f"{local(memory.expires_at):%Y-%m-%dT%H:%M}",
            pinned=memory.pinned,
        )

    def perform(self) -> Done:
        # A form rounds times and trims tags, and untouched text should call no model.
        touched = [name for name in self.changed_data if name in _WORDING]
        changes = {name: self.cleaned_data[name] for name in (*touched, "version")}
        edited = edit.edit_memory(self.row.id, checked(MemoryChanges, changes), actor=self.actor)
        is_same = edited.memory.version == self.row.version
        return Done("Nothing was changed." if is_same else "The memory was saved.", self.row)


class PinMemory(_LiveMemoryForm):
    title = "Pin the memory"
    link = button = "Pin"
    explanation = "A pinned memory does not fade."
    is_instant = True

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return super().applies_to(row) and not row.pinned

    def perform(self) -> Done:
        edit.edit_memory(self.row.id, MemoryChanges(pinned=True), actor=self.actor)
        return Done("The memory is pinned, and will not fade.", self.row)


class UnpinMemory(RowForm[Memory]):
    title = "Unpin the memory"
    link = button = "Unpin"
    explanation = "It then fades unless it is used."
    is_instant = True

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return row.pinned

    def perform(self) -> Done:
        edit.edit_memory(self.row.id, MemoryChanges(pinned=False), actor=self.actor)
        return Done("The memory is no longer pinned.", self.row)


class ShareMemory(_LiveMemoryForm):
    title = "Share the memory"
    link = button = "Share"
    explanation = (
        "It moves to the space that you choose, and what was derived from it is derived again "
        "there. Its earlier versions stay as private as they were."
    )

    space = forms.ChoiceField(label="Who recalls it", widget=widgets.UnfoldAdminRadioSelectWidget)

    @classmethod
    def applies_to(cls, row: Memory) -> bool:
        return super().applies_to(row) and not row.derived and row.document_id is None

    @property
    def quotation(self) -> str:
        return self.row.content

    def prepare(self) -> None:
        offered = [
            (space.id, _AUDIENCES[space.scope].format(space.group))
            for scope in _AUDIENCES
            for space in sorted(self.actor.spaces, key=lambda each: each.group or "")
            if space.scope == scope
            and space.id != self.row.space_id
            and not (scope == Scope.PUBLIC and self.row.subject_id)
        ]
        fields.offer(self.fields["space"], offered)

    def perform(self) -> Done:
        space = self.actor.space(UUID(self.cleaned_data["space"]))
        changes = MemoryChanges(scope=space.scope, group=space.group)
        edit.edit_memory(self.row.id, changes, actor=self.actor)
        return Done("The memory was moved.", self.row)


class DeleteMemory(RowForm[Memory]):
    title = "Delete the memory"
    link = button = "Delete"
    explanation = (
        "Its versions go with it, and so does what was derived from it alone. "
        "This cannot be undone."
    )
    is_destructive = True

    @property
    def quotation(self) -> str:
        return self.row.content

    def perform(self) -> Done:
        delete.delete_memory(self.row.id, actor=self.actor)
        return Done("The memory was deleted.")
