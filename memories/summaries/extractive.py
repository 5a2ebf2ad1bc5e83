"""A summary made of the source's own sentences.

Each step takes the sentence that says most, for its length, about what the source dwells on.
Its terms and its stretch of the source then count for less, so the next is about something else.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from memories.summaries.candidates import Candidate, candidates
from memories.summaries.length import clip
from memories.text import query_terms

# Judgements, not fits.
SAID_ALREADY = 0.3  # what is left of a term's weight once the summary has it
SAME_STRETCH = 0.5  # and of a stretch's, each time that it gives a sentence
WORDS_PER_STRETCH = 25  # of the summary: about a sentence
FOCUS_BOOST = 30.0  # outweighs both of the above, for a few sentences
NEAR_FOCUS = 0.25  # the share of that boost for the rest of the passage
LENGTH_EXPONENT = 0.75  # at 1 the tersest sentences win, and at 0 the longest
OPENING_BOOST = 1.5  # prose tends to begin by saying what it is about
OPENING_SHARE = 0.03  # of the source, at which half of that is left
TERSE_WORDS = 10  # being shorter than this earns nothing


def summarise(passages: Sequence[str], words: int, focus: str | None) -> str:
    every = candidates(passages)
    pool = [each for each in every if each.worth]
    if not pool:
        return clip(_joined(every) or " ".join(passages), words)
    scores = _Scores(pool, words, focus)
    chosen, too_long = _choose(pool, scores, words)
    summary = _joined([pool[index] for index in sorted(chosen)])
    room = words - sum(pool[index].words for index in chosen)
    if too_long is not None and room > words / 2:
        # Text with no full stops has no sentence that fits.
        summary = f"{summary}\n{clip(pool[too_long].text, room)}".lstrip()
    return summary


class _Scores:
    """What each sentence would add. A score can only fall as sentences are taken."""

    def __init__(self, pool: Sequence[Candidate], words: int, focus: str | None) -> None:
        self._pool = pool
        counts = Counter(term for each in pool for term in each.terms)
        rarity = {term: math.log(1 + len(pool) / count) for term, count in counts.items()}
        # A theme comes up again and again, but not in every sentence.
        self._weights = {
            term: math.sqrt(count - 0.8) * rarity[term] for term, count in counts.items()
        }
        self._boosts = _focus_boosts(pool, focus or "", rarity)
        self._stretches = [1.0] * math.ceil(words / WORDS_PER_STRETCH)

    def of(self, index: int) -> float:
        each = self._pool[index]
        said = sum(self._weights[term] * min(weight, 1.0) for term, weight in each.terms.items())
        density = said / math.pow(max(each.words, TERSE_WORDS), LENGTH_EXPONENT)
        if not each.speaker:
            density *= 1 + OPENING_BOOST / (1 + index / len(self._pool) / OPENING_SHARE)
        return density * each.worth * self._boosts[index] * self._stretches[self._stretch(index)]

    def take(self, index: int) -> None:
        for term in self._pool[index].terms:
            self._weights[term] *= SAID_ALREADY
        self._stretches[self._stretch(index)] *= SAME_STRETCH

    def _stretch(self, index: int) -> int:
        return index * len(self._stretches) // len(self._pool)


def _focus_boosts(pool: Sequence[Candidate], focus: str, rarity: dict[int, float]) -> list[float]:
    wanted = {
        term: weight * rarity[term] for term, weight in query_terms(focus).items() if term in rarity
    }
    matches = [sum(wanted.get(term, 0.0) for term in each.terms) for each in pool]
    best = max(matches) or 1.0
    in_passage: defaultdict[int, float] = defaultdict(float)
    for each, match in zip(pool, matches, strict=True):
        in_passage[each.passage] = max(in_passage[each.passage], match)
    return [
        1 + FOCUS_BOOST * max(match, NEAR_FOCUS * in_passage[each.passage]) / best
        for each, match in zip(pool, matches, strict=True)
    ]


def _choose(pool: Sequence[Candidate], scores: _Scores, room: int) -> tuple[list[int], int | None]:
    """The sentences to take, and the best one that did not fit."""
    chosen: list[int] = []
    too_long = None
    # Since scores only fall, a stale one is an upper bound, and only the top needs a new one.
    queue = [(-scores.of(index), index) for index in range(len(pool))]
    heapq.heapify(queue)
    while queue and room:
        _, index = heapq.heappop(queue)
        if pool[index].words > room:
            too_long = index if too_long is None else too_long
        elif queue and (score := -scores.of(index)) > queue[0][0]:
            heapq.heappush(queue, (score, index))
        elif not any(_repeats(pool[index], pool[other]) for other in chosen):
            chosen.append(index)
            scores.take(index)
            room -= pool[index].words
    return chosen, too_long


def _repeats(candidate: Candidate, taken: Candidate) -> bool:
    same_voice = candidate.speaker == taken.speaker and candidate.negates == taken.negates
    return same_voice and candidate.terms.keys() <= taken.terms.keys()


def _joined(chosen: Sequence[Candidate]) -> str:
    """Prose runs on. Turns and fragments each get a line."""
    pieces = []
    for each, following in zip(chosen, [*chosen[1:], None], strict=False):
        pieces.append(each.text)
        if following and each.is_prose and following.is_prose:
            pieces.append("" if each.text[-1] in "。！？」" else " ")
        elif following:
            pieces.append("\n")
    return "".join(pieces)
