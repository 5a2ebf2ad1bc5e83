"""The first pass of resolution: find the names that a new one resembles, and note each pair."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from graph import likeness
from graph.actions import decisions
from graph.actions.locks import lock_subjects
from graph.likeness import SKETCH_BYTES, Embedded
from graph.models import Name, Suggestion
from memories import embedders
from memories.embedders.registry import FAST
from tenants import sql
from tenants.actors import Actor
from tenants.rls import tenant_transaction

_SUGGESTIONS_FOR_A_NAME = 3

# Packed, since building a row for each of a large subgraph's names would take most of the time.
_SKETCHES = f"""
    SELECT subgraph_id, string_agg(uuid_send(id), ''), string_agg(sketch, '') FROM graph_name
    WHERE subgraph_id = ANY(%(subgraphs)s::uuid[]) AND octet_length(sketch) = {SKETCH_BYTES}
    GROUP BY subgraph_id
"""
_SAVE_SKETCHES = """
    UPDATE graph_name SET sketch = made.sketch
    FROM unnest(%(ids)s::uuid[], %(sketches)s::bytea[]) AS made (id, sketch)
    WHERE graph_name.id = made.id AND graph_name.id = ANY(%(ids)s::uuid[])
    AND graph_name.sketch IS NULL
    RETURNING graph_name.id
"""


@dataclass(frozen=True, slots=True)
class _Packed:
    ids: bytes = b""
    sketches: bytes = b""

    def id_at(self, index: int) -> UUID:
        return UUID(bytes=self.ids[16 * index : 16 * (index + 1)])


def compare_new_names(subgraph_ids: Collection[UUID], *, actor: Actor) -> list[Suggestion]:
    """Compare the names that have no sketch yet, and give the suggestions that this made."""
    waiting = Name.objects.filter(subgraph__in=subgraph_ids, sketch=None).order_by("subgraph", "id")
    with tenant_transaction(actor.tenant.id):
        new = list(waiting.select_related("subgraph"))
        rows = sql.rows(_SKETCHES, {"subgraphs": list(subgraph_ids)})
    if not new:
        return []
    embedded = _embed(new)
    sketches = {name.id: likeness.sketch(embedded[name.id]) for name in new}
    shortlists = _shortlists(new, sketches, {row[0]: _Packed(*row[1:]) for row in rows})

    candidates: dict[UUID, Name] = {}
    if listed := {other for others in shortlists.values() for other in others}:
        with tenant_transaction(actor.tenant.id):
            candidates = Name.objects.in_bulk(listed)
        embedded |= _embed([name for name in candidates.values() if name.id not in embedded])
    drafts = [
        suggestion
        for name in new
        for suggestion in _best(name, map(candidates.get, shortlists[name.id]), embedded)
    ]

    with tenant_transaction(actor.tenant.id):
        lock_subjects((name.subgraph.subject_id for name in new), actor)
        saved = sql.rows(_SAVE_SKETCHES, {"ids": [*sketches], "sketches": [*sketches.values()]})
        # The rest were deleted meanwhile, or a parallel job has compared them.
        ours = {name_id for (name_id,) in saved}
        return Suggestion.objects.bulk_create(
            still_open([each for each in drafts if each.name_id in ours]), ignore_conflicts=True
        )


def _embed(names: Sequence[Name]) -> dict[UUID, Embedded]:
    """With static vectors whatever the tenant's embedder: they are local, and cost microseconds."""
    vectors = embedders.load(FAST).embed_texts([name.text for name in names])
    return {name.id: Embedded(name.naming, row) for name, row in zip(names, vectors, strict=True)}


def _shortlists(
    new: Sequence[Name], sketches: dict[UUID, bytes], stored: dict[UUID, _Packed]
) -> dict[UUID, list[UUID]]:
    """Each new name against those before it in its subgraph."""
    shortlists = {}
    for subgraph_id, group in groupby(new, attrgetter("subgraph_id")):
        ids = [name.id for name in group]
        older = stored.get(subgraph_id, _Packed())
        everyone = _Packed(
            older.ids + b"".join(each.bytes for each in ids),
            older.sketches + b"".join(sketches[each] for each in ids),
        )
        table = likeness.unpack(everyone.sketches)
        for index, name_id in enumerate(ids, start=len(table) - len(ids)):
            nearest = likeness.shortlist(table[index], table[:index])
            shortlists[name_id] = [everyone.id_at(each) for each in nearest]
    return shortlists


def _best(
    name: Name, candidates: Iterable[Name | None], embedded: dict[UUID, Embedded]
) -> list[Suggestion]:
    scored = [
        (likeness.likeness(embedded[name.id], embedded[other.id]), other)
        for other in candidates
        if other
    ]
    by_entity: dict[UUID, Suggestion] = {}
    for value, other in sorted(scored, key=lambda pair: -pair[0]):
        if value and other.entity_id not in by_entity:
            by_entity[other.entity_id] = Suggestion(
                tenant_id=name.tenant_id,
                subgraph_id=name.subgraph_id,
                name_id=name.id,
                other_id=other.id,
                likeness=value,
            )
    return list(by_entity.values())[:_SUGGESTIONS_FOR_A_NAME]


def still_open(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    """Those whose names exist, in two entities that nobody has told apart. Call it under lock."""
    named = Name.objects.filter(id__in={n for s in suggestions for n in (s.name_id, s.other_id)})
    rows = Name.objects.filter(entity__in=named.values("entity"), alias_of=None).order_by("entity")
    beside: dict[UUID, list[Name]] = {}
    for _, group in groupby(rows, attrgetter("entity_id")):
        names = list(group)
        beside |= {name.id: names for name in names}
    pairs = {
        each.id: decisions.pairs(beside[each.name_id], beside[each.other_id])
        for each in suggestions
        if each.name_id in beside
        and each.other_id in beside
        and beside[each.name_id] is not beside[each.other_id]
    }
    apart = decisions.load(pair for some in pairs.values() for pair in some)
    return [s for s in suggestions if s.id in pairs and apart.keys().isdisjoint(pairs[s.id])]
