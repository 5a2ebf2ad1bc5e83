"""BM25, with statistics taken from the candidates alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from memories.ranking.candidates import Candidates, Floats

# The textbook values.
K1 = 1.2
B = 0.75
# A query's terms beyond this many are dropped, the commonest first, to bound time and memory.
MAX_TERMS = 48
_SIEVE_BITS = 0xFFFF


@dataclass(frozen=True, slots=True)
class Matches:
    """The query's terms that occur among the candidates."""

    counts: Floats  # a row for each term, and a column for each entry
    weights: Floats  # how much each counts in the query
    missing: float  # the total weight of the terms that occur nowhere


def match(terms: Mapping[int, float], candidates: Candidates) -> Matches:
    keys = np.array(sorted(terms), dtype=np.uint32)
    weights = np.array([terms[key] for key in keys.tolist()])
    # A table look-up discards nearly every stored term in one pass, however long the query.
    sieve = np.zeros(_SIEVE_BITS + 1, dtype=bool)
    sieve[keys & _SIEVE_BITS] = True
    places = sieve.take(candidates.terms & _SIEVE_BITS).nonzero()[0]
    suspects = candidates.terms[places]
    rows = keys.searchsorted(suspects)
    real = keys.take(rows, mode="clip") == suspects
    rows, entries = rows[real], candidates.term_counts.cumsum().searchsorted(places[real], "right")

    totals = np.bincount(rows, minlength=len(keys))
    kept = totals.nonzero()[0]
    if len(kept) > MAX_TERMS:
        kept = np.sort(kept[np.argsort(totals[kept] / weights[kept], kind="stable")[:MAX_TERMS]])
        among = np.isin(rows, kept)
        rows, entries = rows[among], entries[among]
    size = len(candidates)
    counts = np.bincount(kept.searchsorted(rows) * size + entries, minlength=len(kept) * size)
    return Matches(
        counts=counts.reshape(len(kept), size).astype(np.float64),
        weights=weights[kept],
        missing=float(weights[totals == 0].sum()),
    )


def rarity(counts: Floats) -> Floats:
    """Each term's inverse document frequency, which is always above zero."""
    holders = (counts > 0).sum(axis=1)
    idf: Floats = np.log((counts.shape[1] + 1) / (holders + 0.5))
    return idf


def bm25(counts: Floats, lengths: Floats, weights: Floats, *, b: float = B) -> Floats:
    """The score of each column. `weights` are the terms' own, times their rarity."""
    mean_length = max(float(lengths.sum()) / len(lengths), 1.0)
    damping = K1 * (1 - b) + (K1 * b / mean_length) * lengths
    return (weights * (K1 + 1)) @ (counts / (counts + damping))
