"""A reply in OpenAI's form: whole, or as server-sent events."""

import json
from collections import defaultdict
from collections.abc import Generator
from contextlib import closing
from typing import Any, Literal

from pydantic import BaseModel

from memories.replies import StreamedReply
from memorysite.chat import errors
from memorysite.chat.exchange import Exchange, MemoryReport, Plan
from tenants import clock
from tenants.ids import new_id


class Tokens(BaseModel):
    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class ChatCompletion(BaseModel):
    id: str
    object: Literal["chat.completion", "chat.completion.chunk"]
    created: int
    model: str
    choices: list[dict[str, Any]] = []
    usage: Tokens | None = None
    memory: MemoryReport | None = None


def whole(plan: Plan, exchange: Exchange) -> str:
    try:
        choice = exchange.reply.whole()
    finally:
        exchange.keep_reply()
    if choice is None:
        raise errors.of_model(exchange.reply)
    choice["message"].setdefault("content", None)
    head = _head(plan, "chat.completion")
    return _json(head, choices=[choice], usage=_usage(exchange.reply), memory=exchange.report)


class Events:
    """A streamed answer: first the `pieces`, and then the `ending`."""

    def __init__(self, plan: Plan, exchange: Exchange) -> None:
        self._options, self._exchange = plan.request.stream_options, exchange
        self._head = _head(plan, "chat.completion.chunk")
        self._finish_reason = "stop"

    def pieces(self) -> Generator[str, None, None]:
        """Raises if the model fails. However it ends, what has come of the reply is stored."""
        reply, opening = self._exchange.reply, {"memory": self._exchange.report}
        try:
            with closing(reply.deltas()) as deltas:
                for choice in deltas:
                    # Many clients stop reading at this, so it waits until the reply is stored.
                    self._finish_reason = choice["finish_reason"] or self._finish_reason
                    if choice["delta"]:
                        yield self._chunk(choices=[choice | {"finish_reason": None}], **opening)
                        opening = {}
        finally:
            self._exchange.keep_reply()
        if reply.failure:
            raise errors.of_model(reply)

    def ending(self) -> str:
        choice = {"index": 0, "delta": {}, "finish_reason": self._finish_reason}
        ending = self._chunk(choices=[choice], memory=self._exchange.report)
        if self._options and self._options.include_usage:
            ending += self._chunk(usage=_usage(self._exchange.reply))
        return ending + event("[DONE]")

    def _chunk(self, **fields: object) -> str:
        return event(_json(self._head, **fields))


def _head(plan: Plan, form: Literal["chat.completion", "chat.completion.chunk"]) -> ChatCompletion:
    created = int(clock.now().timestamp())
    return ChatCompletion(
        id=f"chatcmpl-{new_id().hex}", object=form, created=created, model=plan.model.name
    )


def _usage(reply: StreamedReply) -> Tokens:
    asked, written = reply.bill.input_tokens, reply.bill.output_tokens
    return Tokens(prompt_tokens=asked, completion_tokens=written, total_tokens=asked + written)


def _json(head: ChatCompletion, **fields: object) -> str:
    absent = {"usage", "memory"} - fields.keys()
    # In ASCII, since some readers of events also break lines at U+2028.
    return json.dumps(head.model_copy(update=fields).model_dump(mode="json", exclude=absent))


def texts_in(answer: str) -> list[str]:
    """What the model wrote in an answer of either form, with each field's pieces joined."""
    pieces: defaultdict[str, list[str]] = defaultdict(list)

    def gather(value: object, field: str) -> None:
        match value:
            case dict():
                for name, each in value.items():
                    gather(each, name)
            case list():
                for each in value:
                    gather(each, field)
            case str():
                pieces[field].append(value)

    for line in answer.splitlines():
        if (data := line.removeprefix("data: ")).startswith("{"):
            gather(json.loads(data)["choices"], "")
    return ["".join(each) for each in pieces.values()]


def event(data: str) -> str:
    return f"data: {data}\n\n"
