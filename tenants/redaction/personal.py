"""E-mail addresses, card numbers and phone numbers, by their shape.

Every repeat is bounded, so the time is in step with the text's length.
"""

import re

from stdnum import luhn

_EMAIL = re.compile(
    # Chinese and Japanese put no space before an address, so only Latin letters count.
    r"[A-Za-z0-9À-ɏ_][A-Za-z0-9À-ɏ_.%+'-]{0,63}@(?:[A-Za-z0-9À-ɏ-]{1,63}\.){1,8}[A-Za-z]{2,24}"
)

_GAP = r"[ \u00a0\u202f\u2010-\u2013-]"
# Not inside a longer number, a decimal fraction or an id.
_STARTS = r"(?<![\dA-Za-z_])(?<!\d[.-])(?<![\dA-Fa-f]{4}-)"
_ENDS = r"(?![\dA-Za-z_]|[.:-]\d)"

_CARD = re.compile(
    rf"""{_STARTS}(?=[2-6])(?:
        \d{{13,19}}
      | \d{{4}}{_GAP}\d{{6}}{_GAP}\d{{4,5}}
      | (?:\d{{4}}{_GAP}){{3}}\d{{4}}
    ){_ENDS}""",
    re.VERBOSE,
)

_SPACER = rf"(?:{_GAP}|[./])?"
_MORE_DIGITS = rf"(?:{_SPACER}(?:\(\d{{1,4}}\)|\d))"
_PHONE = re.compile(
    rf"""
    (?P<label>
        (?:\b(?:(?:tele|cell)?phone|tel|mobile|cell|fax|whatsapp|call|text|ring|my[ ]number)|_phone)
        (?:[ _](?:number|no|me|us|him|her|them|is|at|on)\b){{0,3}} [ .:\#=]{{1,3}}
    )?
    {_STARTS}
    (?P<number>
        (?P<abroad> \(?\+[1-9]\d{{0,2}}\)? {_MORE_DIGITS}{{4,14}} )
      | (?P<american>
            (?:1{_SPACER})? (?:\(\d{{3}}\){_SPACER}|\d{{3}}(?:{_GAP}|\.))
            \d{{3}}(?:{_GAP}|\.)\d{{4}}
        )
      | (?P<at_home> (?:\(0\d{{1,4}}\)|0\d) {_MORE_DIGITS}{{6,12}} )
      | (?(label) (?:\(\d{{2,4}}\)|\d){_MORE_DIGITS}{{6,14}} | (?!) )
    )
    {_ENDS}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}([-./])\d\d?\1\d\d?(?!\d)|\d\d?([-./])\d\d?\2\d{4}(?!\d)")
_FEWEST_DIGITS, _FEWEST_AT_HOME, _MOST_DIGITS = 7, 10, 15


def without_emails(text: str) -> str:
    return _EMAIL.sub("[redacted e-mail]", text) if "@" in text else text


def without_cards(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        return "[redacted card]" if luhn.is_valid(_digits(found[0])) else found[0]

    return _CARD.sub(replace, text)


def without_phones(text: str) -> str:
    def replace(found: re.Match[str]) -> str:
        number, label = found["number"], found["label"] or ""
        fewest = _FEWEST_AT_HOME if found["at_home"] and not label else _FEWEST_DIGITS
        is_phone = fewest <= len(_digits(number)) <= _MOST_DIGITS and not _DATE.match(number)
        return f"{label}[redacted phone]" if is_phone else found[0]

    return _PHONE.sub(replace, text)


def _digits(text: str) -> str:
    return "".join(str(int(each)) for each in text if each.isdecimal())
