"""What a noun phrase is, and the phrases that extraction makes up."""

from memories.extraction.parser.lexicon import foods, nouns, verbs
from memories.extraction.parser.tree import Word


def is_time(word: Word) -> bool:
    if word.lower == "pm":  # or a project manager
        return word.child("nummod") is not None
    if word.lemma in {"end", "start"}:
        whole = word.object_of("of")
        return whole is not None and is_time(whole)
    if word.lemma in nouns.TIMES:
        return word.entity != "PERSON" or word.lower in nouns.WEEKDAYS
    return word.text[0].isdigit() and (word.entity in {"DATE", "TIME"} or word.role == "pobj")


def action_of(verb: Word) -> Word:
    """The verb that carries the meaning: "visit" in "am going to visit"."""
    inner = verb.child("xcomp")
    if inner and inner.is_verb and verb.lemma not in verbs.ATTITUDES and not verb.child("dobj"):
        return action_of(inner)
    return verb


def given_name(noun: Word) -> Word | None:
    """The name in "my sister Ana" or "a dog called Max"."""
    for child in noun.rights:
        if child.role == "appos" and child.is_name and (not noun.is_name or noun.owner):
            return child
        if child.role in {"acl", "relcl"} and child.lemma in verbs.NAMING:
            return child.child("oprd", "dobj", "attr")
    return None


def label(noun: Word) -> str:
    """A noun with the words that make it a term: "phone number", "favourite colour"."""
    modifiers = [word.lower for word in noun.lefts if word.role in {"compound", "amod", "nmod"}]
    words = [*(word for word in modifiers if word not in {"current", "new"}), noun.lemma]
    topic = noun.object_of("of") if noun.lemma == "date" else None
    return " ".join([*words, "of", topic.lower] if topic else words)


def conjuncts(first: Word) -> list[Word]:
    return [first, *(word for child in first.dependents("conj") for word in conjuncts(child))]


def alone(conjunct: Word, role: str | None = None) -> Word:
    """A copy without the other members of its list."""
    copy = conjunct.copy(role)
    copy.drop("conj", "cc", "preconj")
    copy.remove(*(child for child in copy.children if child.text == ","))
    return copy


def owned_by(owner: Word, noun: Word) -> Word:
    """From "I" and "a sister", "my sister"."""
    possessor, phrase = owner.copy("poss"), noun.copy()
    if not possessor.party:
        possessor.rights.append(Word("'s", "'s", "POS", "case", glued=True))
    phrase.drop("det", "nummod")
    phrase.lefts.insert(0, possessor)
    return phrase


def definite(noun: Word, verb: Word) -> Word | None:
    """How a later sentence would refer to the noun, if it can do so unmistakably."""
    phrase = alone(noun)
    name = given_name(phrase)
    phrase.drop("relcl", "acl", "advmod")
    if phrase.is_name or phrase.owner:
        phrase.remove(*(word for word in phrase.dependents("appos") if word is not name))
        return phrase
    if name:
        name = alone(name)
        name.entity = nouns.TYPES.get(noun.lemma, name.entity)
        return name
    if phrase.determiner == "the" or noun is verb.subject:
        return phrase
    if noun.role == "dobj" and verb.lemma in verbs.ACQUIRING and verb.subject:
        phrase.drop("prep")
        return owned_by(alone(verb.subject), phrase)
    is_kind = noun.lemma in foods.FOODS or noun.lower in nouns.PASTIMES
    return phrase if is_kind and not phrase.children else None


def copula(subject: Word, complement: Word) -> Word:
    text, tag = ("are", "VBP") if subject.is_plural else ("is", "VBZ")
    return Word(
        text, "be", tag, "ROOT", lefts=[subject.copy("nsubj")], rights=[complement.copy("attr")]
    )
