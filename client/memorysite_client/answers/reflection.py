"""Forgetting, conflicts, consolidation, and the runs that see to them."""

from datetime import datetime, time

from memorysite_client.answers.base import About, Answer
from memorysite_client.answers.memories import Memory


class Point(Answer):
    at: datetime
    retention: float


class Curve(Answer):
    stability: float
    last_used_at: datetime
    use_count: int
    retention: float
    state: str
    tier: str
    dormant_at: datetime | None
    decayed_at: datetime | None
    cleared_at: datetime | None
    protections: list[str]
    points: list[Point]


class Settings(Answer):
    decay: bool
    clearing: bool
    learning: bool
    consolidation: bool
    dormant_below: float
    decayed_below: float
    cleared_below: float
    min_active_days: int
    min_kept_days: int
    long_term_days: int


class Forecast(Answer):
    active: int
    dormant: int
    decayed: int
    cleared: int
    as_of: datetime


class ConflictRecord(About):
    id: str
    status: str
    memory_ids: list[str]
    message_ids: list[str]
    reason: str
    kind: str
    rule: str | None
    suggested: str | None
    awaits_look: bool
    outcome: str | None
    decided_by: str | None
    decided_at: datetime | None
    note: str | None
    written_id: str | None
    created_at: datetime


class ConflictEntry(Answer):
    kind: str
    author: str
    outcome: str | None
    note: str | None
    created_at: datetime


class ConflictDetail(ConflictRecord):
    memories: list[Memory]
    outcomes: list[str]
    history: list[ConflictEntry]


class Vote(Answer):
    agent: str
    confirms: bool
    created_at: datetime


class Consolidation(Answer):
    id: str
    source_ids: list[str]
    accepted: bool
    reason: str
    summary_id: str | None
    ending: str | None
    writer: str
    rpr: float | None
    irs: float
    ter: float
    source_tokens: int
    summary_tokens: int
    created_at: datetime


class Step(Answer):
    id: str
    memory_id: str
    kind: str
    reason: str
    created_at: datetime
    undone_at: datetime | None


class Report(Answer):
    checked: int
    flagged: int
    superseded: int
    merged: int
    consolidated: int
    summaries_dropped: int
    recalls: int
    potentiated: int
    pruned: int
    reinforced: int
    weakened: int
    assessed: int
    promoted: int
    demoted: int
    dormant: int
    decayed: int
    woken: int
    cleared: int
    redundancy: float | None
    open_conflicts: int


class Run(Answer):
    id: str
    kind: str
    started_by: str
    created_at: datetime
    finished_at: datetime | None
    stage: str | None
    seconds: float
    report: Report | None


class Schedule(Answer):
    enabled: bool
    every_minutes: int | None
    daily_at: time | None


class Schedules(Answer):
    reflect: Schedule
    decay: Schedule
