"""Whether two names that are spelt differently may be one thing. No Django.

Each name is stored with a sketch of its trigrams and its vector. Sketches draw up a shortlist in
one pass over all of a subgraph's names, and `likeness` then measures each pair on it exactly.
"""

import re
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graph.names import VAGUE_TYPES, Naming
from memories.embedders import Vectors

_BITS = 256
SKETCH_BYTES = 2 * _BITS // 8

# Judged on pairs of names. "Ana" and "Anna" share half of their trigrams.
ALIKE_IN_SPELLING = 0.5
ALIKE_BESIDE_SHARED_WORD = 0.25  # "Jon Smith" and "John Smith"
# Static vectors put "Japan" and "Tokyo" at 0.71, above "UK" and "United Kingdom" at 0.64.
# So a lower cosine counts only between names that start alike.
ALIKE_IN_MEANING = 0.75
ALIKE_WITH_SAME_INITIAL = 0.55
PART_OF_NAME = 0.6

# Loose enough to pass nearly all that the thresholds above accept.
_SHARED_TRIGRAMS = 0.6
_DIFFERING_SIGNS = 90
_SHORTLIST = 8

_NUMBER = re.compile(r"\d+")

Sketches = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Embedded:
    naming: Naming
    vector: Vectors


def sketch(name: Embedded) -> bytes:
    spelling = np.zeros(_BITS, bool)
    spelling[[zlib.crc32(each.encode()) % _BITS for each in _trigrams(name.naming.folded)]] = True
    return np.packbits(np.concatenate((spelling, name.vector[:_BITS] > 0))).tobytes()


def unpack(sketches: bytes) -> Sketches:
    """For each sketch, a row of bits for its spelling and one for its meaning."""
    return np.frombuffer(sketches, np.uint64).reshape(-1, 2, _BITS // 64)


def shortlist(ours: Sketches, others: Sketches) -> list[int]:
    """The indexes of the few among `others` that one sketch is nearest to."""
    fewer = np.minimum(_count(others[:, 0]), _count(ours[0]))
    shared = _count(others[:, 0] & ours[0]) / np.maximum(fewer, 1)
    differing = _count(others[:, 1] ^ ours[1])
    [near] = ((shared >= _SHARED_TRIGRAMS) | (differing <= _DIFFERING_SIGNS)).nonzero()
    distance = differing[near] / _BITS - shared[near]
    nearest: list[int] = near[distance.argsort()[:_SHORTLIST]].tolist()
    return nearest


def likeness(one: Embedded, other: Embedded) -> float:
    """Up to 1, and 0 for a pair that is not worth anyone's attention."""
    ours, theirs = one.naming.folded, other.naming.folded
    types = {one.naming.type, other.naming.type} - VAGUE_TYPES
    if ours == theirs or len(types) > 1 or _NUMBER.findall(ours) != _NUMBER.findall(theirs):
        return 0.0
    our_words, their_words = set(ours.split()), set(theirs.split())
    if our_words <= their_words or their_words <= our_words:
        return PART_OF_NAME
    if f"{ours}'s" in their_words or f"{theirs}'s" in our_words:
        return 0.0
    spelling = _jaccard(ours, theirs)
    if our_words & their_words:
        # A shared word makes any two names alike, so "Ana Silva" and "Rui Silva" go by the rest.
        rest = _jaccard(" ".join(our_words - their_words), " ".join(their_words - our_words))
        return spelling if rest >= ALIKE_BESIDE_SHARED_WORD else 0.0
    if spelling >= ALIKE_IN_SPELLING:
        return spelling
    cosine = min(float(one.vector @ other.vector), 1.0)
    needed = ALIKE_WITH_SAME_INITIAL if ours[0] == theirs[0] else ALIKE_IN_MEANING
    return cosine if cosine >= needed else 0.0


def _jaccard(one: str, other: str) -> float:
    ours, theirs = _trigrams(one), _trigrams(other)
    return len(ours & theirs) / len(ours | theirs)


def _trigrams(folded: str) -> set[str]:
    padded = [f"  {word} " for word in folded.split()]
    return {word[start : start + 3] for word in padded for start in range(len(word) - 2)}


def _count(bits: Sketches) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return counts
