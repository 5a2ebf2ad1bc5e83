"""What a tenant has chosen to have taken out of text before it is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from pydantic import BaseModel

from tenants.redaction import credentials, personal

Model = TypeVar("Model", bound=BaseModel)

# Names and ids stay, or the caller could not find its own rows by them.
_FREE_TEXT = ("content", "note", "focus", "tags", "metadata")
# Where Mem0's ids are kept.
_IDS_IN_METADATA = ("agent_id", "app_id", "run_id")
# A pattern reads it as a blank, and a document's text is cleaned of it.
_BETWEEN_BLOCKS = "\x1e"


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

    def of_blocks(self, texts: Sequence[str]) -> list[str]:
        """A private key runs over many of a document's blocks, and leaves them empty."""
        if Sensitive.KEYS in self.kinds and texts:
            texts = credentials.PRIVATE_KEY.sub(
                lambda key: credentials.MARK + _BETWEEN_BLOCKS * key[0].count(_BETWEEN_BLOCKS),
                _BETWEEN_BLOCKS.join(texts),
            ).split(_BETWEEN_BLOCKS)
        return [self.of_text(text) for text in texts]

    def of_input(self, given: Model) -> Model:
        if not self.kinds:
            return given
        values = {name: getattr(given, name, None) for name in _FREE_TEXT}
        changes = {name: self._of_value(value) for name, value in values.items()}
        if changes["tags"]:
            changes["tags"] = list(dict.fromkeys(changes["tags"]))
        for name in _IDS_IN_METADATA:
            if isinstance(id_ := (values["metadata"] or {}).get(name), str):
                changes["metadata"][name] = id_
        return given.model_copy(update={n: v for n, v in changes.items() if v != values[n]})

    def _of_value(self, value: Any, label: str = "") -> Any:
        match value:
            case dict():
                return self._of_mapping(value)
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
            case int() if not isinstance(value, bool):
                redacted = self._of_value(str(value), label)
                return value if redacted == str(value) else redacted
        return value

    def _of_mapping(self, given: dict[str, Any]) -> dict[str, Any]:
        redacted: dict[str, Any] = {}
        for number, (key, value) in enumerate(given.items(), start=1):
            name = self.of_text(key)
            while name != key and (name in redacted or name in given):
                name = f"{name} {number}"
            redacted[name] = self._of_value(value, key)
        return redacted


NONE = Redaction()
