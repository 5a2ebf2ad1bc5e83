"""Cutting sentences where a new clause plainly starts. The parser errs less on short ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memories.extraction.parser import paraphrases, prose
from memories.extraction.parser.lexicon import chatter, verbs
from memories.extraction.parser.wording import third_person

# The parser is seldom right about a longer segment.
MOST_TOKENS = 70

_TOKEN = re.compile(r"\w+|[^\w ]")
_NEW_SUBJECT = r"(?:I|we|he|she|they|it|that is|that was)\b"
_POSSESSED_SUBJECT = r"(?:my|our|his|her|the) (?:[\w']+ ){1,3}(?:is|are|was|were|has|will)\b"
_AUXILIARY = r"(?:am|are|can|could|did|do|does|has|have|is|may|shall|should|was|were|will|would)"
_QUESTION_WORD = r"(?:how|what|when|where|which|who|whom|whose|why)"
_ASKING = (
    rf"(?:{_AUXILIARY} (?:you|I|we|there)\b|(?:what|how|where|why)(?: \w+)? {_AUXILIARY} "
    r"(?:you|I|we)\b|please\b|any (?:\w+ )?(?:ideas?|tips|advice|suggestions|recommendations)\b)"
)
_NEW_CLAUSE = f"{_NEW_SUBJECT}|{_POSSESSED_SUBJECT}|{_ASKING}"
_BOUNDARY = re.compile(
    "|".join(
        [
            rf"(?P<stop>; | [-–]+ |(?<=\w)- |\.\.\.+ ?|: (?={_NEW_SUBJECT}|my ))",
            r",? (?P<link>and|but|so|because|although|though|plus)(?: (?:now|then|also))?,? "
            rf"(?={_NEW_CLAUSE})",
            r", (?P<contrast>but|so|because) (?!(?:far|much|of|not)\b)",
            rf", (?={_NEW_CLAUSE}|(?:what|how|why|any)\b)",
            r", (?=(?:can|could|is|does|do) (?:it|that|this|not)\b)",
            r" (?=(?:can|could|would|will|do) you\b|(?:what|how|where) (?:should|can|do) I\b)",
        ]
    ),
    re.IGNORECASE,
)
_FINITE_SIGN = re.compile(r"(?i)\b(?:I|we|he|she|they|it|you|is|are|was|were|has|have|will)\b")
_FRONTED = re.compile(
    r"(?i)(?:according|after|as|at|back|before|by|during|every|for|from|in|last|next|on|"
    r"once|since|this|today|tomorrow|tonight|until|when|whenever|while|yesterday)\b|.*\bago$"
)
_COMPANION = re.compile(r"(?i)(?:^|, )(?:(?:my|our) [\w-]+(?: [\w-]+)?|[\w-]+)$")
_QUESTION = re.compile(
    rf"(?i){_QUESTION_WORD}\b(?! (?:I|we|my)\b)|any\b|{_AUXILIARY} "
    r"(?:not )?(?:you|I|we|he|she|they|it|there|this|that|my|your|our|anyone)\b"
    r"|(?:is|are|does|did|can|could|should|would) the\b"
)
_SUBJECTLESS = re.compile(prose.any_of(map(third_person, verbs.COMMON)), re.IGNORECASE)
_NEXT_SUBJECTLESS = re.compile(rf", (?={_SUBJECTLESS.pattern} )")
_QUESTION_MARK = re.compile(r"\?(?!\w+=)")  # and not the start of a URL's query
_CONDITION = re.compile(prose.any_of(chatter.CONDITIONS), re.IGNORECASE)
_HEDGE = re.compile(prose.any_of(chatter.HEDGES), re.IGNORECASE)
_ASIDE_CONDITION = re.compile(r"(?i),? ?\b(?:if (?:that|it) (?:helps|matters)|in case it matters)")
_MAKE_BELIEVE = re.compile(
    r"(?i)(?:let us )?(?:imagine|pretend|suppose|role-?play|hypothetically|say (?=I\b)|translate"
    r"|proofread|rewrite|rephrase)\b|.{0,40}\bin (?:my|the|this) (?:story|novel|dream|game)\b"
)


@dataclass(frozen=True, slots=True)
class Segment:
    text: str
    # False for questions, hedges and conditionals, which still give pronouns their meaning.
    asserted: bool
    # Joined by "and" or a colon, and so inside whatever doubt or command came before.
    continues: bool


def segments(sentences: list[str]) -> Iterator[Segment]:
    make_believe = False
    for sentence in sentences:
        sentence = prose.without_opener(_ASIDE_CONDITION.sub("", prose.plain(sentence)))
        make_believe = make_believe or bool(_MAKE_BELIEVE.match(sentence))
        yield from _segments(sentence, asserted=not make_believe)


def _segments(sentence: str, *, asserted: bool) -> Iterator[Segment]:
    if _SUBJECTLESS.match(sentence):  # "Lives in Oslo, works at Acme"
        sentence = _NEXT_SUBJECTLESS.sub("; ", sentence)
    parts = list(_parts(sentence))
    doubted = _under_condition(parts)
    for index, (joint, text) in enumerate(parts):
        text = text if "?" in text else paraphrases.as_claim(text.rstrip(" .!,"))
        is_open = _QUESTION_MARK.search(text) or _QUESTION.match(text) or _HEDGE.search(text)
        text = text.rstrip(" .!?,:;-")
        if text and len(_TOKEN.findall(text)) <= MOST_TOKENS:
            yield Segment(
                text,
                asserted=asserted and not is_open and index not in doubted,
                continues=joint in {"and", ":"},
            )


def _under_condition(parts: list[tuple[str, str]]) -> range:
    """A condition governs what follows it, and what "and" or a comma ties to it from before."""
    first = next((i for i, (_, text) in enumerate(parts) if _CONDITION.search(text)), len(parts))
    while 0 < first < len(parts) and parts[first][0] == "and":
        first -= 1
    if 0 < first < len(parts) and not parts[first][0] and _CONDITION.match(parts[first][1]):
        first -= 1
    return range(first, len(parts))


def _parts(sentence: str) -> Iterator[tuple[str, str]]:
    """Each part, after the word or mark that joins it on."""
    start, joint = 0, ""
    for boundary in _BOUNDARY.finditer(sentence):
        text = prose.without_opener(sentence[start : boundary.start()])
        link = (boundary["link"] or boundary["contrast"] or boundary["stop"] or "").strip().lower()
        if not _is_unfinished(text, link, sentence[boundary.end() :]):
            yield joint, text
            start, joint = boundary.end(), link
    yield joint, prose.without_opener(sentence[start:])


def _is_unfinished(text: str, link: str, rest: str) -> bool:
    if link == "and":  # "My wife and I"
        return rest.startswith("I ") and bool(_COMPANION.search(text)) and not _has_clause(text)
    if link == "-":  # "9 - 5"
        return text[-1:].isdigit() and rest[:1].isdigit()
    if not link and text.lower() in chatter.HEDGES:
        return True
    if link or not _FRONTED.match(text) or _QUESTION.match(rest):
        return False
    return "," not in text and not text.lower().startswith("this is")


def _has_clause(text: str) -> bool:
    return bool(_FINITE_SIGN.search(text.rpartition(", ")[2]))
