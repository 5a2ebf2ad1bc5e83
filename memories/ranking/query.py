"""Reading a query: its terms, and whom, when and what kind of answer it asks for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from memories.ranking.candidates import Role
from memories.ranking.dates import Period, periods_in
from memories.ranking.speakers import Mention, mentions_in
from memories.text import Script, fold, query_terms, script_of
from memories.text.terms import IDENTIFIER, MINOR
from memories.text.vocabulary import STOP_WORDS

_KIND_OF = re.compile(r"\b(?:kind|sort|type)s? of\b", re.IGNORECASE)
_RELATIVE_DATE = re.compile(r"last|past|ago|this|day|night|[天昨今]")
_ASKS_WHEN = re.compile(
    r"(?:^|[,.;:] |\b(?:and|since|know|remember|me) )when\b|\bhow long\b"
    r"|\b(?:what|which) (?:year|month|week|day|date|time)\b|什么时候|いつ"
)
_ASKS_NUMBER = re.compile(r"\bhow (?:many|much|old|often|far)\b|多少|いくつ|いくら")
_ASKS_NAME = re.compile(
    r"\b(?:where|who|names?|called|titles?|which|city|cities|country|countries|places?)\b"
)
_ASKS_ASSISTANT = re.compile(
    r"\b(?:did|have|had) you\b|\byour (?:\w+ )?(?:advice|answer|suggestion|recommendation|tip)"
    r"|\b(?:you|assistant)(?:'ve| had| have)? (?:(?!need)\w+ed|said|told|gave|wrote|sent|made)\b"
    r"|\bthe assistant\b"
)
# "Did you know that I..." is put to the assistant, but is about the user.
_ASKS_TO_RECALL = re.compile(r"\byou (?:know|remember|recall|learn|stor|sav|note|record|got)\w*")
_ASKS_ADVICE = re.compile(r"\b(?:should|can|could) (?:i|we)\b|\bhow do (?:i|we)\b")
_ASKS_USER = re.compile(r"\b(?:i|my|me|mine|we|our|the user)\b|[我私僕]")


@dataclass(frozen=True, slots=True)
class Query:
    text_to_embed: str
    terms: Mapping[int, float]  # each with how much it counts
    name_terms: Mapping[int, float]  # those of the speakers' names, which `terms` leaves out
    script: Script
    speakers: tuple[int, ...]  # in the order in which they are named
    role: Role  # whose words are asked for, if the query says
    periods: tuple[Period, ...]
    date_terms: Mapping[int, float]  # those that name the periods, if they do so by the calendar
    asks_when: bool
    asks_number: bool
    asks_name: bool
    now: float

    @property
    def has_identifier(self) -> bool:
        return IDENTIFIER in self.terms.values()

    @property
    def has_subject(self) -> bool:
        """False for a query such as "what did we talk about yesterday?"."""
        return any(weight > MINOR for weight in self.terms.values())


def parse_query(text: str, *, speakers: Sequence[str], now: datetime) -> Query:
    """`speakers` are the names in the sessions that the caller may see."""
    mentions = mentions_in(text, speakers)
    topic = _without(text, mentions)
    terms = query_terms(_KIND_OF.sub("", topic))
    folded = fold(text).strip()
    periods, date_words = periods_in(folded, now.date())
    # An answer seldom repeats the date: it is found by when it was said.
    date_terms = query_terms(date_words)
    terms |= {key: min(terms[key], MINOR) for key in date_terms if key in terms}
    names = " ".join(text[mention.start : mention.end] for mention in mentions)
    return Query(
        text_to_embed=topic,
        terms=terms,
        name_terms={key: weight for key, weight in query_terms(names).items() if key not in terms},
        script=script_of(topic),
        speakers=tuple(dict.fromkeys(mention.speaker for mention in mentions)),
        role=_role_asked_for(folded),
        periods=periods,
        date_terms={} if _RELATIVE_DATE.search(date_words) else date_terms,
        asks_when=bool(_ASKS_WHEN.search(folded)),
        asks_number=bool(_ASKS_NUMBER.search(folded)),
        asks_name=bool(_ASKS_NAME.search(folded)),
        now=now.timestamp(),
    )


def _without(text: str, mentions: Sequence[Mention]) -> str:
    """People do not say their own names: a name in the query would find those who greet them."""
    starts = [0, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), len(text)]
    rest = " ".join("".join(text[a:b] for a, b in zip(starts, ends, strict=True)).split())
    has_topic = any(word not in STOP_WORDS for word in re.findall(r"\w+", fold(rest)))
    return rest if has_topic else text


def _role_asked_for(folded: str) -> Role:
    if _ASKS_ASSISTANT.search(_ASKS_TO_RECALL.sub("", folded)):
        return Role.ASSISTANT
    about_user = _ASKS_USER.search(folded) and not _ASKS_ADVICE.search(folded)
    return Role.USER if about_user else Role.NONE
