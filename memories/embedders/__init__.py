"""Embedding models behind one interface. No Django, and no heavy import until one is loaded."""

from memories.embedders.base import Embedder, EmbedderUnavailable, Vectors
from memories.embedders.registry import DEFAULT_EMBEDDER, canonical_name, fetch, is_ready, load
from memories.embedders.scale import CosineRange, CosineScale

__all__ = [
    "DEFAULT_EMBEDDER",
    "CosineRange",
    "CosineScale",
    "Embedder",
    "EmbedderUnavailable",
    "Vectors",
    "canonical_name",
    "fetch",
    "is_ready",
    "load",
]
