"""Turning texts into parts and vectors. It calls a model, so it comes before any transaction."""

import logging
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from memories import embedders
from memories.embedders import EmbedderUnavailable, Vectors
from memories.text import Part, analyse

logger = logging.getLogger(__name__)

# A write waits this long for vectors. The rest come from a job, and keywords work meanwhile.
WAIT_SECONDS = 20
_PARTS_PER_CALL = 64


@dataclass
class Encoded:
    parts: list[Part]
    # One for each part, or fewer if the embedder failed or was too slow.
    vectors: list[Vectors] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        return len(self.vectors) == len(self.parts)


def encode(embedder: str, texts: Sequence[str], *, skip: Collection[int] = ()) -> list[Encoded]:
    """Never fails for want of a model. The texts at the indexes in `skip` get no vectors."""
    encoded = [Encoded(analyse(text)) for text in texts]
    try:
        wanted = [each for index, each in enumerate(encoded) if index not in skip]
        add_vectors(embedder, wanted, deadline=time.monotonic() + WAIT_SECONDS)
    except EmbedderUnavailable as reason:
        logger.info("Storing without vectors for now: %s", reason)
    return encoded


def add_vectors(embedder: str, texts: Sequence[Encoded], deadline: float = float("inf")) -> None:
    waiting = [(text, part) for text in texts for part in text.parts]
    for start in range(0, len(waiting), _PARTS_PER_CALL):
        if time.monotonic() > deadline:
            return
        batch = waiting[start : start + _PARTS_PER_CALL]
        vectors = embedders.load(embedder).embed_texts([part.text for _, part in batch])
        for (text, _), vector in zip(batch, vectors, strict=True):
            text.vectors.append(vector)
