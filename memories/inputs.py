"""What callers may ask to store or change."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictBool, StringConstraints, field_validator

from memories.models import Kind, Role
from tenants import limits
from tenants.inputs import (
    Identifier,
    Input,
    Name,
    RealText,
    SpaceChoice,
    SubjectChoice,
    Time,
    not_null,
)
from tenants.models import Scope


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _small_enough(metadata: dict[str, Any]) -> dict[str, Any]:
    try:
        text = json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError):
        raise ValueError("Must hold only JSON values, and finite numbers.") from None
    if len(text.encode()) > limits.METADATA_BYTES:
        raise ValueError(f"Is over {limits.METADATA_BYTES:,} bytes as JSON. Store less in it.")
    if _depth(metadata) > limits.METADATA_DEPTH:
        raise ValueError(f"Is nested more than {limits.METADATA_DEPTH} levels deep. Flatten it.")
    return metadata


def _distinct_and_few(tags: list[str]) -> list[str]:
    # Counted without repeats, since a duplicate's tags are added to those already there.
    tags = list(dict.fromkeys(tags))
    if len(tags) > limits.TAGS:
        raise ValueError(f"A memory has at most {limits.TAGS} tags. Give fewer.")
    return tags


Content = Annotated[str, StringConstraints(max_length=limits.CONTENT_CHARACTERS), RealText]
Tags = Annotated[list[Name], AfterValidator(_distinct_and_few)]
Metadata = Annotated[dict[str, Any], AfterValidator(_small_enough)]
Fraction = Annotated[float, Field(ge=0, le=1, strict=True)]
Version = Annotated[int, Field(ge=1, strict=True)]


class NewMemory(SubjectChoice, SpaceChoice):
    content: Content = Field(examples=["Prefers aisle seats"])
    kind: Kind = Kind.FACT
    tags: Tags = []
    metadata: Metadata = {}
    importance: Fraction | None = Field(None, description="0.5 unless given")
    occurred_at: Time | None = Field(None, description="When it was said; now unless given")
    expires_at: Time | None = None
    pinned: StrictBool = False


class NewMessage(Input):
    role: Role
    content: Content
    name: Name | None = Field(None, description="The speaker")
    occurred_at: Time | None = None
    external_id: Identifier | None = Field(None, description="Makes sending it again harmless")
    metadata: Metadata = {}


class NewMessages(SubjectChoice, SpaceChoice):
    session_id: Identifier
    messages: Annotated[list[NewMessage], Field(min_length=1, max_length=limits.BATCH)]
    extract: StrictBool = Field(True, description="If false, nothing is derived from them")


class MemoryChanges(Input):
    """Fields that are left out stay as they are. Tags and metadata are replaced whole."""

    version: Version | None = Field(None, description="Refuse the edit unless this is current")
    content: Content | None = None
    kind: Kind | None = None
    tags: Tags | None = None
    metadata: Metadata | None = None
    importance: Fraction | None = None
    occurred_at: Time | None = None
    expires_at: Time | None = Field(None, description="null removes the expiry")
    pinned: StrictBool | None = None
    scope: Scope | None = None
    group: Name | None = None

    _given = field_validator(
        "content", "kind", "tags", "metadata", "importance", "occurred_at", "pinned", "scope"
    )(not_null)


# What the service writes into the metadata of a document's chunks.
CHUNK_METADATA = ("document", "page", "heading")
SummaryWords = Annotated[
    int, Field(ge=limits.SUMMARY_WORDS_LEAST, le=limits.SUMMARY_WORDS_MOST, strict=True)
]
Focus = Annotated[str, StringConstraints(max_length=limits.FOCUS_CHARACTERS), RealText]


class SummaryChoice(Input):
    summary_words: SummaryWords = Field(150, description="The most words that it may have")
    focus: Focus | None = Field(None, description="A topic for the summary to dwell on")


class NewDocument(SubjectChoice, SpaceChoice, SummaryChoice):
    name: Identifier = Field(description="In a form, the file's own name unless given")
    tags: Tags = []
    metadata: Metadata = {}

    @field_validator("metadata")
    @classmethod
    def _leaves_room(cls, metadata: dict[str, Any]) -> dict[str, Any]:
        for key in CHUNK_METADATA:
            if key in metadata:
                raise ValueError(f"Has the key '{key}', which each chunk needs. Rename it.")
        return metadata
