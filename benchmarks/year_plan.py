"""What happens to one user's memory in a simulated year. It is the same for every arm."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from benchmarks.locomo import Conversation, Question, Session
from benchmarks.rewording import reword

YEAR = timedelta(days=365)
WEEK = timedelta(weeks=1)
# The last session leaves a month in which to ask about it.
_SESSIONS_TAKE = 48 * WEEK
_MINUTE = timedelta(minutes=1)
# The question of rank r is asked this many times over r, and at least twice.
_MOST_ASKINGS = 60
_SHARE_WITH_FEEDBACK = 0.3
_SHARE_WRITTEN_AGAIN = 0.7
_SHARE_VERBATIM = 0.3
VERBATIM = "verbatim"
LATER_YEARS = 2
_LATER_RUNS_A_YEAR = 3


@dataclass(frozen=True)
class Fact:
    text: str
    kind: str
    turn_id: str


@dataclass(frozen=True)
class Asking:
    question: Question
    with_feedback: bool


@dataclass(frozen=True)
class Rewrite:
    fact: Fact
    rule: str
    text: str


@dataclass(frozen=True)
class Reflection:
    pass


Event = tuple[datetime, Session | Asking | Rewrite | Reflection]


@dataclass(frozen=True)
class Plan:
    asked: Sequence[Question]
    unasked: Sequence[Question]
    # Each is in order of time, and ends with a reflection.
    year: Sequence[Event]
    # Nothing new is said in these, and the same questions go on being asked, less often.
    later_years: Sequence[Event]


def plan(conversation: Conversation, facts: Mapping[str, Sequence[Fact]], seed: int) -> Plan:
    """`facts` are those of each session, by its id."""
    chance = random.Random(f"{seed} {conversation.id}")
    arrival = _arrivals(conversation.sessions)
    start = min(arrival.values())
    end = start + YEAR
    # A question that is there twice must not fall on both sides.
    texts = sorted({question.text for question in conversation.questions})
    chosen = set(chance.sample(texts, len(texts) // 2))
    asked = [question for question in conversation.questions if question.text in chosen]
    chance.shuffle(asked)

    year: list[Event] = [(arrival[each.id], each) for each in conversation.sessions]
    later: list[Event] = []
    session_of = conversation.session_of_turn()
    for rank, question in enumerate(asked, 1):
        known = max(arrival[session_of[turn]] for turn in question.evidence)
        times = max(_MOST_ASKINGS // rank, 2)
        year += _askings(question, times, known, end, chance)
        later += _askings(question, times // 2, end, end + LATER_YEARS * YEAR, chance)
    for session in conversation.sessions:
        for rewrite in _rewrites(facts[session.id], chance):
            year.append((_between(arrival[session.id], end, chance), rewrite))
    year += [(end - number * WEEK, Reflection()) for number in range(YEAR // WEEK)]
    runs = range(1, LATER_YEARS * _LATER_RUNS_A_YEAR + 1)
    later += [(end + number * YEAR / _LATER_RUNS_A_YEAR, Reflection()) for number in runs]
    return Plan(
        asked,
        [question for question in conversation.questions if question.text not in chosen],
        sorted(year, key=lambda event: event[0]),
        sorted(later, key=lambda event: event[0]),
    )


def _arrivals(sessions: Sequence[Session]) -> dict[str, datetime]:
    """Their gaps are scaled to fill the year. None is stored before it was said."""
    first = min(session.occurred_at for session in sessions)
    span = max(max(session.occurred_at for session in sessions) - first, _MINUTE)
    start = first + max(span - _SESSIONS_TAKE, timedelta(0))
    return {
        session.id: start + _SESSIONS_TAKE * ((session.occurred_at - first) / span)
        for session in sessions
    }


def _between(start: datetime, end: datetime, chance: random.Random) -> datetime:
    return start + _MINUTE + (end - start - 2 * _MINUTE) * chance.random()


def _askings(
    question: Question, times: int, start: datetime, end: datetime, chance: random.Random
) -> Iterator[Event]:
    for _ in range(times):
        yield _between(start, end, chance), Asking(question, chance.random() < _SHARE_WITH_FEEDBACK)


def _rewrites(facts: Sequence[Fact], chance: random.Random) -> Iterator[Rewrite]:
    for fact in facts:
        if chance.random() < _SHARE_WRITTEN_AGAIN:
            reworded = None if chance.random() < _SHARE_VERBATIM else reword(fact.text, chance)
            yield Rewrite(fact, *(reworded or (VERBATIM, fact.text)))
