"""The one door to remote models. LiteLLM takes seconds to import, so that waits for first use."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from memories.chat import Message
from memories.tokens import count_tokens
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
_FAULTY_ENDS = {
    "content_filter": _FAULTS["ContentPolicyViolationError"],
    "length": "its reply was cut off",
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
        return Completion(fault=_fault_of(error))
    bill = _bill(choice.model, getattr(reply, "usage", None))
    if not reply.choices:
        return Completion(fault="its reply was empty", bill=bill)
    return Completion(reply.choices[0].message.content or "", _fault_in(reply.choices[0]), bill)


class Stream:
    """One call, whose reply is read piece by piece. It starts when the first piece is asked for.

    A fault ends the pieces and is not raised. `close` may come at any time.
    """

    def __init__(self, choice: ModelChoice, messages: Sequence[Message], *, timeout: float) -> None:
        self._choice, self._messages, self._timeout = choice, messages, timeout
        self._chunks: Any = None
        self._usage: Any = None
        self._pieces: list[str] = []
        self._fault = ""

    def __iter__(self) -> Iterator[str]:
        try:
            self._chunks = _litellm().completion(
                model=self._choice.model,
                api_base=self._choice.base_url or None,
                api_key=self._choice.api_key or None,
                messages=[{"role": each.role, "content": each.content} for each in self._messages],
                stream=True,
                stream_options={"include_usage": True},
                max_tokens=REPLY_TOKENS,
                drop_params=True,
                timeout=self._timeout,
                max_retries=0,
            )
            for chunk in self._chunks:
                self._usage = getattr(chunk, "usage", None) or self._usage
                for answer in chunk.choices[:1]:
                    self._fault = _FAULTY_ENDS.get(answer.finish_reason, self._fault)
                    if answer.delta.content:
                        self._pieces.append(answer.delta.content)
                        yield answer.delta.content
        except Exception as error:  # LiteLLM's errors have no base class of their own
            self._fault = _fault_of(error)
        if not self._fault and not "".join(self._pieces).strip():
            self._fault = "its reply was empty"

    def close(self) -> Completion:
        """Hang up, so that the provider stops writing, and give what has come so far."""
        with suppress(Exception):  # providers' streams differ, and some cannot be closed
            self._chunks.completion_stream.close()
        text = "".join(self._pieces)
        bill = _bill(self._choice.model, self._usage)
        if text and bill == Bill():
            # The provider's count comes last. Without our own, hanging up would cost nothing.
            asked = sum(count_tokens(each.content) for each in self._messages)
            counted = _litellm().Usage(prompt_tokens=asked, completion_tokens=count_tokens(text))
            bill = _bill(self._choice.model, counted)
        return Completion(text, self._fault, bill)


def _fault_of(error: Exception) -> str:
    known = (why for name, why in _FAULTS.items() if isinstance(error, getattr(_litellm(), name)))
    return next(known, f"the provider is down, or did not answer properly ({type(error).__name__})")


def _fault_in(answer: Any) -> str:
    if getattr(answer.message, "refusal", None):
        return _FAULTS["ContentPolicyViolationError"]
    if answer.finish_reason in _FAULTY_ENDS:
        return _FAULTY_ENDS[answer.finish_reason]
    return "" if answer.message.content else "its reply was empty"


def _bill(model: str, usage: Any) -> Bill:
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
