"""What the words around a time say about it: which way it lies, and whether it is a habit."""

from dataclasses import dataclass

from memories.dates.period import Tense
from memories.dates.words import any_of, listed, pattern

# Characters read on each side. A verb further off than this seldom governs the time.
_REACH = 120

_IRREGULAR_PAST = listed(
    "ate became been began bought broke brought built came caught chose did didn't done drank drew"
    " drove fell felt flew forgot fought found gave gone got grew had hadn't heard held hurt kept"
    " knew led left lost made met paid quit ran rang rode said sang sat saw seen sent shot slept"
    " sold spent spoke stole stood swam taken taught threw told took tore was wasn't went were"
    " weren't woke won wore wrote couldn't"
)
_BE = r"(?:\b(?:am|is|are|isn't|aren't|im)|'m|'re|(?<=it|he|at|re)'s)"
_ADVERB = r"(?: (?:not|also|still|just|all|both|now|\w{2,12}ly))?"
_VERBS = pattern(
    r"(?P<past_plan>\b(?:was|were) (?:going|planning|supposed|meant|due)\b)"
    r"|(?P<future>(?:'ll|'d(?! (?:\w+ed|been|had)\b)"
    r"|\b(?:will|won't|shall|gonna|should|must|might|let's))"
    rf"{_ADVERB}(?: (?:be|get|have)(?: \w+ed)?)?\b"
    rf"|{_BE}{_ADVERB} (?:getting \w+ed|\w+ing|off|due|scheduled|booked|planned|expected)\b"
    r"|\b(?:(?:plan|hope|want|need|intend|expect|aim)s?|have|has|got|like|love) to(?: \w+ \w+ed)?\b"
    r"|\b(?:going to|planning|hoping|see you|remind|can't wait|looking forward|upcoming)\b)"
    rf"|(?P<present>(?:{_BE}|\b(?:be|get|gets)){_ADVERB}(?: \w+ed)?\b|(?:'ve|\bhave) got\b"
    r"|\b(?:have|has|can|(?:start|begin|end|leave|arrive|open|close|expire|land|come|turn)s)\b)"
    rf"|(?P<past>\b(?:{any_of(_IRREGULAR_PAST)}|born|back(?= in $)|\w+[a-df-z]ed"
    r"|(?:i|we|he|she|they) (?:put|set|read|cut|hit|shut)|agreed)\b"
    r"(?<!\bbed)(?<!\bred)(?<!\bwed)(?<!hundred))"
)
_TENSES: dict[str | None, Tense] = {
    "past_plan": "past",
    "past": "past",
    "present": "present",
    "future": "future",
}
_SENTENCE_END = pattern(r"[.!?;](?: |$)|\n")
_CLAUSE_END = pattern(r", | - |\b(?:and|but|because|so|although|though|while|whereas)\b")
_HABIT = pattern(
    r"\b(?:always|usually|often|normally|typically|generally|sometimes|rarely|seldom|every|each"
    r"|annually|yearly|weekly|daily|tends? to|used to|favou?rite)\b"
)
_GENERAL_TRUTH = pattern(r"\b(?:mostly|a lot|(?:i|we) (?:love|like|hate|enjoy|prefer))\b")
_ARRANGEMENT = pattern(
    r"\b(?:booked|(?:re)?scheduled|planned|reserved|postponed|pushed|arranged|is set|was set"
    r"|tickets?|appointment|reservation|signed up|registered|invited)\b"
)
_AFTERMATH = pattern(r"\b(?:from|after) (?:the|my|our|his|her|their|an?) \w+ (?:in|on) $")
_ANNIVERSARY = pattern(r"\b(?:birthday|anniversary)\b")
_CHANGE_OF_PLAN = pattern(r"\b(?:moved?|reschedul|postpon|push|chang|shift|switch)")
_TIME_TAKEN = pattern(r"n't\b|\b(?:not|never|can|could|first|best|worst|most|once|twice|times)\b")


@dataclass(frozen=True, slots=True)
class Clause:
    tense: Tense
    before: str
    after: str

    @property
    def is_habit(self) -> bool:
        if self.tense == "present" and _GENERAL_TRUTH.search(self.before):
            return True
        return bool(_HABIT.search(self.before) or _HABIT.search(self.after))

    @property
    def arranges(self) -> bool:
        """As in "I booked it for Friday", where a past verb speaks of a day to come."""
        return bool(_ARRANGEMENT.search(self.before))

    @property
    def dates_a_noun(self) -> bool:
        """As in "I booked a trip in June", where the verb's tense may not be the date's."""
        if self.tense == "past":
            return self.arranges
        return bool(_AFTERMATH.search(self.before))

    @property
    def is_anniversary(self) -> bool:
        return self.tense == "present" and bool(_ANNIVERSARY.search(self.before))

    @property
    def changes_plan(self) -> bool:
        return bool(_CHANGE_OF_PLAN.search(self.before))

    @property
    def measures_time(self) -> bool:
        """As in "I can do it in two days", or "my first holiday in two years"."""
        return bool(_TIME_TAKEN.search(self.before))


def clause_around(folded: str, start: int, end: int, tense: Tense | None) -> Clause:
    """The clause that holds these characters. Its tense is judged only if none is given."""
    earlier = _CLAUSE_END.split(_SENTENCE_END.split(folded[max(0, start - _REACH) : start])[-1])
    later = _CLAUSE_END.split(_SENTENCE_END.split(folded[end : end + _REACH])[0])
    return Clause(tense or _judge(earlier, later), before=earlier[-1], after=later[0])


def _judge(earlier: list[str], later: list[str]) -> Tense:
    """The nearest verb decides. A clause that has none borrows from its neighbours."""
    own_before, own_after = _tenses(earlier[-1])[::-1], _tenses(later[0])
    borrowed_before = _tenses(",".join(earlier[:-1]))[::-1]
    borrowed_after = _tenses(",".join(later[1:]))
    # "On Friday, I flew home": a time that opens its clause belongs to what comes next.
    if len(earlier[-1].split()) <= 1 and not later[0].strip():
        borrowed_before = borrowed_after + borrowed_before
    return next(iter(own_before + own_after + borrowed_before + borrowed_after), "present")


def _tenses(words: str) -> list[Tense]:
    return [_TENSES[verb.lastgroup] for verb in _VERBS.finditer(words)]
