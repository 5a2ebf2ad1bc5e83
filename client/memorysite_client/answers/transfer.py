"""Imports and their reports."""

from datetime import datetime

from memorysite_client.answers.base import Answer


class RowError(Answer):
    line: int
    part: str
    problem: str


class Import(Answer):
    id: str
    name: str
    size: int
    format: str | None
    dry_run: bool
    status: str
    progress: float
    imported: int
    skipped: int
    error_count: int
    errors: list[RowError]
    error: str | None
    job_id: str | None
    created_at: datetime
    finished_at: datetime | None
