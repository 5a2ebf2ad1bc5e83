"""What callers may ask to store or change."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictBool, StringConstraints, field_validator

from memories.models import Kind, Role
from tenants import limits
from tenants.inputs import Identifier, Input, Name, RealText, SpaceChoice, SubjectChoice, Time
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


def _without_repeats(tags: list[str]) -> list[str]:
    return list(dict.fromkeys(tags))


Content = Annotated[str, StringConstraints(max_length=limits.CONTENT_CHARACTERS), RealText]
Tags = Annotated[list[Name], Field(max_length=limits.TAGS), AfterValidator(_without_repeats)]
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

    @field_validator(
        "content", "kind", "tags", "metadata", "importance", "occurred_at", "pinned", "scope"
    )
    @classmethod
    def _not_null(cls, value: object) -> object:
        if value is None:
            raise ValueError("Cannot be null. Leave it out to keep it as it is.")
        return value
