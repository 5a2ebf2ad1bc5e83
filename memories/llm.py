"""The one door to remote models. LiteLLM takes seconds to import, so that waits for first use."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tenants.model_choice import ModelChoice

# Room for a batch of turns that is all facts. It also stops a model that has begun to loop.
REPLY_TOKENS = 8_192
# By LiteLLM's classes of error, each before any that it inherits from.
_FAULTS = {
    "Timeout": "it timed out",
    "RateLimitError": "it is rate-limited",
    "ContentPolicyViolationError": "it refused the text",
    "ContextWindowExceededError": "the text was too long for its context window",
    "AuthenticationError": "its key is missing or was refused",
    "PermissionDeniedError": "its key may not use it",
    "NotFoundError": "the provider does not know it",
    "BadRequestError": "the request was rejected, perhaps for the model's name",
}


class ModelError(Exception):
    """A call failed. The message never quotes the provider, who may echo a text or a key."""


@dataclass(frozen=True, slots=True)
class Bill:
    input_tokens: int = 0
    output_tokens: int = 0
    usd: Decimal | None = None


@dataclass(frozen=True, slots=True)
class Completion:
    """A fault is returned and not raised, since a call that failed may still be billed."""

    text: str = ""
    fault: str = ""  # in our words, never the provider's
    bill: Bill = Bill()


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


def complete(
    choice: ModelChoice, *, system: str, user: str, schema: type[BaseModel], timeout: float
) -> Completion:
    """One call that asks for JSON. Nothing here checks that the reply fits the schema."""
    litellm = _litellm()
    try:
        reply = litellm.completion(
            model=choice.model,
            api_base=choice.base_url or None,
            api_key=choice.api_key or None,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
            response_format=schema,
            temperature=0,
            max_tokens=REPLY_TOKENS,
            drop_params=True,  # some models take no temperature, and some no schema
            timeout=timeout,
            max_retries=0,
        )
    except Exception as error:  # LiteLLM's errors have no base class of their own
        known = (why for name, why in _FAULTS.items() if isinstance(error, getattr(litellm, name)))
        unknown = f"the provider is down, or did not answer properly ({type(error).__name__})"
        return Completion(fault=next(known, unknown))
    bill = _bill(choice.model, reply)
    if not reply.choices:
        return Completion(fault="its reply was empty", bill=bill)
    return Completion(reply.choices[0].message.content or "", _fault_in(reply.choices[0]), bill)


def _fault_in(answer: Any) -> str:
    if answer.finish_reason == "content_filter" or getattr(answer.message, "refusal", None):
        return _FAULTS["ContentPolicyViolationError"]
    if answer.finish_reason == "length":
        return "its reply was cut off"
    return "" if answer.message.content else "its reply was empty"


def _bill(model: str, reply: Any) -> Bill:
    usage = getattr(reply, "usage", None)
    if usage is None or not (usage.prompt_tokens or usage.completion_tokens):
        return Bill()
    tokens = (max(usage.prompt_tokens or 0, 0), max(usage.completion_tokens or 0, 0))
    # Asked about a model that is not in its table, LiteLLM may guess, or call out.
    prices = _litellm().model_cost
    if model not in prices and model.partition("/")[2] not in prices:
        return Bill(*tokens)
    try:
        usd = sum(_litellm().cost_per_token(model, *tokens, usage_object=usage))
    except Exception:  # what it raises for a model that the table has under another provider
        return Bill(*tokens)
    return Bill(*tokens, Decimal(f"{usd:.10f}"))


@cache
def _litellm() -> Any:
    # Without these, the import calls out for a price list and loads any .env file it finds.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    # These log whole requests and providers' errors, which hold users' text.
    for name in ("LiteLLM", "openai"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # It reads `max_retries=0` as "not given", and falls back on this.
    vars(litellm)["DEFAULT_MAX_RETRIES"] = 0
    return litellm
