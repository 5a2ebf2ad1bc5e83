"""Memories, and the sessions and documents that hold them."""

from datetime import datetime
from typing import Any

from memorysite_client.answers.base import Answer, Placed


class Term(Answer):
    name: str
    type: str
    aliases: list[str] = []


class Triple(Answer):
    subject: Term
    predicate: str
    relation: str
    object: Term
    negated: bool = False


class Memory(Placed):
    id: str
    content: str
    kind: str
    agent: str | None
    session_id: str | None
    position: int | None
    role: str | None
    name: str | None
    external_id: str | None
    document_id: str | None
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    occurred_at: datetime
    event_start: datetime | None
    event_end: datetime | None
    recurrence: str | None
    negated: bool
    triples: list[Triple]
    analysed: bool
    derived: bool
    valid_from: datetime
    valid_to: datetime | None
    superseded_by: str | None
    disputed: bool
    outdated: bool
    confidence: float
    source_ids: list[str]
    state: str
    tier: str
    retention: float
    pinned: bool
    expires_at: datetime | None
    version: int
    created_at: datetime
    updated_at: datetime


class Batch(Answer):
    results: list[Memory]
    created: int


class Version(Answer):
    version: int
    content: str
    kind: str
    scope: str
    group: str | None
    tags: list[str]
    metadata: dict[str, Any]
    importance: float
    occurred_at: datetime
    expires_at: datetime | None
    pinned: bool
    author: str
    created_at: datetime


class StoredMessages(Answer):
    ids: list[str]
    job_id: str | None
    created: int
    degraded: list[str]


class Session(Placed):
    session_id: str
    message_count: int = 0
    token_count: int = 0
    summary: str | None
    first_message_at: datetime | None = None
    last_message_at: datetime | None = None
    created_at: datetime


class Document(Placed):
    id: str
    name: str
    agent: str | None
    tags: list[str]
    metadata: dict[str, Any]
    format: str
    size: int
    status: str
    error: str | None
    version: int
    read_version: int | None
    pages: int | None
    pages_without_text: list[int]
    chunk_count: int
    summary: str | None
    summary_id: str | None
    summary_model: str | None
    summary_words: int
    focus: str | None
    created_at: datetime
    updated_at: datetime


class AcceptedDocument(Document):
    job_id: str | None
