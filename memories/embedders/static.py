"""The `fast` embedder: the mean of static token vectors, which come in wordllama's wheel."""

from collections.abc import Sequence
from importlib.metadata import distribution

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from memories.embedders.base import Vectors, encodable, unit_rows
from memories.embedders.scale import measure_scale

# Read as data. Importing the package would reconfigure logging, and its loader may download.
WEIGHTS = "wordllama/weights/l2_supercat_256.safetensors"
TOKENIZER = "wordllama/tokenizers/l2_supercat_tokenizer_config.json"

MAX_TOKENS = 1024


class StaticEmbedder:
    def __init__(self, name: str) -> None:
        self.name = name
        wheel = distribution("wordllama")
        self._table = load_file(str(wheel.locate_file(WEIGHTS)))["embedding.weight"]
        self._tokenizer = Tokenizer.from_file(str(wheel.locate_file(TOKENIZER)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self.scale = measure_scale(self.embed_texts, self.embed_texts)

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self.embed_texts([text])[0]
        return vector

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        rows = np.empty((len(texts), self._table.shape[1]), dtype=np.float32)
        for row, text in zip(rows, texts, strict=True):
            ids = self._tokenizer.encode(encodable(text), add_special_tokens=False).ids
            self._table[ids].sum(axis=0, dtype=np.float32, out=row)
        return unit_rows(rows)
