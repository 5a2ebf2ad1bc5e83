"""From a text to its frames."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from itertools import islice

from memories import dates
from memories.extraction.parser.lexicon import word_set
from reflection.rules import clauses, implications
from reflection.rules.frames import Determiner, Frame, Phrase, Tense
from reflection.rules.lexicon import grammar, kinds
from reflection.rules.lexicon.states import STATES
from reflection.rules.lexicon.stems import is_past
from reflection.rules.lexicon.synonyms import term, terms
from reflection.rules.tokens import POSSESSIVE, Token, plain, tokenise

# Judging compares every frame with every other, so a long text is read only this far.
LONGEST_TEXT = 1000
_MOST_FRAMES = 24
_RELATIVE_TIME = re.compile(
    r"(?i)\b(?:yesterday|today|tomorrow|tonight|ago|(?:last|next|this) "
    r"(?:week|month|year|night|morning|spring|summer|autumn|winter|\w+day))"
)
_COLONS = frozenset(":=")
_DETERMINERS = grammar.DEFINITE | grammar.INDEFINITE | grammar.OWN
_LINKS = grammar.PREPOSITIONS | grammar.RELATIVES
_LASTING = terms("be live work have own use like know want need play drive study lead manage")
_LEAD_INS = terms("decide choose agree continue tend seem appear need have start begin able")
_PREDICATES = terms("like want prefer need afraid responsible eligible allow support can use live")
_COOKED = word_set("baked boiled fried grilled iced mashed poached roasted scrambled smoked")
_STANCES = terms("want prefer recommend")
_HOUSEHOLD = terms("live have own marry move relocate drive eat adopt rent")


@lru_cache(maxsize=8192)
def dated(text: str, said_at: datetime) -> str:
    """With "last week" spelt out, since it names another week each time that it is said."""
    if _RELATIVE_TIME.search(text):
        for mention in reversed(dates.find(text, said_at)):
            if _RELATIVE_TIME.search(text[mention.start_char : mention.end_char]):
                text = text[: mention.start_char] + mention.wording + text[mention.end_char :]
    return text


def read(text: str, speaker: str) -> tuple[Frame, ...]:
    """`speaker` is a name that means the same as "I"."""
    if speaker:
        text = re.sub(rf"(?<!\w){re.escape(speaker)}(?!\w)", "user", text)
    tokens = [token for token in tokenise(text) if token.word not in grammar.FILLERS]
    return tuple(islice(_frames(tokens), _MOST_FRAMES))


def _frames(tokens: Sequence[Token]) -> Iterator[Frame]:
    subject: tuple[Phrase, ...] = ()
    for clause in clauses.split(tokens):
        while clause and clause[0].word in grammar.JOINTS:
            clause = clause[1:]
        if any(not clauses.is_adverb(token) for token in clause):
            frames = _clause(clause, subject)
            subject = frames[0].subject
            for frame in frames:
                yield from implications.unfold(frame)


def _clause(tokens: list[Token], inherited: tuple[Phrase, ...]) -> list[Frame]:
    colon = next((at for at, token in enumerate(tokens[:6]) if token.word in _COLONS), None)
    if colon and clauses.find_verb(tokens[colon + 1 :]):  # "Update: the launch slipped"
        return _clause(tokens[colon + 1 :], inherited)
    at = clauses.find_verb(tokens)
    if colon and (colon > 1 or at != 0):
        tokens, at = [*tokens[:colon], plain("is"), *tokens[colon + 1 :]], colon
    if at is None:
        at = _missing_copula(tokens)
        tokens = [*tokens[:at], plain("is"), *tokens[at:]]
    before, after = tokens[:at], tokens[at:]
    fronted, before = _fronted(before)
    cues = _cues(before) | {"there"} if before and before[0].word == "there" else _cues(before)
    frame, after = _verb(after, _subject(before, inherited), cues)
    is_report = frame.verb in grammar.REPORTING and not frame.subject and not frame.negated
    if is_report and after and after[0].word != "to":
        inner = after[1:] if after[0].word == "that" else after
        if inner and clauses.find_verb(inner) is not None:
            return _clause(inner, ())
    if [token.word for token in before] == ["we"] and frame.verb in _HOUSEHOLD:
        frame = replace(frame, subject=())
    return _with_rest(frame, after, fronted)


def _missing_copula(tokens: Sequence[Token]) -> int:
    """Where "is" belongs: "(is) allergic to nuts", "standup (is) at nine"."""
    for at, token in enumerate(tokens):
        if token.value or token.word in STATES:
            is_after_link = at > 0 and tokens[at - 1].word in _LINKS
            return 0 if tokens[at - 1].word in {"since", "for"} else at - is_after_link
    return 0


def _fronted(before: list[Token]) -> tuple[list[Token], list[Token]]:
    """What comes before the subject, and the subject."""
    words = [token.word for token in before]
    if words and (words[0] in _LINKS or words[0] == "as of" or before[0].value):
        starts = grammar.SELF | grammar.PRONOUNS | {","}
        for at in range(len(words) - 1, 0, -1):
            if words[at] in starts or (before[at - 1].value and words[0] != words[at - 1]):
                return before[:at], before[at + (words[at] == ",") :]
    return [], before


def _cues(tokens: Sequence[Token]) -> set[str]:
    return {grammar.CUES[token.word] for token in tokens if token.word in grammar.CUES}


def _subject(tokens: list[Token], inherited: tuple[Phrase, ...]) -> tuple[Phrase, ...]:
    tokens = [token for token in tokens if token.word not in grammar.CUES]
    words = [token.word for token in tokens]
    if not words or (len(words) == 1 and words[0] in grammar.PRONOUNS):
        return inherited
    if words == ["we"]:
        return (Phrase("", (plain("team"),), "my"),)
    if words[-1] in grammar.SELF and set(words[:-1]) <= grammar.DEFINITE:
        return ()
    found = [phrase for phrase, _ in _phrases(list(_labelled(tokens)))]
    return tuple(each for each in found if not (each.link and each.is_self))


def _labelled(subject: list[Token]) -> Iterator[Token]:
    """In a subject, a number after a noun says which one is meant: "seat 2"."""
    for at, token in enumerate(subject):
        is_number = token.value is not None and token.value.dimension in {"number", "version"}
        is_label = is_number and at > 0 and subject[at - 1].word not in _LINKS | _DETERMINERS
        yield Token(token.term, token.term, is_name=True) if is_label else token


def _verb(
    tokens: list[Token], subject: tuple[Phrase, ...], cues: set[str]
) -> tuple[Frame, list[Token]]:
    """The frame so far, and what follows the verb."""
    chain: list[Token] = []
    while tokens:
        token = tokens[0]
        if token.word in grammar.CUES:
            cues.add(grammar.CUES[token.word])
        elif not chain or _continues(chain[-1], token):
            chain.append(token)
        elif token.word == "to" and len(tokens) > 1 and _leads_to(chain, tokens[1]):
            cues |= {"former", "not"} if chain[-1].word == "used" else set()
            chain += [token, tokens[1]]
            tokens = tokens[1:]
        else:
            break
        tokens = tokens[1:]
    verb = chain[-1] if chain else plain("is")
    words = [token.word for token in chain]
    is_passive = (
        len(chain) > 1 and words[-2] in grammar.BE | {"got"} and is_past(verb.word.split()[0])
    )
    is_passive = is_passive and verb.word not in grammar.BE
    if any(token.term in grammar.CEASING for token in chain[:-1]):
        cues.add("ended")
    if any(token.term == term("start") and is_past(token.word) for token in chain[:-1]):
        cues.add("began")
    if words and words[0] in grammar.HAVE and words[1:]:
        cues.add("perfect")
    if words[1:] and words[0] in grammar.BE and any(word.endswith("ing") for word in words):
        cues.add("ongoing")
    is_denied = bool(cues & {"not", "never", "ended"})
    frame = Frame(
        subject=subject,
        verb="be" if verb.word in grammar.BE else verb.term,
        rest=(),
        verb_word=verb.word,
        negated=is_denied != (sum(token.denies for token in chain) == 1),
        tense=_tense(chain, cues, is_own=not subject) if chain else "present",
        is_passive=is_passive,
        cues=frozenset(cues),
    )
    return frame, tokens


def _continues(last: Token, token: Token) -> bool:
    if token.value or token.is_name or token.word in _LINKS:
        return False
    first = token.word.split()[0]
    if last.word in grammar.BE or last.word == "got":
        is_action = first.endswith("ing") and (token.term != first or first == "being")
        if token.term in kinds.FORBIDDEN:  # "is plant-based"
            return False
        return is_past(first) or is_action or token.word == "able"
    if last.word == "had" and first in _COOKED:  # "had scrambled eggs"
        return False
    if last.word in grammar.HAVE:
        return is_past(first) or first in {"cut", "split", "put", "set", "run", "come", "become"}
    if last.word in grammar.AUXILIARIES:
        return token.word not in _DETERMINERS
    is_phase = last.term in grammar.CEASING or last.term in {term("start"), "keep"}
    return is_phase and first.endswith("ing")


def _leads_to(chain: Sequence[Token], following: Token) -> bool:
    """Whether "to" brings the verb that matters: "decided to use", "used to smoke"."""
    last = chain[-1]
    if following.value or following.is_name or following.word in grammar.DEFINITE | grammar.OWN:
        return False
    if last.word in {"used", "scheduled", "set", "expected", "slated"}:
        return last.word != "used" or len(chain) == 1
    is_verb = (
        last.word == "able"
        or following.term in grammar.VERBS
        or following.word in grammar.AUXILIARIES
    )
    return is_verb and (last.term in _LEAD_INS or last.word == "going" or last.term == "can")


def _tense(chain: Sequence[Token], cues: set[str], *, is_own: bool) -> Tense:
    words = [token.word for token in chain]
    first, verb = words[0].split()[0], chain[-1]
    is_wish = verb.term in grammar.WISHING - {"want"} and not is_past(verb.word)
    is_ahead = first in {"will", "would", "should"} or words[1:3] == ["going", "to"]
    is_ahead = is_ahead or (words[0] in {"need", "needs", "has", "have"} and "to" in words)
    is_on_the_way = verb.word.split()[0].endswith("ing") and (
        verb.term in grammar.CHANGING | grammar.PARTING or verb.term in {"start", "join", "get"}
    )
    if "unsure" in cues or is_wish or is_on_the_way:
        return "intended"
    if is_ahead and is_own and not cues & {"not", "never"} and verb.term not in _STANCES:
        return "intended"
    if words[0] == "used" and "to" in words:
        return "present"  # it is read as a denial of the present
    if "former" in cues:
        return "past"
    if cues & {"ended", "began"} or words[-1] == "got":
        return "past" if words == ["got"] else "present"
    if first in grammar.HAVE - {"had"} and len(chain) > 1 and "to" not in words:
        is_lasting = (
            verb.term in _LASTING or words[-2:] == ["been", "married"] or verb.word.endswith("ing")
        )
        return "present" if is_lasting else "past"
    is_state = len(chain) == 1 and first in {"based", "located", "named", "called", "married"}
    is_decision = "to" in words and any(token.term in _LEAD_INS for token in chain)
    return (
        "past"
        if (is_past(first) or words == ["cut out"]) and not is_state and not is_decision
        else "present"
    )


def _with_rest(frame: Frame, tokens: list[Token], fronted: list[Token]) -> list[Frame]:
    cues, negated = set(frame.cues) | _cues(fronted), frame.negated
    kept: list[Token] = []
    is_linked = False
    for at, token in enumerate(tokens):
        cue = grammar.CUES.get(token.word)
        is_linked = is_linked or token.word in _LINKS
        if cue in {"not", "never"} and (is_linked or kept):
            is_contrast = at > 0 and tokens[at - 1].word in {",", "and"}
            kept[len(kept) - is_contrast :] = [plain("instead of" if is_contrast else "without")]
        elif cue:
            negated ^= cue in {"not", "never"} or (cue == "ended" and not cues & {"not", "never"})
            cues.add(cue)
        elif frame.verb in {"be", "have"} and token.term in _PREDICATES and not is_linked:
            frame, negated = replace(frame, verb=token.term), negated != token.denies
        else:
            negated ^= token.denies and not is_linked and at == len(tokens) - 1
            kept.append(token)
    if "if" in (token.word for token in (*fronted, *kept)):
        frame = replace(frame, tense="intended")
    frame = replace(frame, negated=negated, cues=frozenset(cues))
    extras = tuple(
        phrase for phrase, _ in _phrases([t for t in fronted if not clauses.is_adverb(t)])
    )
    found = list(_phrases(kept))
    joined = [at for at, (_, is_joined) in enumerate(found) if is_joined]
    if not joined:
        return [replace(frame, rest=(*(phrase for phrase, _ in found), *extras))]
    first, last = joined[0] - 1, joined[-1]
    head, tail = [each for each, _ in found[:first]], [each for each, _ in found[last + 1 :]]
    listed = replace(frame, cues=frame.cues | {"listed"})
    members = [found[first][0], *(found[at][0] for at in joined)]
    return [replace(listed, rest=(*head, member, *tail, *extras)) for member in members]


def _phrases(tokens: Sequence[Token]) -> Iterator[tuple[Phrase, bool]]:
    """Each phrase, and whether it continues a list."""
    is_list = any(token.word in grammar.JOINTS - {","} for token in tokens)
    phrase, is_joined = Phrase("", ()), False
    for token in tokens:
        word = token.word
        opens = word in _DETERMINERS and not token.is_name
        is_joint = word in grammar.JOINTS and (is_list or word != ",")
        is_time = token.value is not None and token.value.dimension in {"date", "time", "frequency"}
        if word in _LINKS and phrase.link == "on" and not phrase.tokens:  # "is on in production"
            yield Phrase("", (plain("on"),)), False
        if word in _LINKS or is_joint or ((opens or is_time) and phrase.tokens):
            if phrase.tokens:
                yield phrase, is_joined
            has_begun = bool(phrase.tokens) or is_joined
            link = word if word in _LINKS else phrase.link if is_joint else ""
            is_joined = (is_joint and has_begun) or (is_joined and not phrase.tokens)
            phrase = Phrase(link, ())
        if word in _LINKS or word in grammar.JOINTS or word in _COLONS:
            continue
        if opens:
            is_the = word in grammar.DEFINITE
            determiner: Determiner = "my" if word in grammar.OWN else "the" if is_the else "a"
            phrase = replace(phrase, determiner=determiner)
        elif word != POSSESSIVE:
            phrase = replace(phrase, tokens=(*phrase.tokens, token))
        elif phrase.tokens and phrase.tokens[-1].word in grammar.SELF:
            phrase = Phrase(phrase.link, (), "my")
        else:
            whose: Determiner = "my" if phrase.determiner == "my" else "the"
            phrase = Phrase(phrase.link, (), whose, phrase.owners + phrase.tokens)
    if phrase.tokens:
        yield phrase, is_joined
    elif phrase.owners:  # "eats at Nando's"
        yield Phrase(phrase.link, phrase.owners), is_joined
    elif phrase.link == "on":  # "has alerts on"
        yield Phrase("", (plain("on"),)), False


def with_name(text: str, name: str) -> str:
    text = re.sub(r"\b[Mm]y\b", lambda _: f"{name}'s", text)
    return re.sub(r"\b(?:I|me)\b", lambda _: name, text)
