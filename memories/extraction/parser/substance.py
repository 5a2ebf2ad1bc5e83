"""Whether a clause is a plain claim that can be understood with nothing around it."""

from enum import StrEnum

from memories.extraction.parser import phrases, small_talk
from memories.extraction.parser.lexicon import chatter, nouns, sentiments, verbs
from memories.extraction.parser.specifics import is_specific
from memories.extraction.parser.tree import SUBJECTS, Word

# Longer clauses are seldom one claim, and seldom parsed rightly.
_LONGEST_CLAUSE = 32
_STANDING_ORDERS = frozenset({"account", "contract", "membership", "plan", "subscription"})


class Flaw(StrEnum):
    UNCERTAIN = "uncertain"
    UNRESOLVED = "unclear_reference"
    MISREAD = "unclear_grammar"
    SMALL_TALK = "small_talk"


def flaw(verb: Word) -> Flaw | None:
    links = list(verb.links())
    if _is_unreal(verb):
        return Flaw.UNCERTAIN
    if any(_is_unresolved(head, word) for head, word in links):
        return Flaw.UNRESOLVED
    if len(links) > _LONGEST_CLAUSE or _is_misread(verb, links):
        return Flaw.MISREAD
    return Flaw.SMALL_TALK if small_talk.is_small_talk(verb) else None


def _is_unreal(verb: Word) -> bool:
    modals = {word.lower for word in verb.words() if word.tag == "MD" and word.text != "May"}
    if modals & chatter.DOUBTFUL_MODALS or ("must" in modals and verb.child("attr")):
        return True
    action = phrases.action_of(verb)
    if any(_is_yet_to_happen(clause) for clause in verb.dependents("advcl")):
        return verb.carrier.lower == "will" or verb.tag == "VBG"
    if verb.lemma == "want" and verb.subject and verb.subject.party:
        is_lasting = action.lemma in verbs.STRIVING or _is_about_mailings(verb, action)
        return not (is_lasting or _is_settled_wish(verb, action)) or verb.tag == "VBD"
    if verb.lower in {"going", "planning", "about"} and action is not verb:
        return verb.is_past  # "I was going to"
    return any(word.lower in {"almost", "nearly"} for word in verb.lefts)


def _is_settled_wish(verb: Word, action: Word) -> bool:
    """A refusal, or a wish for a kind of thing. "I want a refund" is only a request."""
    thing = action.child("dobj")
    if verb.child("neg"):
        return is_specific(*verb.rights) or (action is verb and thing is not None)
    if thing is None:
        return action.lemma == "renew"
    is_offer = thing.lemma in chatter.MAILINGS or thing.lemma in {"insurance", "warranty"}
    is_taken_up = action is verb and is_offer and thing.determiner not in {"a", "an"}
    if action.lemma in {"cancel", "keep", "renew"} and thing.lemma in _STANDING_ORDERS:
        return True
    is_kind = thing.is_plural and not thing.determiner and is_specific(thing)
    return is_taken_up or (is_kind and (action is verb or thing.lemma in nouns.KIN))


def _is_about_mailings(verb: Word, action: Word) -> bool:
    """ "I do not want calls" lasts, while "I want to call Ana" is a passing wish."""
    is_received = action.lemma in {"get", "receive"} or action.child("auxpass") is not None
    is_mentioned = any(word.lemma in chatter.MAILINGS for word in verb.words())
    return is_mentioned and (is_received or (action is verb and verb.child("neg") is not None))


def _is_yet_to_happen(clause: Word) -> bool:
    return clause.words()[0].lower in {"once", "when"} and clause.is_present


def _is_unresolved(head: Word, word: Word) -> bool:
    if word.party or word.referent or word.is_name:
        return False
    if word.tag in {"PRP", "PRP$"}:
        return not word.lower.endswith(("self", "selves")) or word.lower.startswith("your")
    if word.role == "predet" and head.lower in sentiments.PRAISE | sentiments.SCORN:
        return False  # "such a chore"
    if word.lower not in chatter.POINTERS or word.role in {"mark", "expl"} or word.tag == "WDT":
        return False
    return not (word.lower in {"this", "these"} and phrases.is_time(head))


def _is_misread(verb: Word, links: list[tuple[Word, Word]]) -> bool:
    """Shapes that a sound parse does not have."""
    if len(verb.dependents(*SUBJECTS)) > 1 or len(verb.dependents("dobj", "attr")) > 1:
        return True
    if verb.subject and verb.subject.party and verb.subject.child("appos", "relcl", "prep"):
        return True
    last = verb.words()[-1]
    is_stranded = (
        last.role == "prep"
        and last.lower != "through"
        and not any(word.role == "relcl" for _, word in links)
    )
    if is_stranded or last.tag in {"CC", "DT", "PRP$", "TO", "WDT"}:
        return last.lower not in {"a", "each"}
    return any(
        (word.role == "cc" and not head.child("conj") and word.lower != "&")
        or (word.role in {"dep", "conj"} and word.is_finite and head.role != "relcl")
        for head, word in links
    )
