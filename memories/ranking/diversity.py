"""Maximal marginal relevance: results that do not repeat one another."""

from collections.abc import Sequence

import numpy as np

from memories.ranking.candidates import Floats, Hit


def diversify(hits: Sequence[Hit], vectors: Floats, *, top_k: int, diversity: float) -> list[Hit]:
    """Choose `top_k` hits, trading score against likeness to those already chosen.

    `vectors` has a unit row for each hit, or a zero row, which is like nothing. A `diversity`
    of 0 keeps the order, and 1 considers only likeness. The best hit always stays first.
    """
    rows = vectors.astype(np.float32)
    merit = (1 - diversity) * np.array([hit.score for hit in hits])
    likeness = np.zeros(len(hits))
    chosen = []
    for _ in range(min(top_k, len(hits))):
        best = int(np.argmax(merit - diversity * likeness))
        chosen.append(hits[best])
        merit[best] = -np.inf
        likeness = np.maximum(likeness, rows @ rows[best])
    return chosen
