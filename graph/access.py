"""What of the graph an actor may see. Querysets are read inside a `tenant_transaction`.

Two things decide it: whether the actor may read the subgraph, and whether a memory that has not
expired stands behind the row. The second is written once, as SQL, for the querysets here and for
the hand-written statements of traversal and search.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import BooleanField, F, Field, IntegerField, QuerySet
from django.db.models.expressions import RawSQL

from graph.models import Entity, Mention, Name, Relation, Subgraph, Suggestion
from memories import access as memory_access
from memories.access import SearchReach
from memories.models import Memory
from tenants import access, clock
from tenants.actors import Actor
from tenants.errors import NotFound
from tenants.inputs import SubjectChoice
from tenants.models import Permission, Role, Subject, SubjectKind

_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


def _some(rows: str) -> str:
    # For EXISTS the planner may hash the whole table. This is always a look-up.
    return f"((SELECT true FROM {rows} LIMIT 1) IS NOT NULL)"


def _unexpired(memory_id: str, also: str = "true") -> str:
    return f"""(
        SELECT coalesce(expires_at > %(now)s, true) AND {also}
        FROM memories_memory AS behind WHERE behind.id = {memory_id}
    )"""


def _mentioned(name: str) -> str:
    return _some(f"graph_mention AS m WHERE m.name_id = {name}.id AND {_unexpired('m.memory_id')}")


def entity_shown(entity_id: str) -> str:
    return f"""(
        {_some(f"graph_name AS n WHERE n.entity_id = {entity_id} AND {_mentioned('n')}")}
        OR (SELECT hand_made FROM graph_entity AS e WHERE e.id = {entity_id})
    )"""


def name_shown(name: str) -> str:
    """Wherever its entity is."""
    return f"({name}.given OR {_mentioned(name)})"


def supported_period(relation: str, memory: str) -> tuple[str, str]:
    """When a memory says that a relation starts and ends. Either is null if it is open."""
    # Not the others: in "my sister worked there", she is still my sister.
    lasts = f"{relation}.type IN ('works_at', 'located_in', 'responsible_for')"
    is_told = f"{lasts} AND coalesce({memory}.tenure_start, {memory}.tenure_end) IS NOT NULL"
    # A start that was put off, as by a reviewer, also holds back the one that the text gives.
    put_off = f"CASE WHEN {memory}.valid_from > {memory}.occurred_at THEN {memory}.valid_from END"
    told = f"greatest({memory}.tenure_start, {put_off})"
    return (
        f"CASE WHEN {is_told} THEN {told} ELSE {memory}.valid_from END",
        f"least({memory}.valid_to, CASE WHEN {lasts} THEN {memory}.tenure_end END)",
    )


def relation_shown(relation: str) -> str:
    """Also that it holds at the time that `times` gives. A bound that a person set comes first."""
    start, end = supported_period(relation, "behind")
    in_period = f"""
        ({relation}.valid_from IS NOT NULL OR coalesce({start} <= CASE
            WHEN {start} = behind.valid_from AND behind.valid_from <= behind.occurred_at
            THEN %(told_by)s ELSE %(starts_by)s
        END, true))
        AND ({relation}.valid_to IS NOT NULL OR coalesce({end} > %(ends_after)s, true))
    """
    ends = f"unnest(ARRAY[{relation}.subject_id, {relation}.object_id]) AS ends (id)"
    supports = f"graph_support AS s WHERE s.relation_id = {relation}.id"
    return f"""(
        {relation}.subject_id <> {relation}.object_id
        AND coalesce({relation}.valid_from <= %(starts_by)s, true)
        AND coalesce({relation}.valid_to > %(ends_after)s, true)
        AND CASE WHEN {relation}.hand_made
            THEN (SELECT bool_and({entity_shown("ends.id")}) FROM {ends})
            ELSE {_some(f"{supports} AND {_unexpired('s.memory_id', in_period)}")}
        END
    )"""


def _is_unambiguous(name: str) -> str:
    return "NOT " + _some(f"""
        graph_name AS namesake WHERE namesake.subgraph_id = {name}.subgraph_id
        AND namesake.folded = {name}.folded AND namesake.entity_id <> {name}.entity_id
    """)


def twins(entity_id: str) -> str:
    """Selects the entities that have one of this one's names, in the other subgraphs of a `View`.

    A relative name joins only a subject's own subgraphs, and never two names that it is merely an
    alias of: those may be two sisters. A twin may be an entity that is not shown.
    """
    return f"""
        SELECT theirs.entity_id FROM graph_name AS ours, LATERAL (
            SELECT id, subgraph_id, entity_id, alias_of_id, relative FROM graph_name
            WHERE subgraph_id = ANY(%(subgraphs)s::uuid[]) AND folded = ours.folded
            AND subgraph_id <> ours.subgraph_id OFFSET 0
        ) AS theirs
        WHERE ours.entity_id = {entity_id} AND CASE
            WHEN NOT (ours.relative OR theirs.relative) OR (
                ARRAY[ours.subgraph_id, theirs.subgraph_id] <@ %(own)s::uuid[]
                AND (ours.alias_of_id IS NULL OR theirs.alias_of_id IS NULL)
            )
            THEN (
                SELECT bool_and({name_shown("pair")} AND {_is_unambiguous("pair")})
                FROM graph_name AS pair WHERE pair.id IN (ours.id, theirs.id)
            )
        END
    """


def times(as_of: datetime | None = None, *, ever: bool = False) -> dict[str, object]:
    """The parameters of the conditions above: for the present, for `as_of`, or for any time."""
    now = clock.now()
    return {
        "now": now,
        # As in search, what its writer dated ahead of our clock counts as said.
        "told_by": as_of or _LATEST,
        "starts_by": _LATEST if ever else as_of or now,
        "ends_after": _EARLIEST if ever else as_of or now,
    }


def _raw(
    sql: str, parameters: Mapping[str, object], output: Field[object, object] | None = None
) -> RawSQL:
    """It names its table, so a queryset that holds it cannot be used as a subquery."""
    values = [parameters[name] for name in _PLACEHOLDER.findall(sql)]
    return RawSQL(_PLACEHOLDER.sub("%s", sql), values, output or BooleanField())


def subgraphs(actor: Actor, permission: Permission = Permission.READ) -> QuerySet[Subgraph]:
    return Subgraph.objects.filter(access.within_reach(actor, permission))


def subgraphs_about(actor: Actor, choice: SubjectChoice) -> list[UUID]:
    """Those of exactly this subject."""
    rows = subgraphs(actor).filter(access.about(access.subject_named(actor, choice)))
    return list(rows.values_list("id", flat=True))


def subjects_with_graphs(actor: Actor) -> QuerySet[Subject]:
    """The end users and user groups of whom the actor may see an entity."""
    shown = _some(f"""
        graph_subgraph AS part JOIN graph_entity AS held ON held.subgraph_id = part.id
        WHERE part.subject_id = tenants_subject.id AND part.space_id = ANY(%(spaces)s::uuid[])
        AND {entity_shown("held.id")}
    """)
    spaces = {"spaces": actor.space_ids(Permission.READ)}
    return _subjects(actor).filter(_raw(shown, times() | spaces))


def subject_for(actor: Actor, subject_id: UUID) -> Subject:
    """A viewer learns of an end user only through something that they may read."""
    rows = _subjects(actor)
    is_read_of = memory_access.memories(actor).filter(subject=subject_id).exists
    if actor.role == Role.VIEWER and not is_read_of():
        rows = subjects_with_graphs(actor)
    return access.one(rows.filter(id=subject_id), "There is no such end user or user group.")


def _subjects(actor: Actor) -> QuerySet[Subject]:
    rows = Subject.objects.filter(tenant=actor.tenant.id, name__isnull=False)
    return rows.filter(id=actor.pin.subject_id) if actor.pin else rows


def entities(subgraph_ids: Iterable[UUID] | QuerySet[Subgraph]) -> QuerySet[Entity]:
    shown = _raw(entity_shown("graph_entity.id"), times())
    return Entity.objects.filter(shown, subgraph__in=subgraph_ids)


def entity_for(
    actor: Actor, entity_id: UUID, permission: Permission, *, field: str | None = None
) -> Entity:
    rows = entities(subgraphs(actor, permission)).filter(id=entity_id)
    return access.one(
        rows.select_related("subgraph__subject"), no_such("entity", permission), field=field
    )


def no_such(noun: str, permission: Permission) -> str:
    """The same refusal whether it is hidden or does not exist."""
    return f"There is no {noun} with this id that you may {permission}."


def named_like(rows: QuerySet[Entity], part: str) -> QuerySet[Entity]:
    names = f"""graph_name AS called WHERE called.entity_id = graph_entity.id
        AND strpos(called.folded, %(part)s) > 0 AND {name_shown("called")}"""
    return rows.filter(_raw(_some(names), times() | {"part": part}))


# Expired memories are few, so a hub's mentions are checked against them, not looked up one by one.
NOT_EXPIRED = """NOT IN (
    SELECT id FROM memories_memory WHERE tenant_id = %(tenant)s AND expires_at <= %(now)s
)"""
MENTION_COUNT = f"""
    SELECT count(DISTINCT m.memory_id) FROM graph_name AS n, LATERAL (
        SELECT memory_id FROM graph_mention WHERE name_id = n.id OFFSET 0
    ) AS m WHERE n.entity_id = graph_entity.id AND m.memory_id {NOT_EXPIRED}
"""


def mention_count(actor: Actor) -> RawSQL:
    """An annotation for entities."""
    return _raw(MENTION_COUNT, times() | {"tenant": actor.tenant.id}, IntegerField())


def names_of(entity_ids: Iterable[UUID]) -> QuerySet[Name]:
    """For entities that this module gave."""
    return Name.objects.filter(_raw(name_shown("graph_name"), times()), entity__in=entity_ids)


def mentioning(actor: Actor, entity: Entity) -> QuerySet[Memory]:
    mentions = Mention.objects.filter(name__entity=entity.id)
    return memory_access.memories(actor).filter(id__in=mentions.values("memory"))


def supporting(actor: Actor, relation: Relation) -> QuerySet[Memory]:
    return memory_access.memories(actor).filter(id__in=relation.supports.values("memory"))


def relations(
    subgraph_ids: Iterable[UUID] | QuerySet[Subgraph], when: Mapping[str, object]
) -> QuerySet[Relation]:
    shown = _raw(relation_shown("graph_relation"), when)
    return Relation.objects.filter(shown, subgraph__in=subgraph_ids)


def relation_for(actor: Actor, relation_id: UUID, permission: Permission) -> Relation:
    rows = relations(subgraphs(actor, permission), times(ever=True)).filter(id=relation_id)
    return access.one(rows.select_related("subgraph"), no_such("relation", permission))


def suggestions(subgraph_ids: Iterable[UUID] | QuerySet[Subgraph]) -> QuerySet[Suggestion]:
    both_shown = f"""
        SELECT bool_and({name_shown("pair")} AND {entity_shown("pair.entity_id")})
        FROM graph_name AS pair
        WHERE pair.id IN (graph_suggestion.name_id, graph_suggestion.other_id)
    """
    rows = Suggestion.objects.filter(_raw(both_shown, times()), subgraph__in=subgraph_ids)
    return rows.exclude(name__entity=F("other__entity")).select_related("name", "other")


def suggestion_for(actor: Actor, suggestion_id: UUID, permission: Permission) -> Suggestion:
    rows = suggestions(subgraphs(actor, permission)).filter(id=suggestion_id)
    return access.one(rows.select_related("subgraph"), no_such("suggestion", permission))


@dataclass(frozen=True, slots=True)
class View:
    """The subgraphs that one search or walk may read, and the time that it asks about."""

    tenant_id: UUID
    subgraph_ids: list[UUID]
    parameters: dict[str, object]


def view_of(actor: Actor, reach: SearchReach, as_of: datetime | None) -> View:
    """What a search about one subject, or about nobody, sees."""
    spaces = actor.space_ids(Permission.READ)
    general = [Subgraph.id_for(space, None) for space in spaces]
    if reach.subject_ids:
        own, *of_groups = (
            [Subgraph.id_for(space, subject) for space in spaces] for subject in reach.subject_ids
        )
        seen = own + general + [each for group in of_groups for each in group]
    else:
        said = [Subgraph.id_for(space, None, from_conversation=True) for space in spaces]
        seen = own = general + said
    parameters = times(as_of) | {"tenant": actor.tenant.id, "subgraphs": seen, "own": own}
    return View(actor.tenant.id, seen, parameters)


def view_about(actor: Actor, subject_id: UUID | None, when: Mapping[str, object]) -> View:
    """Exactly one subject's subgraphs, or nobody's, at the time that `times` gave."""
    seen = list(subgraphs(actor).filter(subject=subject_id).values_list("id", flat=True))
    parameters = {**when, "tenant": actor.tenant.id, "subgraphs": seen, "own": seen}
    return View(actor.tenant.id, seen, parameters)


def view_from(actor: Actor, start: Entity, choice: SubjectChoice, as_of: datetime | None) -> View:
    """The view of the subject that `choice` names, or else of the entity's own."""
    subject = start.subgraph.subject
    if subject and choice.user_id is None and choice.user_group is None:
        is_user = subject.kind == SubjectKind.USER
        choice = SubjectChoice(**{"user_id" if is_user else "user_group": subject.name})
    reach = memory_access.search_reach(actor, choice, all_users=False, now=clock.now())
    view = view_of(actor, reach, as_of) if reach else None
    if view is None or start.subgraph_id not in view.subgraph_ids:
        raise NotFound(no_such("entity", Permission.READ))
    return view
