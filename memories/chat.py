"""What the rest of the code may ask of a language model."""

from typing import Protocol, TypeVar

from pydantic import BaseModel, JsonValue

Reply = TypeVar("Reply", bound=BaseModel)


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    def ask(self, task: str, data: JsonValue, reply: type[Reply], *, purpose: str) -> Reply:
        """One call, with its usage recorded under `purpose`. Call it outside any transaction.

        `task` is our instruction. Users' text goes only in `data`, which is sent as JSON.
        Raises `tenants.errors.Unavailable`, with the reason, unless the reply fits its schema.
        """
