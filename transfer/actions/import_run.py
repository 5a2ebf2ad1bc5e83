"""Reading a file into a tenant. Each batch commits with the position after it."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from copy import copy
from itertools import islice
from pathlib import Path

from django.db import transaction

from memories.actions import embed
from tenants import access, authentication, clock, limits
from tenants.actors import Actor
from tenants.errors import Conflict, NotFound, Problem, Unavailable
from tenants.models import Capability
from tenants.rls import tenant_transaction
from transfer.access.imports import caller_of
from transfer.actions import imports
from transfer.actions.import_loaders import ArchiveLoader, Loader, RowLoader
from transfer.actions.import_outcome import Outcome
from transfer.formats.contract import ArchiveLine, BadRow, Format, Item, Note, Unreadable
from transfer.formats.reading import Items, open_items
from transfer.formats.values import without_cut_quotations
from transfer.import_options import ImportOptions
from transfer.models import Import
from transfer.storable import storable
from transfer.tally import Tally

# A batch is about a second's work: 500 short rows, fewer long ones, or 50 notes.
_BATCH_CHARACTERS = 1_000_000
_LEAST_OF_ROW = _BATCH_CHARACTERS // limits.BATCH
_LEAST_OF_NOTE = 10 * _LEAST_OF_ROW


def steps(record: Import, path: Path) -> Generator[None, None, None]:
    """Pauses once it has found its place, and after each batch. `record` follows along.

    A refusal ends the import and becomes its `fault`. A fault that may pass is raised.
    """
    options = ImportOptions.model_validate(record.options)
    fault = option = ""
    try:
        caller = _caller(record)
        with open_items(path, options.for_reading, name=record.name) as items:
            record.format = items.format
            if items.format != Format.ARCHIVE:
                with closing(Tally()) as tally:
                    loader = RowLoader(options, record.name, tally, caller)
                    yield from _load(record, items, loader, caller)
            elif options.dry_run:
                _rehearse(record, items, ArchiveLoader(options), caller)
            else:
                yield from _load(record, items, ArchiveLoader(options), caller)
    except (Conflict, Unavailable):
        raise
    except Unreadable as refusal:
        fault, option = str(refusal), refusal.option or ""
    except Problem as problem:
        fault = str(problem)
    system = authentication.system(record.tenant_id)
    imports.end(record, fault=_quotable(fault, system), option=option, actor=system)
    if not options.dry_run:
        # The job that a batch counted on may have ended before that batch committed.
        embed.request_if_needed(record.tenant_id)


def _caller(record: Import) -> Actor:
    caller = caller_of(record)
    access.require(caller, Capability.WRITE)
    return caller


def _load(record: Import, items: Items, loader: Loader, caller: Actor) -> Iterator[None]:
    unread = iter(items)
    for item in islice(unread, record.position):
        loader.pass_over(item)
    yield
    for batch in _batches(unread):
        # A key that is revoked, or a grant that is taken away, holds from the next batch.
        caller = _caller(record)
        after = copy(record)
        with tenant_transaction(record.tenant_id):
            _lock(after)
            outcome = loader.load(batch, after, caller)
            _advance(after, len(batch), outcome, items.progress(), caller)
            if not record._state.adding:
                after.save(update_fields=imports.PROGRESS)
        for name in imports.PROGRESS:
            setattr(record, name, getattr(after, name))
        yield
    with tenant_transaction(record.tenant_id):
        _lock(record)
        loader.finish(caller)


def _rehearse(record: Import, items: Items, loader: ArchiveLoader, caller: Actor) -> None:
    """An archive's lines refer to earlier ones, so nothing can be undone before its end."""
    with tenant_transaction(record.tenant_id):
        for batch in _batches(items):
            _advance(record, len(batch), loader.load(batch, record, caller), 0, caller)
        loader.finish(caller)
        transaction.set_rollback(True)


def _lock(record: Import) -> None:
    """Until the batch commits, no erasure begins and no other process works on this import."""
    if record._state.adding:
        return
    stored = Import.objects.filter(id=record.id).select_for_update(no_key=True).first()
    if stored is None:
        raise NotFound("The import was deleted, or its user was erased.")
    if stored.position != record.position or stored.finished_at:
        raise Conflict("Another process has taken this import over, and goes on with it.")
    record.erased = stored.erased


def _advance(record: Import, count: int, outcome: Outcome, progress: float, caller: Actor) -> None:
    record.position += count
    record.progress, record.updated_at = progress, clock.now()
    record.imported += outcome.imported
    record.skipped += outcome.skipped
    record.error_count += len(outcome.errors)
    in_order = sorted(outcome.errors, key=lambda bad: (bad.place.part, bad.place.line))
    record.errors = record.errors + [
        {
            "line": bad.place.line,
            "part": _quotable(bad.place.part, caller),
            "problem": _quotable(bad.problem, caller),
        }
        for bad in in_order[: limits.IMPORT_ERRORS_LISTED - len(record.errors)]
    ]
    if record.erased:
        record.withhold_quotations()


def _quotable(text: str, actor: Actor) -> str:
    """A report quotes the file."""
    redaction = actor.tenant.redaction
    return storable(redaction.of_text(without_cut_quotations(text)) if redaction.kinds else text)


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += _size(item)
            if size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except Unreadable:
        # A file that breaks off still gives all that came before.
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _size(item: Item) -> int:
    if isinstance(item, BadRow):
        return _LEAST_OF_ROW
    if isinstance(item, ArchiveLine):
        return max(len(str(item.record)), _LEAST_OF_ROW)
    return max(len(item.content), _LEAST_OF_NOTE if isinstance(item, Note) else _LEAST_OF_ROW)
