"""The dates, amounts, codes and kinds that a frame gives."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reflection.rules.frames import Frame, Phrase, tokens_of
from reflection.rules.lexicon import attributes, grammar, kinds
from reflection.rules.lexicon.synonyms import term
from reflection.rules.tokens import Token
from reflection.rules.values import Value

_SELF_EVIDENT = frozenset({"age", "email address", "phone number", *kinds.OF_PEOPLE.values()})
_STYLES = frozenset({"length", "tone", "seat", "theme"})
_OLDEST = 120


@dataclass(frozen=True, slots=True)
class Measure:
    value: Value
    of: str = ""  # what is counted or numbered
    word: str = ""  # the term that gives it, if it is a kind
    link: str = ""
    among: tuple[str, ...] = ()  # the words after a number: "a six-node cluster" counts nodes

    @property
    def is_self_evident(self) -> bool:
        """Whether it needs no other word to say what it is of."""
        return self.value.dimension in _SELF_EVIDENT


def of(frame: Frame) -> Iterator[Measure]:
    if frame.negated or frame.cues & {"listed", "also", "former", "sometimes", "implied"}:
        return
    for phrase in frame.rest:
        if phrase.link in {"who", "which"}:  # it picks out one of several
            return
        for at, token in enumerate(phrase.tokens):
            if token.value and _is_label(frame, phrase, at):
                continue
            if token.value and not (phrase.link == "since" and "changed" in frame.cues):
                yield _measure(frame, phrase, at, token.value)
            elif kind := _kind(frame, phrase, token):
                yield Measure(Value(kind, facets=(("kind", token.term),)), word=token.term)


def _is_label(frame: Frame, phrase: Phrase, at: int) -> bool:
    """In "likes tune 3" the number says which one, and there can be many."""
    value = phrase.tokens[at].value
    is_last_number = (
        value is not None and value.dimension == "number" and not phrase.tokens[at + 1 :]
    )
    if not (at and is_last_number and frame.verb in grammar.MANY):
        return False
    return phrase.tokens[at - 1].term not in attributes.NUMBERED_PLACES | grammar.MEASURES


def _measure(frame: Frame, phrase: Phrase, at: int, value: Value) -> Measure:
    if value.dimension != "number" or not value.span:
        return Measure(value, link=phrase.link)
    before = phrase.tokens[at - 1].term if at else ""
    counted = [token.term for token in phrase.tokens[at + 1 :] if not token.value]
    number = value.span[0]
    is_being = frame.verb in {"be", "turn", "age"} and not phrase.link and not counted and not at
    is_alive = not frame.subject or frame.subject[0].head in kinds.BEINGS
    is_named = len(list(tokens_of(frame.subject))) == 1 and not frame.subject[0].determiner
    if before == "age" or (
        is_being and number < _OLDEST and (is_alive or is_named or "age" in frame.words)
    ):
        return Measure(replace(value, dimension="age"))
    if before in attributes.NUMBERED_PLACES:
        return Measure(value, before)
    is_hour = phrase.link in {"at", "by", "until"} or (phrase.link == "to" and frame.verb == "move")
    if is_hour and not counted and number in range(1, 13):
        return Measure(Value("time", facets=(("hour", int(number) % 12), ("minute", 0))))
    return Measure(
        value, counted[-1] if counted else "", link=phrase.link, among=tuple(counted[:1])
    )


def _kind(frame: Frame, phrase: Phrase, token: Token) -> str | None:
    kind = kinds.OF_PEOPLE.get(token.term) or kinds.OF_THINGS.get(token.term)
    if token.word == "window":
        kind = "seat"
    if token.word == "go" and token.is_name:
        kind = "programming language"
    is_chosen = "prefer" in frame.words or "only" in frame.cues
    is_chosen = is_chosen or (kind in _STYLES and frame.verb in {"like", "want"})
    is_many = frame.verb in grammar.MANY or frame.rest[0].head in grammar.MANY
    if kind is None or (is_many and not is_chosen):
        return None
    if kind in kinds.MATTERS_OF_TASTE and not is_chosen:
        return None
    if kind == "nationality":
        return kind if frame.verb == "be" and len(phrase.tokens) == 1 else None
    if kind == "way of travelling":
        return kind if phrase.link in {"by", "on"} and term("commute") in frame.words else None
    if token.term in kinds.OF_PEOPLE:
        return kind
    is_person = not frame.subject or frame.subject[0].head in kinds.PEOPLE
    is_equipment = kind in {"operating system", "browser"} and frame.verb in grammar.HOLDING
    is_look = kind == "colour" and phrase.head in {"eye", "hair", "car"}
    return kind if is_chosen or is_equipment or is_look or not is_person else None
