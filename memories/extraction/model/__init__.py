"""Extraction by a language model. The model proposes, and code checks each proposal."""

from memories.extraction.model.extractor import ModelExtractor

__all__ = ["ModelExtractor"]
