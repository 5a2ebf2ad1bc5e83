"""The person whom a memory is about may be "I", "she" or "the user", or be left out."""

import regex

from memories.extraction.parser.lexicon import word_set
from memories.text.vocabulary import BASE_FORMS
from reflection.sameness.rewriting import Rewriter

_LEAD_IN = regex.compile(
    r"""^(?:\W*?(?:
        (?:please\ )?(?:note|remember|keep\ in\ mind|bear\ in\ mind|don['’]t\ forget)
            (?:\ that\b|\ ?[:,])
        |(?:by\ the\ way|btw|fyi|for\ the\ record|for\ (?:future\ )?reference|just\ so\ you\ know
            |to\ (?:repeat|recap|reiterate|confirm)(?=[:,])|as\ you\ know|for\ context|heads\ up
            |(?:it(?:\ is|['’]s)\ )?worth\ (?:noting|mentioning|remembering)(?:\ that)?
            |like\ i\ said|in\ other\ words|to\ be\ honest|for\ your\ information
            |to\ be\ clear|in\ fact|(?:just\ |as\ )?a\ reminder|once\ again
            |as\ (?:i\ )?(?:mentioned|said|noted)(?:\ before|\ earlier)?)\b\ ?[:,]?
        |(?:reminder|also|again|actually|well|oh|so|ok|okay|anyway|important|fact|fun\ fact
            |basically|and|yes|yeah)\ ?[:,]
        |(?:(?:the\ )?user\ (?:has\ )?(?:said|says|mentioned|mentions|noted|stated|confirmed)
            |(?:it\ )?turns\ out)(?:\ that\b|:|(?=\ (?:she|he|they)\b))
    )\ +(?=\w))+""",
    regex.IGNORECASE | regex.VERBOSE,
)
_AFTERTHOUGHT = regex.compile(
    r",? (?:by the way|btw|fyi|as well|too|you know|as (?:i )?(?:mentioned|said)(?: before)?)"
    r"[.!]*$",
    regex.IGNORECASE,
)
_SUBJECT = regex.compile(
    r"(?P<who>i|he|she|they|(?:the )?user(?! 's)) "
    r"(?P<adverb>(?:\w+ly|never|often|always|still|just|now) )?"
    r"(?P<verb>\S+)(?P<rest>.*)"
)
_CUSTOMER = regex.compile(r"^(?:the|this) customer\b")
_OWNER = regex.compile(r"(?P<who>my|his|her|their) ")
_PRONOUNS = {"i": "i", "they": "they", "he": "he", "his": "he", "she": "she", "her": "she"}
_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
# Where "her" is followed by one of these, it owns nothing.
_OWNS = r"(?! (?:a|an|the|to|at|in|on|for|with|and|about|,)\b)(?= \w)"
_SHORT_VERBS = word_set("can could did had left may might must put quit read saw should will would")
_AFTER_USER = word_set("""
    access accounts comments details emails groups ids logins names passwords permissions
    preferences profiles records reports requests reviews roles sessions settings status stories
    tokens uploads
""")
_OWN = {"i": "my", "he": "his", "she": "her", "they": "their"}

_name_the_user = Rewriter([(r"(?:(?:the|this) )?user 's", "my"), (r"(?<!^)the user", "me")])


def without_lead_in(text: str) -> str:
    return _AFTERTHOUGHT.sub("", _LEAD_IN.sub("", text.strip()))


def readings(plain: str) -> tuple[str, set[str]]:
    """The pronoun by which it knows its subject, and what it could be with the subject left out."""
    text = _name_the_user(_CUSTOMER.sub("the user", plain))
    if owner := _OWNER.match(text):
        return _PRONOUNS.get(owner["who"], ""), {f"my {text[owner.end() :]}"}
    subject = _SUBJECT.fullmatch(text)
    if subject is None or (subject["who"].endswith("user") and not _is_verb(subject["verb"])):
        # With no subject to go by, "her" may be the user's or someone else's.
        return "", {text, _with_owner(text, "his|her|their")} if _is_fragment(text) else {text}
    who, verb = subject["who"], subject["verb"]
    verbs = {verb}
    if who in ("i", "they"):
        # Without a parser "moved" cannot be told from "feed". A form that is no word meets none.
        verbs = {_THIRD_PERSON[verb]} if verb in _THIRD_PERSON else {verb, _with_s(verb)}
    rest = _with_owner(subject["rest"], _OWN.get(who, "his|her|their"))
    return _PRONOUNS.get(who, ""), {f"{subject['adverb'] or ''}{each}{rest}" for each in verbs}


def _is_verb(word: str) -> bool:
    """After "user", which may as well begin a noun: "user research", "user accounts"."""
    is_inflected = word.endswith(("s", "ed")) or BASE_FORMS.get(word, word) != word
    return word in _SHORT_VERBS or (is_inflected and word not in _AFTER_USER)


def _is_fragment(text: str) -> bool:
    first, _, rest = text.partition(" ")
    return first.endswith(("s", "ed")) or rest.startswith(("is her ", "is his ", "is their "))


def _with_owner(text: str, owners: str) -> str:
    return regex.sub(rf"(?<= )(?:{owners}){_OWNS}", "my", text)


def _with_s(verb: str) -> str:
    if regex.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z")) else "s")
