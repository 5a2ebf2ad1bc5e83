"""A model's streamed reply in a conversation: within the tenant's quota, and metered.

    reply = StreamedReply(model, messages, purpose="chat", actor=actor)
    with closing(reply.pieces()) as pieces:
        for piece in pieces:
            ...

Afterwards `text`, `fault` and `bill` say what came of it, even if the reader stopped early.
"""

from collections.abc import Generator, Sequence

from django.conf import settings
from django.db import connection

from memories import llm
from memories.chat import ChatModel, Message
from tenants.actions.language_models import Call, record_call, require_tokens
from tenants.actors import Actor


class StreamedReply:
    def __init__(
        self, model: ChatModel, messages: Sequence[Message], *, purpose: str, actor: Actor
    ) -> None:
        """A spent quota is refused here, while the caller can still answer with an error."""
        require_tokens(actor)
        self._model, self._messages, self._purpose, self._actor = model, messages, purpose, actor
        self.text = ""
        self.fault = ""
        self.bill = llm.Bill()
        self.is_whole = False

    def pieces(self) -> Generator[str, None, None]:
        if connection.in_atomic_block:
            raise RuntimeError("No transaction may stay open across a call to a model.")
        stream = llm.Stream(self._model.choice, self._messages, timeout=settings.CONFIG.llm_timeout)
        has_ended = False
        try:
            yield from stream
            has_ended = True
        finally:
            self._settle(stream.close(), has_ended=has_ended)

    def _settle(self, completion: llm.Completion, *, has_ended: bool) -> None:
        name, bill, failed = self._model.name, completion.bill, bool(completion.fault)
        self.text, self.bill, self.is_whole = completion.text, bill, has_ended and not failed
        if failed:
            self.fault = f"The language model {name} failed: {completion.fault}."
        call = Call(name, self._purpose, failed, bill.input_tokens, bill.output_tokens, bill.usd)
        record_call(call, actor=self._actor)
