"""Webhooks and their deliveries."""

from datetime import datetime
from typing import Any

from pydantic import Field

from memorysite_client.answers.base import Answer


class Webhook(Answer):
    id: str
    name: str | None
    url: str
    events: list[str]
    is_active: bool
    status: str
    agent: str | None
    person: str | None
    old_secret_expires_at: datetime | None
    created_at: datetime


class WebhookWithSecret(Webhook):
    secret: str = Field(repr=False)


class Attempt(Answer):
    at: datetime
    status: int | None = None
    error: str | None = None
    milliseconds: int = 0
    retry_after: int | None = None


class Delivery(Answer):
    id: str
    webhook_id: str
    event: str
    status: str
    payload: dict[str, Any]
    attempts: list[Attempt]
    next_attempt_at: datetime | None
    created_at: datetime


class Redelivered(Answer):
    count: int
