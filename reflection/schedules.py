"""When a tenant's runs start."""

from datetime import time
from typing import Annotated, Self

from pydantic import Field, StrictBool, field_validator, model_validator

from tenants.inputs import Input

MINUTES_A_DAY = 24 * 60
LONGEST_MINUTES = 30 * MINUTES_A_DAY


class Schedule(Input):
    enabled: StrictBool = True
    every_minutes: Annotated[int, Field(ge=1, le=LONGEST_MINUTES, strict=True)] | None = None
    daily_at: time | None = Field(None, description="In the tenant's zone", examples=["03:30"])

    @field_validator("daily_at", mode="before")
    @classmethod
    def _on_the_minute(cls, given: object) -> time | None:
        if given is None:
            return None
        try:
            at = given if isinstance(given, time) else time.fromisoformat(given)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            at = None
        if at is None or at.second or at.microsecond or at.tzinfo:
            raise ValueError("Give an hour and a minute with no zone, such as 03:30.")
        return at

    @model_validator(mode="after")
    def _one_rhythm(self) -> Self:
        if (self.every_minutes is None) == (self.daily_at is None):
            raise ValueError("Give one of every_minutes and daily_at.")
        return self
