"""A transformer run in this process, under onnxruntime."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from memories.embedders import files
from memories.embedders.base import Vectors, encodable, unit_rows
from memories.embedders.scale import measure_scale

# Twice the size that parts are cut to, since that size is an estimate.
MAX_TOKENS = 256


class OnnxEmbedder:
    def __init__(self, name: str, model: files.ModelFiles) -> None:
        self.name = name
        config = _read(model.folder / files.MODEL_CONFIG)
        self._pooling = _read(model.folder / files.POOLING_CONFIG)
        self._query_prefix, self._text_prefix = _prefixes(
            _read(model.folder / files.PROMPT_CONFIG).get("prompts") or {},
            names=f"{Path(name).name} {config.get('_name_or_path', '')}",
        )
        self._tokenizer = Tokenizer.from_file(str(model.folder / files.TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(
            min(MAX_TOKENS, config.get("max_position_embeddings", MAX_TOKENS))
        )
        self._session = _open(model.graph)
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._width = len(self._embed(""))
        self.scale = measure_scale(self._embed_queries, self.embed_texts)

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self._embed_queries([text])[0]
        return vector

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        return self._embed_each(self._text_prefix, texts)

    def _embed_queries(self, texts: Sequence[str]) -> Vectors:
        return self._embed_each(self._query_prefix, texts)

    def _embed_each(self, prefix: str, texts: Sequence[str]) -> Vectors:
        # One at a time. On one thread a batch is no faster, and a quantised model scales its
        # activations over the whole batch, which would make a vector depend on its company.
        rows = np.array([self._embed(prefix + text) for text in texts], dtype=np.float32)
        return unit_rows(rows.reshape(len(texts), self._width))

    def _embed(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(encodable(text)).ids or [0]], dtype=np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        output = self._session.run([self._output], {name: feed[name] for name in self._inputs})
        states: Vectors = output[0][0]
        return states if states.ndim == 1 else self._pool(states)

    def _pool(self, states: Vectors) -> Vectors:
        if self._pooling.get("pooling_mode_cls_token"):
            states = states[:1]
        elif self._pooling.get("pooling_mode_lasttoken"):
            states = states[-1:]
        pooled: Vectors = states.mean(axis=0)
        return pooled


def _open(graph: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Requests already run side by side; more threads for each would only contend.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _prefixes(prompts: dict[str, str], *, names: str) -> tuple[str, str]:
    """What the model was trained to find in front of a query, and in front of a text."""
    if any(prompts.values()):
        return prompts.get("query", ""), prompts.get("document") or prompts.get("passage", "")
    if re.search(r"\be5-", names.lower()):  # this family says so only in its model card
        return "query: ", "passage: "
    return "", ""
