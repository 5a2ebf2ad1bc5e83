"""Memories, with their sessions, documents, history and sources."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Base64Bytes,
    Field,
    PlainSerializer,
    TypeAdapter,
    model_validator,
)

from memories.documents.formats import Format
from memories.extraction.contract import Facet, Triple
from memories.inputs import CHUNK_METADATA, Focus, Fraction, Metadata, SummaryWords, Tags
from memories.models import Kind, Role, State, Tier
from memories.models.memory import MOST_REPEATS
from tenants import limits
from tenants.inputs import Identifier, Name
from transfer.archive.records.base import (
    Count,
    Flag,
    Id,
    Instant,
    Label,
    LocalTime,
    Ordinal,
    Placed,
    Prose,
    Record,
    Row,
    SpaceName,
    Stability,
    Stamp,
)

UPLOAD_PART_BYTES = 256 * 1024
_MOST_TRIPLES = 10_000
_CALLERS_METADATA: TypeAdapter[dict[str, Any]] = TypeAdapter(Metadata)


def _within_limits(metadata: dict[str, Any]) -> dict[str, Any]:
    """A chunk has its document's metadata, which may be at the limit, and some of its own."""
    added = {key: metadata[key] for key in CHUNK_METADATA if key in metadata}
    for part in (added, {key: metadata[key] for key in metadata.keys() - added}):
        _CALLERS_METADATA.validate_python(part)
    return metadata


class Session(Placed, Row):
    record = "session"

    name: Identifier
    next_position: Count


class Document(Placed, Row):
    record = "document"

    name: Identifier
    agent: Name | None = None
    version: Count
    updated_at: Stamp
    digest: Label
    format: Format
    size: Annotated[Count, Field(le=limits.DOCUMENT_BYTES)]
    tags: Tags = []
    metadata: Metadata = {}
    fault: Prose = ""
    read_version: Count | None = None
    pages: Count | None = None
    pages_without_text: Annotated[list[Count], Field(max_length=limits.DOCUMENT_PAGES)] = []
    chunks_made: Count = 0
    summary_words: SummaryWords
    focus: Literal[""] | Focus = ""
    summary_model: Label = ""


class Wording(Row):
    content: Prose
    kind: Kind
    tags: Tags = []
    metadata: Annotated[dict[str, Any], AfterValidator(_within_limits)] = {}
    importance: Fraction
    # Pydantic would drop the seconds of an offset, which zones had before 1900.
    occurred_at: Annotated[LocalTime, PlainSerializer(datetime.isoformat, str)]
    expires_at: Instant | None = None
    pinned: Flag = False
    version: Ordinal = 1


class Memory(Placed, Wording):
    record = "memory"

    agent: Name | None = None
    updated_at: Stamp
    # Whether the same text, sent again, is a duplicate of it.
    unique: Flag = False
    from_conversation: Flag = False
    derived: Flag = False
    extract: Flag = True

    session_id: Identifier | None = None
    position: Count | None = None
    role: Literal[""] | Role = ""
    speaker: Label = ""
    external_id: Identifier | None = None
    document_id: Id | None = None
    chunk_number: Count | None = None

    analysed_at: Stamp | None = None
    triples: Annotated[list[Triple], Field(max_length=_MOST_TRIPLES)] = []
    negated: Flag = False
    recurrence: Label = ""
    facet: Literal[""] | Facet = ""
    slot: Label = ""
    tags_inferred: Flag = False
    tenure_start: Instant | None = None
    tenure_end: Instant | None = None
    event_start: Instant | None = None
    event_end: Instant | None = None

    repeated_at: Instant | None = None
    repeats: Annotated[list[Instant], Field(max_length=MOST_REPEATS)] | None = None
    valid_from: Instant
    valid_to: Instant | None = None
    outdated: Flag = False
    confidence: Fraction = 0.5
    state: State
    tier: Tier
    stability: Stability
    last_used_at: Stamp
    use_count: Count = 0
    compared_at: Stamp | None = None
    deduplicated_at: Stamp | None = None

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        is_cleared = self.state == State.CLEARED
        if is_cleared and (self.content or self.tags or self.metadata or self.triples):
            raise ValueError("A cleared memory has no content, tags, metadata or triples.")
        if not is_cleared and not self.content.strip():
            raise ValueError("Its content is blank, though it is not cleared.")
        if self.position is not None and (self.session_id is None or self.kind != Kind.MESSAGE):
            raise ValueError("It has a position, and so must be a message with a session_id.")
        if self.kind == Kind.MESSAGE and not self.from_conversation:
            raise ValueError("It is a message, and so from_conversation must be true.")
        if self.chunk_number is not None and self.document_id is None:
            raise ValueError("It has a chunk_number, and so needs a document_id.")
        return self


class Version(Wording):
    record = "version"

    memory_id: Id
    space: SpaceName
    author: Label = ""


class Source(Row):
    record = "source"

    memory_id: Id
    source_id: Id
    essential: Flag = False


class Lineage(Record):
    """What a memory says of others, which may come after it in the file."""

    record = "lineage"

    memory_id: Id
    origin: Id | None = None
    superseded_by: Id | None = None
    outdated_by: Id | None = None
    split_from: Id | None = None


class UploadPart(Record):
    """A piece of a file that had not been read yet."""

    record = "upload_part"

    document_id: Id
    offset: Count
    data: Annotated[Base64Bytes, Field(max_length=2 * UPLOAD_PART_BYTES)]


class SummaryDue(Placed):
    record = "summary_due"

    session_id: Identifier
