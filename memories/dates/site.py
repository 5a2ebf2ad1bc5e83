"""A place in a text where a time may be named, with all that its reader needs to know."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from memories.dates.clauses import Clause, clause_around
from memories.dates.days import Days
from memories.dates.passage import Passage
from memories.dates.period import Tense
from memories.dates.words import listed

# These make a time the start or the end of something.
BOUNDS = frozenset(listed("since by until till til through before after from starting"))
# These say only "then", and give way to the preposition of the resolved time.
PLAIN_PREPOSITIONS = frozenset(listed("on in at"))
# Eight years can pass between one 29 February and the next.
_CYCLES_TO_TRY = 9

_WHICH = {"this past": "last", "this last": "last", "this coming": "coming", "the coming": "coming"}
WHICH = r"(?P<which>this past|this last|this coming|the coming|last|this|next)"


@dataclass(frozen=True)
class Viewpoint:
    passage: Passage
    today: date
    tense: Tense | None
    southern: bool


@dataclass(frozen=True)
class Site:
    view: Viewpoint
    match: re.Match[str]
    lead: str  # the word that introduces it

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    @property
    def today(self) -> date:
        return self.view.today

    @property
    def which(self) -> str:
        """One of "last", "this", "coming" and "next", or empty."""
        return _WHICH.get(self["which"], self["which"])

    @property
    def next_word(self) -> str:
        return self.view.passage.word_after(self.match.end())

    @property
    def ends_phrase(self) -> bool:
        return self.view.passage.phrase_ends_at(self.match.end())

    @cached_property
    def clause(self) -> Clause:
        return clause_around(self.view.passage.folded, *self.match.span(), self.view.tense)

    @property
    def looks_back(self) -> bool:
        if self.lead == "since":
            return True
        if self.which == "coming" or (self.lead in ("for", "to") and self.clause.arranges):
            return False
        return self.clause.tense == "past"

    def pick(self, occurrence: Callable[[int], Days]) -> Days | None:
        """The meant one of something yearly, given how to find it in any year."""
        if self["year"]:
            return occurrence(int(self["year"]))
        if self["which_year"]:
            return occurrence(self.today.year + step(self["which_year"]))
        if not self.which and self.lead in PLAIN_PREPOSITIONS and self.clause.dates_a_noun:
            both = (self._nearest(occurrence, back=back) for back in (True, False))
            return min(filter(None, both), key=self._distance, default=None)
        back = self.which == "last" or (self.which != "next" and self.looks_back)
        return self._nearest(occurrence, back=back)

    def _distance(self, found: Days) -> int:
        return abs((found.first - self.today).days)

    def _nearest(self, occurrence: Callable[[int], Days], *, back: bool) -> Days | None:
        for count in range(-1, _CYCLES_TO_TRY):
            with suppress(ValueError):
                found = occurrence(self.today.year + (-count if back else count))
                if self._is_in_reach(found, back=back):
                    return replace(found, floats=not self.which)
        return None

    def _is_in_reach(self, found: Days, *, back: bool) -> bool:
        if found.first <= self.today < found.after:
            return self.which not in ("last", "next")
        return (found.first < self.today) == back


def step(which: str) -> int:
    return {"last": -1, "next": 1, "coming": 1}.get(which, 0)


Reader = Callable[[Site], Days | None]
