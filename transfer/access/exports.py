"""What an export holds, and what a restore may build on."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from graph import access as graph_access
from graph.models import Entity, Mention, Name, Relation, Subgraph, Support
from memories import access as memory_access
from memories.models import Document, Memory, Session
from reflection.access import conflicts as conflict_access
from reflection.access import consolidation as consolidation_access
from reflection.models import Conflict, ConflictEntry, Consolidation, EntryKind
from tenants import access
from tenants.access import SubjectName
from tenants.actors import Actor, SpaceAccess
from tenants.errors import Forbidden
from tenants.inputs import SubjectChoice
from tenants.models import (
    ActorKind,
    AuditEntry,
    Capability,
    Permission,
    Space,
    Subject,
    TenantModel,
)

M = TypeVar("M", bound=TenantModel)
N = TypeVar("N", bound=Model)


def subject_to_export(actor: Actor, choice: SubjectChoice) -> SubjectName | None:
    """None is for every subject, and for what is about nobody."""
    if actor.kind != ActorKind.AGENT:
        access.require_manager(actor)
    access.require(actor, Capability.READ)
    subject = access.subject_named(actor, choice)
    if subject is None and Capability.ADMIN not in actor.capabilities:
        raise Forbidden(
            "Exporting every user needs the 'admin' capability. Name one, or use another key.",
            field="user_id",
        )
    return subject


def among(rows: QuerySet[Any], field: str) -> Exists:
    """Matches where `field` names one of these rows."""
    return Exists(rows.filter(id=OuterRef(field)))


@dataclass(frozen=True)
class Selection:
    """The rows of one export. Each stands on memories that the actor may read."""

    actor: Actor
    subject_id: UUID | None  # None for all

    def _about(self, rows: QuerySet[N], field: str = "subject") -> QuerySet[N]:
        return rows.filter(**{field: self.subject_id}) if self.subject_id else rows

    def ours(self, model: type[M]) -> QuerySet[M]:
        """To be narrowed by one of the others."""
        return model._default_manager.filter(tenant=self.actor.tenant.id)

    def of_memories(self, model: type[M], *fields: str) -> QuerySet[M]:
        """The rows all of whose memories are exported."""
        return self.ours(model).filter(*(among(self.memories, field) for field in fields))

    @cached_property
    def subjects(self) -> QuerySet[Subject]:
        return self._about(self.ours(Subject).filter(name__isnull=False), "id")

    @cached_property
    def memories(self) -> QuerySet[Memory]:
        return self._about(memory_access.memories(self.actor))

    @cached_property
    def sessions(self) -> QuerySet[Session]:
        in_use = Exists(self.memories.filter(session=OuterRef("id")))
        return self._about(memory_access.sessions(self.actor)).filter(in_use)

    @cached_property
    def documents(self) -> QuerySet[Document]:
        return self._about(memory_access.documents(self.actor))

    @cached_property
    def subgraphs(self) -> QuerySet[Subgraph]:
        """Their ids are digests, so only their names give an order that a restore keeps."""
        space = ("space__scope", "space__agent__name", "space__group__name")
        rows = self._about(graph_access.subgraphs(self.actor))
        return rows.order_by("subject__kind", "subject__name", *space, "from_conversation")

    @cached_property
    def names(self) -> QuerySet[Name]:
        mentions = Mention.objects.filter(memory_access.unexpired("memory__"), name=OuterRef("id"))
        return Name.objects.filter(Q(given=True) | Exists(mentions), subgraph__in=self.subgraphs)

    @cached_property
    def entities(self) -> QuerySet[Entity]:
        """As in `graph.access`, whose querysets cannot be subqueries."""
        is_named = Exists(self.names.filter(entity=OuterRef("id")))
        return Entity.objects.filter(Q(hand_made=True) | is_named, subgraph__in=self.subgraphs)

    @cached_property
    def relations(self) -> QuerySet[Relation]:
        stated = Support.objects.filter(
            memory_access.unexpired("memory__"), relation=OuterRef("id")
        )
        ends = among(self.entities, "subject") & among(self.entities, "object")
        return Relation.objects.filter(
            Exists(stated) | Q(ends, hand_made=True), subgraph__in=self.subgraphs
        )

    @cached_property
    def conflicts(self) -> QuerySet[Conflict]:
        return self._about(conflict_access.conflicts(self.actor))

    @cached_property
    def conflict_entries(self) -> QuerySet[ConflictEntry]:
        rows = self.ours(ConflictEntry).filter(
            among(self.conflicts, "conflict"), Q(subject=None) | among(self.subjects, "subject")
        )
        return (
            rows if conflict_access.is_reviewer(self.actor) else rows.exclude(kind=EntryKind.NOTE)
        )

    @cached_property
    def consolidations(self) -> QuerySet[Consolidation]:
        return self._about(consolidation_access.consolidations(self.actor))


def every_space(actor: Actor) -> tuple[SpaceAccess, ...]:
    """A manager's spaces as they are now, and not as they were when the actor was read."""
    access.require_manager(actor)
    rows = Space.objects.filter(tenant=actor.tenant.id)
    return access.spaces_with(rows, lambda _: Permission)


def writable(actor: Actor, model: type[M], ids: Collection[UUID]) -> dict[UUID, M]:
    """Those of the rows that the actor may write, locked so that they stay until the commit."""
    rows: QuerySet[Any] = model._default_manager.filter(id__in=ids)
    if model is Conflict:
        spaces = actor.space_ids(Permission.WRITE)
        rows = conflict_access.conflicts(actor).filter(
            id__in=ids, earlier_space__in=spaces, later_space__in=spaces
        )
    elif model in (Entity, Name, Relation):
        # The subject's graph lock holds these.
        within = graph_access.subgraphs(actor, Permission.WRITE)
        return rows.filter(subgraph__in=within).select_related("subgraph").in_bulk()
    else:
        rows = rows.filter(access.within_reach(actor, Permission.WRITE))
    locked: QuerySet[Any] = rows.order_by("id").select_for_update(of=["self"], no_key=True)
    return {row.id: row for row in locked}


def restore_log(actor: Actor) -> QuerySet[AuditEntry]:
    """For a restore to find its own entries. No route shows these rows."""
    return AuditEntry.objects.filter(tenant=actor.tenant.id)
