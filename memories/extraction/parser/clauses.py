"""From a sentence's tree to the simple clauses that it asserts, each with its own subject."""

from collections.abc import Iterator

from memories.extraction.parser import phrases
from memories.extraction.parser.lexicon import chatter, nouns, verbs, word_set
from memories.extraction.parser.tree import AUXILIARIES, SUBJECTS, Word

# A clause after one of these is asserted beside the main one.
_ASSERTING_LINKS = word_set("although as because since so though whereas")
_RELATIVE_PRONOUNS = word_set("that which who")
_LISTED = ("dobj", "pobj", "attr", "acomp", "xcomp")
_LONGEST_LIST = 12


def clauses(verb: Word) -> Iterator[Word]:
    """Takes the tree apart as it goes."""
    for side_clause in _side_clauses(verb):
        verb.remove(side_clause)
        side_clause.drop("mark")
        if side_clause.subject:
            yield from clauses(side_clause)
    following = [word for word in verb.dependents("conj") if word.is_verb]
    is_choice = any(word.lower == "or" for word in verb.dependents("cc"))
    is_reported = any(word.lemma in chatter.TALKING for word in verb.dependents("parataxis"))
    if is_reported or (following and is_choice and not verb.child("neg")):
        return
    for sibling in following:
        _share(verb, sibling, negation=is_choice)
    verb.drop("conj", "cc")
    embedded = verb.child("ccomp")
    if embedded and embedded.is_finite and verb.lemma not in {"imply", "mean"}:
        if verb.lemma not in verbs.FACTIVE or verb.child("neg") or is_doubtful(verb):
            return
        embedded.drop("mark")
        yield from clauses(embedded)
    elif _is_declarative(verb):
        asides = [*_roles(verb), *_asides(verb)]
        for clause in _per_subject(verb):
            yield from _per_object(clause)
        for aside in asides:
            yield from clauses(aside)
    for sibling in following:
        yield from clauses(sibling)


def is_doubtful(verb: Word) -> bool:
    """Whether what "and" joins to the clause is unasserted too."""
    if any(word.lower in chatter.DOUBTFUL_MODALS for word in verb.dependents("aux")):
        return True
    reports = verb.child("ccomp") is not None and verb.lemma not in verbs.FACTIVE
    return reports or (verb.tag == "VB" and verb.subject is None)


def _is_declarative(verb: Word) -> bool:
    subject = verb.subject
    if verb.child("expl"):
        return verb.lemma == "be" and verb.child("attr") is not None
    if subject is None or subject not in verb.lefts or not verb.is_verb or not verb.is_finite:
        return False
    before_subject = verb.lefts[: verb.lefts.index(subject)]
    return not any(word.role in AUXILIARIES or word.tag[0] == "W" for word in before_subject)


def _side_clauses(verb: Word) -> Iterator[Word]:
    for child in verb.children:
        link = child.child("mark")
        if child.role == "advcl" and link and link.lower in _ASSERTING_LINKS:
            if link.lower != "since" or not child.is_past:  # else it tells the time
                yield child
        elif child.role == "ccomp" and child in verb.lefts:
            # Two sentences with a comma between, unless it is "..., she says".
            if verb.lemma not in chatter.TALKING:
                yield child
        elif child.role == "advcl" and child.subject and child.subject.lower == "which":
            yield child


def _share(first: Word, second: Word, *, negation: bool) -> None:
    """Give a joined verb the subject, auxiliaries and opening date that it leaves out."""
    if second.subject or not first.subject:
        return
    roles = [*SUBJECTS, "npadvmod"]
    if second.carrier is second:
        has_same_form = first.carrier is not first and second.tag == first.tag
        if has_same_form and (negation or first.carrier.lemma != "do"):
            roles += [*AUXILIARIES, "neg"] if negation else AUXILIARIES
        elif first.lemma == "be" and (second.tag == "VBG" or second.lower in verbs.CIRCUMSTANCES):
            second.lefts.insert(0, Word(first.text, "be", first.tag, "aux"))
        elif second.tag in {"VB", "VBN"}:
            second.tag = "VBD" if second.tag == "VBN" or first.tag == "VBD" else "VBP"
    second.lefts[:0] = [word.copy() for word in first.lefts if word.role in roles]
    if first.lemma == "bear" and second.lemma == "raise" and not first.child("prep"):
        first.rights[:0] = [word.copy() for word in second.dependents("prep")]


def _roles(verb: Word) -> Iterator[Word]:
    """As in "As a vegetarian, I never eat fish"."""
    for link in verb.lefts:
        role = link.child("pobj")
        if link.lower == "as" and role and role.determiner in {"a", "an"} and verb.subject:
            verb.remove(link)
            if verb.subject.party and not verb.is_past:
                yield phrases.copula(verb.subject, role)


def _asides(verb: Word) -> Iterator[Word]:
    """Cut out relative clauses and appositions that add a claim, and give them as clauses."""
    for _, noun in list(verb.links()):
        if not noun.is_noun:
            continue
        for child in noun.dependents("relcl", "appos"):
            if child.role == "appos":
                yield from _from_apposition(verb, noun, child)
            elif child.lemma not in verbs.NAMING:
                yield from _from_relative(verb, noun, child)


def _from_apposition(verb: Word, noun: Word, other: Word) -> Iterator[Word]:
    if not noun.is_name or noun.owner or not (other.determiner or other.owner):
        return
    noun.remove(other)
    is_speaker = noun.role == "attr" and verb.subject is not None and verb.subject.party
    yield phrases.copula(
        verb.subject if verb.subject and is_speaker else phrases.alone(noun), other
    )


def _from_relative(verb: Word, noun: Word, relative: Word) -> Iterator[Word]:
    subject = relative.subject
    is_about_noun = subject is not None and subject.lower in _RELATIVE_PRONOUNS
    is_set_off = noun.is_name or any(word.text == "," for word in noun.rights)
    is_relation = noun.lemma in nouns.ACQUAINTANCES and noun.determiner != "the"
    if not (is_set_off or (is_about_noun and is_relation)):
        return
    noun.remove(relative)
    if subject and is_about_noun:
        antecedent = verb.subject if noun.role == "attr" else phrases.definite(noun, verb)
        if antecedent and not phrases.is_time(noun):
            relative.replace(subject, antecedent.copy())
            yield relative
    elif relative.lefts and relative.lefts[0].lower == "where":
        del relative.lefts[0]
        yield relative


def _per_subject(verb: Word) -> Iterator[Word]:
    subject = verb.subject
    members = phrases.conjuncts(subject) if subject else []
    complement = verb.child("attr", "acomp", "dobj")
    is_joint = (
        verb.lemma in verbs.COLLECTIVE
        or verb.lemma == "be"
        or any(word.party for word in members)
        or any(word.lower in {"together", "each"} for word in verb.words())
        or (complement is not None and complement.lemma in nouns.MARITAL_STATES)
    )
    if subject is None or is_joint or not _is_list(members, negated=False):
        yield verb
        return
    for member in members:
        clause = verb.copy()
        clause.lefts[verb.lefts.index(subject)] = _member(subject, member)
        yield clause


def _per_object(verb: Word) -> Iterator[Word]:
    negated = verb.child("neg") is not None
    for position, (_, first) in enumerate(verb.links()):
        if first.role not in _LISTED or not first.child("conj"):
            continue
        members = phrases.conjuncts(first)
        if not _is_list(members, negated=negated) or not _is_said_of_each(verb, first):
            continue
        for member in members:
            clause = verb.copy()
            head, place = list(clause.links())[position]
            head.replace(place, _member(first, member))
            yield clause
        return
    yield verb


def _is_list(members: list[Word], *, negated: bool) -> bool:
    joints = {word.lower for member in members for word in member.dependents("cc")}
    return (
        1 < len(members) <= _LONGEST_LIST
        and joints <= ({"and", "or", "nor"} if negated else {"and"})
        and " ".join(member.lemma for member in members) not in nouns.FIXED_PAIRS
        and not any(phrases.is_time(member) or member.tag == "CD" for member in members)
        and not all(member.entity == "WORK_OF_ART" for member in members)
    )


def _is_said_of_each(verb: Word, first: Word) -> bool:
    if verb.lemma in {"comprise", "consist"}:
        return False
    subject = verb.subject
    if verb.lemma == "be" and first.role == "attr" and subject and subject.is_plural:
        return False  # "My cats are Tom and Tilly"
    return not any(
        first in word.words()
        for _, word in verb.links()
        if word.lower == "between" or word.role in {*SUBJECTS, "advcl", "relcl", "acl"}
    )


def _member(first: Word, member: Word) -> Word:
    """One of a list, with the "my" or "to" that only the first had."""
    copy = phrases.alone(member, first.role)
    if member is not first and not member.is_name and not member.child("det", "poss", "nummod"):
        shared = first.dependents("poss", "aux")
        shared += [word for word in first.dependents("det") if word.lower in {"the", "no"}]
        copy.lefts[:0] = [] if member.child("aux") else [word.copy() for word in shared]
    return copy
