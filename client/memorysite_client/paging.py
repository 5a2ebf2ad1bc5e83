"""Lists that fetch their pages as they are read."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any, Generic, cast

from memorysite_client import calls
from memorysite_client.answers import Item, Page
from memorysite_client.links import AsyncLink, SyncLink


@dataclass(frozen=True)
class Listing(Generic[Item]):
    """A list under /v1, described but not fetched."""

    item: type[Item]
    path: str
    query: calls.Fields

    def page_at(self, cursor: str | None) -> calls.Call[Page[Item]]:
        query = dict(self.query)
        # To someone who iterates, "limit" would promise an end that it does not bring.
        if "limit" in query:
            raise TypeError("A list takes `page_size`, not `limit`. Stop iterating to end it.")
        query["limit"] = query.pop("page_size", None)
        if cursor is not None:
            query["cursor"] = cursor
        return calls.get(cast(Any, Page)[self.item], self.path, query)


class Pager(Generic[Item]):
    """Iterate over it for every item. Nothing is fetched until then."""

    def __init__(self, link: SyncLink, listing: Listing[Item]) -> None:
        self._link = link
        self._listing = listing

    def __iter__(self) -> Iterator[Item]:
        for page in self.pages():
            yield from page.results

    def page(self, cursor: str | None = None) -> Page[Item]:
        """The first page, or the one that another page's `next` names."""
        return self._link.run(self._link.steps(self._listing.page_at(cursor)))

    def pages(self) -> Iterator[Page[Item]]:
        yield (page := self.page())
        while page.next is not None:
            yield (page := self.page(page.next))


class AsyncPager(Generic[Item]):
    """A `Pager` for `async for`."""

    def __init__(self, link: AsyncLink, listing: Listing[Item]) -> None:
        self._link = link
        self._listing = listing

    async def __aiter__(self) -> AsyncIterator[Item]:
        async for page in self.pages():
            for item in page.results:
                yield item

    async def page(self, cursor: str | None = None) -> Page[Item]:
        return await self._link.run(self._link.steps(self._listing.page_at(cursor)))

    async def pages(self) -> AsyncIterator[Page[Item]]:
        yield (page := await self.page())
        while page.next is not None:
            yield (page := await self.page(page.next))
