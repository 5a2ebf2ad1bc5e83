"""The statements of a walk: one hop along relations or tags, and the joining of twins."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from graph import access
from graph.access import View
from memories.extraction.contract import RelationType
from tenants.rls import tenant_rows


@dataclass(frozen=True, slots=True)
class Link:
    near: UUID
    far: UUID
    weight: float
    relation_id: UUID | None = None


# Gives the heaviest links from the first entities, but for those that lead back to the second.
Step = Callable[[Collection[UUID], Collection[UUID], int], list[Link]]


def _one_way(near: str, far: str, condition: str) -> str:
    """It reads an index in order, so a hub costs no more than the links that are taken."""
    return f"""(
        SELECT r.{near}, r.{far}, r.weight, r.id FROM graph_relation AS r
        WHERE r.{near} = start.id AND r.{far} {condition} AND coalesce(r.type = %(type)s, true)
        AND {access.relation_shown("r")}
        ORDER BY r.weight DESC, r.id DESC LIMIT %(limit)s
    )"""


def _both_ways(outwards: str, inwards: str) -> str:
    return f"""
        SELECT link.* FROM unnest(%(near)s::uuid[]) AS start (id), LATERAL (
            {_one_way("subject_id", "object_id", outwards)}
            UNION ALL {_one_way("object_id", "subject_id", inwards)}
        ) AS link ORDER BY link.weight DESC, link.id DESC LIMIT %(limit)s
    """


# A relation between two of the near entities is read once, from its subject.
_ONWARD = _both_ways("<> ALL(%(far)s::uuid[])", "<> ALL(%(far)s::uuid[] || %(near)s::uuid[])")
_BETWEEN = _both_ways("= ANY(%(far)s::uuid[])", "= ANY(%(far)s::uuid[])")


@dataclass(frozen=True, slots=True)
class Relations:
    view: View
    type: RelationType | None

    def onward(self, near: Collection[UUID], behind: Collection[UUID], limit: int) -> list[Link]:
        return self._read(_ONWARD, near, behind, limit)

    def between(self, near: Collection[UUID], far: Collection[UUID], limit: int) -> list[Link]:
        return self._read(_BETWEEN, near, far, limit)

    def _read(
        self, statement: str, near: Collection[UUID], far: Collection[UUID], limit: int
    ) -> list[Link]:
        kind = self.type.value if self.type else None
        rows = _rows(self.view, statement, near=[*near], far=[*far], limit=limit, type=kind)
        return [Link(*row) for row in rows]


_TOGETHER = f"""
    SELECT ours.entity_id, theirs.entity_id, count(DISTINCT here.memory_id)
    FROM graph_name AS ours
    JOIN graph_mention AS here ON here.name_id = ours.id
    JOIN graph_mention AS there ON there.memory_id = here.memory_id
    JOIN graph_name AS theirs ON theirs.id = there.name_id
    WHERE ours.entity_id = ANY(%(near)s::uuid[]) AND here.memory_id {access.NOT_EXPIRED}
    AND theirs.type = 'tag' AND theirs.entity_id <> ALL(%(behind)s::uuid[])
    AND (theirs.entity_id > ours.entity_id OR theirs.entity_id <> ALL(%(near)s::uuid[]))
    GROUP BY 1, 2 ORDER BY 3 DESC, 2, 1 LIMIT %(limit)s
"""


@dataclass(frozen=True, slots=True)
class Tags:
    """Two tags are linked by the number of memories that have both."""

    view: View

    def onward(self, near: Collection[UUID], behind: Collection[UUID], limit: int) -> list[Link]:
        rows = _rows(self.view, _TOGETHER, near=[*near], behind=[*behind], limit=limit)
        return [Link(*row) for row in rows]


_TWINS = f"""
    SELECT DISTINCT start.id, twin.entity_id FROM unnest(%(ids)s::uuid[]) AS start (id),
    LATERAL ({access.twins("start.id")} OFFSET 0) AS twin
    WHERE {access.entity_shown("twin.entity_id")}
"""


def twins_of(entity_ids: Collection[UUID], view: View) -> list[tuple[UUID, UUID]]:
    return _rows(view, _TWINS, ids=[*entity_ids]) if entity_ids else []


def _rows(view: View, statement: str, **parameters: object) -> list[Any]:
    return tenant_rows(view.tenant_id, statement, view.parameters | parameters)
