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
    rf"(?:is|are|looks?|tastes?) (?:{prose.any_of(sentiments.DEGREES)} )*"
    rf"{prose.any_of(sentiments.PRAISE | sentiments.SCORN)}$"
)
_SKILL = r"(?:code|cook|drive|play|ride|ski|swim)\b"
_FIGURES_OF_SPEECH = "agree|ask|be|believe|care|have|help|imagine|resist|say|stand|stop|wait"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), claim)
    for pattern, claim in [
        # Instructions that stand until they are withdrawn.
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
        # Turns of speech that would be taken for a doubt, a request or small talk.
        (rf"^I (?:think|reckon|believe) (?:that )?(?=.{{1,60}} {_VERDICT})", ""),
        (
            r"^(?:change|set) ((?:my|our) (?:\w+ ){0,2}(?:address|email|number"
            r"|name)) to (.+)",
            r"\1 is \2 now",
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
        (
            r"^(I|we) (?:would never|will never|will not|refuse to) (?=eat|drink|fly|wear"
            r"|drive\b)(?!.* (?:to|on|this|until)\b)",
            r"\1 never ",
        ),
        (r"^(I|we) (?:am|are) (?:so |really )?(?:sick|tired) of ", r"\1 dislike "),
        (r"^(I|we) (?:was|were) (?:not able|unable) to ", r"\1 did not manage to "),
        (r"^(I|we) (?:am|are) (?:doing|following) (?=keto|paleo)", r"\1 follow "),
        (r"^no ([\w-]+) for me$", r"I avoid \1"),
        (rf"^(I|we) do not know how to (?={_SKILL})", r"\1 can not "),
        (rf"^(I|we) know how to (?={_SKILL})", r"\1 can "),
        (r"^no (?:more )?(?:phone )?calls(?: please)?$", "I do not want to be contacted by phone"),
        (
            r"^(email|phone|text) (?:only|(?:is|works) best(?: for me)?)$",
            r"I prefer to be contacted by \1",
        ),
        (
            r"^I am (?:happy|fine|ok|okay) (?:to be|with being) (?=contacted|called|emailed)",
            "I want to be ",
        ),
        (r"^nothing beats (?!(?:it|that|this|the|\w+ing)\b)", "I love "),
        (r"^(I|we) would rather not ", r"\1 do not want to "),
        (r"^(I|we) would (?:much )?(?:rather|prefer to) ", r"\1 prefer to "),
        (r"^(I|we) would (?:much )?prefer ", r"\1 prefer "),
        (
            rf"^(I|we) (?:still |just )?could not (?!(?:{_FIGURES_OF_SPEECH})\b)",
            r"\1 did not manage to ",
        ),
        (r"^(I|we) (do not|never) touch ", r"\1 \2 consume "),
        (r"^I can not (?:live|function|start (?:the|my) \w+) without ", "I always have "),
    ]
]


def as_claim(text: str) -> str:
    if refused := _REFUSED_CONTACT.match(text):
        channel = _CONTACTED[refused["how"].lower()]
        return f"I do not want to be contacted by {channel}{refused['rest'] or ''}"
    if (wanted := _WANTED_CONTACT.match(text)) and _HABIT.search(text):
        return f"I want to be contacted by {_CONTACTED[wanted['how'].lower()]}"
    for pattern, claim in _REWRITES:
        if pattern.match(text):
            return pattern.sub(claim, text, count=1)
    return text
