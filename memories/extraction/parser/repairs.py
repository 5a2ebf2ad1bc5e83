"""Mending the mistakes that a small parser makes again and again."""

from memories.extraction.parser import capitals
from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.lexicon import foods, nouns, verbs, word_set
from memories.extraction.parser.tree import NOUN_MODIFIERS, Word
from memories.extraction.parser.verb_repairs import make_verb, settle_tense, true_root

_OBJECTS = ("dobj", "pobj", "attr")
_COMMUTING = word_set("bike commute cycle drive ride walk")
_PARTICLES = word_set("in off on out up")


def repaired(root: Word, dictionary: Dictionary) -> Word:
    root = true_root(root, dictionary)
    settle_tense(root, dictionary)
    _drop_empty_subject(root)
    for head, word in list(root.links()):
        if word in head.children:
            _rejoin(root, head, word, dictionary)
            _relabel(head, word, dictionary)
            capitals.restore_capital(root, head, word, dictionary)
    _join_doubles(root)
    for _, word in list(root.links()):
        _separate_name(word)
    capitals.drop_sentence_capital(root.words()[0], dictionary)
    return root


def _join_doubles(verb: Word) -> None:
    """A second subject or object belongs with the words before it: "our dog Pip", "team chat"."""
    subjects = verb.dependents("nsubj")
    if len(subjects) == 2 and subjects[0].lemma in nouns.NAME_BEARERS and subjects[1].is_name:
        verb.remove(subjects[1])
        subjects[1].role = "appos"
        subjects[0].rights.append(subjects[1])
    objects = verb.dependents("dobj")
    if len(objects) != 2 or objects[1] not in verb.rights[1:]:
        return
    second, link = objects[1], verb.rights[verb.rights.index(objects[1]) - 1]
    if link.tag != "IN":
        return
    first = link.child("pobj")
    if first and (first.rights or second.lefts):
        return
    verb.remove(second)
    if first:
        second.lefts, first.lefts, first.role = [*first.lefts, first], [], "compound"
    link.role, link.rights, second.role = "prep", [second], "pobj"


def _rejoin(root: Word, head: Word, word: Word, dictionary: Dictionary) -> None:
    """Mend what "and" joins."""
    if word.role == "advmod" and word.text.istitle() and word.child("cc") and head.subject:
        second = head.subject  # "Raj and Mei", with Raj taken for an adverb
        head.remove(second)
        word.role, word.tag, second.role = second.role, "NNP", "conj"
        word.rights.append(second)
    elif word.role == "dep" and not word.is_verb and word in head.rights[1:]:
        last = head.rights[head.rights.index(word) - 1].words()[-1]
        if last.role == "conj":  # a stray word ends the list's last member: "a little Italian"
            head.remove(word)
            last.rights.append(word)
    elif word.role != "conj":
        return
    elif head.is_verb:
        _settle_conjunct(head, word, dictionary)
    elif _is_second_predicate(root, head, word):
        head.remove(word, *head.dependents("cc"))
        root.rights.append(word)
        make_verb(word, dictionary)
    elif head.role == "pobj":
        _settle_gapping(root, head, word)


def _relabel(head: Word, word: Word, dictionary: Dictionary) -> None:
    if word.lower == "work" and head.lemma in _COMMUTING and (link := word.child("aux")):
        word.remove(link)  # "I cycle to work"
        head.replace(word, link)
        link.role, link.tag, link.rights = "prep", "IN", [word]
        word.role, word.tag = "pobj", "NN"
        head.rights += word.rights
        word.rights = []
    elif word.lower in foods.FOODS and word in head.rights[:1] and _is_misread_object(head, word):
        word.role, word.tag = "dobj", "NN"
    elif word.role == "ccomp" and head.lemma in {"have", "need", "want"} and _is_bare(word):
        _as_object(head, word)
    elif _is_literal_value(head, word, dictionary):
        word.role, word.tag = "attr", "NN"
    elif word.is_verb and word.role in {"xcomp", "ccomp", "advcl", "acomp"} and not word.lefts:
        if not dictionary.is_verb(word.lower) and not dictionary.verb_behind(word.lower):
            word.role, word.tag = "dobj", "NN"
    elif word.lower == "never" or (word.lower == "longer" and word.child("neg", "advmod")):
        word.role = "neg"
    elif word.role == "compound" and not head.child("poss") and (owner := word.child("poss")):
        word.remove(owner)
        head.lefts.insert(0, owner)
    elif word.role == "prep" and head.is_verb and not word.children and word.lower in _PARTICLES:
        word.role = "prt"
    elif word.role == "appos" and word.lower in {"all", "both"}:
        head.remove(word)


def _is_misread_object(verb: Word, word: Word) -> bool:
    """As "gluten" is, for a participle, in "I avoid gluten"."""
    is_object = verb.is_verb and verb.lemma != "be" and not verb.child("dobj")
    return is_object and not word.is_noun and not word.lefts and word.role != "conj"


def _is_bare(clause: Word) -> bool:
    subject = clause.subject
    is_of_thing = subject is not None and subject.is_noun and clause.lefts == [subject]
    return is_of_thing and clause.tag in {"VBD", "VBZ"} and clause.lemma not in {"be", "have"}


def _as_object(verb: Word, clause: Word) -> None:
    """No clause follows "want" in "I want email updates", or "have" in "I have it turned on"."""
    if clause.tag == "VBD":
        clause.tag = "VBN"
    elif verb.lemma != "have":
        clause.lefts[0].role, clause.role, clause.tag = "compound", "dobj", "NNS"


def _is_literal_value(head: Word, word: Word, dictionary: Dictionary) -> bool:
    """An address, a code or a name after "is", which the tagger can only guess at."""
    if head.lemma != "be" or word not in head.rights[:1] or word.children:
        return False
    if word.role == "neg" or (word.role == "acomp" and word.text.replace("-", "").isalpha()):
        return False
    is_misread = not word.is_noun or word.role == "punct"
    return is_misread and any(map(str.isalpha, word.text)) and not dictionary.knows(word.lower)


def _settle_conjunct(verb: Word, word: Word, dictionary: Dictionary) -> None:
    """What is joined to a verb is another verb, or else belongs with the last object."""
    if word.rights and not word.is_verb and not word.dependents(*NOUN_MODIFIERS):
        make_verb(word, dictionary)
    is_bare = not word.children and word.lemma not in verbs.COMMON and word.tag in {"VB", "VBP"}
    if word.is_verb and not is_bare:
        settle_tense(word, dictionary)
        return
    before = verb.rights[: verb.rights.index(word)]
    roles = ("acomp", "attr") if word.tag == "JJ" else _OBJECTS
    objects = [last for child in before for last in child.words() if last.role in roles]
    if objects and not word.subject:
        joints = verb.dependents("cc")
        verb.remove(word, *joints)
        objects[-1].rights += [*joints, word]
        word.tag = "NN" if word.is_verb else word.tag
        _settle_gapping(verb, objects[-1], word)


def _settle_gapping(verb: Word, noun: Word, second: Word) -> None:
    """In "use Jira for tickets and Slack for chat", Slack goes with Jira."""
    direct, prepositions = verb.child("dobj"), verb.dependents("prep")
    link = next((word for word in prepositions if noun in word.rights), None)
    if direct is None or link is None:
        return
    candidates = [*second.dependents("prep"), *prepositions[prepositions.index(link) + 1 :]]
    echo = next((word for word in candidates if word.lower == link.lower), None)
    if echo is None:
        return
    joints = noun.dependents("cc")
    noun.remove(second, *joints)
    verb.remove(link, echo)
    second.remove(echo)
    second.rights.append(echo)
    direct.rights += [link, *joints, second]


def _is_second_predicate(root: Word, head: Word, word: Word) -> bool:
    """As in "I live in Oslo and work at Acme", where "work" has been joined to "Oslo"."""
    if head.role not in _OBJECTS or word.lefts or not root.is_present:
        return False
    preposition = word.child("prep")
    agrees = word.lower.endswith("s") == (root.carrier.tag == "VBZ")
    phrase = f"{word.lemma} {preposition.lower}" if preposition else ""
    return agrees and word.lemma in verbs.COMMON and phrase in verbs.RELATIONS


def _separate_name(name: Word) -> None:
    """In "my colleague Ravi" the head is the colleague, whichever the parser chose."""
    role = next((word for word in name.lefts if word.lemma in nouns.NAME_BEARERS), None)
    if not (name.is_name and name.owner and role and role.text.islower()):
        return
    position = name.lefts.index(role)
    given = Word(
        name.text, name.lemma, name.tag, "appos", name.entity, lefts=name.lefts[position + 1 :]
    )
    name.text, name.lemma, name.tag, name.entity = role.text, role.lemma, "NN", ""
    name.lefts, name.rights = name.lefts[:position] + role.lefts, [given, *name.rights]


def _drop_empty_subject(verb: Word) -> None:
    """From "It is my birthday tomorrow", "My birthday is tomorrow"."""
    subject, occasion = verb.subject, verb.child("attr")
    if subject is None or occasion is None or subject.lower != "it":
        return
    if occasion.owner and occasion.lemma in nouns.YEARLY:
        when = occasion.dependents("npadvmod", "prep")
        occasion.remove(*when)
        verb.remove(occasion)
        verb.rights[:0] = when
        verb.replace(subject, occasion)
