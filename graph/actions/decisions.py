"""Keeping what people decide, under digests of names, so that it outlives the rows it is about."""

from collections.abc import Collection, Iterable, Mapping
from itertools import product
from uuid import UUID

from django.db.models import Q

from graph.digests import digest
from graph.models import Arrival, Decision, Entity, Name, Subgraph, Suggestion, Verdict

Decided = Mapping[UUID, Decision]


def about_name(subgraph_id: UUID, folded: str, memory_id: UUID | None = None) -> UUID:
    """A name wherever it is used, or in one memory."""
    return digest("name", subgraph_id, folded, memory_id)


def about_pair(subgraph_id: UUID, one: str, other: str) -> UUID:
    return digest("pair", subgraph_id, *sorted((one, other)))


def about_claim(subgraph_id: UUID, subject: str, predicate: UUID, object_: str) -> UUID:
    return digest("claim", subgraph_id, subject, predicate, object_)


def load(ids: Iterable[UUID]) -> Decided:
    return Decision.objects.select_related("entity").in_bulk(set(ids))


def record(
    ids: Iterable[UUID],
    verdict: Verdict,
    within: Subgraph,
    *,
    entity: Entity | None = None,
    changes: Mapping[str, object] | None = None,
    overrule: bool = True,
) -> None:
    rows = [
        Decision(
            id=each,
            tenant_id=within.tenant_id,
            subgraph=within,
            verdict=verdict,
            entity=entity,
            changes=changes or {},
        )
        for each in set(ids)
    ]
    if overrule:
        Decision.objects.filter(id__in=[row.id for row in rows]).delete()
    Decision.objects.bulk_create(rows, ignore_conflicts=True)


def lift_deletions(ids: Iterable[UUID]) -> None:
    Decision.objects.filter(id__in=set(ids), verdict=Verdict.DELETED).delete()


def own_names(entity_id: UUID) -> list[Name]:
    """Its names, seen or not, but for those that are only aliases."""
    return list(Name.objects.filter(entity=entity_id, alias_of=None))


def keep_names(entity: Entity) -> None:
    """Make its names lead back to it, even after a time with no mention."""
    names = [name for name in own_names(entity.id) if name.arrival != Arrival.TIED]
    # Of two entities with one name, the one that had it first keeps its new mentions.
    keys = (about_name(name.subgraph_id, name.folded) for name in names)
    record(keys, Verdict.PLACED, entity.subgraph, entity=entity, overrule=False)


def pairs(ours: Iterable[Name], theirs: Iterable[Name]) -> list[UUID]:
    return [about_pair(a.subgraph_id, a.folded, b.folded) for a, b in product(ours, theirs)]


def keep_apart(ours: Collection[Name], theirs: Collection[Name], within: Subgraph) -> None:
    """Neither a text, a model nor a suggestion will join these again."""
    record(pairs(ours, theirs), Verdict.APART, within)
    suggested, aliased = Q(), Q()
    for these, those in ((ours, theirs), (theirs, ours)):
        suggested |= Q(name__in=these, other__in=those)
        aliased |= Q(alias_of__in=these, folded__in=[name.folded for name in those])
    Suggestion.objects.filter(suggested).delete()
    Name.objects.filter(aliased).delete()
