"""Read a file of LoCoMo conversations (Maharana et al., ACL 2024).

The questions and their evidence labels are the work of that data set's authors.
"""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.client import Message

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}

_SESSION_KEY = re.compile(r"session_(\d+)")
_TURN_LABEL = re.compile(r"D\d+:\d+")
_SESSION_TIME = "%I:%M %p on %d %B, %Y"


@dataclass(frozen=True)
class Turn:
    id: str
    speaker: str
    content: str


@dataclass(frozen=True)
class Session:
    id: str
    occurred_at: datetime
    turns: tuple[Turn, ...]

    @property
    def messages(self) -> list[Message]:
        """Both speakers are people, so each is a user with a name."""
        return [
            Message("user", turn.speaker, turn.content, self.occurred_at) for turn in self.turns
        ]


@dataclass(frozen=True)
class Question:
    text: str
    category: str
    evidence: frozenset[str]
    answer: str | None = None  # None if the conversation holds none


@dataclass(frozen=True)
class Conversation:
    id: str
    sessions: tuple[Session, ...]
    questions: tuple[Question, ...]

    def session_of_turn(self) -> dict[str, str]:
        return {turn.id: session.id for session in self.sessions for turn in session.turns}


def load(path: Path) -> list[Conversation]:
    """Read every conversation, leaving out the questions whose evidence names no turn."""
    return [conversation(sample) for sample in json.loads(path.read_bytes())]


def conversation(sample: dict[str, Any]) -> Conversation:
    sessions = tuple(_sessions(sample["conversation"]))
    turn_ids = {turn.id for session in sessions for turn in session.turns}
    questions = (_question(entry, turn_ids) for entry in sample["qa"])
    return Conversation(
        id=sample["sample_id"],
        sessions=sessions,
        questions=tuple(question for question in questions if question.evidence),
    )


def _sessions(dialogue: dict[str, Any]) -> Iterator[Session]:
    numbers = sorted(int(match[1]) for key in dialogue if (match := _SESSION_KEY.fullmatch(key)))
    for number in numbers:
        key = f"session_{number}"
        when = datetime.strptime(dialogue[f"{key}_date_time"], _SESSION_TIME).replace(tzinfo=UTC)
        yield Session(key, when, tuple(_turn(entry) for entry in dialogue[key]))


def _turn(entry: dict[str, Any]) -> Turn:
    content = entry["text"]
    if caption := entry.get("blip_caption"):
        content += f" [photo: {caption}]"
    return Turn(entry["dia_id"], entry["speaker"], content)


def _question(entry: dict[str, Any], turn_ids: Container[str]) -> Question:
    # Some entries hold several labels in one string, and some labels name no turn.
    labels = _TURN_LABEL.findall(" ".join(entry["evidence"]))
    evidence = frozenset(label for label in labels if label in turn_ids)
    category = CATEGORIES[entry["category"]]
    answer = None if category == "adversarial" or "answer" not in entry else str(entry["answer"])
    return Question(entry["question"], category, evidence, answer)
