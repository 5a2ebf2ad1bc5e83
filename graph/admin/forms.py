"""The forms of the graph's side panel. `Done.row` is what the page selects afterwards."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.utils.text import Truncator
from unfold import widgets

from graph import access, records
from graph.actions import entities, merge, reading, relations, split
from graph.inputs import EntityChanges, RelationChanges, Split
from graph.models import Entity, Relation
from graph.names import MOST_CHARACTERS
from graph.traversal import scene
from memories.actions import reading as memory_reading
from memories.extraction.contract import EntityType, RelationType
from tenants.admin import display, fields
from tenants.admin.forms import Done, RowForm
from tenants.inputs import checked

ENTITY_TYPES = [(each.value, each.value.capitalize()) for each in EntityType]
RELATION_TYPES = [(each.value, display.label_of(each.value)) for each in RelationType]

_MERGE_CANDIDATES = 8
_MEMORIES_TO_SPLIT = 50
_EXCERPT_CHARACTERS = 160


def _day(**options: Any) -> forms.DateField:
    widget = widgets.UnfoldAdminTextInputWidget({"type": "date"})
    return forms.DateField(required=False, widget=widget, **options)


class EditEntity(RowForm[Entity]):
    title = "Edit entity"
    explanation = "Later memories do not undo this. A name that memories use stays as an alias."

    name = fields.line(max_length=MOST_CHARACTERS)
    type = forms.ChoiceField(widget=widgets.UnfoldAdminSelectWidget)
    aliases = fields.Paragraphs(rows=3, required=False, help_text="One on each line.")

    def prepare(self) -> None:
        is_tag = self.row.type == EntityType.TAG
        types = [each for each in ENTITY_TYPES if (each[0] == EntityType.TAG) == is_tag]
        fields.offer(self.fields["type"], types)
        for record in records.entities(self.actor, [self.row.id]):
            self.initial.update(
                name=record.name, type=record.type.value, aliases="\n".join(record.aliases)
            )

    def clean_aliases(self) -> list[str]:
        return [line for line in self.cleaned_data["aliases"].split("\n") if line.strip()]

    def perform(self) -> Done:
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        entity = entities.edit_entity(
            self.row.id, checked(EntityChanges, changed), actor=self.actor
        )
        return Done("The entity was saved.", entity)


class MergeEntity(RowForm[Entity]):
    title, link, button = "Merge into another entity", "Merge", "Merge"
    explanation = "Its names, memories and relations go to the other one. A split undoes it."

    find = fields.line(max_length=MOST_CHARACTERS, required=False, label="Find by name")
    into = forms.UUIDField(
        widget=forms.RadioSelect, error_messages={"required": "Choose the entity that stays."}
    )

    def offer_candidates(self, name: str) -> None:
        """Only those that it can merge with: of its own space and subject, and tags for a tag."""
        name = name.strip()[:MOST_CHARACTERS]
        is_tag = self.row.type == EntityType.TAG
        rows = scene.matching([self.row.subgraph_id], name, EntityType.TAG if is_tag else None)
        rows = rows.exclude(id=self.row.id)
        rows = rows if is_tag else rows.exclude(type=EntityType.TAG)
        ids = rows.order_by("-id").values_list("id", flat=True)[:_MERGE_CANDIDATES]
        labels = sorted(records.labels(list(ids)).values(), key=lambda each: each.name.casefold())
        self.fields["into"].widget.choices = [
            (each.id, f"{each.name} · {each.type}") for each in labels
        ]
        space_id = self.row.subgraph.space_id
        reading.record({each.id: space_id for each in labels}, actor=self.actor)

    def perform(self) -> Done:
        kept = merge.merge_entity(self.row.id, into=self.cleaned_data["into"], actor=self.actor)
        return Done("The entities were merged.", kept)


class SplitEntity(RowForm[Entity]):
    title, link, button = "Split off a new entity", "Split", "Split"
    explanation = (
        "Choose the names that mean something else. If two things share one name, "
        "choose the memories that mean the other."
    )

    names = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    memory_ids = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, label="Memories"
    )

    def prepare(self) -> None:
        own = access.names_of([self.row.id]).filter(alias_of=None).order_by("id")
        names = list(own.values_list("text", flat=True))
        fields.offer(self.fields["names"], [(name, name) for name in names])
        if len(names) < 2:
            del self.fields["names"]
        memories = list(
            access.mentioning(self.actor, self.row).order_by("-id")[:_MEMORIES_TO_SPLIT]
        )
        memory_reading.record(memories, actor=self.actor)
        fields.offer(
            self.fields["memory_ids"],
            [(each.id, Truncator(each.content).chars(_EXCERPT_CHARACTERS)) for each in memories],
        )

    def clean(self) -> None:
        if bool(self.cleaned_data.get("names")) == bool(self.cleaned_data.get("memory_ids")):
            raise forms.ValidationError("Choose either some names or some memories.")

    def perform(self) -> Done:
        chosen = {name: self.cleaned_data.get(name, []) for name in ("names", "memory_ids")}
        new = split.split_entity(self.row.id, checked(Split, chosen), actor=self.actor)
        return Done("The entity was split.", new)


class DeleteEntity(RowForm[Entity]):
    title, link, button = "Delete this entity?", "Delete", "Delete"
    explanation = "Its relations go too, and later memories do not bring it back. Memories stay."
    is_destructive = True

    def perform(self) -> Done:
        entities.delete_entity(self.row.id, actor=self.actor)
        return Done("The entity was deleted.")


class EditRelation(RowForm[Relation]):
    title = "Edit relation"
    explanation = "Later memories do not undo this. With no dates, it follows its memories."

    wording = fields.line(max_length=MOST_CHARACTERS)
    type = forms.ChoiceField(choices=RELATION_TYPES, widget=widgets.UnfoldAdminSelectWidget)
    weight = forms.FloatField(
        min_value=0, max_value=1, widget=widgets.UnfoldAdminDecimalFieldWidget({"step": "any"})
    )
    valid_from = _day(label="Holds from")
    valid_to = _day(label="Holds until")
    negated = forms.BooleanField(required=False, label="Negated: this is not so")

    def prepare(self) -> None:
        row = self.row
        self.initial.update(
            wording=row.wording,
            type=row.type,
            weight=round(row.weight, 2),
            negated=row.negated,
            valid_from=row.valid_from and display.local(row.valid_from).date(),
            valid_to=row.valid_to and display.local(row.valid_to).date(),
        )

    def perform(self) -> Done:
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        for name, value in changed.items():
            if isinstance(value, date):
                changed[name] = datetime.combine(value, time.min)
        relation = relations.edit_relation(
            self.row.id, checked(RelationChanges, changed), actor=self.actor
        )
        return Done("The relation was saved.", relation)


class DeleteRelation(RowForm[Relation]):
    title, link, button = "Delete this relation?", "Delete", "Delete"
    explanation = "Later memories do not bring it back. Its entities and its memories stay."
    is_destructive = True

    def perform(self) -> Done:
        relations.delete_relation(self.row.id, actor=self.actor)
        return Done("The relation was deleted.")


ENTITY_FORMS: dict[str, type[RowForm[Any]]] = {
    "edit": EditEntity,
    "merge": MergeEntity,
    "split": SplitEntity,
    "delete": DeleteEntity,
}
RELATION_FORMS: dict[str, type[RowForm[Any]]] = {"edit": EditRelation, "delete": DeleteRelation}
