"""Find the times in a text, and word each so that it can stand in the text's place."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta

from memories.dates import amounts, clock, lookalikes, phrases, relative
from memories.dates.passage import Passage
from memories.dates.period import DateMention, Period, Tense
from memories.dates.phrases import Phrase
from memories.dates.repeats import recurrences
from memories.dates.site import BOUNDS, PLAIN_PREPOSITIONS, Site, Viewpoint
from memories.dates.words import (
    MONTHS,
    PART_OF_DAY,
    SEASONS,
    WEEKDAYS,
    any_of,
    listed,
    pattern,
)
from memories.dates.zones import is_southern

_KEPT_PREPOSITIONS = BOUNDS | frozenset(listed("around during over within throughout"))
# After these, and before these, a time is a noun and takes no preposition.
_TAKES_A_NOUN = frozenset(listed("for of to about than between like it's"))
_FOLLOWS_A_NOUN = frozenset(listed("'s is was has will would marks marked"))
# These take no preposition, so the "in" of "I moved in last week" is the verb's.
_ADVERB = pattern(r"(?:yesterday|today|tonight|tomorrow|last|next|this|in)\b|.* ago$")
_DESCRIBES = pattern(r"the \d\d? ")  # "the 5 May meeting"

_ELAPSED = pattern(
    rf"(?P<ahead>in )?{relative.HEDGE}(?:(?P<half>half an)|{relative.COUNT})"
    r" (?P<unit>hour|minute|min)s?\b(?P<side> ago\b| from now\b)?"
)
_TIMESTAMP = pattern(r"\d{4}-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:z|[-+]\d\d:?\d\d)?")
_BEFORE_DAY = pattern(r",? (?:on )?")
_BEFORE_CLOCK = pattern(r",? (?P<at>at |@ ?)?(?:(?:about|around) )?")
_PART_OF_DAY = pattern(rf" (?:in the )?({PART_OF_DAY})")
_NAMED_PART = pattern(r"(morning|afternoon|evening|night)")
_SOURCES = "|".join([*phrases.OPENINGS, _ELAPSED.pattern, clock.CLOCK])
_OPENING = pattern(r"\b(?:" + re.sub(r"\(\?P<\w+>", "(?:", _SOURCES) + ")")
# Every form holds one of these. Most texts hold none, and this search is many times cheaper.
_HINT = pattern(
    r"\d|day|night|morning|noon|evening|morrow|week|month|quarter|year|decade|hour|min|clock"
    rf"|mas\b|easter|hallow|thanksg|\b(?:{any_of([*MONTHS, *WEEKDAYS, *SEASONS])})\b"
)


def find(text: str, said_at: datetime, tense: Tense | None = None) -> list[DateMention]:
    """Every time that a text names, in order, resolved in the zone of `said_at`.

    With no `tense`, each mention's is judged from its own clause. After "since", "by" or "until"
    the period is still the time that was named: the wording keeps what it is the bound of.
    """
    passage = Passage(text)
    if not _HINT.search(passage.folded):
        return []
    view = Viewpoint(passage, said_at.date(), tense, is_southern(said_at.tzinfo))
    mentions = list(_scan(view, said_at))
    # In "I fly tomorrow, and land at 3pm", the hour is not today's.
    return [each for each, is_bare in mentions if not is_bare or len(mentions) == 1]


def _scan(view: Viewpoint, said_at: datetime) -> Iterator[tuple[DateMention, bool]]:
    """Each mention, and whether it is a time of day with no day."""
    passage = view.passage
    repeating = {place for match in recurrences(passage) for place in range(*match.span())}
    position = taken = 0
    while opening := _OPENING.search(passage.folded, position):
        start = opening.start()
        position = start + 1
        if start in repeating:
            continue
        try:
            dated = (
                _timestamp(view, start, said_at)
                or _elapsed(view, start, said_at)
                or _days(view, start, said_at)
            )
            mention = dated or _bare_clock(view, opening, said_at)
        except (ValueError, OverflowError):  # 30 February, or beyond the calendar's ends
            position = opening.end()
            continue
        if mention and taken <= mention.start_char and mention.period.start < mention.period.end:
            position = taken = mention.end_char
            yield mention, dated is None


def _timestamp(view: Viewpoint, start: int, said_at: datetime) -> DateMention | None:
    passage = view.passage
    match = _TIMESTAMP.match(passage.folded, start)
    if not match or lookalikes.is_inside_a_code(Site(view, match, passage.word_before(start))):
        return None
    written = datetime.fromisoformat(match[0].upper()).replace(second=0, microsecond=0)
    moment = written.replace(tzinfo=written.tzinfo or said_at.tzinfo)
    local = moment.astimezone(UTC).astimezone(said_at.tzinfo)
    return _at(passage, start, match.end(), clock.period_from(local, "minute"))


def _elapsed(view: Viewpoint, start: int, said_at: datetime) -> DateMention | None:
    """As in "two hours ago" and "in ten minutes"."""
    match = _ELAPSED.match(view.passage.folded, start)
    if not match:
        return None
    site = Site(view, match, view.passage.word_before(start))
    is_plan = match["ahead"] and site.clause.tense == "future" and not site.clause.measures_time
    if not (match["side"] or is_plan) or amounts.is_partial(site):
        return None
    least, most = relative.counts(site)
    minutes = 30 if match["half"] else (least + most) // 2 * (60 if match["unit"] == "hour" else 1)
    away = timedelta(minutes=-minutes if match["side"] == " ago" else minutes)
    moment = (said_at.astimezone(UTC) + away).astimezone(said_at.tzinfo)
    moment = moment.replace(second=0, microsecond=0)
    if match["unit"] == "hour" and not match["half"]:
        period = clock.period_from(moment.replace(minute=0), "hour")
    else:
        period = clock.period_from(moment, "minute")
    return _mention(view.passage, (start, match.end()), period, "around", clock.label(moment))


def _days(view: Viewpoint, start: int, said_at: datetime) -> DateMention | None:
    """Whole days, or a day with the time that stands just before or after it."""
    passage, zone = view.passage, said_at.tzinfo
    phrase = phrases.phrase_at(view, start)
    clock_leads = phrase is None
    phrase = phrase or _phrase_after_clock(view, start)
    if phrase is None or _is_habit(phrase, passage.word_before(start)):
        return None
    found, end, label = phrase.days, phrase.end, phrase.days.label
    if found.floats and phrase.site["month"] and phrase.site.clause.is_anniversary:
        label = label.removesuffix(f" {found.first.year}")
    if found.after - found.first == timedelta(days=1):
        part, end = _part_of_day(passage, phrase)
        at = clock.clock_at(passage.folded, start, part) if clock_leads else None
        if at := at or _clock_after(passage, end, part):
            period = clock.period_from(clock.instant(found.first, at.time, zone), at.precision)
            return _at(passage, start, max(end, at.end), period)
        label = f"the {part} of {label}" if part else label
    if clock_leads:
        return None
    bounds = (clock.instant(day, time(), zone) for day in (found.first, found.after))
    period = Period(next(bounds), next(bounds), found.precision)
    return _mention(passage, (start, end), period, found.preposition, label)


def _phrase_after_clock(view: Viewpoint, start: int) -> Phrase | None:
    folded = view.passage.folded
    # Without "at", only "3pm" and "15:00" are sure to be times.
    assumed_part = "afternoon" if view.passage.word_before(start) == "at" else ""
    at = clock.clock_at(folded, start, assumed_part)
    gap = at and _BEFORE_DAY.match(folded, at.end)
    return phrases.phrase_at(view, gap.end()) if gap else None


def _clock_after(passage: Passage, position: int, part: str) -> clock.ClockTime | None:
    gap = _BEFORE_CLOCK.match(passage.folded, position)
    if not gap:
        return None
    if sure := clock.clock_at(passage.folded, gap.end()):
        return sure
    at = clock.clock_at(passage.folded, gap.end(), part) if gap["at"] else None
    return at if at and passage.phrase_ends_at(at.end) else None


def _part_of_day(passage: Passage, phrase: Phrase) -> tuple[str, int]:
    """Morning, afternoon, evening, night or nothing, and where the phrase ends with it."""
    if named := _NAMED_PART.search(phrase.site["name"]):
        return named[1], phrase.end
    following = _PART_OF_DAY.match(passage.folded, phrase.end)
    return (following[1], following.end()) if following else ("", phrase.end)


def _is_habit(phrase: Phrase, lead: str) -> bool:
    """As in "I usually go in March", or "I work from Monday to Friday"."""
    if not phrase.days.floats:
        return False
    clause = phrase.site.clause
    if phrase.days.preposition == "from":
        return clause.is_habit or (clause.tense == "present" and bool(phrase.site["weekday"]))
    return clause.is_habit and lead not in BOUNDS


def _bare_clock(view: Viewpoint, opening: re.Match[str], said_at: datetime) -> DateMention | None:
    """A time with no day is today's, if the tense agrees."""
    site = Site(view, opening, view.passage.word_before(opening.start()))
    if site.lead not in ("at", "by", "until"):
        return None
    at = clock.clock_at(view.passage.folded, opening.start())
    if at is None or site.clause.is_habit or not view.passage.phrase_ends_at(at.end):
        return None
    moment = clock.instant(view.today, at.time, said_at.tzinfo)
    if site.clause.tense != ("past" if moment <= said_at else "future"):
        return None
    return _at(view.passage, opening.start(), at.end, clock.period_from(moment, at.precision))


def _at(passage: Passage, start: int, end: int, period: Period) -> DateMention:
    return _mention(passage, (start, end), period, "at", clock.label(period.start))


def _mention(
    passage: Passage, span: tuple[int, int], period: Period, preposition: str, label: str
) -> DateMention:
    start, end = span
    lead = passage.word_before(start)
    if preposition == "between" and (lead in _KEPT_PREPOSITIONS or lead in _TAKES_A_NOUN):
        label = f"some time between {label}"
    if preposition == "from" and lead in ("from", "between"):
        lead_gives_way = True
    else:
        lead_gives_way = lead in PLAIN_PREPOSITIONS and not _ADVERB.match(passage.folded, *span)
    if lead_gives_way or lead in _KEPT_PREPOSITIONS:
        wording = f"{preposition if lead_gives_way else lead} {label}"
        return DateMention(start - len(lead) - 1, end, period, wording)
    if _DESCRIBES.match(passage.folded, start) and not passage.phrase_ends_at(end):
        return DateMention(start, end, period, f"the {label}")
    is_noun = lead in _TAKES_A_NOUN or passage.word_after(end) in _FOLLOWS_A_NOUN
    return DateMention(start, end, period, label if is_noun else f"{preposition} {label}")
