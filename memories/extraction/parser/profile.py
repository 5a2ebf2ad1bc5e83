"""Where in the speaker's profile a clause belongs."""

from memories.extraction.contract import Facet, StatementKind
from memories.extraction.parser import phrases
from memories.extraction.parser.lexicon import nouns, topics, verbs, word_map, word_set
from memories.extraction.parser.phrases import action_of
from memories.extraction.parser.tree import Word

# By a verb, or the adjective or noun after "be", alone or with its preposition.
_FACETS = word_map(
    {
        Facet.INTEREST: """
            be_into collect fan follow interested learn listen obsess obsessed passionate play
            practice practise read support volunteer watch
        """,
        Facet.SKILL: """
            certified code experience experienced expert familiar fluent good_at great_at proficient
            program skilled speak specialise specialize
        """,
        Facet.GOAL: """
            aim intend plan prepare_for save_for study_for train_for try want work_towards
        """,
        Facet.PREFERENCE: "drink eat fond keen stand",
    }
)
_SLOTS = word_map(
    {
        "home": "live_in live_at reside_in base_in move_to relocate_to settle_in locate_in",
        "employer": "work_at work_for employ_by employ_at job_at",
        "occupation": "work_as job_as",
        "birthplace": "bear_in",
        "origin": "be_from come_from",
        "name": "call name",
        "preferred name": "go_by",
        "age": "old",
        "height": "tall",
        "weight": "weigh",
    }
)
_LASTING_EVENTS = word_set("adopt diagnose graduate marry")


def place(verb: Word, kind: StatementKind) -> tuple[Facet | None, str | None]:
    """The facet, and the slot if the attribute has one value at a time."""
    subject = verb.subject
    if subject is None:
        return None, None
    if any(word.party for word in phrases.conjuncts(subject)):
        return _of_speaker(verb, kind)
    if verb.lemma not in {"be", *verbs.NAMING}:
        return None, None
    for noun in filter(None, (subject, verb.child("attr"))):
        if noun.owner and noun.owner.party and kind in {"fact", "evergreen", "foresight"}:
            return _of_belonging(noun, verb)
    return None, None


def _of_speaker(verb: Word, kind: StatementKind) -> tuple[Facet | None, str | None]:
    action = action_of(verb)
    complement = action.child("attr", "acomp", "dobj", "xcomp")
    keys = [
        *_keys(verb),
        *_keys(action),
        *(_keys(complement) if action.lemma in {"be", "have"} else []),
    ]
    facet = next((_FACETS[key] for key in keys if key in _FACETS), None)
    if facet is Facet.GOAL and kind != "event":
        return facet, None
    slot = _slot(action, complement, keys)
    if kind == "foresight":
        return None, None
    if verb.is_past and kind != "evergreen":
        is_change = (
            action.lemma in {"move", "relocate", "settle", "join", "get"} or verb.lemma == "start"
        )
        if slot and is_change:
            return Facet.ATTRIBUTE, slot
        return (Facet.ATTRIBUTE if action.lemma in _LASTING_EVENTS else None), None
    if slot:
        return Facet.ATTRIBUTE, slot
    is_pastime = complement is not None and complement.lower in nouns.PASTIMES
    if verb.lemma in verbs.ATTITUDES:
        is_hobby = is_pastime and verb.lemma in {"enjoy", "love", "like"} and not verb.child("neg")
        return (Facet.INTEREST if is_hobby else Facet.PREFERENCE), None
    is_ability = not verb.child("neg") or not verb.rights or facet is not None
    if verb.carrier.lower == "can" and facet is not Facet.PREFERENCE and is_ability:
        return Facet.SKILL, None
    if complement and action.lemma in {"play", "know"}:
        is_skill = complement.lemma in nouns.INSTRUMENTS or action.lemma == "know"
        return (Facet.SKILL if is_skill else Facet.INTEREST), None
    if facet:
        return facet, None
    is_pastime = is_pastime or (action.lower in nouns.PASTIMES and complement is None)
    if is_pastime or topics.TOPICS.get(action.lemma) == "sport":
        return Facet.INTEREST, None
    return (None if kind == "event" else Facet.ATTRIBUTE), None


def _keys(head: Word | None) -> list[str]:
    if head is None:
        return []
    links = [word.lower for word in head.dependents("prep", "agent") if _has_object(word)]
    return [*(f"{head.lemma} {link}" for link in links), head.lemma]


def _has_object(preposition: Word) -> bool:
    target = preposition.child("pobj", "pcomp")
    return target is not None and not phrases.is_time(target)


def _slot(action: Word, complement: Word | None, keys: list[str]) -> str | None:
    if slot := next((_SLOTS[key] for key in keys if key in _SLOTS), None):
        return slot if slot != "name" or action.child("auxpass") else None
    if action.lower in nouns.MARITAL_STATES:
        return "marital status"
    if action.lemma == "bear":
        return "birthday" if any(w.lower in nouns.MONTHS for w in action.words()) else "birth year"
    if complement is None:
        return None
    if action.lemma in {"get", "start"} and complement.lemma == "job":
        return "employer" if complement.object_of("at") or action.object_of("at") else None
    if action.lemma != "be":
        return None
    if complement.lemma in nouns.OCCUPATIONS:
        return "occupation"
    if complement.lower in nouns.DIETS - {"teetotal"}:
        return "diet"
    if complement.lower in nouns.MARITAL_STATES:
        return "marital status"
    return "age" if complement.tag == "CD" and complement.text.isdigit() else None


def _of_belonging(noun: Word, verb: Word) -> tuple[Facet | None, str | None]:
    first, _, rest = phrases.label(noun).partition(" ")
    if first in nouns.FAVOURITE:
        return (
            Facet.PREFERENCE,
            f"favourite {rest.replace('color', 'colour')}" if rest and not noun.is_plural else None,
        )
    if (noun.lemma in nouns.AIMS and noun.lemma != "plan") or (
        noun.lemma == "plan" and verb.child("xcomp")
    ):
        return Facet.GOAL, None
    if noun.lemma in nouns.HOBBIES:
        return Facet.INTEREST, None
    if noun.lemma == "skill":
        return Facet.SKILL, None
    value = verb.child("attr", "oprd") if noun is verb.subject else verb.subject
    is_named = value is not None and value.is_name and not phrases.given_name(noun)
    slot = nouns.SLOTS.get(phrases.label(noun))
    if slot and (is_named or slot not in {"manager", "employer"}):
        return Facet.ATTRIBUTE, slot
    if is_named and (noun.lemma in nouns.KIN or noun.lemma in nouns.ANIMALS):
        return Facet.ATTRIBUTE, "partner" if phrases.label(noun) in nouns.PARTNERS else None
    return None, None
