"""Signals that higher apps add to search, named in settings.SEARCH_SIGNALS."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.conf import settings
from django.utils.module_loading import import_string

from memories.access import SearchReach
from memories.ranking import SIGNAL_NAMES, Query
from memories.ranking.candidates import Floats
from memories.search import folding
from memories.search.request import SearchRequest
from memories.search.scan import Scan
from tenants.actors import Actor
from tenants.errors import Invalid


@dataclass(frozen=True, slots=True)
class SignalContext:
    actor: Actor
    request: SearchRequest
    reach: SearchReach
    query: Query
    scan: Scan


# Gives each entry of the scan its weighted share, or None for no opinion. One query at most.
SignalHandler = Callable[[SignalContext], Floats | None]


def check_names(names: Collection[str]) -> None:
    known = (*SIGNAL_NAMES, folding.SIGNAL, *settings.SEARCH_SIGNALS)
    if not set(names) <= set(known):
        raise Invalid(f"Names no signal. Choose from: {', '.join(known)}.", field="without")


def extra_signals(context: SignalContext, without: Collection[str]) -> dict[str, Floats]:
    shares = {}
    for name, path in settings.SEARCH_SIGNALS.items():
        handler: SignalHandler = import_string(path)
        if name not in without and (share := handler(context)) is not None:
            shares[name] = share
    return shares
