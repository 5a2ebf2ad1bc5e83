"""One prompt-ready block: what goes in, and what gives way when tokens are short."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from pydantic import BaseModel, Field

from memories import access, fence
from memories.context.block import Block, Line, Section
from memories.context.material import Material, gather
from memories.inputs import Fraction
from memories.models import Kind, Memory
from memories.search import SearchRequest, recalls, search
from memories.text import analyse, query_terms, term_keys
from memories.tokens import count_tokens
from tenants import limits
from tenants.access import subject_named
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import Identifier

# What each part may take on the first round, so that no one of them crowds out the others.
_FIRST_HITS, _FIRST_TURNS = 3, 4
_SHARES = {Section.LATEST: 0.25, Section.PROFILE: 0.25, Section.PLANS: 0.15, Section.SUMMARY: 0.25}
# A longer memory is shown by the part of it that is most like the query.
_LONG_TOKENS = 400
_SHORTEST_EXCERPT = 150


class ContextRequest(SearchRequest):
    max_tokens: Annotated[int, Field(ge=1, le=limits.CONTEXT_TOKENS, strict=True)] = 2000
    session_id: Identifier | None = Field(None, description="Adds its summary and latest turns")
    min_score: Fraction = Field(0.1, description="Higher than a search's, since noise costs tokens")


class Context(BaseModel):
    text: str
    tokens: int
    memory_ids: list[UUID] = Field(description="Every memory in the text, in its order")
    recall_id: UUID
    degraded: list[str]


def build_context(request: ContextRequest, *, actor: Actor) -> Context:
    if request.all_users and request.session_id:
        raise Invalid("Belongs to one user. Give a user_id, not all_users.", field="session_id")
    found = search(request, actor=actor)
    result_ids = [result.id for result in found.results]
    material = gather(
        result_ids,
        subject_named(actor, request),
        request.session_id,
        as_of=actor.tenant.instant(request.as_of, field="as_of"),
        is_filtered=any(
            (request.filter, request.tags, request.kinds, request.since, request.until)
        ),
        actor=actor,
    )
    block = Block(request.max_tokens)
    _Filler(block, material, request, actor).fill()
    text, memory_ids = block.finish()
    results = set(result_ids)
    beside = [each for each in memory_ids if each not in results]
    recalls.note_shown_beside(found.recall_id, beside, actor=actor)
    return Context(
        text=text,
        tokens=count_tokens(text),
        memory_ids=memory_ids,
        recall_id=found.recall_id,
        degraded=found.degraded,
    )


class _Filler:
    def __init__(
        self, block: Block, material: Material, request: ContextRequest, actor: Actor
    ) -> None:
        self.block, self.material, self.actor = block, material, actor
        self.query, self.is_of_the_past = request.query, request.as_of is not None
        self.ages = {turn.id: age for age, turn in enumerate(material.latest)}
        self.ranks = {hit.id: rank for rank, hit in enumerate(material.hits)}

    def fill(self) -> None:
        material = self.material
        self.add_hits(material.hits[:1])
        self.add_latest(material.latest[:_FIRST_TURNS], rationed=True)
        self.add_hits(material.hits[1:_FIRST_HITS])
        # Plans first, or one that is also a goal would be filed under the profile, with no date.
        self.add_all(Section.PLANS, material.plans, rationed=True)
        self.add_all(Section.PROFILE, material.profile, rationed=True)
        self.add_all(Section.SUMMARY, material.summaries, rationed=True)
        self.add_hits(material.hits[_FIRST_HITS:])
        self.add_latest(material.latest, rationed=False)
        self.add_neighbours()
        self.add_all(Section.PLANS, material.plans, rationed=False)
        self.add_all(Section.PROFILE, material.profile, rationed=False)

    def ration(self, section: Section) -> int:
        return int(self.block.max_tokens * _SHARES[section]) - self.block.used_by(section)

    def add_hits(self, hits: Iterable[Memory]) -> None:
        for hit in hits:
            rank = self.ranks[hit.id]
            least = _SHORTEST_EXCERPT if hit.tokens > _LONG_TOKENS else hit.tokens
            if rank >= _FIRST_HITS and self.block.room_in(Section.RELEVANT) < least:
                continue
            line = self.line(hit, Section.RELEVANT, (rank, 0), with_id=True)
            self.block.add(line, may_cut=rank < _FIRST_HITS)

    def add_latest(self, turns: Iterable[Memory], *, rationed: bool) -> None:
        """Backwards from the last turn, and never across a gap."""
        for turn in turns:
            if turn.id in self.block:
                continue
            line = self.line(turn, Section.LATEST, (), with_id=turn.id in self.ranks)
            at_most = self.ration(Section.LATEST) if rationed else None
            if line.text.strip() and not self.block.add(
                line, at_most=at_most, may_cut=not rationed
            ):
                return

    def add_all(self, section: Section, memories: Iterable[Memory], *, rationed: bool) -> None:
        is_summary = section is Section.SUMMARY
        for place, memory in enumerate(memories):
            if self.is_summarised(memory):
                continue
            self.block.add(
                self.line(memory, section, (place,), with_id=not is_summary),
                at_most=self.ration(section) if rationed else None,
                may_cut=is_summary,
            )

    def add_neighbours(self) -> None:
        for hit in self.material.hits:
            if hit.id in self.block and hit.id not in self.ages:
                for turn in self.material.neighbours.get(hit.id, []):
                    if self.is_summarised(turn):
                        continue
                    place = (self.ranks[hit.id], (turn.position or 0) - (hit.position or 0))
                    self.block.add(self.line(turn, Section.RELEVANT, place, with_id=False))

    def is_summarised(self, memory: Memory) -> bool:
        summary_id = self.material.covered.get(memory.id)
        return summary_id is not None and summary_id in self.block

    def line(
        self, memory: Memory, section: Section, place: tuple[int, ...], *, with_id: bool
    ) -> Line:
        if memory.id in self.ages:
            # A hit among the latest turns is shown once, where the conversation has it.
            section, place = Section.LATEST, (-self.ages[memory.id],)
        notes = [
            self.dates(memory, section),
            "disputed" if access.is_disputed(self.actor, memory) else "",
            "outdated" if memory.outdated and not self.is_of_the_past else "",
            f"id {memory.id}" if with_id else "",
        ]
        label = f"[{'; '.join(filter(None, notes))}]" if any(notes) else ""
        if memory.kind == Kind.MESSAGE and memory.voice:
            label += f" {memory.voice}:"
        text = fence.without_fenced(memory.content) if memory.is_turn else memory.content
        is_excerpt = memory.id in self.ranks and memory.tokens > _LONG_TOKENS and bool(text.strip())
        return Line(
            section,
            memory.id,
            label,
            self.excerpt(text) if is_excerpt else text,
            place,
            source_ids=frozenset(self.material.sources.get(memory.id, ())),
            is_turn=memory.is_turn,
            is_whole=not is_excerpt,
        )

    def dates(self, memory: Memory, section: Section) -> str:
        if section in (Section.SUMMARY, Section.LATEST) and memory.id not in self.ranks:
            return ""
        said_at = self.actor.tenant.on_speakers_clock(memory.said_at)
        if not (memory.event_start and memory.event_end):
            return f"{said_at.date()}"
        first, last = (
            moment.astimezone(said_at.tzinfo).date()
            for moment in (memory.event_start, memory.event_end - timedelta(microseconds=1))
        )
        return f"{said_at.date()}, about {first}" + (f" to {last}" if last != first else "")

    def excerpt(self, text: str) -> str:
        wanted = query_terms(self.query).keys()
        best = max(
            analyse(text),
            key=lambda part: len(wanted & set(term_keys(part.terms).tolist())),
        )
        return f"… {best.text} …"
