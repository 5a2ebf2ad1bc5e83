"""Ordering candidates."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal

import numpy as np

from memories.embedders import CosineScale
from memories.ranking import keywords
from memories.ranking.candidates import Candidates, Floats, Hit
from memories.ranking.query import Query

Mode = Literal["hybrid", "vector", "keyword", "rrf"]


def rank(
    query: Query,
    candidates: Candidates,
    *,
    mode: Mode,
    top_k: int,
    min_score: float = 0.0,
    scale: CosineScale | None,
    without: frozenset[str] = frozenset(),
    extra: Mapping[str, Floats] = MappingProxyType({}),
    explain: bool = False,
) -> list[Hit]:
    """The best eligible memories, one hit for each."""
    if not len(candidates):
        return []
    found = keywords.match(query.terms, candidates)
    lengths = candidates.term_counts.astype(float)
    bm25 = keywords.bm25(found.counts, lengths, found.weights * keywords.rarity(found.counts))
    cosine = np.nan_to_num(candidates.cosine)
    shares = {
        "meaning": 6 * cosine * (mode != "keyword"),
        "keywords": 0.2 * bm25 * (mode != "vector"),
        "speaker": 1.0 * np.isin(candidates.speaker, query.speakers[:1]) * (mode == "hybrid"),
        **extra,
    }
    total = np.sum([share for name, share in shares.items() if name not in without], axis=0)
    eligible = candidates.eligible & ((bm25 > 0) | ((mode != "keyword") & (cosine != 0)))
    order = np.lexsort((candidates.memory, -total))
    order = order[eligible[order]]
    order = order[np.sort(np.unique(candidates.memory[order], return_index=True)[1])][:top_k]
    hits = [
        Hit(
            int(index),
            float(np.tanh(max(total[index], 0) / 4)),
            {name: float(share[index]) for name, share in shares.items()} if explain else None,
        )
        for index in order
    ]
    return [hit for hit in hits if hit.score >= min_score]
