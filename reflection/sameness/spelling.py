"""One way to write contractions, numbers, dates and punctuation."""

import regex

from memories.dates import words
from memories.duplicates import normalise
from reflection.sameness.rewriting import Rewriter

CALENDAR = frozenset({*words.MONTHS, *words.WEEKDAYS, *(f"{day}s" for day in words.WEEKDAY_NAMES)})

# Signs stay, since "C++" is not "C", nor ".5" "5". So do the joiners inside a code or an address.
_TOKEN = regex.compile(
    r"""(?<![\w.])\.\w+|!=+|(?<!\w)!\w+|\d+(?:\.\d+)?"|"""
    r"\w+(?:(?:[.@/:'_]|(?<=\d)[,-](?=\d))\w+)*'?|[^\w\s]"
)
_HYPHEN = regex.compile(r"(?<=\p{L}{2})-(?=\p{L})|(?<=\d)-(?=\p{L}{3})")
# The "A" of "vitamin A" is no article, nor "US" or "IT" a pronoun.
_LETTERS = regex.compile(r"(?<=\w )(?:A|US|IT)\b")
_MONTH = words.any_of(words.MONTHS)
_DAY = rf"{words.ORDINAL}|\d\d?"
_NUMBER_WORD = words.any_of(words.NUMBERS)
_TENS = words.any_of(word for word, value in words.NUMBERS.items() if value >= 20)
_UNITS = words.any_of(word for word, value in words.NUMBERS.items() if value < 10)


def _date(match: regex.Match[str]) -> str:
    month = words.MONTH_NAMES[words.MONTHS[match["month"]] - 1]
    return f"{words.number(match['day'])} {month.lower()}"


_rewrite = Rewriter(
    [
        (r'[."!。，]', lambda match: "," if match[0] == "，" else ""),
        (r"can't|cannot|cant", "can not"),
        (r"won't", "will not"),
        (r"(do|does|did|is|are|was|were|has|have|had|could|should|would)n'?t", r"\1 not"),
        (r"i'?m", "i am"),
        (r"(\w+)'re", r"\1 are"),
        (r"(\w+)'ve", r"\1 have"),
        (r"(\w+)'ll", r"\1 will"),
        (r"(\w+)'d (like|love|prefer|rather)", r"\1 would \2"),
        (r"(he|she|it)'s (got|been)", r"\1 has \2"),
        (r"(he|she|it|that|there)'s", r"\1 is"),
        (r"(\w+)'s|(\w+s)'", r"\1\2 's"),
        (r"&", "and"),
        (r"per ?cent", "%"),
        (r"\d{1,3}(?:,\d{3})+", lambda match: match[0].replace(",", "")),
        (rf"(?:the )?(?P<day>{_DAY}) (?:of )?(?P<month>{_MONTH})(?: ,(?= \d{{4}}))?", _date),
        (rf"(?P<month>{_MONTH}) (?:the )?(?P<day>{_DAY})(?: ,(?= \d{{4}}))?", _date),
        (rf"(?:is|falls) on(?= \d\d? (?:{_MONTH})\b)", "is"),
        (rf"(?:{_TENS}) (?:{_UNITS})|{_NUMBER_WORD}", lambda match: str(words.number(match[0]))),
        (r"(\d\d?)(?::00)?(:\d\d)? ?([ap])\.?m", r"\1\2\3m"),
        (r"\$ ([\d.]+)", r"\1 dollars"),
        (r"€ ([\d.]+)", r"\1 euros"),
        (r"(\d+) ?(?:km|kilomet(?:er|re)s?)", r"\1 km"),
        (r"(\d+) ?(?:kg|kilos?|kilograms?)", r"\1 kg"),
        (r"(favo|colo|neighbo|flavo|humo|behavio)u(r(?:ite)?s?)", r"\1\2"),
        (r"time zone", "timezone"),
        (r"(cent|theat)re(s?)", r"\1er\2"),
        (r"e ?-? ?mail(s?)", r"email\1"),
        # After "not" these would weaken the denial: "not really", "not very".
        (
            r"(?<!not )(?:really|absolutely|actually|definitely|truly|totally|currently|presently"
            r"|also|honestly|genuinely|personally|at the moment|at present|these days)",
            "",
        ),
    ]
)


def plain(text: str) -> str:
    """Lower-case words and signs, with a space between each and the next."""
    marked = _LETTERS.sub(r"\g<0>_", text)
    return _rewrite(" ".join(_TOKEN.findall(_HYPHEN.sub(" ", normalise(marked))))).strip(" ,")
