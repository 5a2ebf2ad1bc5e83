"""A query set against the candidates: the measurements that signals and scores are made from."""

import math
from functools import cached_property

import numpy as np

from memories.embedders import CosineRange, CosineScale
from memories.ranking import keywords
from memories.ranking.candidates import Candidates, Flags, Floats, Integers
from memories.ranking.query import Query
from memories.ranking.threads import Threads, in_spoken_order, running_totals
from memories.text import Trait

# For a caller who has cosines but no scale: the default model's, in English.
USUAL_RANGE = CosineRange(unrelated=0.05, related=0.46)
# A small store says little about how its cosines spread, so this many imagined unrelated
# memories are mixed in. Their spread, in units of similarity, is that of real conversations.
IMAGINED_MEMORIES = 10
IMAGINED_SPREAD = 0.25
# A model that cannot read a script still notices shared characters, which beats no order at all.
LEAST_TRUST = 0.25
# How many messages to each side count as nearby.
NEARBY = 2


class Scene:
    """Arrays have one item for each memory, in spoken order, and describe its best part."""

    def __init__(
        self,
        query: Query,
        candidates: Candidates,
        scale: CosineScale | None,
        *,
        by_meaning: bool = True,
        by_keyword: bool = True,
    ) -> None:
        self.query = query
        self.candidates = candidates
        self.range = scale.of(query.script) if scale else USUAL_RANGE
        self.matches = keywords.match(query.terms if by_keyword else {}, candidates)
        cosine = candidates.cosine if by_meaning else np.full(len(candidates), np.nan)
        similarity = (cosine - self.range.unrelated) / self.range.width
        self.entries = in_spoken_order(candidates, self._best_parts(similarity))
        self.threads = Threads(candidates, self.entries)
        self.counts = self.matches.counts.take(self.entries, axis=1)
        self.lengths = candidates.term_counts[self.entries].astype(np.float32)
        self.traits = candidates.traits[self.entries]
        self.embedded: Flags = np.isfinite(similarity[self.entries])
        # 0 for an unrelated text, and 1 for a typical direct answer.
        self.similarity: Floats = np.where(self.embedded, similarity[self.entries], 0)

    def __len__(self) -> int:
        return len(self.entries)

    def has(self, trait: Trait) -> Flags:
        return (self.traits & trait.value).astype(bool)

    @cached_property
    def bm25(self) -> Floats:
        return keywords.bm25(self.counts, self.lengths, self.matches.weights)

    @cached_property
    def worth(self) -> Floats:
        return keywords.importance_of_terms(self.counts, self.matches.weights)

    @cached_property
    def reach(self) -> float:
        """The share of the query that occurs anywhere at all."""
        present = float(self.worth.sum())
        # A word found nowhere is taken to be as rare as one found once.
        absent = self.matches.missing * float(keywords.rarity(1.0, len(self)))
        return present / (present + absent) if present else 0.0

    @property
    def keyword_trust(self) -> float:
        """When much of a query occurs nowhere, the rest is likelier to match by chance."""
        return math.sqrt(self.reach)

    @cached_property
    def context_trust(self) -> Floats:
        """The same for words found around a memory. A fact has no such words to count again."""
        return np.where(self.threads.alone, np.float32(0), np.float32(self.keyword_trust))

    def share_held(self, held: Flags) -> Floats:
        """The share of the query's matchable words that each column holds, by their worth."""
        share: Floats = (self.worth / (float(self.worth.sum()) or 1)) @ held
        return share

    @cached_property
    def coverage(self) -> Floats:
        """The share of the whole query that each memory holds."""
        return self.reach * self.share_held(self.counts > 0)

    @cached_property
    def running_counts(self) -> Floats:
        return running_totals(self.counts)

    @cached_property
    def held_nearby(self) -> Floats:
        return self.share_held(self.threads.window_sums(self.running_counts, NEARBY, 0) > 0)

    @cached_property
    def is_reply(self) -> Flags:
        prompt = self.threads.prompt
        replies: Flags = self.has(Trait.ASKS)[prompt] & (prompt != self.threads.index)
        return replies

    @cached_property
    def background(self) -> float:
        """The similarity that this query has to just any memory of this store."""
        return float(self.similarity.sum()) / (int(self.embedded.sum()) + IMAGINED_MEMORIES)

    @cached_property
    def closeness(self) -> Floats:
        """Similarity in standard deviations above the background."""
        above = self.similarity - self.background
        known = above[self.embedded]
        variance = (float(known @ known) + IMAGINED_MEMORIES * IMAGINED_SPREAD**2) / (
            len(known) + IMAGINED_MEMORIES
        )
        # As far as the model cannot judge, shared words stand in for it.
        trust = self.embedded * max(self.range.trust, LEAST_TRUST)
        closeness: Floats = (trust * above + (1 - trust) * self.coverage) / variance**0.5
        return closeness

    @cached_property
    def said_on(self) -> Integers:
        return self.candidates.said_on[self.entries]

    def _best_parts(self, similarity: Floats) -> Integers:
        candidates = self.candidates
        entries = np.arange(len(candidates))
        if candidates.part.any():
            lengths = candidates.term_counts.astype(np.float32)
            merit = keywords.bm25(self.matches.counts, lengths, self.matches.weights)
            merit = merit + np.nan_to_num(similarity) * self.range.trust
            entries = np.lexsort((candidates.part, -merit, ~candidates.eligible, candidates.memory))
            memory = candidates.memory[entries]
            entries = entries[np.append(True, memory[1:] != memory[:-1])]
        return entries
