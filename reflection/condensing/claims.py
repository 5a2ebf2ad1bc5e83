"""What a sentence says, as far as its words show, and whether another says it too."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import pairwise

import regex

from memories.dates.words import MONTHS, NUMBERS, WEEKDAY_NAMES
from memories.extraction.model import cues
from memories.extraction.parser.lexicon import chatter, word_set
from memories.text import fold, query_terms
from memories.text.terms import UNSPACED
from memories.text.vocabulary import STOP_WORDS

# The share of a statement's other words that must be there too. By judgement: a long one may
# lose one in five to rewording, and a short one none.
_LEAST_WORDS_KEPT = 0.8

_WORD = regex.compile(
    rf"[{UNSPACED}]|\d+(?:[.,:]\d+)*|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+(?:['’]\p{{L}}+)?", regex.V1
)
_CLITIC = regex.compile(r"'(?:s|m|d|re|ve|ll)$")
_THOUSANDS = regex.compile(r",(?=\d{3}\b)")
_NAMED_SUBJECT = regex.compile(r"\w+ (?:is|has|was)\b|\w+(?<!s|ed|ly|ing)(?:['’]s| \w+(?:s|ed))\b")
_DENYING = word_set("without none stopped quit")
# Small as they are, each of these turns a statement round. Those on one line mean the same.
_PIVOTS = {
    word: words.split()[0]
    for words in (
        "like likes liked love loves loved enjoy enjoys enjoyed adore adores",
        "dislike dislikes disliked hate hates hated detest detests",
        "before",
        "after",
        "above over",
        "below under",
        "if unless",
    )
    for word in words.split()
}
_EMPTY = (
    STOP_WORDS
    | chatter.EMPTY_ADVERBS
    | chatter.FILLERS
    | word_set("user st nd rd th one lot lots got gonna wanna")
)
_SLIGHT = chatter.OPINIONS | chatter.MOODS | chatter.VAGUE | chatter.TALKING | chatter.IMPRESSIONS
_CHATTER = {
    key
    for word in _SLIGHT | chatter.LIGHT_VERBS | chatter.OPENERS | chatter.PAUSES | {"go", "make"}
    for key in query_terms(word)
}

Key = int | str


@dataclass(frozen=True, slots=True)
class Claim:
    words: frozenset[Key]
    # Names, numbers, dates and pivots: none of them may be lost.
    details: frozenset[Key]
    names: tuple[Key, ...]  # in their order, less those of days and months
    counted: frozenset[tuple[Key, Key]]  # each number, and the word after it
    denials: frozenset[Key]  # the first word after each negation
    denied: frozenset[Key]  # all from there to the end of its clause
    affirmed: frozenset[Key]
    is_passive: bool

    @property
    def substance(self) -> frozenset[Key]:
        """Its words, less those of moods, opinions and talk about the conversation."""
        return self.words - _CHATTER - set(_PIVOTS.values())


def read(
    sentence: str, *, names: Set[str] = frozenset(), ignoring: Set[str] = frozenset()
) -> Claim:
    """`names` are known for such even where they open it. Both sets hold folded words."""
    details, denials, denied, affirmed = (set[Key]() for _ in range(4))
    named: list[Key] = []
    in_order: list[Key] = []
    for clause_number, clause in enumerate(cues.clauses_of(sentence)):
        denies = is_first = False
        for place, (written, word) in enumerate(_words(clause)):
            if word in _DENYING or cues.denies(word):
                denies = is_first = True
                continue
            is_name = word in names or (
                written[0].isupper() and bool(place or clause_number) and word not in _EMPTY
            )
            if word in ignoring or (key := _key(word, is_name=is_name)) is None:
                continue
            if isinstance(key, str):
                details.add(key)
            if is_name and word not in MONTHS and word not in WEEKDAY_NAMES:
                named.append(key)
            if is_first:
                denials.add(key)
            (denied if denies else affirmed).add(key)
            in_order.append(key)
            is_first = False
    return Claim(
        words=frozenset(in_order),
        details=frozenset(details),
        names=tuple(dict.fromkeys(named)),
        counted=frozenset(pair for pair in pairwise(in_order) if _is_number(pair[0])),
        denials=frozenset(denials),
        denied=frozenset(denied),
        affirmed=frozenset(affirmed),
        is_passive=" by " in sentence,
    )


def names_in(sentence: str) -> set[str]:
    """The words that have a capital. The first counts only if it is the subject of a verb."""
    return {
        word
        for written, word in list(_words(sentence))[0 if _NAMED_SUBJECT.match(sentence) else 1 :]
        if written[0].isupper() and word not in _EMPTY and not cues.denies(word)
    }


def _words(text: str) -> Iterator[tuple[str, str]]:
    for written in _WORD.findall(text):
        yield written, _CLITIC.sub("", fold(written))


def _key(word: str, *, is_name: bool) -> Key | None:
    """A detail is its own text, and any other word the number of its stem."""
    if word[0].isdigit():
        return _THOUSANDS.sub("", word)
    if word in NUMBERS and word != "one":
        return str(NUMBERS[word])
    if is_name or word in WEEKDAY_NAMES:
        return word
    if word in _PIVOTS:
        return _PIVOTS[word]
    return None if word in _EMPTY else next(iter(query_terms(word)), None)


def _is_number(key: Key) -> bool:
    return isinstance(key, str) and key[0].isdigit()


def keeps(passage: Claim, statement: Claim) -> bool:
    wanted = (statement.substance or statement.words) - statement.details
    return (
        statement.details <= passage.words
        and len(wanted & passage.words) >= _LEAST_WORDS_KEPT * len(wanted)
        and not _is_flipped(passage, statement)
        and not _has_swapped(passage, statement)
    )


def _is_flipped(passage: Claim, statement: Claim) -> bool:
    lost = statement.denials - passage.denied
    gained = (passage.denials & statement.affirmed) - passage.affirmed - statement.denied
    # "Likes tea, not coffee" has every word of "likes coffee, not tea".
    turned = (statement.affirmed - statement.denied) & (passage.denied - passage.affirmed)
    return bool(lost or gained or (turned and statement.denials))


def _has_swapped(passage: Claim, statement: Claim) -> bool:
    counted = {word for _, word in passage.counted}
    if any(pair[1] in counted for pair in statement.counted - passage.counted):
        return True
    in_order = tuple(name for name in passage.names if name in statement.names) == statement.names
    return not in_order and passage.is_passive == statement.is_passive
