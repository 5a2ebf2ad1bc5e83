"""Checking a file's items as /v1 would check requests, and working out where each one goes."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar
from uuid import UUID

from memories import duplicates
from memories.access import Destination, destination
from memories.inputs import Fraction, NewDocument, NewMemory, NewMessage, Tags
from memories.models import Kind
from tenants import limits
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.inputs import Identifier, Name, SpaceChoice, SubjectChoice, Time, checked
from transfer.access.imports import Writers
from transfer.formats.contract import MemoryRow, MessageRow, Note, Place
from transfer.import_options import ImportOptions
from transfer.storable import require_storable
from transfer.tally import Tally, digest_of

T = TypeVar("T")

_OF_EVERY_ROW = ("tags", "metadata", "importance", "occurred_at", "expires_at", "pinned")


class _Address(SubjectChoice, SpaceChoice):
    agent: Name | None = None


class Turn(NewMessage):
    """With the fields that /v1 sets on a message only by an edit."""

    session_id: Identifier
    tags: Tags = []
    importance: Fraction | None = None
    expires_at: Time | None = None
    pinned: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    place: Place
    writer: Actor
    to: Destination


@dataclass(frozen=True, slots=True)
class MemoryEntry(Entry):
    new: NewMemory

    @property
    def identity(self) -> tuple[object, ...]:
        said = self.new.occurred_at
        day = said.date() if said and self.new.kind == Kind.EVENT else None
        return (duplicates.fingerprint(self.new.content, day),)


@dataclass(frozen=True, slots=True)
class MessageEntry(Entry):
    new: Turn
    exported_id: UUID | None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.new.session_id, self.new.external_id


@dataclass(frozen=True, slots=True)
class NoteEntry(Entry):
    new: NewDocument
    data: bytes

    @property
    def identity(self) -> tuple[object, ...]:
        return self.new.name, self.data, self.new.model_dump_json()


AnyEntry = MemoryEntry | MessageEntry | NoteEntry


class Checker:
    """Must be given every item from the file's first, since it counts those that are alike."""

    def __init__(self, options: ImportOptions, file_name: str, tally: Tally, caller: Actor) -> None:
        self._options, self._tally = options, tally
        self._session = f"import:{file_name}"[: limits.IDENTIFIER_CHARACTERS]
        self.act_as(caller)

    def act_as(self, caller: Actor) -> None:
        self._writers = Writers(caller)

    def entry(self, item: MemoryRow | MessageRow | Note) -> AnyEntry:
        if isinstance(item, MessageRow):
            return self._message(item)
        address = self._address(item)
        if isinstance(item, Note):
            given = _fields(item, "name", "tags", "metadata") | _where(address)
            note = _checked_row(NewDocument, given)
            return NoteEntry(item.place, *self._target(address), note, item.content)
        new = _checked_row(NewMemory, _fields(item, "content", "kind", *_OF_EVERY_ROW))
        if new.kind == Kind.MESSAGE:
            raise Invalid("Is required for a message. Add it.", field="role")
        return MemoryEntry(item.place, *self._target(address), new)

    def is_first_of_its_kind(self, entry: AnyEntry) -> bool:
        """For a dry run, which cannot find the rows of its earlier batches in the database."""
        about = entry.to.subject and (entry.to.subject.kind.value, entry.to.subject.name)
        return self._tally.count(digest_of(entry.to.space.id.int, about, *entry.identity)) == 1

    def _message(self, row: MessageRow) -> MessageEntry:
        address = self._address(row)
        given = _fields(row, "role", "content", "name", *_OF_EVERY_ROW)
        given["session_id"] = session = row.session_id or self._session
        given["external_id"] = row.external_id or self._external_id(row, session, address)
        turn = _checked_row(Turn, given)
        return MessageEntry(row.place, *self._target(address), turn, row.exported_id)

    def _external_id(self, row: MessageRow, session: str, address: _Address) -> str:
        """The second "yes" of a session is always the second, whatever rows are added or mended."""
        said = row.occurred_at and row.occurred_at.isoformat()
        text = digest_of(row.role, row.name, row.content, said)
        number = self._tally.count(digest_of(address.user_id, address.user_group, session, text))
        return f"import:{text.hex()}:{number}"

    def _address(self, row: MemoryRow | MessageRow | Note) -> _Address:
        given: dict[str, Any] = {}
        # A row that names either of a pair takes neither from the options.
        for names in (("user_id", "user_group"), ("scope", "group"), ("agent",)):
            given |= _fields(row, *names) or _fields(self._options, *names)
        return _checked_address(**given)

    def _target(self, address: _Address) -> tuple[Actor, Destination]:
        writer = self._writers.writer(address.agent, address.scope)
        return writer, destination(writer, address, address)


@lru_cache(maxsize=1)  # row after row names the same
def _checked_address(**given: str) -> _Address:
    return checked(_Address, given)


def _fields(source: object, *names: str) -> dict[str, Any]:
    values = {name: getattr(source, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def _where(address: _Address) -> dict[str, Any]:
    return address.model_dump(exclude={"agent"})


def _checked_row(kind: type[T], given: dict[str, Any]) -> T:
    require_storable(given.get("metadata"), field="metadata")
    return checked(kind, given)
