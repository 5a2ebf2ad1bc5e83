"""From strong associations to clusters that are small enough to summarise."""

from collections.abc import Iterable, Mapping
from uuid import UUID

# By judgement: past these a summary is about too many things for one vector to stand for it.
MOST_MEMBERS = 8
MOST_TOKENS = 1_000

Edge = tuple[UUID, UUID]


def reached_from(starts: Iterable[UUID], edges: Iterable[Edge]) -> set[UUID]:
    neighbours: dict[UUID, list[UUID]] = {}
    for one, other in edges:
        neighbours.setdefault(one, []).append(other)
        neighbours.setdefault(other, []).append(one)
    reached, waiting = set(), list(starts)
    while waiting:
        if (each := waiting.pop()) not in reached:
            reached.add(each)
            waiting += neighbours.get(each, ())
    return reached


def clusters(edges: Iterable[Edge], tokens: Mapping[UUID, int]) -> list[frozenset[UUID]]:
    """Join along each edge in turn, unless that would make a cluster too large."""
    cluster_of: dict[UUID, frozenset[UUID]] = {}
    for ends in edges:
        joined = frozenset[UUID]().union(*(cluster_of.get(each, {each}) for each in ends))
        if len(joined) <= MOST_MEMBERS and sum(tokens[each] for each in joined) <= MOST_TOKENS:
            cluster_of.update(dict.fromkeys(joined, joined))
    return sorted(set(cluster_of.values()), key=min)
