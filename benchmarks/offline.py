"""A store of memories that is searched in this process, with no database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

import numpy as np

from memories.embedders import Embedder, Vectors
from memories.ranking import Candidates, Query, Role, parse_query
from memories.text import analyse, speaker_key

NOW = datetime(2025, 6, 18, 12, tzinfo=UTC)


@dataclass(frozen=True)
class Memory:
    """A fact, or a message if it has a session. Messages are listed in spoken order."""

    id: str
    content: str
    said_at: datetime = NOW
    session: int = 0
    role: Role = Role.NONE
    name: str | None = None
    importance: float = 0.5


class OfflineStore:
    def __init__(self, memories: Iterable[Memory], embedder: Embedder) -> None:
        self.memories = list(memories)
        self.embedder = embedder
        self.now = max(memory.said_at for memory in self.memories)
        self._speakers = sorted({memory.name for memory in self.memories if memory.name})
        keys, numbers, parts = zip(
            *(
                (key, number, part)
                for key, memory in enumerate(self.memories)
                for number, part in enumerate(analyse(memory.content))
            ),
            strict=True,
        )
        owners = [self.memories[key] for key in keys]
        self._vectors = embedder.embed_texts([part.text for part in parts])
        self._candidates = Candidates(
            memory=np.array(keys),
            part=np.array(numbers),
            is_message=np.array([memory.session != 0 for memory in owners]),
            role=np.array([memory.role for memory in owners]),
            speaker=np.array([speaker_key(memory.name) for memory in owners]),
            session=np.array([memory.session for memory in owners]),
            position=np.array(keys),
            said_at=np.array([memory.said_at.timestamp() for memory in owners]),
            said_on=np.array([(m.said_at.date() - date(1970, 1, 1)).days for m in owners]),
            importance=np.array([memory.importance for memory in owners]),
            words=np.array([part.words for part in parts]),
            traits=np.array([part.traits for part in parts]),
            term_counts=np.array([len(part.terms) // 4 for part in parts]),
            cosine=np.full(len(parts), np.nan, dtype=np.float32),
            eligible=np.ones(len(parts), dtype=bool),
            event_from=np.zeros(len(parts), dtype=int),
            event_to=np.zeros(len(parts), dtype=int),
            terms=np.frombuffer(b"".join(part.terms for part in parts), dtype="<u4"),
        )

    def prepare(self, text: str) -> tuple[Query, Candidates]:
        """What ranking needs for a query, asked as the last memory was stored."""
        query = parse_query(text, speakers=self._speakers, now=self.now)
        cosine = self._vectors @ self.embedder.embed_query(query.text_to_embed)
        return query, replace(self._candidates, cosine=cosine)


class RememberingEmbedder:
    """Embeds each text once, however many stores hold it."""

    def __init__(self, embedder: Embedder) -> None:
        self.name = embedder.name
        self.scale = embedder.scale
        self._embedder = embedder
        self._queries: dict[str, Vectors] = {}
        self._texts: dict[str, Vectors] = {}

    def embed_query(self, text: str) -> Vectors:
        if text not in self._queries:
            self._queries[text] = self._embedder.embed_query(text)
        return self._queries[text]

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return self._embedder.embed_texts(texts)
        if new := [text for text in dict.fromkeys(texts) if text not in self._texts]:
            self._texts.update(zip(new, self._embedder.embed_texts(new), strict=True))
        return np.array([self._texts[text] for text in texts])
