"""Pages of a list, without counting it. Show the links with console/paging.html."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest, QueryDict

M = TypeVar("M", bound=Model)

_LAST_PAGE = 100_000


@dataclass(frozen=True)
class Leaf(Generic[M]):
    rows: list[M]
    number: int
    size: int
    has_more: bool
    query: QueryDict
    parameter: str

    @property
    def first(self) -> int:
        return (self.number - 1) * self.size + 1

    @property
    def last(self) -> int:
        return self.first + len(self.rows) - 1

    @property
    def previous_url(self) -> str:
        return self._url(self.number - 1) if self.number > 1 else ""

    @property
    def next_url(self) -> str:
        return self._url(self.number + 1) if self.has_more else ""

    def _url(self, number: int) -> str:
        query = self.query.copy()
        query[self.parameter] = str(number)
        return f"?{query.urlencode()}"


def leaf_of(
    rows: QuerySet[M], request: HttpRequest, size: int, parameter: str = "p", default: int = 1
) -> Leaf[M]:
    """The page that the address asks for, of rows that have an order."""
    try:
        number = min(max(int(request.GET.get(parameter, "")), 1), _LAST_PAGE)
    except ValueError:
        number = default
    found = list(rows[(number - 1) * size : number * size + 1])
    return Leaf(found[:size], number, size, len(found) > size, request.GET, parameter)
