"""Giving a subject to text that leaves it out, since the parser cannot read it without one."""

import re

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import chatter, nouns, verbs, word_set
from memories.extraction.parser.tree import FINITE_TAGS, Word

# Stands for the speaker in a note that is written about them. The parser never mistakes it for
# part of a name, as it does "User".
NOTED_SPEAKER = "She"

_THE_USER = re.compile(r"(?i)(?:the )?user(?P<possessive>'s)?(?= )")
_LABEL = re.compile(r"(?:[Mm]y )?(?P<label>[A-Za-z][A-Za-z' ]{1,30}?) ?[:=] (?P<value>.+)")
_CALL_ME = re.compile(r"(?i)(?:you can |just |everyone |people |friends )?calls? me (\w+)$")
_ADVERBS = word_set("""
    absolutely already also always currently finally just never now often only originally really
    recently still strongly usually
""")
_TRAITS = (nouns.DIETS | nouns.MARITAL_STATES) | word_set("""
    allergic asthmatic diabetic fluent intolerant lactose left-handed pregnant
""")
_PREPOSITIONS = word_set("from in into on")
_PERSONAL_LABELS = frozenset(nouns.SLOTS) | nouns.ACQUAINTANCES | nouns.AIMS | nouns.HOBBIES


def completed(text: str, dictionary: Dictionary, *, is_note: bool) -> str | None:
    """The text as a full sentence, if it may be a fragment. A note is a memory posted directly."""
    if name := _CALL_ME.match(text):
        return f"I go by {name[1].title()}"
    if labelled := _LABEL.match(text):
        return _from_label(labelled["label"].lower(), labelled["value"], is_note=is_note)
    if is_note and (user := _THE_USER.match(text)):
        return ("My" if user["possessive"] else NOTED_SPEAKER) + text[user.end() :]
    words = text.lower().split()
    head = next((word for word in words if word not in _ADVERBS), "").rstrip(",")
    opening = _opening(head, words, dictionary, is_note=is_note)
    if opening is None:
        return None
    keeps_capital = text[:2].isupper() or head in nouns.LANGUAGES
    return f"{opening} {text if keeps_capital else text[0].lower() + text[1:]}"


def is_sound(root: Word) -> bool:
    """Whether a completion is one clause. "I am moving house is hard" is not."""
    if root.subject is None or root.subject.words()[0] is not root.words()[0]:
        return False
    return not any(
        word.tag in FINITE_TAGS
        and word.role in {"ccomp", "dep", "advcl"}
        and not word.child("mark", "advmod")
        for word in root.children
    )


def is_whole(root: Word, text: str, *, is_note: bool) -> bool:
    """Whether the text had a subject after all: "Smoking causes cancer"."""
    if _CALL_ME.match(text) or _LABEL.match(text):
        return False
    if root.subject is None or not root.is_finite or root.child("ccomp") in root.lefts[:1]:
        return False
    if is_note and (user := _THE_USER.match(text)):  # "User accounts expire after a year"
        is_modifier = root.subject.lower != "user" and not user["possessive"]
        return is_modifier and root.subject.lemma not in verbs.LIKING and root.lemma in verbs.COMMON
    return root.lemma in verbs.COMMON or root.lemma in verbs.RELATIONS or root.carrier is not root


def _from_label(label: str, value: str, *, is_note: bool) -> str | None:
    label = label.removeprefix("the ").removeprefix("user's ")
    words = label.split()
    if words[0] in nouns.FAVOURITE or label in _PERSONAL_LABELS:
        return f"My {label} is {value}"
    if label in {"allergy", "allergies"}:
        return None if value.lower() == "none" else f"I am allergic to {value}"
    if label in {"hobbies", "interests", "goals", "pronouns", "skills"}:
        return f"My {label} are {value}"
    if is_note and label.removesuffix("s") in verbs.ATTITUDES:
        return f"I {label.removesuffix('s')} {value}"
    return f"The {label} is {value}" if words[-1] in nouns.ATTRIBUTES and is_note else None


def _opening(head: str, words: list[str], dictionary: Dictionary, *, is_note: bool) -> str | None:
    if head == "been":
        is_own = any(word.endswith("ing") or word in _TRAITS or word == "to" for word in words[1:3])
        return "I have" if is_own else None
    if head in verbs.CIRCUMSTANCES and (head not in {"married", "retired"} or "in" not in words):
        return "I was" if head in {"born", "raised"} else "I am"
    if head in _TRAITS:
        return "I am"
    if head in verbs.SELF_DESCRIBING or head in {"am", "quit"}:
        return "I" if len(words) > 1 and (is_note or words[1] != "the") else None
    verb = dictionary.verb_behind(head)
    is_feeling = head in chatter.MOODS or head in chatter.OPINIONS
    if head.endswith("ing") and words[2:3] == ["me"]:  # "Flying scares me"
        return None
    if verb and not is_feeling and len(words) > 1:
        if head.endswith("ing"):
            return "I am" if is_note or verb in verbs.UNDERTAKINGS else None
        if not head.endswith("s") or head == "was":
            return "I"
        if is_note and (verb in verbs.COMMON or verb in verbs.RELATIONS):
            return NOTED_SPEAKER
    return _opening_of_description(head, words, dictionary) if is_note else None


def _opening_of_description(head: str, words: list[str], dictionary: Dictionary) -> str | None:
    if head in {"can", "will", "did"}:
        return "I"
    if head in nouns.FAVOURITE or head in nouns.SLOTS or head in nouns.KIN:
        return "My"
    roles = nouns.OCCUPATIONS | {"fan"}
    if head not in {"a", "an", "the", "my", "not", "is"} and roles.intersection(words[:3]):
        return "I am an" if head[0] in "aeiou" else "I am a"
    if head in _PREPOSITIONS or head in {"a", "an", "not"} or words[1:3] == ["years", "old"]:
        return "I am"
    is_described = len(words) == 1 or words[1] in {"about", "at", "for", "in", "of", "to", "with"}
    return "I am" if is_described and dictionary.is_adjective(head) else None
