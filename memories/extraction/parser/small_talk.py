"""Telling what is worth remembering from moods, opinions and talk about the conversation."""

from memories.extraction.parser import lasting, phrases
from memories.extraction.parser.lexicon import (
    chatter,
    foods,
    nouns,
    sentiments,
    topics,
    verbs,
    word_set,
)
from memories.extraction.parser.specifics import is_specific, is_vague
from memories.extraction.parser.tree import Word

_COMPLEMENTS = ("dobj", "attr", "acomp", "oprd")
_COMPLETE_ALONE = word_set("""
    crash die divorce drink drive exercise expire fail gamble graduate marry meditate move resign
    retire smoke snore swim vape vote
""")
_INCOMPLETE_ALONE = word_set("be do finish get go have quit see stop try win")
_GENERAL_TRUTHS = (frozenset(verbs.RELATIONS) | frozenset(verbs.CONVERSES)) - word_set("""
    be_at be_in become create get have know learn like love make mean play
""")
_AFFECTING = word_set("bring get give help keep make show teach")
_ABOUT = ("about", "at", "by", "in", "of")
_FEELINGS = sentiments.CONTENT | sentiments.DISCONTENT | {"confident", "worried"}
_PARTIES = word_set("board boss client customer investor manager stakeholder team user")
_NOTABLE = nouns.OCCUPATIONS | {"fan", "friend"}
_LEISURE = word_set("art food music sport")
_ARRANGEMENTS = word_set("diet keto paleo leave plan relationship subscription tier trial")
_PURSUITS = nouns.PASTIMES | nouns.AILMENTS | word_set("course degree master phd")


def is_small_talk(verb: Word) -> bool:
    subject = verb.subject or verb.child("attr")
    action = phrases.action_of(verb)
    if subject is None or _has_inner_question(verb, action):
        return True
    if lasting.is_lasting(verb, subject):
        return False
    if verb.lemma in chatter.IMPRESSIONS:
        return True
    if _is_taste(verb) or _is_standing(verb, subject) or _is_verdict(verb, subject):
        return False
    is_habit = action is not verb and verb.lemma in {"learn", "quit", "start", "stop", "use"}
    if (
        (_is_empty(action) and not (is_habit and not action.rights))
        or _is_opinion(action, subject)
        or _is_effect_on_speaker(action, subject)
    ):
        return True
    if any(word.party for word in phrases.conjuncts(subject)):
        return _is_passing(verb, action, subject)
    return not _is_worth_describing(subject, verb)


def _is_taste(verb: Word) -> bool:
    """As in "I prefer short answers", where the noun alone would be too vague, or a favourite."""
    if (label := verb.child("attr")) and verb.subject and not is_vague(verb.subject):
        said = label.words()
        return any(word.lower in nouns.FAVOURITE for word in said) and any(w.party for w in said)
    target = verb.child("dobj")
    if verb.lemma not in verbs.ATTITUDES or target is None or target.determiner:
        return False
    qualities = [word for word in target.dependents("amod") if word.lower not in chatter.OPINIONS]
    return bool(qualities) and target.is_plural


def _is_standing(verb: Word, subject: Word) -> bool:
    """As in "The migration is in progress"."""
    is_known = subject.determiner == "the" or subject.child("compound", "amod") is not None
    if not is_known or not subject.is_noun or is_vague(subject):
        return False
    said = [verb, *verb.words_after()][:4]
    is_state = verb.carrier.lemma == "be" or verb.lemma == "arrive"
    return is_state and any(w.lower in chatter.STANDINGS and w.role != "prep" for w in said)


def _is_verdict(verb: Word, subject: Word) -> bool:
    """As in "I am happy with the service", which outlasts a mood."""
    feeling = verb.child("acomp") or verb
    is_ours = subject.party or subject.lemma in _PARTIES
    if not is_ours or feeling.lower not in _FEELINGS:
        return False
    target = feeling.object_of("with") or verb.object_of("with")
    if target is None and not verb.is_past:
        target = feeling.object_of(*_ABOUT) or verb.object_of(*_ABOUT)
        if target is None or not (
            target.lemma in topics.BUSINESS
            or topics.TOPICS.get(target.lemma) in {"technology", "work"}
        ):
            return False
    return target is not None and target.is_noun and not is_vague(target)


def _has_name(verb: Word) -> bool:
    return any(word.is_name for word in verb.words())


def _mentions(verb: Word, lemmas: frozenset[str]) -> bool:
    return any(word.lemma in lemmas for word in verb.words_after())


def _concerns_health(verb: Word) -> bool:
    return any(topics.TOPICS.get(word.lemma) in {"allergy", "health"} for word in verb.words())


def _is_dated(verb: Word) -> bool:
    return any(phrases.is_time(word) and word.lemma != "time" for word in verb.words())


def _has_inner_question(verb: Word, action: Word) -> bool:
    if action.lemma in {"learn", "know"} and action.child("xcomp"):
        return False  # "I know how to weld"
    return any(word.lower in {"how", "what", "whatever", "why"} for word in verb.words())


def _is_empty(action: Word) -> bool:
    """Whether the predicate has nothing to it: "I did", "I learned a lot"."""
    if complement := action.child(*_COMPLEMENTS):
        is_spell = complement.lemma in {"day", "night", "time", "week", "weekend", "while"}
        if is_spell and action.lemma in {"be", "have"}:
            return not complement.child("nummod", "compound")
        return is_vague(complement) and not _is_practice(action)
    objects = [
        word
        for word in action.words()
        if word.role in {"pobj", "pcomp"} and not phrases.is_time(word)
    ]
    if objects and not (objects[0].lemma == "life" and action.child("neg")):  # "never in my life"
        return is_vague(objects[0])
    if action.lemma in _COMPLETE_ALONE or topics.TOPICS.get(action.lemma) in _LEISURE:
        return False
    if action.lemma in {"break", "split"} and action.child("prt"):
        return False
    if action.lemma in _INCOMPLETE_ALONE and action.subject and action.subject.party:
        return not action.child("xcomp", "ccomp", "prt")
    is_described = action.subject is not None and not action.subject.party
    if is_described and action.lemma in {"arrive", "pass", "work"}:
        return False
    if is_described and (action.child("neg", "prt", "auxpass", "advmod") or action.tag == "VBG"):
        return action.lemma == "do"
    is_placed = any(word.lower in chatter.MANNERS for word in action.dependents("advmod"))
    return not (is_placed or action.child("prep", "xcomp", "ccomp", "npadvmod", "advcl"))


def _is_practice(action: Word) -> bool:
    """As in "We host everything on Heroku", where what follows the object is the point."""
    if action.lemma in chatter.LIGHT_VERBS - {"do", "keep"} or action.lemma in {
        "be",
        "get",
        "have",
    }:
        return False
    thing = action.child("dobj")
    if thing is None or thing.lemma not in {"all", "everything", "news", "nothing"}:
        return False
    return is_specific(*action.rights)


def _is_effect_on_speaker(action: Word, subject: Word) -> bool:
    """As in "Music keeps me going". An effect on their health does matter."""
    affected = action.child("ccomp", "dative", "dobj")
    if action.lemma not in _AFFECTING or subject.party or affected is None:
        return False
    if not (affected.subject or affected).party or subject.lemma in nouns.ACQUAINTANCES:
        return False
    return not _concerns_health(action) and subject.lemma not in foods.FOODS


def _is_opinion(action: Word, subject: Word) -> bool:
    complement = action.child("acomp", "attr", "oprd")
    if complement is None:
        is_feeling = action.lower in chatter.MOODS or action.lower in chatter.OPINIONS
        return is_feeling and action.tag in {"VBN", "VBG"} and action.lemma != "move"
    word = "" if complement.determiner else complement.lower
    if complement.object_of("at") and word in {"good", "bad", "great", "terrible"}:
        return False
    if complement.object_of("of") and word in {"afraid", "scared", "terrified"}:
        return False
    if word in {"available", "busy", "free", "off"} and action.object_of("on", "until"):
        return False
    if word in chatter.OPINIONS:
        return True
    if word in chatter.MOODS:
        is_person = subject.party or subject.lemma in nouns.ACQUAINTANCES
        return bool(is_person or subject.entity == "PERSON") or word not in chatter.STATUSES
    if complement.lemma == "fan" and not complement.child("compound", "prep"):
        return True
    is_praised = any(word.lower in chatter.OPINIONS for word in complement.dependents("amod"))
    return is_praised and complement.lemma not in _NOTABLE


def _is_passing(verb: Word, action: Word, subject: Word) -> bool:
    """For what speakers say of themselves."""
    if verb.lemma in chatter.TALKING or action.lemma in chatter.TALKING:
        is_due = verb.lower == "expecting" and _mentions(verb, nouns.KIN)
        return not is_due and not (verb.lower == "agreed" and action is not verb)
    if verb.lemma == "be":
        return _is_passing_state(verb, subject)
    if verb.lemma == "look":
        if any(word.lower == "always" for word in verb.lefts):
            return False
        return verb.object_of("after") is None
    if verb.lemma == "miss":
        return verb.tag != "VBD"
    if verb.carrier.lower == "must" or (verb.lemma in {"have", "need"} and action is not verb):
        return action.lemma in chatter.LIGHT_VERBS or not (
            _is_dated(verb) or action.lemma == "avoid"
        )
    if verb.lemma == "need":  # a request, unless it is a standing need
        return not _concerns_health(verb) and not (verb.child("neg") and is_specific(*verb.rights))
    if verb.carrier.lower == "will" or (verb.lower == "going" and action is not verb):
        is_arranged = _is_dated(verb) and action.lemma not in chatter.LIGHT_VERBS
        return not is_arranged and not _has_name(verb)
    return _is_compliment(verb) or _is_momentary(verb) or _is_slight(verb, action)


def _is_passing_state(verb: Word, subject: Word) -> bool:
    if any(word.lower in {"about", "like"} for word in verb.rights):
        return True
    if verb.child(*_COMPLEMENTS):
        # What "we" are is not what the speaker is.
        return subject.lower == "we" and verb.child("attr") is not None
    is_enrolled = _mentions(verb, _ARRANGEMENTS) or any(w.role == "compound" for w in verb.words())
    return not (is_enrolled or is_specific(*verb.rights) or verb.object_of("from", "into"))


def _is_compliment(verb: Word) -> bool:
    """As in "I love the colours", of something that the listener has shown."""
    target = verb.child("dobj")
    if verb.lemma not in verbs.LIKING - {"prefer"} or target is None or target.determiner != "the":
        return False
    return not is_specific(target) and not target.child("prep", "compound")


def _is_momentary(verb: Word) -> bool:
    if verb.tag != "VBG" or _has_name(verb) or _is_dated(verb):
        return False
    if not verb.child("dobj", "prep", "xcomp"):
        return True
    is_lasting = (
        verb.lemma in verbs.UNDERTAKINGS or verb.lemma == "try" or _mentions(verb, _PURSUITS)
    )
    return verb.carrier.lemma == "be" and not is_lasting


def _is_slight(verb: Word, action: Word) -> bool:
    if verb.child("neg") and verb.carrier.tag == "VBP" and action.lemma in {"do", "keep", "listen"}:
        return False  # "I do not do mornings"
    if action.lemma not in chatter.LIGHT_VERBS and verb.lemma not in {"keep", "try"}:
        return False
    return not is_specific(*verb.rights) and not _is_dated(verb)


def _is_worth_describing(subject: Word, verb: Word) -> bool:
    says_something_specific = is_specific(*verb.rights)
    if subject.lemma in nouns.TIMES and not subject.child("compound", "poss"):
        return says_something_specific and any(word.party for word in verb.words())
    if subject.lower in {"everybody", "everyone"} and subject.rights:  # "everyone on the team"
        return is_specific(subject) and says_something_specific
    if is_vague(subject) or not (subject.is_noun or subject.tag == "VBG" or subject.owner):
        is_counted = subject.tag == "CD" and subject.object_of("of") is not None
        return is_counted and says_something_specific
    if verb.child("expl"):
        return any(word.is_name or word.tag == "CD" or word.owner for word in verb.words())
    if subject.is_name or subject.owner:
        return (
            subject.lemma not in {"brain", "head"}
            or bool(subject.rights)
            or says_something_specific
        )
    is_about_health = any(word.lemma in nouns.AILMENTS for word in verb.words()) or (
        subject.lemma in foods.FOODS and verb.lemma in {"give", "upset"}
    )
    if is_about_health or _states_relation(verb) or _is_definition(verb, subject):
        return True
    if subject.determiner == "the":
        is_known = subject.lemma in nouns.ATTRIBUTES or subject.child("compound") is not None
        return is_known or says_something_specific or is_specific(subject)
    is_measured = any(word.is_name or word.tag == "CD" for word in verb.words())
    is_routine = _is_dated(verb) and (is_specific(subject) or verb.child("auxpass") is not None)
    is_rule = verb.carrier.lower == "must" or verb.lemma == "need"
    is_preferred = any(word.lower in nouns.FAVOURITE | nouns.HOBBIES for word in verb.words())
    is_compound = subject.child("compound") is not None and is_specific(subject)
    if is_compound and not verb.is_past and says_something_specific:
        return True
    return is_measured or is_routine or is_preferred or (is_rule and is_specific(verb))


def _states_relation(verb: Word) -> bool:
    head = verb.child("attr", "acomp") or verb
    keys = [head.lemma, *(f"{head.lemma} {word.lower}" for word in head.dependents("prep"))]
    is_ordered = verb.object_of("before", "after", "during", "because") is not None
    return is_ordered or not _GENERAL_TRUTHS.isdisjoint(keys)


def _is_definition(verb: Word, subject: Word) -> bool:
    kind = verb.child("attr")
    if kind is None or subject.tag == "VBG" or subject.determiner == "the":
        return False
    return kind.determiner in {"a", "an"} and not kind.rights and subject.lemma not in nouns.KIN
