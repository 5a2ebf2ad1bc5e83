"""Whether two texts say the same thing. Pure functions, without Django.

Vectors find "likes tea" as near to "hates tea" as to "enjoys tea", so they only propose. Here each
text is rewritten by rules that keep its meaning, and two are the same if they come out equal. A
word that no rule knows must match, so a gap in the rules costs a merge and never makes a wrong one.
"""

from dataclasses import dataclass
from functools import lru_cache

import regex

from memories.duplicates import normalise
from reflection.sameness import order, spelling, subjects, synonyms

__all__ = ["Meaning", "say_the_same"]

# A longer text is no single statement, and must match word for word.
_LONGEST = 500
_CAPITALISED = regex.compile(r"\b\p{Lu}[\p{L}\p{M}]+")
_CONTRACTED = regex.compile(r"^((?:the )?\w+) 's ")
_NOT_NAMES = frozenset({"user", "am", "pm", "fyi", "btw"})


@dataclass(frozen=True, slots=True)
class Meaning:
    forms: frozenset[order.Form]
    pronoun: str
    names: frozenset[str]
    # Its words that could be names: all of them, if its writer uses no capitals.
    may_be_names: frozenset[str]

    @staticmethod
    def of(text: str) -> "Meaning":
        if len(text) > _LONGEST:
            as_it_stands = frozenset({(normalise(text), frozenset[str]())})
            return Meaning(as_it_stands, "", frozenset(), frozenset())
        return _meaning(text)

    def matches(self, other: "Meaning") -> bool:
        return (
            not self.forms.isdisjoint(other.forms)
            and len({self.pronoun, other.pronoun} - {""}) < 2
            and self.names <= other.may_be_names
            and other.names <= self.may_be_names
        )


def say_the_same(first: str, second: str) -> bool:
    return Meaning.of(first).matches(Meaning.of(second))


# A large subject's statements come up as neighbours in one batch after another.
@lru_cache(maxsize=8_192)
def _meaning(text: str) -> Meaning:
    text = subjects.without_lead_in(text)
    capitalised = list(_CAPITALISED.finditer(text))
    names = {each[0].casefold() for each in capitalised if each.start()} - _NOT_NAMES
    plain, times = order.without_times(spelling.plain(text))
    pronoun, readings = subjects.readings(plain)
    # "Ana's" may be "Ana is". Where it is not, that reading is no sentence, and meets no other.
    readings |= subjects.readings(_CONTRACTED.sub(r"\1 is ", plain))[1]
    forms = {
        form
        for reading in readings
        for voiced in order.in_active_voice(reading)
        for form in order.forms(synonyms.standard(voiced, names), times)
    }
    words = regex.findall(r"\w+", text) if text.islower() else [each[0] for each in capitalised]
    return Meaning(
        frozenset(forms),
        pronoun,
        frozenset(names - spelling.CALENDAR),
        frozenset(word.casefold() for word in words),
    )
