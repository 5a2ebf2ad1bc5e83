"""Writing a cluster's summary and measuring it. It calls models, so no transaction may be open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from memories import language_models
from memories.actions import derive
from memories.actions.derive import Derived
from memories.embedders import EmbedderUnavailable
from memories.encoding import encode
from memories.models import Kind, Memory, MemorySource
from memories.models.memory import STATEMENT_KINDS
from memories.tokens import count_tokens
from reflection.access.consolidation import live
from reflection.actions import replay
from reflection.condensing import abstractive, extractive, measures
from reflection.condensing.sources import Source
from reflection.models.consolidation import Consolidation, Writer
from tenants.actors import Actor
from tenants.errors import Problem
from tenants.rls import tenant_transaction


@dataclass(frozen=True)
class Measured:
    row: Consolidation
    summary: Derived | None  # if it was accepted


class Trial:
    def __init__(self, members: Sequence[Memory], actor: Actor) -> None:
        self.members, self.actor = members, actor
        self.facts = _facts_of(members, actor)
        self.sources = [self._source(member) for member in members]
        # Why a model's summary was not used.
        self.note = ""

    def run(self) -> Measured:
        """The first draft that passes, or else the last. Raises `EmbedderUnavailable`."""
        for writer, text in self._drafts():
            measured = self._measure(writer, text)
            if measured.summary:
                break
            if writer == Writer.MODEL:
                self.note = f"The model's summary was dropped. {measured.row.reason}"
        measured.row.reason = f"{measured.row.reason} {self.note}".strip()
        return measured

    def _source(self, member: Memory) -> Source:
        return Source(
            text=member.content,
            said_at=self.actor.tenant.on_speakers_clock(member.said_at),
            voice=member.voice if member.kind == Kind.MESSAGE else "",
            facts=tuple(fact.content for fact in self.facts[member.id]),
            is_event=member.kind == Kind.EVENT,
        )

    def _drafts(self) -> Iterator[tuple[Writer, str]]:
        try:
            model = language_models.model_for(self.actor)
            text = abstractive.draft(self.sources, model) if model else None
        except Problem:
            # Not its message, in which a provider may have quoted what it was sent.
            text, self.note = None, "The language model could not be used."
        if text and (invented := measures.invention(self.sources, text)):
            self.note = f"The model's summary was dropped: it has {invented}."
        elif text:
            yield Writer.MODEL, text
        for draft in extractive.drafts(self.sources):
            yield Writer.EXTRACTIVE, draft

    @cached_property
    def _asked(self) -> list[replay.Asked]:
        return replay.recorded_queries(self.members, self.actor)

    def _measure(self, writer: Writer, text: str) -> Measured:
        first, tokens = self.members[0], count_tokens(text)
        source_tokens = sum(member.tokens for member in self.members)
        row = Consolidation(
            tenant_id=first.tenant_id,
            space_id=first.space_id,
            subject_id=first.subject_id,
            source_ids=sorted(member.id for member in self.members),
            writer=writer,
            irs=measures.information_retention(self.sources, text),
            ter=source_tokens / tokens if tokens else 0.0,
            source_tokens=source_tokens,
            summary_tokens=tokens,
            accepted=False,
        )
        if not text:
            row.reason = "Its sources hold no statement."
        elif tokens >= source_tokens:
            row.reason = "It is no shorter than its sources."
        elif row.irs <= measures.LEAST_IRS:
            row.reason = f"It keeps too few of its sources' statements: {row.irs:.0%}."
        else:
            return self._replay(row, self._draft(text))
        return Measured(row, None)

    def _replay(self, row: Consolidation, summary: Derived) -> Measured:
        row.rpr = replay.retrieval_preservation(summary, self._asked, self.actor)
        if row.rpr is None:
            row.reason = "No recorded query finds its sources, so it could not be measured."
        elif row.rpr <= measures.LEAST_RPR:
            row.reason = f"Too few recorded queries would find it: {row.rpr:.0%}."
        else:
            row.accepted = True
            row.reason = (
                f"It keeps {row.irs:.0%} of the statements of {len(self.members)} memories that "
                f"are recalled together, in {1 / row.ter:.0%} of their tokens, and {row.rpr:.0%} "
                "of their recorded queries find it."
            )
        return Measured(row, summary if row.accepted else None)

    def _draft(self, text: str) -> Derived:
        members = self.members
        importance = max(member.importance for member in members)
        summary = derive.draft_from(
            members, text, Kind.SUMMARY, importance=importance, actor=self.actor
        )
        summary.session_id = summary.origin = None
        summary.from_conversation = any(member.from_conversation for member in members)
        summary.valid_from = max(member.valid_from for member in members)
        # Only those of every source, or a filter would find it where it finds none of them.
        summary.tags = [tag for tag in members[0].tags if all(tag in m.tags for m in members)]
        summary.tags_inferred = True
        # A relation lasts while any memory supports it, so one that has an end is left out.
        stating = [*members, *(fact for facts in self.facts.values() for fact in facts)]
        for triple in (
            triple for each in stating if not each.tenure_end for triple in each.triples
        ):
            if triple not in summary.triples:
                summary.triples.append(triple)
        [encoded] = encode(self.actor.tenant.embedder, [text])
        if not encoded.is_complete:
            raise EmbedderUnavailable("The summary could not be embedded.")
        return Derived(summary, members, encoded)


def _facts_of(members: Sequence[Memory], actor: Actor) -> dict[UUID, list[Memory]]:
    """Those that rest on the cluster alone, so that nothing in the summary can outlive a source."""
    ids = [member.id for member in members]
    elsewhere = MemorySource.objects.filter(essential=True).exclude(source__in=ids)
    links = MemorySource.objects.filter(
        live("memory__"), source__in=ids, memory__derived=True, memory__kind__in=STATEMENT_KINDS
    )
    facts = defaultdict(list)
    with tenant_transaction(actor.tenant.id):
        found = list(links.select_related("memory").order_by("memory"))
        leaning = elsewhere.filter(memory__in=[link.memory_id for link in found])
        left_out = set(leaning.values_list("memory", flat=True))
    for link in found:
        if link.memory_id not in left_out:
            facts[link.source_id].append(link.memory)
    return facts
