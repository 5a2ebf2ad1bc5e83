"""Telling a whole amount of time from a piece of one, such as the end of "1.5 hours ago"."""

from memories.dates.site import Site
from memories.dates.words import NUMBER, any_of, listed, pattern

# The shortest first.
_UNITS = listed("min minute hour day week weekend fortnight month quarter year decade")
_AMOUNT = rf"(?:{NUMBER}|an?) (?P<unit>{any_of(_UNITS)})s?\b"
_NUMBER_GOES_BACK = pattern(
    rf"(?:\d[.,/-]|\b(?:hundred|thousand)(?: and)? |\b{NUMBER} (?:or|to) |between {NUMBER} and )$"
)
_FRACTION = pattern(r"\b(?:half(?: of)?|(?:quarter|third)s? of) $")
_DURATION = (
    r"for (?:(?:about|around|over|under|nearly|almost|roughly|only|just|at least"
    r"|(?:more|less) than|the (?:last|past|next)) ){0,2}"
)
# Not ", and", which begins another clause.
_AMOUNT_BEFORE = pattern(rf"\b(?P<duration>{_DURATION})?{_AMOUNT}(?:,| and)? $")
_AMOUNT_AFTER = pattern(rf"s?(?: and)? {_AMOUNT}")
_HALF_AFTER = pattern(r"s? and a half\b")
# Characters read before the count: enough for "for just more than seventy-seven fortnights and ".
_REACH = 50


def is_partial(site: Site) -> bool:
    """Whether a form's `count` and `unit` are not all of the amount. It then gives no date."""
    return _begins_earlier(site) or _ends_later(site)


def _begins_earlier(site: Site) -> bool:
    folded = site.view.passage.folded
    start = site.match.start("count") if site["count"] else site.match.start()
    before = (folded, max(0, start - _REACH), start)
    if site["count"] in ("a", "an") and _FRACTION.search(*before):
        return True
    # "Two years and three months ago" is one amount. "For a year two months ago" is two.
    other = _AMOUNT_BEFORE.search(*before)
    if other and not other["duration"] and _is_longer(other["unit"], site["unit"]):
        return True
    return bool(_NUMBER_GOES_BACK.search(*before))


def _ends_later(site: Site) -> bool:
    after = (site.view.passage.folded, site.match.end("unit"))
    if other := _AMOUNT_AFTER.match(*after):
        return _is_longer(site["unit"], other["unit"])
    return bool(_HALF_AFTER.match(*after)) and not site["half_after"]


def _is_longer(unit: str, other: str) -> bool:
    return _UNITS.index(unit) > _UNITS.index(other)
