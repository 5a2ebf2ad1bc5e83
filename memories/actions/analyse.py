"""The job that reads new memories: messages yield facts, and the others are annotated."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from uuid import UUID

from pydantic import BaseModel

from memories import dates, fence, hooks, index, language_models
from memories.actions import curves, derive, requests
from memories.dates import Period
from memories.encoding import encode
from memories.extraction.contract import Extraction, Extractor, Statement, Tenure, Turn
from memories.models import Kind, Memory, MemorySource, Role, Session
from memories.models.memory import STATEMENT_KINDS
from tenants import clock, jobs, limits
from tenants.access import within_reach
from tenants.actors import Actor
from tenants.models import Job
from tenants.rls import tenant_transaction

# What is committed at a time: a retry starts from the first batch that was not.
_BATCH_TEXTS = 50
_BATCH_CHARACTERS = 30_000
_EARLIER_TURNS = 6
_FINDINGS = [
    "triples",
    "negated",
    "recurrence",
    "facet",
    "slot",
    "tags",
    "tags_inferred",
    "tenure_start",
    "tenure_end",
    "stability",
    "assess_at",
]


class _Report(BaseModel):
    """Kept in the job's row from one of its turns to the next."""

    extractor: str | None = None
    unknown_language: int = 0
    dropped: Counter[str] = Counter()
    note: str | None = None

    def add(self, extraction: Extraction) -> None:
        self.unknown_language += len(extraction.unknown_language)
        self.dropped.update(extraction.dropped)
        if self.unknown_language:
            self.note = (
                "Some text is in a language that the parser does not know, and gave no facts. "
                "It is stored and can be searched. A language model can read it."
            )


def run(job: Job, actor: Actor) -> jobs.Payload:
    wanted = Memory.objects.filter(within_reach(actor), id__in=job.payload["memories"])
    with tenant_transaction(actor.tenant.id):
        memories = list(wanted.order_by("session", "position", "id"))
    waiting = [memory for memory in memories if memory.analysed_at is None]
    report = _Report.model_validate(job.result or {})
    if waiting:
        _read(waiting, report, actor)

    # From the table, since an earlier attempt may have stored some and then failed.
    links = MemorySource.objects.filter(
        source__in=[memory.id for memory in memories], memory__kind__in=STATEMENT_KINDS
    )
    with tenant_transaction(actor.tenant.id):
        facts = sorted(set(links.values_list("memory", flat=True)))
        turns = {memory.session_id for memory in memories if memory.session_id and memory.is_turn}
        for session in Session.objects.filter(id__in=turns):
            requests.request_summaries(session, actor=actor)
    hooks.analysed(facts + [each.id for each in memories if each.tags or not each.is_turn], actor)
    found: jobs.Payload = {"facts": len(facts), "memory_ids": [str(each) for each in facts]}
    return report.model_dump(mode="json", exclude_none=True) | found


def _read(waiting: list[Memory], report: _Report, actor: Actor) -> None:
    extractor = language_models.extractor_for(actor)
    report.extractor = extractor.name
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    for number, batch in enumerate(_batches(waiting)):
        if number and time.monotonic() > turn_ends:
            raise jobs.Unfinished(report.model_dump(mode="json", exclude_none=True))
        read = _read_turns if batch[0].is_turn else _read_standalone
        report.add(read(batch, extractor, actor))


def _batches(memories: list[Memory]) -> Iterator[list[Memory]]:
    # A job has one subject. Texts of two spaces never share a call either: a model could mix them.
    for _, group in groupby(memories, lambda each: (each.is_turn, each.session_id, each.space_id)):
        batch: list[Memory] = []
        for memory in group:
            size = sum(len(each.content) for each in (*batch, memory))
            if len(batch) == _BATCH_TEXTS or (batch and size > _BATCH_CHARACTERS):
                yield batch
                batch = []
            batch.append(memory)
        yield batch


def _turn(memory: Memory, actor: Actor) -> Turn:
    text = fence.without_fenced(memory.content)
    said_at = actor.tenant.on_speakers_clock(memory.said_at)
    return Turn(memory.role or Role.USER.value, memory.speaker, text, said_at)


def _read_turns(messages: list[Memory], extractor: Extractor, actor: Actor) -> Extraction:
    before = Memory.objects.filter(
        session=messages[0].session_id, position__lt=messages[0].position, extract=True
    ).exclude(role=Role.SYSTEM)
    with tenant_transaction(actor.tenant.id):
        earlier = list(before.filter(expires_at=None).order_by("-position")[:_EARLIER_TURNS])[::-1]
    turns = [_turn(message, actor) for message in messages]
    extraction = extractor.extract(turns, earlier=[_turn(each, actor) for each in earlier])
    facts = _facts(extraction.statements, [*messages, *earlier], actor)

    with tenant_transaction(actor.tenant.id):
        standing = derive.lock_unchanged([*messages, *earlier])
        fresh = _still_waiting(messages, standing)
        sound = [
            fact
            for fact in facts
            if fact.sources[-1].id in fresh and all(each.id in standing for each in fact.sources)
        ]
        derive.store(sound, actor=actor)
        for number, message in enumerate(messages):
            if message.id in fresh and message.role != Role.SYSTEM:
                locked, statements = fresh[message.id], _from(number, extraction)
                locked.tell_of(_period(turns[number], statements))
                if locked.role == Role.USER and not statements:
                    previous = [*earlier, *messages[:number]][-1:]
                    prompt = standing.get(previous[0].id) if previous else None
                    for raised in curves.judge_message(locked, prompt):
                        raised.save(update_fields=["stability", "assess_at"])
        _mark_analysed(list(fresh.values()))
    return extraction


def _facts(
    statements: Sequence[Statement], messages: list[Memory], actor: Actor
) -> list[derive.Derived]:
    encoded = encode(actor.tenant.embedder, [statement.text for statement in statements])
    facts = []
    for statement, vectors in zip(statements, encoded, strict=True):
        sources = [messages[number] for number in statement.sources]
        fact = derive.draft_from(
            sources,
            statement.text,
            Kind(statement.kind),
            importance=statement.importance,
            actor=actor,
        )
        fact.speaker = sources[-1].speaker
        fact.stability = curves.start_of_statement(statement)
        fact.tell_of(statement.period)
        _annotate(fact, [statement])
        fact.fingerprint = fact.current_fingerprint()
        facts.append(derive.Derived(fact, sources, vectors))
    return facts


def _read_standalone(memories: list[Memory], extractor: Extractor, actor: Actor) -> Extraction:
    turns = [_turn(memory, actor) for memory in memories]
    extraction = extractor.analyse(turns)
    with tenant_transaction(actor.tenant.id):
        fresh = _still_waiting(memories, derive.lock_unchanged(memories))
        for number, memory in enumerate(memories):
            if locked := fresh.get(memory.id):
                statements = _from(number, extraction)
                _annotate(locked, statements)
                curves.judge(locked, statements)
                if locked.kind not in (Kind.EPISODE, Kind.SUMMARY):
                    locked.tell_of(_period(turns[number], statements))
                locked.save(update_fields=_FINDINGS)
        _mark_analysed(list(fresh.values()))
    return extraction


def _from(turn: int, extraction: Extraction) -> list[Statement]:
    return [statement for statement in extraction.statements if statement.sources[-1] == turn]


def _period(turn: Turn, statements: Sequence[Statement]) -> Period | None:
    """The first time that a text tells of. The extractor knows the tense, so it goes first."""
    for statement in statements:
        if statement.period:
            return statement.period
    return next((mention.period for mention in dates.find(turn.text, turn.said_at)), None)


def _annotate(memory: Memory, statements: Sequence[Statement]) -> None:
    """Content, kind, importance and any tags that the caller gave stay as they are."""
    triples = dict.fromkeys(triple for each in statements for triple in each.triples)
    memory.triples = [triple.model_dump(mode="json") for triple in triples]
    memory.negated = bool(statements) and all(each.negated for each in statements)
    memory.recurrence = next((each.recurrence for each in statements if each.recurrence), "")
    memory.facet = next((each.facet.value for each in statements if each.facet), "")
    # A newer value replaces a slot in the profile, and must not take other statements with it.
    memory.slot = (statements[0].slot or "") if len(statements) == 1 else ""
    tenure = (statements[0].tenure if len(statements) == 1 else None) or Tenure(None, None)
    memory.tenure_start, memory.tenure_end = tenure.start, tenure.end
    if memory.tags_inferred or not memory.tags:
        tags = (tag[: limits.NAME_CHARACTERS] for each in statements for tag in each.tags)
        memory.tags, memory.tags_inferred = list(dict.fromkeys(tags))[: limits.TAGS], True


def _still_waiting(memories: list[Memory], standing: dict[UUID, Memory]) -> dict[UUID, Memory]:
    """An edit meanwhile has asked for its own job, and a parallel run may have finished first."""
    locked = (standing[memory.id] for memory in memories if memory.id in standing)
    return {memory.id: memory for memory in locked if memory.analysed_at is None}


def _mark_analysed(memories: list[Memory]) -> None:
    Memory.objects.filter(id__in=[memory.id for memory in memories]).update(analysed_at=clock.now())
    for memory in memories:
        if memory.event_start:
            # A date that is still to come puts off its fading.
            memory.assess_at = clock.now()
            memory.save(update_fields=["event_start", "event_end", "assess_at"])
        if memory.event_start or memory.triples:
            index.refresh(memory)
