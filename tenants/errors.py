"""Refusals whose message is fit to show to the caller, in the API, the console or a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar


class Problem(Exception):
    status: ClassVar[int]

    def __init__(self, detail: str, *, field: str | None = None) -> None:
        super().__init__(f"{field}: {detail}" if field else detail)
        self.detail = detail
        self.field = field


class Malformed(Problem):
    status = 400


class Unauthenticated(Problem):
    status = 401


class Forbidden(Problem):
    """For what the caller may know to exist. Anything else is `NotFound`."""

    status = 403


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem):
    status = 422


class Unavailable(Problem):
    status = 503


@contextmanager
def item_of(batch: str, number: int) -> Iterator[None]:
    """Locate a problem inside one item of a list. With no `batch` it stays as it is."""
    try:
        yield
    except Problem as problem:
        if not batch:
            raise
        field = ".".join(filter(None, [batch, str(number), problem.field]))
        raise type(problem)(problem.detail, field=field) from None
