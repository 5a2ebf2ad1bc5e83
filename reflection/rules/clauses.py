"""Where a text's clauses begin, and which word of each is its verb.

Statements are short and often fragments, on which a statistical parser is slow and often wrong.
"""

from collections.abc import Iterator, Sequence

from reflection.rules.lexicon import feelings, grammar
from reflection.rules.lexicon.kinds import BEINGS, EDIBLE
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import is_past, is_plural
from reflection.rules.tokens import POSSESSIVE, Token

_PERSONAL = frozenset({"i", "we", "he", "she", "they", "it", "there"})
_BEFORE_NOUNS = grammar.DEFINITE | grammar.INDEFINITE | grammar.OWN | {POSSESSIVE, "no"}
_OPENS_PHRASE = _BEFORE_NOUNS | grammar.PREPOSITIONS
_FINITE = grammar.AUXILIARIES - {"be", "been", "being"}


def is_adverb(token: Token) -> bool:
    return token.word in grammar.CUES and token.word not in grammar.MODALS


def split(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    clause: list[Token] = []
    for at, token in enumerate(tokens):
        if token.word == "?":
            clause = []
        elif token.word in grammar.BREAKS or (
            token.word in {"and", ","} and clause and _starts_clause(tokens[at + 1 :], clause)
        ):
            yield clause
            clause = []
        else:
            clause.append(token)
    yield clause


def _starts_clause(following: Sequence[Token], before: Sequence[Token]) -> bool:
    ahead = []
    for token in following[:8]:
        if token.word in grammar.BREAKS | grammar.RELATIVES | {"and", ",", "that"}:
            break
        if not is_adverb(token):
            ahead.append(token)
    if not ahead:
        return False
    first = ahead[0]
    if first.word in _FINITE or first.word in _PERSONAL:
        return find_verb(before) is not None or first.word not in _FINITE or len(before) < 3
    has_verb = find_verb(before) is not None
    if first.term in grammar.VERBS and not first.is_name:
        is_inflected = is_plural(first.word) or is_past(first.word)
        is_plain = before[0].word in {"i", "we"} and not first.word.endswith("ing")
        return len(ahead) > 1 and (is_inflected or is_plain)
    return has_verb and any(token.word in _FINITE for token in ahead)


def find_verb(tokens: Sequence[Token]) -> int | None:
    """Where the verb, or the first of its auxiliaries, is."""
    places = [at for at, token in enumerate(tokens) if not is_adverb(token)]
    words = [tokens[at] for at in places]
    if _opens_with_verb(words):
        return places[0]
    best, best_score = None, 0
    for at, token in enumerate(words):
        before = words[at - 1] if at else None
        if token.word in grammar.RELATIVES | {"that"} and best is not None:
            break
        if token.word in _PERSONAL and best_score > 2:
            break
        if before and before.word in _PERSONAL and not token.value:
            return places[at]
        if token.word in _FINITE and not (before and before.word == "to"):
            return places[at]
        after = words[at + 1] if at + 1 < len(words) else None
        score = _score(token, before, after, words[0].word == "the")
        is_after_self = at in (1, 2) and before is not None and before.word in grammar.SELF
        is_after_team = before is not None and before.word == "team" and token.term in grammar.VERBS
        if is_after_team and is_plural(token.word) and not any(w.word in _FINITE for w in words):
            return places[at]
        is_inflected = is_plural(token.word) or is_past(token.word)
        if is_after_self and is_inflected and score and not any(w.word in _FINITE for w in words):
            is_known = token.term in grammar.VERBS
            if is_known or not any(is_past(each.word) for each in words[at + 1 : at + 2]):
                return places[at]
        if (
            score > 2
            and token.word != "preferred"
            and (token.term in grammar.SURE_VERBS or (is_after_self and _acts(words[at:])))
        ):
            return places[at]
        if score > best_score:
            best, best_score = places[at], score
    return best


def _opens_with_verb(words: Sequence[Token]) -> bool:
    """As in "sprinkles walnuts" and "regrets buying it", where no subject could fit."""
    if len(words) < 3 or not is_plural(words[0].word) or words[0].is_name:
        return False
    if any(each.word in _FINITE or is_past(each.word) for each in words) or words[1].word in STATES:
        return False
    if words[1].word.endswith("ing"):
        return words[0].term in feelings.FOR | feelings.AGAINST
    has_verb = any(each.term in grammar.VERBS for each in words[1:3])
    return words[1].term in EDIBLE and not has_verb


def _acts(words: Sequence[Token]) -> bool:
    """Not so in "user reports are slow"."""
    return len(words) > 1 and words[1].word not in _FINITE


def _score(token: Token, before: Token | None, after: Token | None, is_definite: bool) -> int:
    if token.word in {"named", "called"} and before and before.term in BEINGS - grammar.SELF:
        return 0
    if token.value or token.is_name or token.word in _OPENS_PHRASE | grammar.JOINTS:
        return 0
    if before and before.word in _OPENS_PHRASE:
        return 0
    first = token.word.split()[0]
    is_inflected = is_plural(first) or is_past(first) or token.word.startswith("can not")
    is_known = token.term in grammar.VERBS or token.term in grammar.CHANGING | grammar.PARTING
    if not is_known and " " in token.term:
        is_known = token.term in grammar.EMPTY
    leads_on = after is not None and bool(
        after.value or after.is_name or after.word in _OPENS_PHRASE
    )
    if not is_known:
        if after is None:
            return int(before is not None and (is_past(first) or (is_inflected and is_definite)))
        return (1 + leads_on) * is_inflected * (before is not None or leads_on)
    if is_inflected:
        is_before_verb = after is not None and after.term in grammar.VERBS and before is None
        is_noun = is_before_verb and is_plural(first) and token.term not in grammar.SURE_VERBS
        return 3 + leads_on + (before is not None and before.word in grammar.SELF) - is_noun
    if before is None:
        return 1 if first.endswith("ing") or token.term in grammar.SURE_VERBS else 0
    return 4 + leads_on if is_plural(before.word) else 0
