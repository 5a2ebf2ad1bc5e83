from collections.abc import Mapping
from uuid import UUID

from memories.search.handlers import SignalContext


def spread(context: SignalContext, seeds: Mapping[UUID, float]) -> Mapping[UUID, float]:
    return {}
