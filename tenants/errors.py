"""Refusals whose message is fit to show to the caller, in the API, the console or a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar


class Problem(Exception):
    status: ClassVar[int]
    # The name of the quota that was passed, and the seconds after which it is worth trying again.
    quota: ClassVar[str | None] = None
    retry_after: int | None = None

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


class Suspended(Forbidden):
    pass


class MemoryQuotaPassed(Problem):
    status = 403
    quota = "memories"


class NotFound(Problem):
    status = 404


class Conflict(Problem):
    status = 409


class TooLarge(Problem):
    status = 413


class Invalid(Problem):
    status = 422


class TooManyRequests(Problem):
    status = 429

    def __init__(self, detail: str, *, field: str | None = None, retry_after: int = 1) -> None:
        super().__init__(detail, field=field)
        self.retry_after = retry_after


class RatePassed(TooManyRequests):
    quota = "requests_per_minute"


class Unavailable(Problem):
    status = 503


class TokenQuotaPassed(Unavailable):
    """A job that meets it is tried again, and then does without the model."""

    quota = "model_tokens"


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
