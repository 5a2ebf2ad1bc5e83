"""Memories as the graph reads them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

from graph.actions import decisions
from graph.models import Decision, Subgraph
from graph.reading import Claim, Reading, read
from memories.extraction.contract import Triple
from memories.models import Memory, State


@dataclass(frozen=True, slots=True)
class Source:
    memory_id: UUID
    subgraph: Subgraph
    reading: Reading

    def about_claim(self, claim: Claim) -> UUID:
        return decisions.about_claim(self.subgraph.id, claim.subject, claim.predicate, claim.object)

    def decision_ids(self) -> Iterator[UUID]:
        """Of every decision that could bear on it."""
        within = self.subgraph.id
        for folded in self.reading.names:
            yield decisions.about_name(within, folded)
            yield decisions.about_name(within, folded, self.memory_id)
        for folded, alias in self.reading.aliases:
            yield decisions.about_name(within, alias)
            yield decisions.about_pair(within, folded, alias)
        yield from map(self.about_claim, self.reading.claims)


def load(memory_ids: Collection[UUID], subject_ids: Collection[UUID | None]) -> list[Source]:
    """Those that are about one of these subjects, whose graphs the caller has locked."""
    rows = Memory.objects.filter(id__in=memory_ids).exclude(state=State.CLEARED).order_by("id")
    sources = []
    for memory in rows.only(
        "tenant", "space", "subject", "from_conversation", "analysed_at", "triples", "tags"
    ):
        if memory.subject_id in subject_ids:
            subgraph = Subgraph.of(
                memory.tenant_id,
                memory.space_id,
                memory.subject_id,
                from_conversation=memory.from_conversation,
            )
            triples = map(Triple.model_validate, memory.triples if memory.analysed_at else ())
            sources.append(Source(memory.id, subgraph, read(triples, memory.tags)))
    return sources


def decisions_on(sources: Sequence[Source]) -> decisions.Decided:
    # Most subgraphs have never been edited, and asking that is far cheaper.
    if not Decision.objects.filter(subgraph__in={each.subgraph.id for each in sources}).exists():
        return {}
    return decisions.load(each for source in sources for each in source.decision_ids())
