"""The job that keeps a session's episodes and its rolling summary up to date."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from uuid import UUID

import numpy as np
from django.conf import settings
from django.db.models import Exists, OuterRef, Subquery

from memories import access, episodes, fence, index, language_models
from memories.actions import curves, delete, derive, requests
from memories.embedders import Vectors
from memories.encoding import encode
from memories.models import Kind, Memory, MemorySource, Role, SearchRow, Session, State
from memories.models.memory import STATEMENT_KINDS
from memories.summaries import summarise
from memories.tokens import count_tokens
from tenants import audit, clock, jobs
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Job
from tenants.rls import tenant_transaction

EPISODE_WORDS = 60
SUMMARY_WORDS = 200
# An episode that is still going is summarised again when it has grown by this much, and when it
# ends. A long one then costs a few calls of a model, and not one for each turn.
_GROWTH = 1.5
_NOTHING_NEW = "These turns held only recalled memories."
_NOTHING_LEFT = "What these turns said no longer holds."


@dataclass(frozen=True, slots=True)
class _Turn:
    message: Memory  # without its text
    episode_id: UUID | None
    in_summary: bool


def run(job: Job, actor: Actor) -> jobs.Payload:
    with tenant_transaction(actor.tenant.id):
        session = access.sessions(actor).filter(id=job.payload["session"]).first()
        turns = _analysed_turns(session, actor) if session else []
    if session is None or not turns:
        return {"episodes": 0, "turns_compressed": 0}
    return {
        "episodes": _update_episodes(session, turns, actor),
        "turns_compressed": _update_summary(session, turns, actor),
    }


def _analysed_turns(session: Session, actor: Actor) -> list[_Turn]:
    """Up to the first whose facts are not extracted yet: its own job will call us again."""
    links = MemorySource.objects.filter(source=OuterRef("id"), memory__derived=True)
    messages = (
        access.memories(actor)
        .filter(session=session, kind=Kind.MESSAGE, extract=True)
        .exclude(role=Role.SYSTEM)
        .only("occurred_at", "tokens", "analysed_at")
        .annotate(
            episode_id=Subquery(links.filter(memory__kind=Kind.EPISODE).values("memory")[:1]),
            in_summary=Exists(links.filter(memory__kind=Kind.SUMMARY)),
        )
        .order_by("position")
    )
    ready = takewhile(lambda message: message.analysed_at is not None, messages)
    return [_Turn(message, message.episode_id, message.in_summary) for message in ready]


def _update_episodes(session: Session, turns: list[_Turn], actor: Actor) -> int:
    written = 0
    for stretch in _unsettled(turns):
        times = [turn.message.occurred_at for turn in stretch]
        parts = [
            stretch[each.start : each.stop]
            for each in episodes.split(times, _vectors(stretch, actor))
        ]
        if _may_wait(parts, is_last=stretch[-1] is turns[-1]):
            with tenant_transaction(actor.tenant.id):
                requests.request_summaries(session, after=episodes.PAUSE, actor=actor)
            continue
        drafts = [_summary_of(part, Kind.EPISODE, EPISODE_WORDS, actor) for part in parts]
        with tenant_transaction(actor.tenant.id):
            _lock([source for each in drafts for source in each.sources])
            replaced = {turn.episode_id for turn in stretch if turn.episode_id}
            _require_unchanged(Kind.EPISODE, stretch, expected=replaced)
            delete.destroy(replaced, "memory.withdrawn", actor=actor)
            derive.store(drafts, actor=actor)
        written += len(drafts)
    return written


def _unsettled(turns: list[_Turn]) -> Iterator[list[_Turn]]:
    """Each run of turns that is in no episode. The last may continue the episode before it."""
    runs = [list(run) for _, run in groupby(turns, lambda turn: turn.episode_id)]
    for number, run in enumerate(runs):
        if run[0].episode_id is None:
            before = runs[number - 1] if number and run is runs[-1] else []
            goes_on = before and not episodes.is_pause(
                before[-1].message.occurred_at, run[0].message.occurred_at
            )
            yield before + run if goes_on else run


def _may_wait(parts: list[list[_Turn]], *, is_last: bool) -> bool:
    last = parts[-1]
    is_going = is_last and not episodes.is_pause(last[-1].message.occurred_at, clock.now())
    summarised = sum(turn.episode_id is not None for turn in last)
    return is_going and len(parts) == 1 and len(last) < max(summarised * _GROWTH, 2)


def _vectors(turns: Sequence[_Turn], actor: Actor) -> Vectors | None:
    ids = [turn.message.id for turn in turns]
    if len(ids) < 2 * episodes.WINDOW:
        return None
    rows = SearchRow.objects.filter(memory__in=ids, part=0, model=actor.tenant.embedder)
    with tenant_transaction(actor.tenant.id):
        vectors = dict(rows.exclude(embedding=None).values_list("memory", "embedding"))
    return (
        np.array([vectors[each] for each in ids], np.float32) if len(vectors) == len(ids) else None
    )


def _update_summary(session: Session, turns: list[_Turn], actor: Actor) -> int:
    """Past the budget, fold the oldest turns into the summary until half the budget is left."""
    budget = settings.CONFIG.session_tokens
    verbatim = [turn for turn in turns if not turn.in_summary]
    remaining = sum(turn.message.tokens for turn in verbatim)
    if remaining <= budget:
        return 0
    older = []
    for turn in verbatim[:-1]:
        if remaining <= budget // 2:
            break
        older.append(turn)
        remaining -= turn.message.tokens
    if not older:
        return 0

    with tenant_transaction(actor.tenant.id):
        summary = access.rolling_summaries(actor).filter(session=session).first()
    new = _summary_of(older, Kind.SUMMARY, SUMMARY_WORDS, actor, so_far=summary)
    with tenant_transaction(actor.tenant.id):
        _lock(new.sources)
        _require_unchanged(Kind.SUMMARY, older, expected=set())
        if summary is None:
            derive.store([new], actor=actor)
        else:
            _extend(summary, new, actor)
    return len(older)


def _extend(summary: Memory, new: derive.Derived, actor: Actor) -> None:
    [summary] = _lock([summary])
    summary.content, summary.said_at = new.memory.content, new.memory.said_at
    summary.valid_from = new.memory.valid_from
    summary.tokens, summary.updated_at = count_tokens(summary.content), clock.now()
    summary.expires_at = derive.earliest_expiry([summary.expires_at, new.memory.expires_at])
    curves.restart(summary, clock.now())
    summary.save()
    MemorySource.objects.bulk_create(derive.links_to(summary, new.sources, essential=True))
    index.replace(actor, [(summary, new.encoded)])
    audit.record(actor, "memory.derived", summary.id)


def _summary_of(
    turns: Sequence[_Turn], kind: Kind, words: int, actor: Actor, so_far: Memory | None = None
) -> derive.Derived:
    ids = [turn.message.id for turn in turns]
    with tenant_transaction(actor.tenant.id):
        messages = list(Memory.objects.filter(id__in=ids).order_by("position"))
        said = [(each.voice, _still_said(each, actor)) for each in messages]
    is_cleared = any(message.state == State.CLEARED for message in messages)
    if (
        is_cleared
        or len(messages) < len(ids)
        or len({message.session_id for message in messages}) > 1
    ):
        raise _changed()
    passages = so_far.content.splitlines() if so_far else []
    passages += [f"{voice}: {text}" for voice, text in said if text]
    otherwise = _NOTHING_LEFT if any(map(_is_overtaken, messages)) else _NOTHING_NEW
    text = summarise(passages, words=words, model=language_models.model_for(actor)) or otherwise
    [encoded] = encode(actor.tenant.embedder, [text])
    return derive.Derived(derive.draft_from(messages, text, kind, actor=actor), messages, encoded)


def _is_overtaken(message: Memory) -> bool:
    return message.outdated or message.valid_to is not None


def _still_said(message: Memory, actor: Actor) -> str:
    """A summary has no marks, so of an outdated turn it gets only the facts that hold."""
    if not _is_overtaken(message):
        return fence.without_fenced(message.content).strip()
    if message.valid_to:
        return ""
    # One that needed another turn to be understood could outlive that turn here.
    facts = access.holding(access.memories(actor), None).filter(
        source_links__source=message, source_links__essential=False, kind__in=STATEMENT_KINDS
    )
    return " ".join(facts.order_by("id").values_list("content", flat=True))


def _lock(memories: Sequence[Memory]) -> list[Memory]:
    locked = derive.lock_unchanged(memories)
    if len(locked) < len(memories) or any(
        _is_overtaken(each) != _is_overtaken(locked[each.id]) for each in memories
    ):
        raise _changed()
    return list(locked.values())


def _require_unchanged(kind: Kind, turns: Sequence[_Turn], *, expected: set[UUID]) -> None:
    """A parallel run may have summarised the same turns while we did."""
    links = MemorySource.objects.filter(
        source__in=[turn.message.id for turn in turns], memory__kind=kind, memory__derived=True
    )
    if set(links.values_list("memory", flat=True)) != expected:
        raise _changed()


def _changed() -> Conflict:
    return Conflict("The session changed while it was being summarised.")
