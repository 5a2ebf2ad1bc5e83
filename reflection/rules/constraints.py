"""An allergy, a diet or an abstinence against what is eaten or drunk."""

from collections.abc import Iterator
from dataclasses import dataclass

from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, Phrase, content, tokens_of
from reflection.rules.lexicon import feelings, grammar, kinds
from reflection.rules.lexicon.synonyms import term, terms

_REACTIONS = terms("allergy intolerance")
_FOLLOWING = terms("be follow keep eat go become have stick turn stay suffer diagnose")
_INGESTING = terms("allow eat drink have consume touch take tolerate digest")
_SHUNNING = terms("avoid abstain")
_DISHES = terms("food diet meal dish")
_MEALS = terms(
    "breakfast lunch dinner supper snack drink treat food dessert order tipple weakness vice"
)
_SERVED = frozenset({"", "of", "on", "with", "to", "through", "into"})
_LIVESTOCK = terms("chicken duck fish goat goose lamb turkey")
_OTHER_GRAINS = terms("buckwheat corn flourless rice")
_USUAL = terms("favourite signature")
_TRADE = terms("living work sale customer")
_DAIRY = term("dairy")


@dataclass(frozen=True, slots=True)
class Constraint:
    what: str  # in our own words
    forbidden: frozenset[str]


def of(frame: Frame) -> Iterator[Constraint]:
    is_new = frame.verb in {"go", term("become"), "turn", term("diagnose")}
    is_new = is_new or (frame.negated and "perfect" in frame.cues and _is_spell(frame))
    if frame.tense == "intended" or (frame.tense == "past" and not is_new):
        return
    if frame.cues & {"former", "sometimes"}:
        return
    if frame.negated or frame.verb in _SHUNNING:
        yield from _abstinence(frame)
    elif frame.words & _REACTIONS:
        if causes := frame.words - frame.subject_words - _REACTIONS - grammar.GENERIC:
            yield Constraint("an allergy or an intolerance", causes)
    elif frame.verb in _FOLLOWING or "changed" in frame.cues:
        yield from _diets(frame)


def _abstinence(frame: Frame) -> Iterator[Constraint]:
    """As in "does not eat pork" and "avoids sugar"."""
    shuns = frame.verb in _SHUNNING
    if frame.negated == shuns or not (shuns or frame.verb in _INGESTING or not frame.verb):
        return
    said = content(tokens_of(frame.rest))
    is_of_drink = frame.verb == "have" and said == {"drink"}
    if is_of_drink or (not said and frame.verb == "drink" and not frame.rest[1:]):
        said = frozenset({term("alcohol")})
    is_plain = all(
        each.link in {"", "since", "from"}
        or (each.is_date and shuns)
        or (not each.words and _is_spell(frame))
        for each in frame.rest
    )
    if is_plain and len(said - _DISHES - {"product"}) == 1 and said & kinds.EDIBLE:
        yield Constraint("an abstinence", said & kinds.EDIBLE)


def _diets(frame: Frame) -> Iterator[Constraint]:
    """As in "is vegan". To have a vegan meal is not to keep to such meals."""
    if not frame.rest:
        return
    phrase = frame.rest[0]
    if phrase.head in _DISHES - {"diet"} and "only" not in frame.cues and frame.verb != "be":
        return
    for token in phrase.words:
        is_diet = token.term == phrase.head or phrase.head in _DISHES
        if is_diet and token.term in kinds.FORBIDDEN:
            yield Constraint("a diet", kinds.FORBIDDEN[token.term])
        elif is_diet and token.word.endswith("-free"):
            yield Constraint("a diet", frozenset({term(token.word.removesuffix("-free"))}))


def _is_spell(frame: Frame) -> bool:
    """As in "has not eaten meat in ten years" and "quit drinking in May"."""
    return "ended" in frame.cues or any(
        each.link == "since" or (token.value and token.value.dimension == "duration")
        for each in frame.rest
        for token in each.tokens
    )


def holder(frame: Frame) -> frozenset[str]:
    """Who eats, or may not. "Her favourite dish" is hers."""
    if _names_a_meal(frame) or frame.subject_words & _DISHES:
        phrases = (*frame.subject, *frame.rest)
        return content(token for phrase in phrases[:2] for token in phrase.owners)
    return frame.subject_words - {"team"}  # "we" went out for beers


def _names_a_meal(frame: Frame) -> bool:
    """As in "her usual lunch is a salad", either way round."""
    is_own = any(each.determiner == "my" for each in (*frame.subject[:1], *frame.rest[:1]))
    is_own = is_own or (bool(frame.subject) and frame.subject_words <= _MEALS)  # "lunch was"
    is_meal = frame.verb == "be" and is_own and bool(frame.words & _MEALS)
    return is_meal or bool(frame.words & _USUAL)


def consumed(frame: Frame) -> frozenset[str]:
    """All that is in what it says is eaten, drunk or loved."""
    if frame.negated or frame.tense == "intended" or "former" in frame.cues:
        return frozenset()
    is_favourite = _names_a_meal(frame)
    is_routine = frame.verb in {"start", "end"} and any(each.link == "with" for each in frame.rest)
    # There are too many ways to say "eat" to list, so any verb counts that is not known to differ.
    is_other = frame.verb in feelings.DETACHED | feelings.AGAINST | grammar.EMPTY or not frame.verb
    is_eating = frame.verb in kinds.CONSUMING or not is_other
    if not (is_eating or is_favourite or is_routine) or frame.words & _REACTIONS:
        return frozenset()
    is_for_others = any(each.link == "for" and _is_somebody(each) for each in frame.rest)
    is_trade = any(each.link == "for" and each.head in _TRADE for each in frame.rest)
    if is_for_others or is_trade or (frame.words & {"child", "young"} and frame.tense == "past"):
        return frozenset()
    phrases = (*frame.subject, *frame.rest) if is_favourite else frame.rest
    if phrases and phrases[0].head in grammar.NOT_FOOD:
        return frozenset()
    dishes = [each for each in phrases if each.link in _SERVED]
    if not (frame.verb in kinds.CONSUMING or is_favourite or is_routine):
        dishes = [each for each in dishes if each.link != "with" and each.head not in _LIVESTOCK]
    return frozenset().union(*map(_contents, dishes))


def _is_somebody(phrase: Phrase) -> bool:
    return phrase.head in kinds.BEINGS or phrase.is_name or phrase.head == "guest"


def _contents(phrase: Phrase) -> frozenset[str]:
    words = [token.term for token in phrase.words]
    if phrase.head in grammar.NOT_FOOD:
        return frozenset()
    words = words[: next((at + 1 for at, w in enumerate(words) if w in kinds.IMITATIONS), None)]
    found = frozenset().union(*map(kinds.contents_of, words))
    if set(words[:-1]) & _OTHER_GRAINS:
        found -= terms("wheat gluten")
    if set(words) & kinds.PLANT_MILKS:
        found -= {_DAIRY, term("lactose"), "milk", term("butter")}
    for token in phrase.words:
        if token.word.endswith("-free"):
            absent = term(token.word.removesuffix("-free"))
            found = frozenset(word for word in found if absent not in kinds.contents_of(word))
            if absent == term("lactose"):
                found -= {_DAIRY}
    return found


def breach(limited: Frame, other: Frame, limits: tuple[Constraint, ...]) -> Finding | None:
    if not limits or holder(limited) != holder(other):
        return None
    taken = consumed(other)
    if other.verb in {"have", "own"} and not other.negated and other.tense == "present":
        taken -= kinds.PETS
    for limit in limits:
        hit = limit.forbidden & taken
        # An allergy to cats is not broken by liking them.
        if hit and (hit & kinds.EDIBLE or other.verb in _INGESTING - {"have"}):
            return Finding("constraint", f"One states {limit.what}, which the other goes against.")
    return None
