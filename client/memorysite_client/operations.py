"""Make one description of an operation into a method of both clients, typed for each.

A description returns a `Call`, a `Listing`, or `Steps` if it takes several calls. Through
`Client` the method returns the answer, and through `AsyncClient` something to await.
"""

from collections.abc import Callable, Coroutine
from functools import update_wrapper, wraps
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast, overload

from memorysite_client.answers import Item
from memorysite_client.calls import Call
from memorysite_client.links import AsyncLink, Steps, SyncLink
from memorysite_client.paging import AsyncPager, Listing, Pager

P = ParamSpec("P")
T = TypeVar("T")
AnyLink = TypeVar("AnyLink", bound=SyncLink | AsyncLink)


class Resource(Generic[AnyLink]):
    def __init__(self, link: AnyLink) -> None:
        self._link = link


class Operation(Generic[P, T]):
    def __init__(self, describe: Callable[Concatenate[Any, P], Call[T] | Steps[T]]) -> None:
        def steps(resource: Resource[Any], *args: P.args, **kwargs: P.kwargs) -> Steps[T]:
            described = describe(resource, *args, **kwargs)
            if isinstance(described, Call):
                return cast(Steps[T], resource._link.steps(described))
            return described

        @wraps(describe)
        def blocking(resource: Resource[SyncLink], /, *args: P.args, **kwargs: P.kwargs) -> T:
            return resource._link.run(steps(resource, *args, **kwargs))

        @wraps(describe)
        async def awaited(resource: Resource[AsyncLink], /, *args: P.args, **kwargs: P.kwargs) -> T:
            return await resource._link.run(steps(resource, *args, **kwargs))

        self._blocking, self._awaited = blocking, awaited
        update_wrapper(cast(Any, self), describe)

    @overload
    def __get__(self, resource: Resource[SyncLink], owner: object) -> Callable[P, T]: ...
    @overload
    def __get__(
        self, resource: Resource[AsyncLink], owner: object
    ) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, resource: Resource[Any] | None, owner: object) -> object:
        if resource is None:
            return self._blocking
        is_async = isinstance(resource._link, AsyncLink)
        return MethodType(self._awaited if is_async else self._blocking, resource)


class ListOperation(Generic[P, Item]):
    def __init__(self, describe: Callable[Concatenate[Any, P], Listing[Item]]) -> None:
        @wraps(describe)
        def pager(resource: Resource[Any], /, *args: P.args, **kwargs: P.kwargs) -> object:
            link, listing = resource._link, describe(resource, *args, **kwargs)
            return (AsyncPager if isinstance(link, AsyncLink) else Pager)(link, listing)

        self._pager = pager
        update_wrapper(cast(Any, self), describe)

    @overload
    def __get__(self, resource: Resource[SyncLink], owner: object) -> Callable[P, Pager[Item]]: ...
    @overload
    def __get__(
        self, resource: Resource[AsyncLink], owner: object
    ) -> Callable[P, AsyncPager[Item]]: ...
    def __get__(self, resource: Resource[Any] | None, owner: object) -> object:
        return self._pager if resource is None else MethodType(self._pager, resource)
