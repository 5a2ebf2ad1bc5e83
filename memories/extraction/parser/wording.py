"""Putting a clause into words: in the third person, subject first, and with no padding."""

import re

from memories.extraction.parser import phrases
from memories.extraction.parser.lexicon import chatter, nouns, word_set
from memories.extraction.parser.tree import SUBJECTS, Word

_THIRD_PERSON = {"be": "is", "have": "has"}
_FRONTED = ("npadvmod", "prep", "advcl")
_COMMENTS = word_set("acomp advcl advmod attr npadvmod xcomp")
_DETACHED = word_set("dep intj parataxis")
_KEPT_MARKS = word_set("""- / " ' % $ £ € # + & @""")
_LOOSE_COMMA = re.compile(r"^[ ,]+|[ ,]+$|,(?= ?,)")


def tidy(verb: Word) -> None:
    """Prune a clause, and move what came before its subject to the end."""
    if verb.carrier.lower == "do" and verb.carrier is not verb and not verb.child("neg"):
        verb.remove(verb.carrier)  # "I do like it"
        verb.tag = "VBP"
    for head, word in [link for link in verb.links() if _is_padding(*link)]:
        head.remove(word)
    subject = verb.child(*SUBJECTS, "expl")
    if subject not in verb.lefts or subject is None:
        return
    fronted = verb.lefts[: verb.lefts.index(subject)]
    verb.remove(*fronted)
    for word in fronted:
        if word.role in _FRONTED or word.lower in {"ago", "tomorrow", "yesterday"}:
            first = word.words()[0]
            first.text, first.glued = first.text if first.is_name else first.lower, False
            verb.rights.append(word)
        elif word.role == "advmod" and word.lower in {"never", "often", "sometimes", "usually"}:
            word.text = word.lower
            verb.lefts.insert(1, word)
        elif word.role in {"dobj", "neg"}:
            verb.rights.insert(0, word)
    _standardise(verb)
    for clause in verb.words():
        if (inner := clause.subject) and (clause is verb or not _is_pronoun(inner, subject)):
            _agree(clause, inner)


def sentence(verb: Word) -> str:
    subject = verb.subject
    text = _join(verb.words(), subject, set())
    text = re.sub(r"\bcan not\b", "cannot", _LOOSE_COMMA.sub("", text))
    if text.count('"') % 2:
        text = " ".join(text.replace('"', " ").split())
    first = text.split(" ", 1)[0]
    return text[0].upper() + text[1:] if first.islower() and first.isalpha() else text


def name_of(noun: Word) -> str:
    """A phrase with no article and no description after it, and with its owner's name."""
    words = [word for child in noun.lefts if _is_in_name(child) for word in child.words()]
    words.append(noun)
    for child in noun.rights:
        is_part = child.role == "nummod" or child.tag in {"CD", "HYPH"}
        if is_part or (child.lower == "of" and (noun.is_name or not noun.owner)):
            words += child.words()
    words = [word for word in words if word.lower != "the" or word is not words[0]]
    return _LOOSE_COMMA.sub("", _join(words, None, None)).strip("\"' ")


def phrase(head: Word) -> str:
    return _LOOSE_COMMA.sub("", _join(head.words(), None, None))


def third_person(lemma: str) -> str:
    if lemma in _THIRD_PERSON:
        return _THIRD_PERSON[lemma]
    if re.search(r"[^aeiou]y$", lemma):
        return f"{lemma[:-1]}ies"
    return f"{lemma}es" if re.search(r"(?:s|x|z|ch|sh|[^o]o)$", lemma) else f"{lemma}s"


def _is_in_name(modifier: Word) -> bool:
    is_count = modifier.role == "nummod" and modifier.text.isalpha()
    is_passing = modifier.lower in chatter.OPINIONS or modifier.lower in {"current", "new"}
    if modifier.role == "amod" and is_passing and modifier.lower != "best":
        return False
    return not is_count and modifier.role not in {"det", "predet", "advmod", "neg", "aux"}


def _is_padding(head: Word, word: Word) -> bool:
    if word.role == "punct" and not word.text[0].isalnum():  # an odd name may be taken for a mark
        if word.text == ",":
            is_in_list = head.child("conj") or len(head.dependents("amod")) > 1
            return head.is_verb or not (is_in_list or _is_in_address(head, word))
        return word.text not in _KEPT_MARKS and not (word.glued and word.text == ":")
    if word.lower == "for" and [each.lower for each in word.words()] == ["for", "this"]:
        return any(each.text[0].isdigit() for each in head.words())
    if word.role in _DETACHED:
        return word.role == "intj" or word.is_verb
    if word.role == "advmod":
        is_empty = word.lower in chatter.EMPTY_ADVERBS
        if word.lower == "instead" and head.lower == "of":
            return False
        if word.lower == "well":
            return word.child("advmod") is not None and word.lefts[0].lower == "as"
        return is_empty and not (head.lower in {"much", "far"} and word.lower != "very")
    if word.role == "npadvmod" and head.is_verb:  # someone addressed by name
        return word.is_name and word.entity == "PERSON"
    return head.is_verb and word.role in _COMMENTS and _is_afterthought(head, word)


def _is_afterthought(verb: Word, word: Word) -> bool:
    """Whatever trails after a comma, unless it says when."""
    if word not in verb.rights or phrases.is_time(word) or word.child("mark"):
        return False
    before = [w for child in verb.rights[: verb.rights.index(word)] for w in child.words()]
    return len(before) > 1 and before[-1].text == ","


def _is_in_address(head: Word, comma: Word) -> bool:
    """As in "Austin, Texas" and "June 3, 2024"."""
    is_followed = head.rights[-1:] != [comma] and head.child("appos", "nummod") is not None
    return is_followed and head.entity in {"DATE", "GPE", "FAC"}


def _standardise(verb: Word) -> None:
    """One wording for "I am Tariq", "I am 31" and "I am a vegan" and their longer forms."""
    subject, value = verb.subject, verb.child("attr")
    if subject is None or value is None or not subject.party or verb.lower not in {"am", "is"}:
        return
    if value.lower in nouns.DIETS and not value.child("amod"):
        value.drop("det")
    if verb.rights != [value] or value.determiner or value.rights or verb.child("neg"):
        return
    if value.text.isdigit():
        value.rights.append(Word("years old", "old", "JJ", "nummod"))
    elif value.is_name and value.entity != "NORP" and value.lower not in nouns.DESCRIPTIONS:
        verb.replace(subject, phrases.owned_by(subject, Word("name", "name", "NN", "nsubj")))


def _is_pronoun(word: Word, subject: Word) -> bool:
    """Whether the speaker, being the sentence's subject, is "they" at this later mention."""
    return word.party is not None and word.party == subject.party


def _agree(verb: Word, subject: Word) -> None:
    members = phrases.conjuncts(subject)
    if len(members) > 1:
        if len(members) == 2 and members[1].party:  # "my wife and I"
            joints, speaker = subject.dependents("cc"), members[1]
            subject.remove(speaker, *joints)
            verb.replace(subject, speaker)
            subject.role, speaker.rights = "conj", [*joints, subject]
        return
    if subject.is_plural or subject.role == "expl":
        return
    carrier = verb.carrier
    is_changed = subject.party or subject.lemma == "team" or subject.source is not None
    if carrier.tag == "VBP" and (is_changed or subject.is_name or subject.owner):
        carrier.text, carrier.tag = third_person(carrier.lemma), "VBZ"
    elif carrier.lower == "were" and is_changed:
        carrier.text = "was"


def _join(words: list[Word], subject: Word | None, named: set[str] | None) -> str:
    """`named` gathers who has been named, and is None where names must always be given."""
    parts: list[str] = []
    after_they = False
    for word in words:
        text = word.text
        if word.party:
            text = _for_party(word, word.party, subject, named)
            after_they = text == "they"
        elif word.referent and not _is_about(subject, word.referent, word):
            text = _possessive(phrase(word.referent))
        elif after_they and word.is_verb:
            text, after_they = {"am": "are", "was": "were"}.get(text, text), False
        elif parts and word.role == "det":
            text = text if word.entity else word.lower
        parts.append(text if word.glued or not parts else f" {text}")
    return "".join(parts)


def _for_party(word: Word, name: str, subject: Word | None, named: set[str] | None) -> str:
    if named is not None and name in named:
        is_reflexive = word.lower.endswith(("self", "selves"))
        if is_reflexive or word.lower in {"me", "us"}:
            return "themselves" if is_reflexive else "them"
        return "their" if word.role == "poss" else "they"
    # "They" is clear only where it can mean nobody but the subject.
    is_main = word is subject or (
        subject is not None and word is subject.owner and subject.lemma in nouns.AIMS
    )
    if named is not None and is_main:
        named.add(name)
    return _possessive(name) if word.role == "poss" else name


def _is_about(subject: Word | None, referent: Word, pronoun: Word) -> bool:
    if subject is None or pronoun in subject.words():
        return False
    return name_of(subject) == name_of(referent)


def _possessive(name: str) -> str:
    return f"{name}'" if name.endswith("s") and name.split()[-1].islower() else f"{name}'s"
