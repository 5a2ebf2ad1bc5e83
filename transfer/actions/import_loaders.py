"""The two ways to take in a batch: as rows that are written anew, or as an archive's lines."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any, Protocol

from django.db import transaction

from memories.actions import requests
from tenants import clock, sql
from tenants.actors import Actor
from tenants.errors import Invalid, Problem
from tenants.models import Scope
from tenants.rls import tenant_transaction
from transfer.actions import import_batch, imports
from transfer.actions.import_entries import AnyEntry, Checker
from transfer.actions.import_outcome import Outcome
from transfer.actions.restore import Restorer
from transfer.formats.contract import ArchiveLine, BadRow, Item, MessageRow
from transfer.import_options import ImportOptions
from transfer.models import Import
from transfer.tally import Tally

# About what the parser takes. Were it all due at once, live writes' jobs would wait behind it.
_ANALYSIS_OF_ONE = timedelta(milliseconds=20)

_REQUIRE_ROOM = "SELECT require_room_for_memories(%s, 0, %s)"


class Loader(Protocol):
    def pass_over(self, item: Item) -> None:
        """Called with each item that an earlier run has dealt with."""

    def load(self, batch: Sequence[Item], record: Import, caller: Actor) -> Outcome:
        """In the open transaction."""

    def finish(self, caller: Actor) -> None: ...


class RowLoader:
    def __init__(self, options: ImportOptions, file_name: str, tally: Tally, caller: Actor) -> None:
        self._options = options
        self._checker = Checker(options, file_name, tally, caller)

    def pass_over(self, item: Item) -> None:
        if isinstance(item, BadRow | ArchiveLine):
            return
        if self._options.dry_run or isinstance(item, MessageRow):
            with suppress(Problem):
                self._may_be_new(self._checker.entry(item))

    def load(self, batch: Sequence[Item], record: Import, caller: Actor) -> Outcome:
        self._checker.act_as(caller)
        outcome, entries = Outcome(), []
        for item in batch:
            assert not isinstance(item, ArchiveLine)
            if isinstance(item, BadRow):
                outcome.errors.append(item)
                continue
            with outcome.row(item.place):
                entry = self._checker.entry(item)
                if self._may_be_new(entry) and not _is_erased(entry, record):
                    entries.append(entry)
                else:
                    outcome.skipped += 1
        with tenant_transaction(record.tenant_id):
            import_batch.write(entries, outcome, extract=self._options.extract, actor=caller)
            if not self._options.dry_run:
                _request_analysis(outcome, record, caller)
                return outcome
            if outcome.imported:
                # The earlier batches were undone, and would have taken room.
                sql.rows(_REQUIRE_ROOM, [record.tenant_id, record.imported])
            transaction.set_rollback(True)
        return outcome

    def finish(self, caller: Actor) -> None:
        """Each batch is whole by itself."""

    def _may_be_new(self, entry: AnyEntry) -> bool:
        return not self._options.dry_run or self._checker.is_first_of_its_kind(entry)


def _is_erased(entry: AnyEntry, record: Import) -> bool:
    subject = entry.to.subject
    return subject is not None and imports.was_erased(subject, record)


def _request_analysis(outcome: Outcome, record: Import, caller: Actor) -> None:
    now = clock.now()
    due_at = max(record.analysis_at, now)
    requests.request_analysis(outcome.to_analyse, after=due_at - now, actor=caller)
    record.analysis_at = due_at + _ANALYSIS_OF_ONE * sum(m.extract for m in outcome.to_analyse)


class ArchiveLoader:
    def __init__(self, options: ImportOptions) -> None:
        if options.user_group or options.group or options.scope != Scope.PRIVATE:
            raise Invalid(
                "This is our own export, which says where each memory belongs. Give no scope, "
                "group or user group with it."
            )
        self._options = options
        self._header: dict[str, Any] | None = None

    def pass_over(self, item: Item) -> None:
        if self._header is None:
            self._header = item.record if isinstance(item, ArchiveLine) else {}

    def load(self, batch: Sequence[Item], record: Import, caller: Actor) -> Outcome:
        if record.erased:
            raise Invalid("Someone was erased meanwhile, whom this export may bring back.")
        self.pass_over(batch[0])
        lines = [item for item in batch if isinstance(item, ArchiveLine)]
        outcome = self._restorer(caller).restore(lines)
        outcome.errors += [item for item in batch if isinstance(item, BadRow)]
        return outcome

    def finish(self, caller: Actor) -> None:
        self._restorer(caller).finish()

    def _restorer(self, caller: Actor) -> Restorer:
        """A new one each time, since what the caller may do can change between batches."""
        user_id, agent = self._options.user_id, self._options.agent
        return Restorer(self._header or {}, actor=caller, user_id=user_id, agent=agent)
