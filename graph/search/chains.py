"""Which of a query's words each chain of hops accounts for. No Django."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from graph.search.question import Question, main_terms

# "My sister's employer" picks out an entity. "What I like" does not, and is not followed further.
MOST_BRANCHES = 3


@dataclass(frozen=True, slots=True)
class Hop:
    """An entity that the walk came to. One that the query names has no relations behind it."""

    phrase: str
    entities: tuple[UUID, ...]
    relations: tuple[UUID, ...]
    # Of the last relation.
    type: str | None
    terms: frozenset[int]
    names: list[str]
    memory_ids: list[UUID]


@dataclass(frozen=True, slots=True)
class Chain:
    hop: Hop
    before: "Chain | None"
    explained: frozenset[int]
    # The terms of each name of its last entity that the query does not use.
    new_names: list[frozenset[int]]
    # How many entities fit the same words equally well.
    branches: int = 1

    @property
    def certainty(self) -> float:
        """That its last entity is the one that the query describes."""
        if self.branches > MOST_BRANCHES:
            return 0.0
        return (self.before.certainty if self.before else 1.0) / self.branches

    @property
    def memory_ids(self) -> list[UUID]:
        return self.hop.memory_ids + (self.before.memory_ids if self.before else [])


def chains_of(hops: Iterable[Hop], question: Question, named: frozenset[int]) -> list[Chain]:
    """Those on which every hop uses a word of the query. `named` are all of the query's terms."""
    following = defaultdict(list)
    for hop in hops:
        following[hop.phrase, hop.entities[:-1], hop.relations[:-1]].append(hop)

    def new_names(hop: Hop) -> list[frozenset[int]]:
        return [terms for terms in map(main_terms, hop.names) if not terms <= named]

    chains = [
        Chain(hop, None, main_terms(phrase) & question.terms, new_names(hop))
        for (phrase, behind, _), starts in following.items()
        for hop in starts
        if not behind
    ]
    for chain in chains:  # which grows as it is read
        unused = question.terms - chain.explained
        by_words = defaultdict(list)
        for hop in following.get((chain.hop.phrase, chain.hop.entities, chain.hop.relations), ()):
            if used := unused & (hop.terms | question.cues.get(hop.type or "", frozenset())):
                by_words[used].append(hop)
        for used, alike in by_words.items():
            branches = len({hop.entities[-1] for hop in alike})
            for hop in alike:
                in_names = unused & frozenset().union(*map(main_terms, hop.names))
                explained = chain.explained | used | in_names
                chains.append(Chain(hop, chain, explained, new_names(hop), branches))
    return chains
