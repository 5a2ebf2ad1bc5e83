"""What a tenant has chosen to have taken out of text before it is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from pydantic import BaseModel

from tenants.redaction import credentials, personal

Model = TypeVar("Model", bound=BaseModel)

# Names and ids stay, or the caller could not find its own rows by them.
_FREE_TEXT = ("content", "note", "focus", "tags", "metadata")


class Sensitive(StrEnum):
    KEYS = "keys"
    CARDS = "cards"
    EMAILS = "emails"
    PHONES = "phones"


# In this order, since a key or an address may hold what looks like a number.
_REDACTORS: dict[Sensitive, Callable[[str], str]] = {
    Sensitive.KEYS: credentials.redact,
    Sensitive.EMAILS: personal.without_emails,
    Sensitive.CARDS: personal.without_cards,
    Sensitive.PHONES: personal.without_phones,
}


@dataclass(frozen=True, slots=True)
class Redaction:
    kinds: frozenset[Sensitive] = frozenset()

    def of_text(self, text: str) -> str:
        for kind, redact in _REDACTORS.items():
            if kind in self.kinds:
                text = redact(text)
        return text

    def of_input(self, given: Model) -> Model:
        if not self.kinds:
            return given
        values = {name: getattr(given, name, None) for name in _FREE_TEXT}
        changes = {name: self._of_value(value) for name, value in values.items()}
        if changes["tags"]:
            changes["tags"] = list(dict.fromkeys(changes["tags"]))
        return given.model_copy(update={n: v for n, v in changes.items() if v != values[n]})

    def _of_value(self, value: Any, label: str = "") -> Any:
        match value:
            case dict():
                return {key: self._of_value(each, key) for key, each in value.items()}
            case list():
                return [self._of_value(each, label) for each in value]
            case str() if label:
                # {"password": "…"} is known by its key alone.
                lead = f"{label[-40:]}: "
                labelled = self.of_text(lead + value)
                is_led = labelled.startswith(lead)
                return labelled.removeprefix(lead) if is_led else self.of_text(value)
            case str():
                return self.of_text(value)
        return value


NONE = Redaction()
