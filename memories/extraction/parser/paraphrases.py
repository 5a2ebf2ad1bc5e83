"""Putting standing instructions, and a few turns of speech, as the plain claims that they make."""

import re

from memories.extraction.parser import prose
from memories.extraction.parser.lexicon import sentiments

_CONTACTED = {
    "call": "phone", "phone": "phone", "ring": "phone", "email": "email", "e-mail": "email",
    "text": "SMS",
}  # fmt: skip
_CONTACT = rf"(?P<how>{'|'.join(_CONTACTED)})"
_NEVER = r"(?:do not(?: ever)?|never|stop|quit)"
_ME = r"(?:me|us)"
_MAILING = r"(?:newsletter|notification|reminder|alert|email|update|promotion|digest|mailing list)"
# Without one of these, "call me" asks for one call.
_HABIT = re.compile(r"(?i)\b(?:always|only|whenever|any ?time|any|instead|rather|now|in future)\b")
_REFUSED_CONTACT = re.compile(
    rf"(?i){_NEVER} {_CONTACT}(?:ing)? {_ME}(?: please| again| any ?more| ever| at all)*"
    r"(?P<rest> (?:about|after|at|before|during|on|with) .+)?$"
)
_WANTED_CONTACT = re.compile(
    rf"(?i)(?:always |only |feel free to |you can )?{_CONTACT} {_ME}"
    r"(?: (?:about|any ?time|for|instead|now|rather|whenever|with)\b.*)?$"
)
_VERDICT = (
    rf"(?:is|are) (?:{prose.any_of(sentiments.DEGREES)} )*"
    rf"{prose.any_of(sentiments.PRAISE | sentiments.SCORN)}$"
)
_FIGURES_OF_SPEECH = "agree|ask|be|believe|care|have|help|imagine|possibly|resist|say|stop|wait"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), claim)
    for pattern, claim in [
        (rf"^{_NEVER} (?:send|sending) {_ME} (?:any more |any )?(.+)", r"I do not want \1"),
        (rf"^{_NEVER} contact(?:ing)? {_ME}\b(.*)", r"I do not want to be contacted\1"),
        (rf"^(?:unsubscribe {_ME} from|(?:take|opt) {_ME} (?:off|out of)) ", "I do not want "),
        (
            rf"^(?:(?:keep sending|send) {_ME}|sign {_ME} up (?:for|to)|subscribe {_ME} to) "
            rf"(?=(?:the|your) .*{_MAILING}(?<!email)(?<!update)|.*{_MAILING}s)",
            "I want ",
        ),
        (
            rf"^(?:always |only |you can )?(?:contact|reach) {_ME} (only )?(?=(?:by|via) )",
            "I prefer to be contacted ",
        ),
        (rf"^you can (?:reach|call|contact) {_ME} (?:on|at) (?=[+(\d].{{6}})", "My number is "),
        (rf"^you can (?:reach|email|contact) {_ME} (?:on|at) (?=\S+@)", "My email is "),
        (
            r"^(?:always )?keep (?:your |the )?(answers|replies|responses) (\w+)\b.*",
            r"I prefer \2 \1",
        ),
        (rf"^I (?:think|reckon|believe) (?:that )?(?=.{{1,60}} {_VERDICT})", ""),
        (
            r"^(?:update|change|set) ((?:my|our) (?:\w+ ){0,2}(?:address|email|number"
            r"|name)) to (.+)",
            r"\1 is now \2",
        ),
        (r"^(I|we) would (?:\w+ly )?recommend (?=your |this )", r"\1 like "),
        (r"^(I|we) would (?:not|never) recommend (?=your |this )", r"\1 do not like "),
        (r"^(I|we) would like to (?=cancel|renew|keep|receive)", r"\1 want to "),
        (r"^cancel (?=(?:my|our) (?:account|membership|plan|subscription)$)", "I want to cancel "),
        (r"^always (?:reply|answer|respond|write)(?: to me)? in ", "I prefer replies in "),
        (rf"^{_NEVER} us(?:e|ing) (?=emoji|bullet|jargon|markdown)", "I do not want "),
        (r"^I believe in (?!you|my|it|th|him|her|us)", "I am a believer in "),
        (r"^my (?:doctor|gp|dentist) (?:says|said|told me|confirmed) (?:that )?(?=I )", ""),
        (r"^(as an? [\w-]+) (?=I )", r"\1, "),
        (r"^(I|we) have (?:come|grown|learned|learnt) to (?=hate|love|like|enjoy|dislike)", r"\1 "),
        (r"^(?:nobody|no one) (?:ever )?(told|informed|warned) me ", r"I was not \1 "),
        (r"^they (?:still )?have not (signed|sent|fixed|paid|approved) (the .+)", r"\2 is not \1"),
        (r"^(?:ship|send|deliver) (?:all )?(?:my|our) \w+s to (?=\d+ )", "My address is "),
        (r"^nothing beats (?!(?:it|that|this|the|\w+ing)\b)", "I love "),
        (r"^(I|we) would rather not ", r"\1 do not want to "),
        (r"^(I|we) would (?:much )?(?:rather|prefer to) ", r"\1 prefer to "),
        (r"^(I|we) would (?:much )?prefer ", r"\1 prefer "),
        (r"^(I|we) could not stand ", r"\1 hated "),
        (
            rf"^(I|we) (?:still |just )?could not (?!(?:{_FIGURES_OF_SPEECH})\b)",
            r"\1 did not manage to ",
        ),
        (r"^(I|we) (do not|never) touch ", r"\1 \2 consume "),
        (r"^I can not (?:live|function|start (?:the|my) \w+) without ", "I always have "),
    ]
]
# Most segments open with none of these, and are spared the patterns.
_OPENING = re.compile(
    r"(?i)(?:I|we) (?:think|reckon|believe|would|(?:\w+ )?could|can not|\w+(?: not)? touch)\b"
    r"|.{0,25}\b(?:me|us)\b|(?:always )?keep |(?:update|change|set|cancel|always) "
    r"|my \w+ (?:sa|told|conf)|.{4,12} us(?:e|ing) |nothing beats|(?:ship|send|deliver) |they |(?:I"
    r"|we) have \w+ to |as an? "
)


def as_claim(text: str) -> str:
    if not _OPENING.match(text):
        return text
    if refused := _REFUSED_CONTACT.match(text):
        channel = _CONTACTED[refused["how"].lower()]
        return f"I do not want to be contacted by {channel}{refused['rest'] or ''}"
    if (wanted := _WANTED_CONTACT.match(text)) and _HABIT.search(text):
        return f"I want to be contacted by {_CONTACTED[wanted['how'].lower()]}"
    for pattern, claim in _REWRITES:
        if pattern.match(text):
            return pattern.sub(claim, text, count=1)
    return text
