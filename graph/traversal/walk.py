"""A breadth-first walk, on which entities of one name in several subgraphs are one node."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from uuid import UUID

from graph.access import View
from graph.traversal.links import Link, Step, twins_of


class Nodes:
    """Groups entities with their twins. A node has the id of the first of them that was met."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.of: dict[UUID, UUID] = {}
        self.members: dict[UUID, list[UUID]] = defaultdict(list)

    def meet(self, entity_ids: Iterable[UUID]) -> None:
        new = [each for each in dict.fromkeys(entity_ids) if each not in self.of]
        twins = defaultdict(list)
        for entity_id, twin in sorted(twins_of(new, self._view)):
            twins[entity_id].append(twin)
        for entity_id in new:
            node = self.of.get(entity_id, entity_id)
            for member in (entity_id, *twins[entity_id]):
                if member not in self.of:
                    self.of[member] = node
                    self.members[node].append(member)

    def entities(self, nodes: Iterable[UUID]) -> list[UUID]:
        return [member for node in nodes for member in self.members[node]]


class Walk:
    """No node is left twice, so a cycle ends it like any other way."""

    def __init__(self, start: UUID, nodes: Nodes, step: Step, *, cap: int) -> None:
        nodes.meet([start])
        self._nodes, self._step, self._cap = nodes, step, cap
        self._hops = 0
        self.start = nodes.of[start]
        self.depths = {self.start: 0}
        self.links: list[Link] = []
        self.cut_hops: list[int] = []

    def hop(self, *, not_through: Collection[UUID] = ()) -> None:
        behind = [node for node, depth in self.depths.items() if depth < self._hops]
        frontier = self.depths.keys() - behind - set(not_through)
        self._hops += 1
        if not frontier:
            return
        entities = self._nodes.entities
        links = self._step(entities(frontier), entities(behind), self._cap + 1)
        if len(links) > self._cap:
            self.cut_hops.append(self._hops)
            del links[self._cap :]
        self._nodes.meet(link.far for link in links)
        for link in links:
            self.depths.setdefault(self._nodes.of[link.far], self._hops)
        self.links += links
