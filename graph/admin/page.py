"""The graph's page. Its script fetches scenes as JSON, and the side panel as HTML."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern

from graph import access
from graph.actions import reading
from graph.admin import forms, panels
from graph.models import Entity, Relation
from graph.traversal.scene import SceneQuery, scene
from tenants.access import require
from tenants.actors import Actor
from tenants.admin.forms import Done, RowForm
from tenants.admin.page import Menu, Page
from tenants.admin.sent import linked_id, posted, text_to_find
from tenants.admin.visits import actor_of
from tenants.errors import Invalid
from tenants.inputs import checked
from tenants.models import Capability, Permission, Subject

NOBODY = "nobody"
_SUBJECTS_AT_ONCE = 20


@dataclass(frozen=True)
class _Part:
    """Entities or relations, which the panel treats alike."""

    name: str
    find: Callable[[Actor, UUID, Permission], Entity | Relation]
    forms: Mapping[str, type[RowForm[Any]]]


_PARTS = (
    _Part("entity", access.entity_for, forms.ENTITY_FORMS),
    _Part("relation", access.relation_for, forms.RELATION_FORMS),
)


class GraphPage(Page):
    slug, heading, icon, menu = "graph", "Graph", "hub", Menu.KNOWLEDGE

    def more_urls(self) -> list[URLPattern]:
        urls = [
            self.route("scene/", self.scene, "scene"),
            self.route("subjects/", self.subjects, "subjects"),
        ]
        for part in _PARTS:
            views = {"memories": partial(self.memories, part)} | {
                name: partial(self.form, part, form) for name, form in part.forms.items()
            }
            row = f"{part.name}/<uuid:row_id>/"
            urls.append(self.route(row, partial(self.panel, part), part.name))
            urls += [
                self.route(f"{row}{name}/", view, f"{part.name}_{name}")
                for name, view in views.items()
            ]
        return urls

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        entity_id = linked_id(request, "entity")
        if entity_id:
            subject = access.entity_for(actor, entity_id, Permission.READ).subgraph.subject
        elif request.GET.get("subject") == NOBODY:
            subject = None
        elif subject_id := linked_id(request, "subject"):
            subject = access.subject_for(actor, subject_id)
        else:
            subject = _newest(actor).first()
        context = {
            "subject": subject,
            "entity_id": entity_id,
            "spaces": panels.space_names(actor),
            "entity_types": forms.ENTITY_TYPES,
            "relation_types": forms.RELATION_TYPES,
            "is_fullwidth": "1",
        }
        return self.render(request, "console/graph.html", context)

    def scene(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        given = {name: value for name, value in request.GET.dict().items() if value.strip()}
        try:
            found = scene(checked(SceneQuery, given), actor=actor)
        except Invalid as problem:
            return JsonResponse({"detail": str(problem)}, status=problem.status)
        reading.record({each.id: each.space_id for each in found.entities}, actor=actor)
        return HttpResponse(found.model_dump_json(), "application/json")

    def subjects(self, request: HttpRequest) -> HttpResponse:
        part = text_to_find(request.GET)
        found = list(
            _newest(actor_of(request)).filter(name__icontains=part)[: _SUBJECTS_AT_ONCE + 1]
        )
        context = {
            "subjects": found[:_SUBJECTS_AT_ONCE],
            "has_more": len(found) > _SUBJECTS_AT_ONCE,
            "is_search": bool(part),
        }
        return TemplateResponse(request, "console/graph_subjects.html", context)

    def panel(self, part: _Part, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor = actor_of(request)
        row = part.find(actor, row_id, Permission.READ)
        context = {
            **panels.describe(row, actor),
            **panels.memories_behind(row, None, actor),
            "memories_url": self.url(f"{part.name}_memories", row_id),
            "buttons": [
                (form.link, self.url(f"{part.name}_{name}", row_id), form.is_destructive)
                for name, form in part.forms.items()
                if form.is_open_to(actor)
            ],
        }
        return TemplateResponse(request, "console/graph_panel.html", context)

    def memories(self, part: _Part, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor = actor_of(request)
        row = part.find(actor, row_id, Permission.READ)
        context = panels.memories_behind(row, linked_id(request, "before"), actor)
        context["memories_url"] = request.path
        return TemplateResponse(request, "console/graph_memories.html", context)

    def form(
        self, part: _Part, form_class: type[RowForm[Any]], request: HttpRequest, row_id: UUID
    ) -> HttpResponse:
        """The form, or else JSON that says what was done and what to select next."""
        actor = actor_of(request)
        require(actor, Capability.WRITE)
        row = part.find(actor, row_id, Permission.READ)
        form = form_class(posted(request), row=row, actor=actor)
        if isinstance(done := form.submit(), Done):
            chosen = done.row and {"kind": part.name, "id": done.row.pk}
            return JsonResponse({"message": done.message, "select": chosen})
        if isinstance(form, forms.MergeEntity):
            form.offer_candidates(text_to_find(form.data or request.GET))
        context = {"form": form, **panels.describe(row, actor)}
        return TemplateResponse(request, "console/graph_form.html", context)


def _newest(actor: Actor) -> QuerySet[Subject]:
    return access.subjects_with_graphs(actor).order_by("-id")
