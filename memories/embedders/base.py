"""What every embedder promises."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from memories.embedders.scale import CosineScale

Vectors = NDArray[np.float32]


class EmbedderUnavailable(Exception):
    """The model cannot be used just now. The message says why, and holds no one's text."""


class Embedder(Protocol):
    """Safe to share between threads. Vectors are float32 and of unit length, whatever the text."""

    @property
    def name(self) -> str: ...

    @property
    def scale(self) -> CosineScale:
        """What this model's cosines mean. It cannot fail once a query has been embedded."""

    def embed_query(self, text: str) -> Vectors: ...

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """One row for each text."""


def unit_rows(rows: Vectors) -> Vectors:
    """Scale rows to unit length. A row with no direction gets a fixed one: it has no cosine."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    usable = np.isfinite(lengths) & (lengths > 0)
    fallback = np.eye(1, rows.shape[1])
    return np.where(usable, rows / np.where(usable, lengths, 1), fallback).astype(np.float32)


def encodable(text: str) -> str:
    """The text without lone surrogates, which tokenisers and JSON encoders refuse."""
    return text.encode(errors="replace").decode()
