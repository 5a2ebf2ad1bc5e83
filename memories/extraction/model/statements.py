"""Making a statement of a proposal, keeping only the parts that its source supports."""

from collections.abc import Sequence
from datetime import datetime

import regex

from memories.dates import Period
from memories.extraction.contract import (
    UNNAMED_SPEAKER,
    EntityType,
    Facet,
    Statement,
    StatementKind,
    Term,
    Triple,
)
from memories.extraction.model import cues, evidence, timing
from memories.extraction.model.evidence import Reason, Source, Unsupported
from memories.extraction.model.proposals import Proposal, ProposedTerm, ProposedTriple
from memories.extraction.model.wording import THE_USER, Vocabulary, words_of

_TEXT_CHARACTERS = 600
_NAME_CHARACTERS = 100
_MOST_TAGS = 5
_MOST_TRIPLES = 8
_UNNAMED = regex.compile(rf"^(?:[Tt]he [Uu]ser|{UNNAMED_SPEAKER})(?!\p{{Latin}})")
_ARTICLE = regex.compile(r"^(?:[Aa]n?|the) ")
_ONESELF = ("i", "me", "myself", "speaker")


def statement_from(proposal: Proposal, source: Source, context: Sequence[Source]) -> Statement:
    """Raises `Unsupported`. A triple or tag that fails is left out, and costs nothing else."""
    text = _named(proposal.text, source.speaker)
    if not 0 < len(text) <= _TEXT_CHARACTERS:
        raise Unsupported(Reason.MALFORMED)
    found = evidence.weigh(text, proposal.quote, source, context)
    said_at = source.turn.said_at
    when = timing.resolve(text, found.quoted, proposal.time, proposal.tense, said_at)

    known = Vocabulary(f"{text}\n{found.quoted}\n{source.speaker}")
    proposed = (_triple(each, text, known, source.speaker) for each in proposal.triples if each)
    triples = tuple(dict.fromkeys(filter(None, proposed)))[:_MOST_TRIPLES]
    tags = (_one_line(tag).lower() for tag in proposal.tags)
    negated = cues.is_negated(cues.clauses_of(text)[0])
    facet = proposal.facet if source.speaker in text or THE_USER.search(text) else None
    # A slot replaces the profile's earlier value, so a sister's home must not pass for one's own.
    is_own = any(triple.subject.name == source.speaker for triple in triples)
    return Statement(
        text=when.text,
        kind=_kind(proposal.kind, when.period, said_at),
        importance=min(max(proposal.importance, 0.0), 1.0),
        sources=found.turns,
        negated=negated or (proposal.negated and not text.isascii()),
        period=when.period,
        recurrence=when.recurrence,
        tags=tuple(dict.fromkeys(tag for tag in tags if _is_grounded(tag, known)))[:_MOST_TAGS],
        triples=triples,
        facet=facet,
        slot=proposal.slot if facet is Facet.ATTRIBUTE and is_own and not negated else None,
    )


def _kind(kind: StatementKind, period: Period | None, said_at: datetime) -> StatementKind:
    """Small models mix up events and plans. The date settles it."""
    if period and kind == "event" and said_at < period.start:
        return "foresight"
    if period and kind == "foresight" and period.end <= said_at:
        return "event"
    return kind


def _triple(proposed: ProposedTriple, text: str, known: Vocabulary, speaker: str) -> Triple | None:
    subject, target = (_term(end, known, speaker) for end in (proposed.subject, proposed.object))
    predicate = _one_line(proposed.predicate.replace("_", " "))
    if subject is None or target is None or subject.name == target.name:
        return None
    if not 0 < len(predicate) <= _NAME_CHARACTERS or cues.denies(predicate):
        return None
    if any(word not in known for word in words_of(predicate)):
        return None
    about = words_of(target.name)
    clause = max(cues.clauses_of(text), key=lambda each: Vocabulary(each).count(about))
    if proposed.negated != cues.is_negated(clause):
        return None
    return Triple(
        subject=subject,
        predicate=predicate,
        relation=proposed.relation,
        object=target,
        negated=proposed.negated,
    )


def _term(proposed: ProposedTerm, known: Vocabulary, speaker: str) -> Term | None:
    name = _term_name(proposed.name, speaker)
    if name == speaker or name.lower() in _ONESELF or THE_USER.fullmatch(name):
        return Term(name=speaker, type=EntityType.PERSON)
    if not _is_grounded(name, known):
        return None
    aliases = (_term_name(alias, speaker) for alias in proposed.aliases)
    kept = (each for each in aliases if each not in (name, speaker) and _is_grounded(each, known))
    # Tags become entities by another road, which a model may not take.
    kind = EntityType.CONCEPT if proposed.type is EntityType.TAG else proposed.type
    return Term(name=name, type=kind, aliases=tuple(dict.fromkeys(kept)))


def _term_name(name: str, speaker: str) -> str:
    name = _ARTICLE.sub("", _named(name, speaker))
    return f"{speaker}'s {name[3:]}" if name.lower().startswith("my ") else name


def _is_grounded(name: str, known: Vocabulary) -> bool:
    words = words_of(name)
    return len(name) <= _NAME_CHARACTERS and 0 < len(words) == known.count(words)


def _named(text: str, speaker: str) -> str:
    """Models fall back on "the user" even when they are given a name."""
    return _UNNAMED.sub(lambda _: speaker, _one_line(text))


def _one_line(text: str) -> str:
    return " ".join(text.split())
