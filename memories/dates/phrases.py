"""Read the days that a phrase names: one form, a part of one, a count from one, or a range."""

import re
from dataclasses import dataclass, replace

from memories.dates import absolute, amounts, days, lookalikes, relative
from memories.dates.days import ONE_DAY, Days
from memories.dates.site import Site, Viewpoint
from memories.dates.words import WEEKDAY, pattern

_FORMS = [(pattern(source), read) for source, read in (*absolute.FORMS, *relative.FORMS)]
_THIRDS = {"beginning": "early", "start": "early", "middle": "mid", "end": "late"}
_PART = pattern(
    r"(?:(?P<third>early|mid|late)(?: in |[ -])|(?P<side>earlier|later) (?=this|today)"
    r"|(?:the )?(?P<edge>beginning|start|middle|end) of )"
)
_CURRENT = pattern(r"(?:the )?(?P<unit>week|month|quarter|year)\b(?! of)")
_OFFSET = pattern(
    rf"(?:{relative.COUNT}|the) (?P<unit>day|week|fortnight)s? (?P<side>before|after|from) "
)
_JOINER = pattern(r" ?- ?| (?:to|until|till|through|and) ")
_WEEKDAY = pattern(WEEKDAY)
# A word that only a time can follow. A phrase inside another is read as if this led up to it.
_SURE_LEAD = "until"

OPENINGS = [form.pattern for form, _ in _FORMS] + [_PART.pattern, _OFFSET.pattern]


@dataclass(frozen=True, slots=True)
class Phrase:
    days: Days
    site: Site
    end: int


def phrase_at(view: Viewpoint, position: int) -> Phrase | None:
    lead = view.passage.word_before(position)
    return (
        _offset(view, position, lead)
        or _range(view, position, lead)
        or _part_or_form(view, position, lead)
    )


def _part_or_form(view: Viewpoint, position: int, lead: str) -> Phrase | None:
    return _part(view, position, lead) or _form(view, position, lead)


def _form(view: Viewpoint, position: int, lead: str) -> Phrase | None:
    for form, read in _FORMS:
        if match := form.match(view.passage.folded, position):
            site = Site(view, match, lead)
            is_partial = site["count"] and amounts.is_partial(site)
            if not (is_partial or lookalikes.is_inside_a_code(site)) and (found := read(site)):
                return Phrase(found, site, match.end())
    return None


def _part(view: Viewpoint, position: int, lead: str) -> Phrase | None:
    """As in "late May", "the end of the year" and "earlier this week"."""
    match = _PART.match(view.passage.folded, position)
    if not match:
        return None
    whole = _form(view, match.end(), lead if lead == "since" else _SURE_LEAD)
    if whole is None and match["edge"]:
        whole = _current_unit(view, match, lead)
    if whole is None:
        return None
    found = whole.days
    if match["side"]:
        if match["side"] == "earlier" and found.first <= view.today:
            found = replace(found, after=min(found.after, view.today + ONE_DAY))
        elif match["side"] == "later" and view.today < found.after:
            found = replace(found, first=max(found.first, view.today))
    elif found.precision in ("day", "weekend") or whole.site["nth"]:
        return None
    else:
        found = days.third(found, match["third"] or _THIRDS[match["edge"]])
    return replace(whole, days=found)


def _current_unit(view: Viewpoint, part: re.Match[str], lead: str) -> Phrase | None:
    match = _CURRENT.match(view.passage.folded, part.end())
    if not match:
        return None
    site = Site(view, match, lead)
    which = _THIRDS[part["edge"]]
    found = days.unit_away(view.today, 0, match["unit"])
    meant = days.third(found, which)
    if site.looks_back and view.today < meant.first:
        found = days.unit_away(view.today, -1, match["unit"])
    elif not site.looks_back and meant.after <= view.today:
        found = days.unit_away(view.today, 1, match["unit"])
    return Phrase(replace(found, floats=True), site, match.end())


def _offset(view: Viewpoint, position: int, lead: str) -> Phrase | None:
    """As in "two days before Christmas" and "a week from Friday"."""
    match = _OFFSET.match(view.passage.folded, position)
    if not match or lead == "for":
        return None
    site = Site(view, match, lead)
    if site["count"] and amounts.is_partial(site):
        return None
    origin = _form(view, match.end(), _SURE_LEAD)
    least, most = relative.counts(site)
    if origin is None or least != most or origin.days.after - origin.days.first != ONE_DAY:
        return None
    count = -least if match["side"] == "before" else least
    found = days.day(days.shift(origin.days.first, count, match["unit"]))
    return replace(origin, days=replace(found, floats=origin.days.floats))


def _range(view: Viewpoint, position: int, lead: str) -> Phrase | None:
    first = _part_or_form(view, position, _SURE_LEAD)
    joiner = first and _JOINER.match(view.passage.folded, first.end)
    if not first or not joiner or (joiner[0] == " and ") != (lead == "between"):
        return None
    if lead not in ("from", "between") and not _is_bare_range(first, joiner[0], lead):
        return None
    last = _part_or_form(view, joiner.end(), _SURE_LEAD)
    if last is None or first.site.clause.changes_plan:
        return None
    start, end = first.days, last.days
    is_weekday = bool(_WEEKDAY.fullmatch(first.site.match[0]))
    # One end is fixed, and an end that floats is the nearest that fits it.
    if start.floats and not (end.floats and (is_weekday or first.site.looks_back)):
        from_end = replace(view, today=end.first, tense="past")
        start = (_part_or_form(from_end, position, _SURE_LEAD) or first).days
    elif end.floats:
        from_start = replace(view, today=start.first, tense="future")
        end = (_part_or_form(from_start, joiner.end(), _SURE_LEAD) or last).days
    if start.first >= end.first:
        return None
    whole = replace(days.through(start, end), floats=start.floats and end.floats)
    return Phrase(whole, first.site, last.end)


def _is_bare_range(first: Phrase, joiner: str, lead: str) -> bool:
    """Without "from", two numbers and a dash may be anything."""
    if first.days.precision == "year":
        return lead in ("in", "during")
    return joiner != " - " or first.days.precision == "day"
