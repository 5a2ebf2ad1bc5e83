"""From a simple clause to a statement: its time, kind, importance and tags."""

from datetime import datetime

from memories import dates
from memories.dates.period import Period, Tense
from memories.extraction.contract import Facet, Statement, StatementKind, Tenure
from memories.extraction.parser import phrases, predicates, profile
from memories.extraction.parser.lexicon import nouns, topics, verbs, word_set
from memories.extraction.parser.phrases import action_of
from memories.extraction.parser.tree import Word
from memories.extraction.parser.triples import triples

_MOST_TAGS = 5
USUAL_IMPORTANCE = 0.5
SLOT_IMPORTANCE = 0.75
GOAL_IMPORTANCE = 0.65
TRIFLE_IMPORTANCE = 0.2
_UNCHANGING = word_set("""
    allergic allergy birthplace celiac coeliac colorblind colourblind hometown intolerant
""")
_UNCHANGING_LABELS = word_set("""
    blood_group blood_type first_language first_name full_name last_name mother_tongue name
    native_language surname
""")
_HOLDING = word_set("lead live manage reside teach work")
_SHIFTING = word_set("bring bump change delay extend move push shift slip switch")
_TAKING_UP = word_set("join move relocate start")
_BLOOD_KIN = nouns.KIN - nouns.PARTNERS - {"baby", "family", "toddler"}


def statement(verb: Word, text: str, said_at: datetime, turn: int) -> Statement:
    words = verb.words()
    tense = _tense(verb)
    recurrence = dates.recurrence(text)
    is_yearly = verb.subject is not None and verb.subject.lemma in nouns.YEARLY
    period = None
    # "My birthday is on 3 June" is true of every year.
    if not (is_yearly and any(word.lower in nouns.MONTHS for word in words)):
        text, period = _dated(verb, text, said_at, tense)
    if is_yearly or _is_evergreen(verb, words):
        kind: StatementKind = "evergreen"
    else:
        kind = _kind(verb, tense, period, said_at, recurs=recurrence is not None)
    facet, slot = profile.place(verb, kind)
    themes = list(dict.fromkeys(filter(None, (topics.TOPICS.get(w.lemma) for w in words))))
    sources = {word.source for word in words if word.source is not None}
    return Statement(
        text=text,
        kind=kind,
        importance=_importance(words, themes, facet, slot),
        sources=tuple(sorted({*sources, turn})),
        negated=predicates.is_negated(verb),
        period=period,
        tenure=_tenure(verb, period, said_at),
        recurrence=recurrence,
        tags=_tags(words, themes),
        triples=triples(verb),
        facet=facet,
        slot=slot,
    )


def _tense(verb: Word) -> Tense:
    carrier, has_action = verb.carrier, action_of(verb) is not verb
    is_intended = (
        verb.lemma in verbs.PLANNING or verb.lower == "going" or verb.lemma in {"have", "need"}
    )
    if carrier.lower in {"will", "shall"} or (has_action and is_intended and not verb.is_past):
        return "future"
    if verb.lemma in {"schedule", "book", "plan", "postpone", "reschedule"} and verb.object_of(
        "for", "to"
    ):
        return "future"
    new_time = verb.object_of("to") if verb.lemma in _SHIFTING else None
    if new_time and phrases.is_time(new_time):  # "We moved the launch to Friday"
        return "future"
    is_perfect = carrier is not verb and carrier.lemma == "have"
    return "past" if verb.is_past or is_perfect else "present"


def _dated(verb: Word, text: str, said_at: datetime, tense: Tense) -> tuple[str, Period | None]:
    """The text with its dates spelt out, and the first of them."""
    # In "I joined a class that starts on Monday", the date follows the inner clause's tense.
    inner = (word for _, word in verb.links() if word.is_verb and word.is_finite and word.subject)
    dated = next((word for word in inner if any(map(phrases.is_time, word.words()))), None)
    mentions = dates.find(text, said_at, tense if dated is None else None)
    for mention in reversed(mentions):
        text = text[: mention.start_char] + mention.wording + text[mention.end_char :]
    return text, mentions[0].period if mentions else None


def _tenure(verb: Word, period: Period | None, said_at: datetime) -> Tenure | None:
    if verb.lemma in _HOLDING and verb.is_past:
        if period is None:
            return Tenure(None, said_at)
        says_start = not verb.object_of("until", "till")
        return Tenure(period.start if says_start else None, min(period.end, said_at))
    if period and (verb.lemma in _TAKING_UP or verb.object_of("since")):
        return Tenure(period.start, None)
    return None


def _is_evergreen(verb: Word, words: list[Word]) -> bool:
    subject, complement = verb.subject, verb.child("attr", "dobj", "oprd")
    if subject is None or verb.child("neg"):
        return False
    if verb.carrier.lower == "will":
        return False
    if verb.lemma == "bear" or (verb.lemma in {"grow", "raise"} and verb.object_of("in")):
        return True
    if verb.lemma in {"be", "have"} and any(word.lemma in _UNCHANGING for word in words):
        return True
    if verb.lemma in verbs.NAMING:
        return verb.child("auxpass") is not None
    if verb.lemma == "have":
        return (
            complement is not None
            and complement.lemma in _BLOOD_KIN
            and verb.tag != "VBD"
            and verb.tag != "VBG"
        )
    if verb.lemma != "be":
        return False
    origin = verb.object_of("from")
    if phrases.label(subject) in _UNCHANGING_LABELS or (
        subject.party and origin and not phrases.is_time(origin)
    ):
        return True
    if complement is None:
        return False
    if complement.is_name and not complement.determiner:
        return subject.lemma in _BLOOD_KIN
    return complement.lemma in _BLOOD_KIN and complement.owner is not None


def _kind(
    verb: Word, tense: Tense, period: Period | None, said_at: datetime, *, recurs: bool
) -> StatementKind:
    if tense == "future":
        return "foresight"
    if tense == "past":
        return "fact" if _has_lasted(verb) else "event"
    says_when = any(phrases.is_time(word) for word in verb.words_after())
    if period is None or recurs or not says_when or verb.object_of("since", "until"):
        is_on_the_way = verb.tag == "VBG" and verb.lemma in verbs.PLANNING | {
            "expect",
            "fly",
            "move",
        }
        return "foresight" if is_on_the_way else "fact"
    is_ahead = period.start > said_at or (period.end > said_at and verb.lemma not in verbs.STATES)
    return "foresight" if is_ahead else "fact"


def _has_lasted(verb: Word) -> bool:
    """A past habit, or a state that reaches the present: "I have lived here for years"."""
    if verb.is_past:
        return verb.lower == "used" and action_of(verb) is not verb
    is_state = verb.tag == "VBG" or verb.lemma == "be" or verb.lemma in verbs.STATES
    is_state = is_state or verb.lower in verbs.CIRCUMSTANCES
    return is_state or verb.object_of("since") is not None or verb.child("neg") is not None


def _importance(
    words: list[Word], themes: list[str], facet: Facet | None, slot: str | None
) -> float:
    weights = [topics.IMPORTANCE[topic] for topic in themes if topic in topics.IMPORTANCE]
    if slot and facet is Facet.ATTRIBUTE:
        weights.append(SLOT_IMPORTANCE)
    if facet is Facet.GOAL:
        weights.append(GOAL_IMPORTANCE)
    importance = max(weights, default=USUAL_IMPORTANCE)
    is_trifle = any(word.lemma in topics.TRIFLES and word.lower != "park" for word in words)
    return TRIFLE_IMPORTANCE if is_trifle and importance < GOAL_IMPORTANCE else importance


def _tags(words: list[Word], themes: list[str]) -> tuple[str, ...]:
    """Broad topics, then the common nouns that the statement is about."""
    things = [
        word.lemma
        for word in words
        if word.role in {"dobj", "pobj", "attr", "nsubj", "nsubjpass", "xcomp"}
        and (word.tag in {"NN", "NNS"} or word.lower in nouns.PASTIMES)
        and word.text.isalpha()
        and word.lemma not in nouns.TIMES
    ]
    return tuple(dict.fromkeys([*themes, *things]))[:_MOST_TAGS]
