"""The one door to remote models. LiteLLM takes seconds to import, so that waits for first use."""

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ModelError(Exception):
    """A call failed. The message never quotes the provider, who may echo a text or a key."""


def warm_up() -> None:
    """Pay for the import now, so that the first call does not."""
    _litellm()


def embed(model: str, texts: Sequence[str], *, timeout: float) -> NDArray[np.float32]:
    """One finite, non-zero row for each text. There are no retries: those belong to the job."""
    try:
        reply = _litellm().embedding(model=model, input=list(texts), timeout=timeout, max_retries=0)
    except Exception as error:  # LiteLLM's errors have no base class of their own
        raise ModelError(type(error).__name__) from None
    try:
        items = sorted(reply.data, key=lambda item: item["index"])
        rows = np.array([item["embedding"] for item in items], dtype=np.float32)
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ModelError("its reply was malformed") from None
    if rows.ndim != 2 or len(rows) != len(texts):
        raise ModelError("its reply did not hold one vector for each text")
    if not (np.isfinite(rows).all() and rows.any(axis=1).all()):
        raise ModelError("its reply held an unusable vector")
    return rows


@cache
def _litellm() -> Any:
    # Without these, the import calls out for a price list and loads any .env file it finds.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    # It reads `max_retries=0` as "not given", and falls back on this.
    vars(litellm)["DEFAULT_MAX_RETRIES"] = 0
    return litellm
