"""Tests that tell a date from words that only look like one."""

from memories.dates.site import Site
from memories.dates.words import ORDINALS, any_of, listed, pattern

_COUNTED = listed(
    "bucks calories cents characters copies days degrees dollars eur euros feet ft gb gbp grams"
    " hours hrs hz items kcal kg km lbs lines mb meters metres mhz miles minutes mins ml mm months"
    " ms pages people percent pieces pixels points pounds px rpm rows seconds steps times tokens"
    " units usd users votes weeks words years yen"
)
_QUANTITY = pattern(rf" ?[%$€£+]|[.,:/]\d|[ -](?:{any_of(_COUNTED)})\b")
_DETERMINERS = frozenset(
    listed("a an another any each every her his its my one our some that the their very your")
)
_NAMING_WORDS = frozenset(listed("called named titled song album film movie book"))
_PEOPLE = frozenset(listed("april may june august jan"))
_COMMON_WORDS = frozenset(listed("may march mar august dec sep"))
_JOINS_A_CODE = frozenset("/\\_#=@$€£.:-")
_CODE_GOES_ON = pattern(r"[_/\\@]\w|\.(?:\d|[a-z]{2,4}\b)")
_ALWAYS_OF_TIME = frozenset(listed("in since until till til during through throughout starting"))
_OFTEN_OF_TIME = frozenset(listed("by before after from around for"))


def is_quantity(site: Site) -> bool:
    return bool(_QUANTITY.match(site.view.passage.folded, site.match.end()))


def is_inside_a_code(site: Site) -> bool:
    """Part of a path, an address, a version or a longer number."""
    folded, (start, end) = site.view.passage.folded, site.match.span()
    before = folded[max(0, start - 2) : start]
    joined = before[-1:] in _JOINS_A_CODE and (before[0].isalnum() or before[-1] not in ".:-")
    return (joined and site.lead != "until") or bool(_CODE_GOES_ON.match(folded, end))


def is_title(site: Site) -> bool:
    """As in "USA Today", or "we played Last Christmas"."""
    passage, (start, end) = site.view.passage, site.match.span()
    around = passage.folded[max(0, start - 1) : start] + passage.folded[end : end + 1]
    quoted = passage.is_capitalised(start) and around in ('""', "''", "“”")
    return quoted or passage.is_name(start)


def is_common_noun(site: Site) -> bool:
    """As in "my last year at school", "a Friday" and "a cat called Tuesday"."""
    return site.lead in _DETERMINERS or site.lead in _NAMING_WORDS or site.lead in ORDINALS


def month_is_a_common_word(site: Site) -> bool:
    """As in "these 3 may fail", or "this march"."""
    capital = site.view.passage.is_capitalised(site.match.start("month"))
    return site["month"] in _COMMON_WORDS and not capital and not site.ends_phrase


def month_is_a_person(site: Site) -> bool:
    if site.next_word == "'s" or site.view.passage.name_follows(site.match.end()):
        return True
    if site["month"] not in _PEOPLE or site.which or site.lead in _ALWAYS_OF_TIME:
        return False
    if site.lead == "for":
        return not site.clause.arranges
    if site.lead == "from":
        return site.next_word not in ("on", "onward", "onwards")
    return site.clause.tense == "past"  # "painted by June"


def is_introduced(site: Site) -> bool:
    """Whether a preposition of time leads up to it."""
    return site.lead in _ALWAYS_OF_TIME or site.lead in _OFTEN_OF_TIME


def number_is_a_year(site: Site) -> bool:
    if is_quantity(site) or not is_introduced(site) or site.lead == "for":
        return False
    value = int(site["year"])
    is_round = value % 100 == 0
    if site.lead in _ALWAYS_OF_TIME:
        may_count = is_round or (site.next_word.endswith("s") and not 1950 < value < 2040)
        return site.ends_phrase or not may_count
    opens_a_range = site.lead == "from" and site.next_word == "to"
    return site.ends_phrase and 1900 < value < 2100 and not (is_round or opens_a_range)
