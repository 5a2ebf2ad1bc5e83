"""End users, grants, jobs and usage."""

from datetime import date, datetime
from typing import Any

from memorysite_client.answers.base import Answer


class User(Answer):
    user_id: str
    user_groups: list[str]
    created_at: datetime


class UserGroup(Answer):
    name: str
    members: list[str]
    created_at: datetime


class Grant(Answer):
    agent: str
    scope: str
    group: str | None
    permissions: list[str]


class JobStarted(Answer):
    job_id: str


class Job(Answer):
    id: str
    kind: str
    status: str
    attempts: int
    error: str | None
    result: dict[str, Any] | None
    created_at: datetime
    finished_at: datetime | None


class ModelUse(Answer):
    calls: int
    failed_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None


class DailyModelUse(ModelUse):
    day: date
    model: str
    purpose: str


class DailyUse(Answer):
    day: date
    requests: int
    searches: int
    memories_written: int
    throttled: int
    model_tokens: int


class Quota(Answer):
    limit: int
    used: int | None


class UsageReport(Answer):
    since: date
    total: ModelUse
    results: list[DailyModelUse]
    days: list[DailyUse]
    quotas: dict[str, Quota]
