"""When a statement holds. A model only translates the words: the arithmetic is ours."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import regex

from memories import dates
from memories.dates import DateMention, Period, Tense
from memories.extraction.model import cues
from memories.extraction.model.evidence import Reason, Unsupported
from memories.extraction.model.proposals import ProposedTime
from memories.extraction.model.wording import squeezed

_DIGITS = regex.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Timing:
    text: str  # with its dates made absolute
    period: Period | None
    recurrence: str | None


def resolve(
    text: str, quoted: str, time: ProposedTime | None, tense: Tense, said_at: datetime
) -> Timing:
    """Raises `Unsupported` if the text names a time that the quoted sentences do not."""
    said = dates.find(quoted, said_at)
    # One tense cannot serve two dates, and a present state may have begun in the past.
    direction = tense if len(said) <= 1 and tense != "present" else None
    if direction:
        said = dates.find(quoted, said_at, direction)
    if time and not (squeezed(time.words) and squeezed(time.words) in squeezed(quoted)):
        time = None

    periods = []
    for mention in reversed(dates.find(text, said_at, direction)):
        meant = _as_said(mention, text, said, quoted)
        text = text[: mention.start_char] + meant.wording + text[mention.end_char :]
        periods.append(meant.period)
    recurrence = dates.recurrence(text)
    if periods or time is None:
        return Timing(_capitalised(text), periods[-1] if periods else None, recurrence)

    for mention in said:
        if _overlap(_words(mention, quoted), time.words):
            return Timing(text, mention.period, recurrence)
    # English needs no translator. What we did not read as a time there, the model has guessed.
    if cues.is_plainly_english(quoted):
        return Timing(text, None, recurrence)
    if recurrence := recurrence or dates.recurrence(time.english):
        return Timing(text, None, recurrence)
    period = _translated(time, tense, said_at)
    if period:
        # Our wording is English, so another language keeps its own, with figures beside it.
        text = text.replace(time.words, f"{time.words} ({_in_figures(period)})", 1)
    return Timing(text, period, None)


def _as_said(mention: DateMention, text: str, said: list[DateMention], quoted: str) -> DateMention:
    if any(each.period == mention.period for each in said):
        return mention
    # The same words can point the other way once a model has changed the verb.
    for each in said:
        if squeezed(_words(each, quoted)) == squeezed(_words(mention, text)):
            return each
    # A short answer takes its preposition from the question: "When did you move?" "March."
    core = _words(mention, text).removeprefix("in ").removeprefix("on ")
    if squeezed(core) == squeezed(quoted):
        return mention
    raise Unsupported(Reason.INVENTED_DATE)


def _translated(time: ProposedTime, tense: Tense, said_at: datetime) -> Period | None:
    if squeezed(time.english) == squeezed(time.words) and not _DIGITS.search(time.words):
        return None  # nothing was translated, and "April" may be a person
    given = {int(digits) for digits in _DIGITS.findall(time.words[:200])}
    claimed = {int(digits) for digits in _DIGITS.findall(time.english[:200])}
    # "六月三日" has figures only in English, but a year that was not said is the model's guess.
    if any(given or number > 999 for number in claimed - given):
        return None
    for phrase in (time.english, f"in {time.english}", f"on {time.english}"):
        for mention in dates.find(phrase, said_at, tense):
            return mention.period
    return None


def _in_figures(period: Period) -> str:
    if period.precision in ("minute", "hour"):
        return f"{period.start:%Y-%m-%d %H:%M}"
    width = {"year": 4, "season": 7, "month": 7}.get(period.precision, 10)
    ends = (period.start.date(), period.end.date() - timedelta(days=1))
    return "/".join(dict.fromkeys(end.isoformat()[:width] for end in ends))


def _words(mention: DateMention, text: str) -> str:
    return text[mention.start_char : mention.end_char]


def _overlap(first: str, second: str) -> bool:
    return squeezed(first) in squeezed(second) or squeezed(second) in squeezed(first)


def _capitalised(text: str) -> str:
    """A date's wording starts in lower case, and may have taken the first word's place."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
