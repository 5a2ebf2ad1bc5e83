"""What is recalled, and what feedback on it did."""

from collections.abc import Iterator
from datetime import datetime

from memorysite_client.answers.base import Answer
from memorysite_client.answers.memories import Memory


class Fact(Answer):
    id: str
    content: str
    kind: str
    event_start: datetime | None
    event_end: datetime | None
    disputed: bool


class SearchResult(Memory):
    score: float
    facts: list[Fact]
    explain: dict[str, float] | None


class Found(Answer):
    """It can be used as the list of its results, best first."""

    results: list[SearchResult]
    recall_id: str
    degraded: list[str]

    def __iter__(self) -> Iterator[SearchResult]:  # type: ignore[override]
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> SearchResult:
        return self.results[index]


class Context(Answer):
    text: str
    tokens: int
    memory_ids: list[str]
    recall_id: str
    degraded: list[str]


class ProfileItem(Answer):
    text: str
    attribute: str | None
    importance: float
    said_at: datetime
    disputed: bool
    memory_ids: list[str]


class Profile(Answer):
    attributes: list[ProfileItem]
    preferences: list[ProfileItem]
    interests: list[ProfileItem]
    skills: list[ProfileItem]
    goals: list[ProfileItem]


class Receipt(Answer):
    recall_id: str
    verdict: str
    memory_ids: list[str]
    learned: bool


class Association(Answer):
    memory: Memory
    strength: float
    co_recalls: int
    potentiated: bool
    strengthened_at: datetime
