"""The graph as a search signal: it lifts what is said of an entity that a query only describes.

"My sister's employer" is Globex, and the memory that answers has no word for a sister. What a
query names outright is left to the other signals, which rank it better than the graph could.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from graph import access
from graph.search import hops
from graph.search.chains import Chain, chains_of
from graph.search.question import Question, read_question
from memories.ranking.candidates import Candidates, Flags, Floats
from memories.search.handlers import SignalContext
from memories.search.scan import Scan
from memories.text import Trait

# At 6, a last hop that shares no word with the query still trailed lookalikes that share two.
# Recall on LoCoMo was the same at 6 and at 10.
WEIGHT = 8.0
# The earlier links of a chain are part of the answer, but should come after its last.
EARLIER_LINKS = 0.3
# A chain that leaves more of the query than this unexplained is taken for chance.
LEAST_EXPLAINED = 0.7
# A longer text may hold all of a query's words and still not answer it.
_STATEMENT_WORDS = 30


class _Holders:
    """Which entries of the scan hold a term."""

    def __init__(self, candidates: Candidates) -> None:
        self._terms = candidates.terms
        self._ends = candidates.term_counts.cumsum()
        self._found: dict[int, Flags] = {}

    def count(self, terms: Iterable[int]) -> Floats:
        total = np.zeros(len(self._ends), np.float32)
        for term in terms:
            total += self._of(term)
        return total

    def all(self, terms: frozenset[int]) -> Flags:
        flags: Flags = self.count(terms) == len(terms)
        return flags

    def _of(self, term: int) -> Flags:
        if term not in self._found:
            flags = self._found[term] = np.zeros(len(self._ends), bool)
            flags[self._ends.searchsorted((self._terms == term).nonzero()[0], "right")] = True
        return self._found[term]


def shares(context: SignalContext) -> Floats | None:
    request, query, scan = context.request, context.query, context.scan
    # Across users, "my sister" is nobody's.
    if not scan.has_triples or request.all_users:
        return None
    question = read_question(request.query, query.terms, context.reach.speakers)
    holders = _Holders(scan.candidates)
    if question is None or _is_answered_outright(question, scan.candidates, holders):
        return None
    as_of = context.actor.tenant.instant(request.as_of, field="as_of")
    found = hops.walk(question, access.view_of(context.actor, context.reach, as_of))
    lift = np.zeros(len(scan.candidates), np.float32)
    for chain in chains_of(found, question, frozenset({*query.terms, *query.name_terms})):
        for entries in _lifts(chain, question, scan, holders):
            np.maximum(lift, entries, out=lift)
    return WEIGHT * lift if lift.any() else None


def _is_answered_outright(question: Question, candidates: Candidates, holders: _Holders) -> bool:
    states = (candidates.traits & int(Trait.ENDS_ASKING | Trait.MOSTLY_ASKS)) == 0
    is_statement = states & (candidates.words <= _STATEMENT_WORDS) & candidates.eligible
    return bool((is_statement & holders.all(question.terms)).any())


def _lifts(chain: Chain, question: Question, scan: Scan, holders: _Holders) -> Iterator[Floats]:
    """For the memories that state its last hop, and for those that go on from where it ends."""
    size = len(question.terms)
    before = chain.before
    if before and before.new_names and len(chain.explained) >= LEAST_EXPLAINED * size:
        stating = scan.entries_of(chain.hop.memory_ids) * np.float32(len(chain.explained) / size)
        yield _credit(stating, before, scan, holders)
    # By words alone, so that this last step needs no triple: a document's chunk has none.
    if chain.new_names and (unused := question.terms - chain.explained):
        held = holders.count(unused)
        naming = np.logical_or.reduce([holders.all(name) for name in chain.new_names])
        going_on = naming & (held > 0) & ~scan.entries_of(chain.memory_ids)
        yield _credit(going_on * (held + len(chain.explained)) / size, chain, scan, holders)


def _credit(explained: Floats, way: Chain, scan: Scan, holders: _Holders) -> Floats:
    """`explained` is the share of the query that each entry accounts for, if reached this way."""
    # An entry with the very words that the way stands in for is found without it.
    needs_way = (explained >= LEAST_EXPLAINED) & ~holders.all(way.explained)
    lift: Floats = needs_way * explained**2 * np.float32(way.certainty)
    if best := float(lift.max()):
        lift = np.maximum(lift, scan.entries_of(way.memory_ids) * np.float32(EARLIER_LINKS * best))
    return lift
