"""Days counted from today: "yesterday", "two weeks ago", "next month", "on Friday"."""

from dataclasses import replace
from datetime import timedelta

from memories.dates import days, lookalikes
from memories.dates.days import ONE_DAY, Days
from memories.dates.site import BOUNDS, WHICH, Reader, Site, step
from memories.dates.words import (
    NUMBER,
    PART_OF_DAY,
    WEEKDAY,
    WEEKDAY_NAMES,
    WEEKDAYS,
    any_of,
    listed,
    number,
)

_NAMED_DAYS = {
    "day before yesterday": -2,
    "night before last": -2,
    "yesterday": -1,
    "last night": -1,
    "last evening": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
# The least and the most that each may mean.
_VAGUE_COUNTS = {"couple": (2, 2), "few": (2, 5), "several": (3, 7)}
_NOT_THIS_WEEKS = frozenset(
    listed(
        "ash black bloody casual cyber fat following giving good happy last next other palm"
        " previous same super taco throwback"
    )
)
_NOWADAYS = ("'s world", "'s society", "'s economy", "'s market", "'s standards", "'s youth")

COUNT = rf"(?P<count>{NUMBER}|(?:a )?couple(?: of)?|(?:a )?few|several|an?)"
HEDGE = r"(?P<hedge>(?:about|around|roughly|almost|nearly|(?:just )?over|just under|exactly) )?"
_UNIT = rf"(?P<unit>{any_of(days.UNITS)})s?\b"
_AMOUNT = (
    rf"{HEDGE}{COUNT}(?: (?:or|to) (?P<most>{NUMBER}))?"
    rf"(?P<half> and a half)? {_UNIT}(?P<half_after> and a half)?(?: or so)?"
)


def counts(site: Site) -> tuple[int, int]:
    """The least and the most that COUNT may mean."""
    for word, bounds in _VAGUE_COUNTS.items():
        if word in site["count"]:
            return bounds
    least = 1 if site["count"] in ("", "a", "an") else number(site["count"])
    return least, max(least, number(site["most"])) if site["most"] else least


def _named_day(site: Site) -> Days | None:
    name = site["name"]
    if lookalikes.is_title(site) or site.view.passage.folded.startswith(
        _NOWADAYS, site.match.end()
    ):
        return None
    if lookalikes.is_common_noun(site) and site.lead not in ("her", "that", "one", "some"):
        return None
    if site.lead == "no" or (name.startswith("last") and site.next_word == "of"):
        return None
    return days.day(site.today + timedelta(_NAMED_DAYS[name]))


def _away(site: Site, direction: int) -> Days:
    least, most = counts(site)
    unit = site["unit"]
    if site["half"] or site["half_after"]:
        if unit == "year":
            found = days.unit_away(site.today, direction * (12 * least + 6), "month")
            return replace(found, preposition="around")
        most += 1
    first, last = (
        days.unit_away(site.today, count, unit)
        for count in sorted((least * direction, most * direction))
    )
    if first != last:
        label = f"{first.label} and {last.label}"
        return replace(days.through(first, last), label=label, preposition="between")
    is_rough = "couple" in site["count"] or site["hedge"] not in ("", "exactly ")
    return replace(first, preposition="around") if is_rough else first


def _ago(site: Site) -> Days | None:
    if site.next_word == "to":
        return None
    if site["same_day"]:
        return days.day(days.shift(site.today, -counts(site)[0], site["unit"]))
    return _away(site, -1)


def _half_a_year_ago(site: Site) -> Days:
    return replace(days.unit_away(site.today, -6, "month"), preposition="around")


def _from_now(site: Site) -> Days:
    return _away(site, 1)


def _in_a_while(site: Site) -> Days | None:
    """As often as not, "in three days" is how long something takes."""
    if not site["time"] and (site.clause.tense == "past" or site.clause.is_habit):
        return None
    if not site["time"] and site.clause.measures_time and "can't wait" not in site.clause.before:
        return None
    return _away(site, 1)


def _stretch(site: Site) -> Days | None:
    """The days up to today, or on from it: "over the past two weeks"."""
    if site.lead not in ("in", "over", "during", "within") or site.next_word in ("of", "before"):
        return None
    ahead = site["side"] in ("next", "coming")
    if ahead and site.clause.tense == "past":  # a story's "over the next two days"
        return None
    far = days.shift(site.today, counts(site)[1] * (1 if ahead else -1), site["unit"])
    first, last = sorted((site.today, far))
    label = f"the period from {days.day(first).label} to {days.day(last).label}"
    return Days(first, last + ONE_DAY, "day", label, "in")


def _unit(site: Site) -> Days | None:
    if site.next_word == "of" or lookalikes.is_title(site):
        return None
    if lookalikes.is_common_noun(site) and site.lead not in ("that", "one", "some"):
        # "I saw her last week", but "her last week at work", "in her last year".
        before_her = site.view.passage.word_before(site.match.start() - len("her "))
        possessive = before_her in ("in", "on", "during", "is", "was", "it's", "of", "")
        if site.lead != "her" or possessive:
            return None
    if site["unit"] == "weekend" and site.which in ("this", "coming"):
        return _nearest_weekend(site)
    return days.unit_away(site.today, step(site.which), site["unit"])


def _unit_but_one(site: Site) -> Days:
    return days.unit_away(site.today, 2 if site["side"] == "after next" else -2, site["unit"])


def _the_weekend(site: Site) -> Days | None:
    if site.lead not in ("at", "on", "over", "during", "for", *BOUNDS) or not site.ends_phrase:
        return None
    if site.next_word in ("of", "before", "after"):
        return None
    if site.clause.tense == "present" and site.lead not in BOUNDS:  # "I bake at the weekend"
        return None
    return replace(_nearest_weekend(site), floats=True)


def _nearest_weekend(site: Site) -> Days:
    found = days.weekend(site.today)
    over = site.looks_back and site.today < found.first
    return days.unit_away(site.today, -1, "weekend") if over else found


def _weekday_of_a_week(site: Site) -> Days:
    monday = days.unit_away(site.today, step(site.which), "week").first
    return days.day(monday + timedelta(WEEKDAYS[site["weekday"]]))


def _weekday(site: Site) -> Days | None:
    if not _names_one_day(site):
        return None
    ahead = (WEEKDAYS[site["weekday"]] - site.today.weekday()) % 7
    if ahead == 0 and (site.which == "this" or site.lead in ("it's", "today's")):
        return days.day(site.today)
    if site.which == "last" or (site.which != "next" and site.looks_back):
        offset = ahead - 7
    elif site.which == "next" and ahead == 1 and site["weekday"][:3] != "mon":
        offset = 8  # or they would have said "tomorrow"
    else:
        offset = ahead or 7
    return replace(days.day(site.today + timedelta(offset)), floats=not site.which)


def _names_one_day(site: Site) -> bool:
    passage, start = site.view.passage, site.match.start()
    if site.next_word == "of" or passage.name_follows(site.match.end()):
        return False
    is_short = site["weekday"] not in WEEKDAY_NAMES
    if site.which:
        is_word = site["weekday"] in ("sun", "sat", "wed") and not passage.is_capitalised(
            site.match.start("weekday")
        )
        return not (is_word or (lookalikes.is_common_noun(site) and site.lead != "her"))
    if site.lead == "on" or site.lead in BOUNDS:
        is_word = site["weekday"] in ("sun", "sat") and not passage.is_capitalised(start)
        return not is_word and (site.ends_phrase or not is_short)
    if is_short or lookalikes.is_common_noun(site) or site.next_word in ("before", "after"):
        return False
    if site.lead in _NOT_THIS_WEEKS:
        return False
    stands_alone = site.ends_phrase or bool(site["part"])
    is_dated = site.clause.tense != "present" or site.lead in ("is", "it's", "for", "due")
    return stands_alone and is_dated


_WEEKDAY = rf"(?P<weekday>{WEEKDAY})"

# Where two begin at the same word, the longer comes first.
FORMS: list[tuple[str, Reader]] = [
    (rf"(?:the (?=day|night))?(?P<name>{any_of(_NAMED_DAYS)})\b", _named_day),
    (r"half a year ago\b", _half_a_year_ago),
    (rf"{_AMOUNT} (?:ago|back)\b(?P<same_day> today\b)?", _ago),
    (rf"{_AMOUNT} from now\b", _from_now),
    (rf"in {_AMOUNT}(?P<time>'?s? time\b| from now\b)?(?! (?:ago|of|from|or)\b)", _in_a_while),
    (rf"the (?P<side>past|last|next|coming) (?:{COUNT} )?(?!weekend){_UNIT}", _stretch),
    (rf"the {_UNIT} (?P<side>before last|after next)\b", _unit_but_one),
    (rf"{_WEEKDAY},? (?:of )?{WHICH} week\b", _weekday_of_a_week),
    (rf"{WHICH} week,? (?:on )?{_WEEKDAY}", _weekday_of_a_week),
    (rf"{WHICH} (?P<unit>weekend|week|month|quarter|year)\b", _unit),
    (r"the weekend\b", _the_weekend),
    (rf"(?:{WHICH} )?{_WEEKDAY}(?=(?P<part> {PART_OF_DAY})?)", _weekday),
]
