"""Keyset paging: a cursor holds the sort key of the last row, so writes never shift a page."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.core import signing
from django.db.models import Model, Q, QuerySet
from pydantic import BaseModel, Field

from tenants import limits
from tenants.errors import Invalid
from tenants.inputs import Input

M = TypeVar("M", bound=Model)
T = TypeVar("T", bound=BaseModel)

NEWEST_FIRST = ("-id",)


class PageQuery(Input):
    cursor: Annotated[str, Field(max_length=500)] | None = None
    limit: Annotated[int, Field(ge=1, le=limits.RESULTS)] = 50


class Page(BaseModel, Generic[T]):
    results: list[T]
    next: str | None


def paginate(
    rows: QuerySet[M],
    query: PageQuery,
    present: Callable[[M], T],
    order: tuple[str, ...] = NEWEST_FIRST,
) -> Page[T]:
    page, cursor = page_of(rows, query, order)
    return Page(results=[present(row) for row in page], next=cursor)


def page_of(
    rows: QuerySet[M], query: PageQuery, order: tuple[str, ...] = NEWEST_FIRST
) -> tuple[list[M], str | None]:
    """One page and the next one's cursor. The fields of `order` must tell any two rows apart."""
    signer = signing.Signer(salt=f"cursor:{rows.model._meta.label}:{order}")
    if query.cursor is not None:
        try:
            last = signer.unsign_object(query.cursor)
        except signing.BadSignature:
            raise Invalid("Is not the `next` of a page of this list.", field="cursor") from None
        rows = rows.filter(_after(order, last))
    found = list(rows.order_by(*order)[: query.limit + 1])
    page = found[: query.limit]
    cursor = None
    if len(found) > query.limit:
        cursor = signer.sign_object([str(getattr(page[-1], key.lstrip("-"))) for key in order])
    return page, cursor


def _after(order: tuple[str, ...], last: list[Any]) -> Q:
    after, tied = Q(), Q()
    for key, value in zip(order, last, strict=True):
        field = key.lstrip("-")
        after |= tied & Q(**{f"{field}__{'lt' if key.startswith('-') else 'gt'}": value})
        tied &= Q(**{field: value})
    return after
