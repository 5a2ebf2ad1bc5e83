"""Restoring our own export. The file is not trusted: it can do only what the actor may."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any
from uuid import UUID

from django.db import DataError, IntegrityError, transaction

from memories.actions import requests
from memories.models import Memory, State
from reflection.models import Rewording, Ruling, Valuation
from tenants import clock, limits
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.rls import tenant_transaction
from transfer.actions import restore_graph, restore_memories, restore_reflection, restore_tenant
from transfer.actions.import_outcome import Outcome
from transfer.actions.restore_batch import Batch, Line
from transfer.actions.restore_target import Note, Target
from transfer.archive import lines as archive
from transfer.archive.records.base import Record
from transfer.formats.contract import ARCHIVE_FORMAT, ArchiveLine, BadRow

RESTORERS: dict[str, Callable[[Batch[Any]], None]] = {
    "policy": restore_tenant.policy,
    "agent": restore_tenant.agent,
    "agent_group": restore_tenant.agent_group,
    "agent_group_member": restore_tenant.agent_group_member,
    "grant": restore_tenant.grant,
    "subject": restore_tenant.subject,
    "user_group_member": restore_tenant.user_group_member,
    "subgraph": restore_graph.subgraph,
    "session": restore_memories.session,
    "document": restore_memories.document,
    "memory": restore_memories.memory,
    "version": restore_memories.version,
    "source": restore_memories.source,
    "lineage": restore_memories.lineage,
    "entity": restore_graph.entity,
    "name": restore_graph.name,
    "alias": restore_graph.alias,
    "mention": restore_graph.mention,
    "relation": restore_graph.relation,
    "support": restore_graph.support,
    "graph_decision": restore_graph.decision,
    "suggestion": restore_graph.suggestion,
    "association": restore_graph.association,
    "conflict": restore_reflection.conflict,
    "conflict_entry": restore_reflection.conflict_entry,
    "vote": restore_reflection.vote,
    "question": restore_reflection.question,
    "near_duplicate": restore_reflection.near_duplicate,
    "rewording": restore_reflection.of_memory(Rewording),
    "valuation": restore_reflection.of_memory(Valuation),
    "ruling": restore_reflection.of_memory(Ruling),
    "consolidation": restore_reflection.consolidation,
    "step": restore_reflection.step,
    "upload_part": restore_memories.upload_part,
    "summary_due": restore_memories.summary_due,
    "end": restore_tenant.end,
}
_CLASHES = "Clashes with another line, or with a row that is here already."


class Restorer:
    """Give it the lines in order. Any may come again, and a new one can go on where one stopped.

    `user_id` is the new name of the subject in an export of one; from an export of many it picks
    that user alone. `agent` takes the place of the agent whose key exported, or else of all.
    Raises a `Problem` for a header that cannot be read, or an actor that may not write.
    """

    def __init__(
        self,
        header: dict[str, Any],
        *,
        actor: Actor,
        user_id: str | None = None,
        agent: str | None = None,
    ) -> None:
        if actor.tenant.redaction.kinds:
            raise Invalid(
                "This tenant redacts what it stores, and an export is restored as it is, with all "
                "that was derived from its text. Import a CSV export, or turn redaction off."
            )
        self._target = Target(
            archive.read_header(header), actor=actor, user_id=user_id, agent=agent
        )

    def restore(self, lines: Iterable[ArchiveLine]) -> Outcome:
        """The counts are of memories. An error can be on a line of any kind."""
        outcome = Outcome()
        sound = self._read(lines, outcome)
        with tenant_transaction(self._target.actor.tenant.id):
            for kind, alike in groupby(sound, lambda line: line.record.record):
                self._store(kind, list(alike), outcome)
        outcome.errors.sort(key=lambda error: error.place.line)
        return outcome

    def finish(self) -> None:
        """After the last batch. Raises `Invalid` if the file was cut off."""
        target = self._target
        with tenant_transaction(target.actor.tenant.id):
            if not target.has_noted(Note.LAST_LINE):
                if target.is_repeat and not target.made("memory").exists():
                    return
                raise Invalid(
                    "This export is cut off: its last line is missing. What came before is "
                    "restored. Import a whole copy to add the rest."
                )
            restored = Memory.objects.filter(id__in=target.made("memory").values("target_id"))
            restored.exclude(state=State.CLEARED).update(assess_at=clock.now())
            # Not sooner, or a job would derive what a later line was about to bring.
            unread = restored.filter(analysed_at=None, extract=True).only("subject", "extract")
            after = UUID(int=0)
            while waiting := list(unread.filter(id__gt=after).order_by("id")[: limits.BATCH]):
                requests.request_analysis(waiting, actor=target.actor)
                after = waiting[-1].id
            target.note_finished()

    def _read(self, lines: Iterable[ArchiveLine], outcome: Outcome) -> list[Line[Record]]:
        sound = []
        for line in lines:
            if line.record.get("format") == ARCHIVE_FORMAT and self._is_our_header(line):
                continue
            try:
                sound.append(self._renumbered(line))
            except Invalid as problem:
                outcome.errors.append(BadRow(line.place, str(problem)))
        return sound

    def _is_our_header(self, line: ArchiveLine) -> bool:
        try:
            return archive.read_header(line.record) == self._target.header
        except Invalid:
            return False

    def _renumbered(self, line: ArchiveLine) -> Line[Record]:
        seen = []

        def renumber(old: UUID) -> UUID:
            seen.append(self._target.new_id(old))
            return seen[-1]

        return Line(line.place, archive.read(line.record, renumber), seen)

    def _store(self, kind: str, lines: Sequence[Line[Record]], outcome: Outcome) -> None:
        """If the database refuses one of the lines, halving finds it, and the rest go in."""
        batch = Batch(lines, self._target)
        try:
            with transaction.atomic():
                RESTORERS[kind](batch)
        except (IntegrityError, DataError):
            if len(lines) == 1:
                outcome.errors.append(BadRow(lines[0].place, _CLASHES))
            else:
                self._store(kind, lines[: len(lines) // 2], outcome)
                self._store(kind, lines[len(lines) // 2 :], outcome)
            return
        outcome.errors += batch.errors
        if kind == "memory":
            outcome.imported += batch.imported
            outcome.skipped += len(lines) - batch.imported - len(batch.errors)
