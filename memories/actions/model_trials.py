"""Asking a tenant's models one short question, to see that they answer. Each gives milliseconds."""

import time

from pydantic import BaseModel

from memories import embedders, language_models
from memories.embedders import EmbedderUnavailable
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.errors import Conflict, Unavailable


class _Readiness(BaseModel):
    ready: bool


def try_language_model(*, actor: Actor) -> float:
    """It counts as usage. Call it outside any transaction."""
    require_manager(actor)
    model = language_models.model_for(actor)
    if model is None:
        raise Conflict("This tenant has no language model.")
    started = time.perf_counter()
    model.ask('Reply with {"ready": true}.', {}, _Readiness, purpose="test")
    return (time.perf_counter() - started) * 1000


def try_embedder(*, actor: Actor) -> float:
    require_manager(actor)
    try:
        embedder = embedders.load(actor.tenant.embedder)
        started = time.perf_counter()
        embedder.embed_query("Is it working?")
    except EmbedderUnavailable:
        # Its reason may name a path of the operator's machine.
        raise Unavailable(
            "The embedder failed. The operator can find out why with `memorysite doctor`."
        ) from None
    return (time.perf_counter() - started) * 1000
