"""What answers have in common."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict


class Answer(BaseModel):
    # Built on first use, since a program meets few of these.
    model_config = ConfigDict(extra="allow", defer_build=True)


Item = TypeVar("Item", bound=Answer)


class Page(Answer, Generic[Item]):
    results: list[Item]
    next: str | None


class About(Answer):
    user_id: str | None
    user_group: str | None


class Placed(About):
    scope: str
    group: str | None
