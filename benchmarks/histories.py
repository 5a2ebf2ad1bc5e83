"""Chat histories with questions and answers, from a LoCoMo or a LongMemEval file.

The answers are the work of their authors: Maharana et al., ACL 2024, and Wu et al., ICLR 2025.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import ijson

from benchmarks import locomo
from benchmarks.client import Message


@dataclass(frozen=True)
class Asked:
    text: str
    category: str
    answer: str | None  # None if the history holds none
    at: datetime


@dataclass(frozen=True)
class History:
    id: str
    sessions: list[list[Message]]
    questions: list[Asked]


def read(path: Path) -> Iterator[History]:
    """One at a time, since LongMemEval's files run to gigabytes."""
    with path.open("rb") as file:
        for sample in ijson.items(file, "item", use_float=True):
            if "haystack_sessions" in sample:
                yield _from_longmemeval(sample)
            elif "qa" in sample:
                yield _from_locomo(locomo.conversation(sample))
            else:
                raise ValueError(f"{path} is neither a LoCoMo file nor a LongMemEval file.")


def _from_locomo(conversation: locomo.Conversation) -> History:
    sessions = [each.messages for each in conversation.sessions]
    last = conversation.sessions[-1].occurred_at
    asked = [Asked(each.text, each.category, each.answer, last) for each in conversation.questions]
    return History(conversation.id, sessions, asked)


def _from_longmemeval(sample: dict[str, Any]) -> History:
    dated = zip(map(_time, sample["haystack_dates"]), sample["haystack_sessions"], strict=True)
    sessions = [
        [
            Message(turn["role"], None, turn["content"], at)
            for turn in turns
            if turn["content"].strip()
        ]
        for at, turns in sorted(dated, key=lambda pair: pair[0])
    ]
    answer = None if sample["question_id"].endswith("_abs") else str(sample["answer"])
    asked = Asked(
        sample["question"], sample["question_type"], answer, _time(sample["question_date"])
    )
    return History(sample["question_id"], [each for each in sessions if each], [asked])


def _time(text: str) -> datetime:
    """Such as 2023/05/20 (Sat) 02:21."""
    return datetime.strptime(re.sub(r" \(\w+\)", "", text), "%Y/%m/%d %H:%M").replace(tzinfo=UTC)
