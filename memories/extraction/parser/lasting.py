"""Clauses that tell of a habit, a rule or how something stands, however plain the words."""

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

_JUDGEMENTS = sentiments.PRAISE | sentiments.SCORN
_UNEASE = sentiments.DISCONTENT | word_set("gag ill nauseous sick")
_UPSETTING = word_set(
    "creep freak gross annoy bore bother disgust frighten frustrate irritate scare stress terrify"
)
_DEVOTED = word_set("crazy fine keen mad nuts wild")
# In the simple present these still speak of the moment.
_OF_THE_MOMENT = (chatter.TALKING | chatter.IMPRESSIONS | chatter.LIGHT_VERBS) - word_set(
    "keep listen stay"
) | word_set("be care get go have like look love miss owe want")
# In the progressive these go on for longer than the conversation.
_GOING_ON = word_set("attend drop remove avoid cut support experience follow get receive wait")
_WHOLE_TEAM = word_set("everybody everyone nobody one")
_TURNS_OF_FORTUNE = word_set(
    "inform tell warn bill charge evict fire hire lay overcharge promote refund"
)
_OF_USE = word_set("clear correct difficult easy hard helpful useful wrong")
_TROUBLES = word_set("issue problem trouble")
_DAYS = nouns.WEEKDAYS | word_set("afternoon evening morning weekday weekend")
_PACE = word_set("budget call schedule track")


def is_lasting(verb: Word, subject: Word) -> bool:
    if verb.child("expl"):
        is_denied = subject.determiner == "no" and subject.child("compound") is not None
        is_notable = is_denied or _is_about_business(subject)
        return verb.is_present and not is_vague(subject) and is_notable
    if subject.party or (subject.lemma == "team" and subject.owner):
        return _is_habit(verb) or _is_situation(verb) or _is_judgement(verb)
    return _is_feeling(verb, subject) or _is_report(verb, subject)


def _is_about_business(*heads: Word) -> bool:
    return any(word.lemma in topics.BUSINESS for head in heads for word in head.words())


def _is_habit(verb: Word) -> bool:
    """As in "I keep bees", "I never travel" and "I have never been abroad"."""
    is_unable = verb.carrier.lower == "can" and verb.child("neg") is not None
    if not (verb.is_present or is_unable) or verb.tag == "VBG":
        return False
    if inner := verb.child("xcomp", "ccomp"):
        if is_unable and verb.lemma in {"bear", "stand"}:
            return inner.tag == "VBG"
        return (
            verb.lemma == "know"
            and [w.lower for w in inner.lefts] == ["how", "to"]
            and not inner.rights
        )
    said = verb.words_after()
    things = [word for word in said if word.is_noun]
    if things[1:] and things[0].lemma in {"bite", "drop", "word"}:  # "not a word of French"
        del things[0]
    if any(map(is_vague, things[:1])) and not things[0].child("amod"):
        return False
    denial = verb.child("neg")
    if verb.carrier is not verb and verb.carrier.lemma not in {"do", "can"}:
        is_never = denial is not None and denial.lower == "never" and verb.tag == "VBN"
        is_abroad = any(word.lower in chatter.MANNERS for word in verb.rights)
        return is_never and (is_abroad or verb.lemma == "need")
    if is_unable and not is_specific(*verb.rights):
        return False
    if verb.lemma in {"believe", "mind", "need"}:
        return bool(things) and (denial is not None or verb.object_of("in") is not None)
    if verb.lemma == "look":
        is_keen = any(word.lower == "forward" for word in verb.rights)
        return is_keen and is_specific(*things[:1]) and not any(w.tag == "VBG" for w in said)
    if verb.lemma in {"like", "love"}:
        return any(word.lemma in topics.OUTDOORS for word in said)
    is_complete = bool(things or denial or verb.child("prt")) or verb.lemma in {"rent", "sleep"}
    is_plain = not any(map(is_vague, things[:1]))
    return verb.lemma not in _OF_THE_MOMENT and is_complete and is_plain


def _is_situation(verb: Word) -> bool:
    """As in "I am waiting for my refund", "We are on track" and "I got promoted"."""
    if verb.child("auxpass"):
        is_about = verb.lemma not in {"inform", "tell", "warn"} or _is_about_business(*verb.rights)
        return verb.lemma in _TURNS_OF_FORTUNE and is_about
    said = verb.words_after()
    if verb.lemma in {"log", "sign", "access", "connect"} and verb.carrier.lower == "can":
        return True
    if verb.lemma in {"agree", "appreciate", "disagree"}:
        return _is_about_business(*verb.rights) and not verb.child("ccomp")
    if not verb.is_present:
        return False
    if verb.tag == "VBN":  # "I have taken up running", "I have gone part-time"
        is_begun = verb.lemma == "take" and any(word.lower == "up" for word in said[:1])
        return (
            is_specific(*verb.rights)
            if is_begun
            else any(w.lower in chatter.MANNERS for w in said[:1])
        )
    if verb.tag == "VBG":
        if verb.lemma == "see":
            return any(word.lemma in nouns.OCCUPATIONS for word in said)
        if verb.lemma in {"crave", "drink", "eat"}:
            return any(word.lemma in foods.FOODS for word in said)
        is_choice = verb.lemma == "go" and verb.object_of("with") is not None
        if verb.child("neg") and verb.lemma in verbs.UNDERTAKINGS:
            return not verb.child("dobj", "xcomp")  # "I am not renting any more"
        if verb.lemma in {"dread", "enjoy", "love"}:
            return (thing := verb.child("dobj")) is not None and is_specific(thing)
        is_troubled = verb.lemma == "have" and any(word.lemma in _TROUBLES for word in said)
        return is_troubled or ((verb.lemma in _GOING_ON or is_choice) and is_specific(*verb.rights))
    if verb.lemma in {"have", "need"} and (duty := verb.child("xcomp")):
        return duty.lemma in verbs.TEAMWORK and is_specific(*duty.rights)  # "We have to use Java"
    if verb.lemma != "be" or not said:
        return verb.lemma == "need" and not verb.child("xcomp") and _is_requirement(verb)
    if any(word.lower in nouns.DIETS for word in said[:2]) or (
        said[-1].lower == "person" and said[-1].child("compound")
    ):
        return True  # "We are a vegan household", "I am a dog person"
    if said[0].lower == "happy" and len(said) > 2 and said[1].tag == "VBG":
        return True
    quality = verb.child("acomp")
    if quality and quality.lower in {"available", "busy", "free", "unavailable"}:
        return any(word.lower.removesuffix("s") in _DAYS for word in said)
    is_devoted = quality is not None and quality.lower in _DEVOTED and is_specific(*verb.rights)
    is_devoted = is_devoted and not any(word.role == "xcomp" for word in said)
    is_devoted = is_devoted or (said[0].lower == "against" and any(w.is_noun for w in said))
    pace = verb.object_of("behind", "on", "over", "under", "within")
    return is_devoted or (pace is not None and pace.lemma in _PACE)


def _is_requirement(verb: Word) -> bool:
    thing = verb.child("dobj")
    if thing is None or (thing.determiner in {"a", "an"} and not thing.child("compound")):
        return False
    return _is_about_business(thing) or (thing.lemma in foods.FOODS and thing.determiner != "some")


def _is_judgement(verb: Word) -> bool:
    """As in "I find crowds exhausting"."""
    said = verb.words_after()
    if verb.lemma != "find" or not verb.is_present:
        return False
    return any(word.lower in _JUDGEMENTS for word in said[1:]) and not is_vague(said[0])


def _is_feeling(verb: Word, subject: Word) -> bool:
    """As in "Jazz gets on my nerves", "Flying scares me" and "Eggs are my usual breakfast"."""
    if not verb.is_present or subject.determiner or subject.owner:
        return False
    said = verb.words_after()
    if is_vague(subject) or subject.lemma in nouns.ACQUAINTANCES or not any(w.party for w in said):
        return False
    if verb.lemma in _UPSETTING or said[-1].lower in {"nerves", "crazy", "mad", "nuts"}:
        return True
    if verb.lemma == "make":
        return bool(said[0].party) and said[-1].lower in _UNEASE
    is_own = verb.child("neg") is not None or any(word.party for word in said[:2])
    return verb.lemma == "be" and is_own and is_specific(subject) and not verb.child("acomp")


def _is_report(verb: Word, subject: Word) -> bool:
    """As in "The coupon did not work", "Tests are failing" and "Nobody owns the pipeline"."""
    if verb.lemma in chatter.IMPRESSIONS or verb.carrier.lower in {"can", "will"}:
        return False
    if subject.lemma in _WHOLE_TEAM and subject.determiner in {"", "no"}:
        is_manner = any(word.lower in chatter.MANNERS for word in verb.rights)
        return verb.is_present and (is_manner or _is_about_business(verb))
    if subject.lemma in {"breakfast", "dinner", "lunch", "supper"} and verb.child("attr"):
        return any(word.lemma in foods.FOODS for word in verb.words_after())
    if not subject.is_noun or subject.determiner in {"a", "an"} or is_vague(subject):
        return False
    quality = verb.child("acomp", "attr")
    is_remark = quality is not None and quality.lower in chatter.OPINIONS - _OF_USE
    is_particular = subject.determiner == "the" or subject.owner is not None
    if subject.owner and (verb.lemma in {"ache", "hurt"} or (quality and quality.lower == "alive")):
        return subject.lemma not in {"brain", "head", "heart"}
    is_standing = any(
        word.lower in chatter.STANDINGS and word.role != "prep" for word in [verb, *verb.rights[:2]]
    )
    if is_remark or not (is_particular or is_standing):
        return False
    return subject.lemma in topics.BUSINESS or (is_particular and is_standing)
