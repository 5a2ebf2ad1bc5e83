"""Read the project's model-labelled question sets.

A file holds stores, each the memories of one end user:

    {"name": "ada", "kind": "mixed",
     "facts": {"f1": "Keeps bees"},
     "sessions": [{"at": "2025-03-01T09:00:00Z", "turns": {"t1": ["user", "I sold the van"]}}],
     "questions": {"What are my hobbies?": ["f1"], "Who is my dentist?": []}}

A turn's speaker is `user`, `assistant` or a person's name. A question lists the memories that
answer it directly; the list is empty when nothing stored bears on it.
"""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

TUNING = Path(__file__).parent / "data" / "tuning.json"
HELD_OUT = Path(__file__).parent / "data" / "held_out.json"

_ROLES = ("user", "assistant")


@dataclass(frozen=True)
class Fact:
    id: str
    content: str


@dataclass(frozen=True)
class Turn:
    id: str
    role: str
    name: str | None
    content: str


@dataclass(frozen=True)
class Session:
    id: str
    occurred_at: datetime
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class Question:
    text: str
    answers: frozenset[str]


@dataclass(frozen=True)
class Store:
    name: str
    kind: str
    facts: tuple[Fact, ...]
    sessions: tuple[Session, ...]
    questions: tuple[Question, ...]

    @property
    def memory_ids(self) -> list[str]:
        turns = (turn.id for session in self.sessions for turn in session.turns)
        return [*(fact.id for fact in self.facts), *turns]

    @property
    def size(self) -> int:
        return len(self.memory_ids)


def load(path: Path) -> list[Store]:
    """Read every store, refusing labels that do not name exactly one of its memories."""
    stores = [_store(entry) for entry in json.loads(path.read_bytes())["stores"]]
    for store in stores:
        _check_labels(store)
    return stores


def _store(entry: dict[str, Any]) -> Store:
    return Store(
        name=entry["name"],
        kind=entry["kind"],
        facts=tuple(Fact(*pair) for pair in entry.get("facts", {}).items()),
        sessions=tuple(_session(*pair) for pair in enumerate(entry.get("sessions", ()), 1)),
        questions=tuple(Question(text, frozenset(ids)) for text, ids in entry["questions"].items()),
    )


def _session(number: int, entry: dict[str, Any]) -> Session:
    turns = tuple(_turn(turn_id, *said) for turn_id, said in entry["turns"].items())
    return Session(f"session_{number}", datetime.fromisoformat(entry["at"]), turns)


def _turn(turn_id: str, speaker: str, content: str) -> Turn:
    if speaker in _ROLES:
        return Turn(turn_id, role=speaker, name=None, content=content)
    return Turn(turn_id, role="user", name=speaker, content=content)


def _check_labels(store: Store) -> None:
    known = set(store.memory_ids)
    if len(known) < store.size:
        raise ValueError(f"Store {store.name!r} gives two memories the same id.")
    for question in store.questions:
        if unknown := sorted(question.answers - known):
            raise ValueError(f"Store {store.name!r} lacks {unknown}, named by {question.text!r}.")
