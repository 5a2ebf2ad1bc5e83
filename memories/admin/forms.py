import json
from datetime import datetime
from typing import Any

from django import forms
from pydantic_core import from_json
from unfold import widgets

from memories.actions import delete, edit, remember
from memories.actions.drafts import DEFAULT_IMPORTANCE
from memories.admin.spaces import space_choices
from memories.inputs import MemoryChanges, NewMemory
from memories.models import Kind, Memory
from tenants import clock
from tenants.admin import fields
from tenants.admin.display import local
from tenants.admin.forms import ConsoleForm, Done, RowForm
from tenants.errors import Invalid, Problem
from tenants.inputs import Time, checked, text_fault
from tenants.models import Permission, Scope

_WORDING = ("content", "kind", "tags", "metadata", "importance", "expires_at", "pinned")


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


class AddMemory(_WordingForm):
    title = "Add a memory"
    button = "Add"
    field_order = ["content", "space", "user_id"]

    space = forms.ChoiceField(
        help_text="Decides which agents recall it.", widget=widgets.UnfoldAdminSelectWidget
    )
    user_id = fields.user_id(
        label="About the end user", help_text="A user_id. Leave it empty if it is about nobody."
    )

    def prepare(self) -> None:
        fields.offer(self.fields["space"], space_choices(self.actor, Permission.WRITE))
        self.initial["space"] = next(s.id for s in self.actor.spaces if s.scope == Scope.SHARED)

    def perform(self) -> Done:
        space = next(s for s in self.actor.spaces if str(s.id) == self.cleaned_data["space"])
        new = checked(NewMemory, {name: self.cleaned_data[name] for name in (*_WORDING, "user_id")})
        stored = remember.remember_in(space, new, actor=self.actor)
        message = "The memory was added." if stored.is_new else "This memory was there already."
        return Done(message, stored.memory)

    def refuse(self, problem: Problem) -> None:
        super().refuse(
            Invalid(problem.detail, field="space") if problem.field == "scope" else problem
        )


class EditMemory(_WordingForm, RowForm[Memory]):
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
