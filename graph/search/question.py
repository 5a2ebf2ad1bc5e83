"""Reading a query for the entities that it names and the relations that it hints at. No Django."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from graph.names import SPEAKER, words_of
from memories.extraction.contract import RelationType
from memories.text import query_terms
from memories.text.terms import MINOR
from memories.text.vocabulary import STOP_WORDS

# Stands for the "where" of "where is...", which asks for a hop of its own. No word has this key.
WHERE = -1

# Past this a query is a passage, and no chain of hops accounts for most of its words.
_MOST_WORDS = 30
_LONGEST_NAME = 4
_MOST_SPEAKERS = 4
_FIRST_PERSON = frozenset({"i", "i'm", "i've", "me", "my", "we", "our"})
_WHERE_IS = re.compile(r"\bwhere(?:'s| is| are| was| were)\b(?!.*ing$)")

# Words with which a question refers to a relation that a statement words otherwise.
_CUES = {
    RelationType.WORKS_AT: "employer employee employ work workplace job company firm business",
    RelationType.LOCATED_IN: (
        "live based located location office headquarters hq address home hometown city town country"
    ),
    RelationType.OWNS: "own owner belong",
    RelationType.USES: "use depend rely",
    RelationType.CREATED: "create creator make maker build write author founded founder design",
    RelationType.PREFERS: "like love prefer favourite enjoy",
    RelationType.RESPONSIBLE_FOR: "responsible charge manage manager lead leader run maintain",
    RelationType.PART_OF: "part member belong parent division",
    RelationType.CAUSES: "cause reason result trigger",
    RelationType.TAKES_PART_IN: "attend join participate",
}
_CUE_TERMS = {kind.value: frozenset(query_terms(words)) for kind, words in _CUES.items()}
_CUE_TERMS[RelationType.LOCATED_IN.value] |= {WHERE}


@dataclass(frozen=True, slots=True)
class Question:
    # What a chain of hops has to account for.
    terms: frozenset[int]
    # Every normalised name that it may hold.
    phrases: list[str]
    # For each type of relation that it hints at, the terms that do.
    cues: Mapping[str, frozenset[int]]


def main_terms(text: str) -> frozenset[int]:
    return _main(query_terms(text))


def _main(terms: Mapping[int, float]) -> frozenset[int]:
    return frozenset(term for term, weight in terms.items() if weight > MINOR)


def read_question(
    text: str, terms: Mapping[int, float], speakers: Sequence[str]
) -> Question | None:
    """None if it is too short to both describe an entity and ask about it, or far too long."""
    if len(terms) > _MOST_WORDS or len(words := words_of(text)) > _MOST_WORDS:
        return None
    main = _main(terms) | ({WHERE} if _WHERE_IS.search(" ".join(words)) else set())
    if len(main) < 2:
        return None
    cues = {kind: found for kind, cue in _CUE_TERMS.items() if (found := cue & main)}
    selves = [SPEAKER, *(" ".join(words_of(name)) for name in speakers[:_MOST_SPEAKERS])]
    return Question(main, sorted(_phrases(words, selves)), cues)


def _phrases(words: list[str], selves: list[str]) -> set[str]:
    phrases = set() if _FIRST_PERSON.isdisjoint(words) else set(selves)
    is_edge = [word.replace("'", "") not in STOP_WORDS for word in words]
    for first in (index for index, usable in enumerate(is_edge) if usable):
        is_own = first > 0 and words[first - 1] in ("my", "our")
        for last in range(first, min(first + _LONGEST_NAME, len(words))):
            if is_edge[last]:
                run = " ".join(words[first : last + 1])
                for phrase in {run, run.removesuffix("'s")}:
                    phrases.add(phrase)
                    phrases.update(f"{each}'s {phrase}" for each in selves if is_own)
    return phrases
