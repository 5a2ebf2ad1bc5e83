"""Models that read a query together with each text, and say how well the text answers it."""

import logging
import threading
import time
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from memories import embedders, llm
from memories.embedders import EmbedderUnavailable, files, registry, remote
from memories.embedders.base import encodable
from tenants import deadlines, metrics

logger = logging.getLogger(__name__)

# A provider's 0 or 1 becomes about the most that a local model says.
_LEAST_PROBABILITY = 1e-5


class RerankerUnavailable(Exception):
    """The message says why, and holds no one's text."""


class Reranker(Protocol):
    def log_odds(self, query: str, texts: Sequence[str], *, seconds: float) -> list[float]:
        """For as many of the texts, from the first on, as the time allows."""


class CrossEncoder:
    def __init__(self, name: str, model: files.ModelFiles) -> None:
        from memories.embedders.transformer import Transformer

        self._transformer = Transformer(model)
        if self._transformer.run("query", "text").shape != (1,):
            raise ValueError("it is not a cross-encoder with one score")

    def log_odds(self, query: str, texts: Sequence[str], *, seconds: float) -> list[float]:
        deadline = time.monotonic() + seconds
        return [
            float(self._transformer.run(query, text)[0])
            for text in texts
            if time.monotonic() < deadline
        ]


class Provider:
    def __init__(self, name: str) -> None:
        self._name = name
        llm.warm_up()

    def log_odds(self, query: str, texts: Sequence[str], *, seconds: float) -> list[float]:
        model = self._name.removeprefix(remote.PREFIX)
        texts = [encodable(text)[: remote.MAX_CHARACTERS] for text in texts]
        try:
            scores = deadlines.within(
                seconds, lambda: llm.rerank(model, query, texts, timeout=seconds)
            )
        except (llm.ModelError, TimeoutError) as error:
            metrics.count_model_call("rerank", failed=True)
            raise RerankerUnavailable(
                f"{self._name} failed: {str(error) or 'it was too slow'}."
            ) from None
        metrics.count_model_call("rerank", failed=False)
        if scores.min() >= 0 and scores.max() <= 1:  # most give probabilities, and some log-odds
            likely = scores.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
            scores = np.log(likely / (1 - likely))
        return [float(score) for score in scores]


_loaded: dict[str, Reranker] = {}
_loading = threading.Lock()


def canonical_name(name: str) -> str:
    """Rerankers are named, found and fetched as embedders are."""
    try:
        if (known := embedders.canonical_name(name)) != registry.FAST:
            return known
    except ValueError:
        pass
    raise ValueError(
        f"it must be a hub name, a folder with {files.TOKENIZER} and an ONNX cross-encoder, "
        f"or {remote.PREFIX}PROVIDER/MODEL"
    )


def fetch(name: str) -> None:
    """Download a hub model, unless it is already here. A failure is only logged."""
    try:
        embedders.fetch(name)
    except EmbedderUnavailable as reason:
        logger.warning("Searches cannot be reranked: %s", reason)


def load(name: str) -> Reranker:
    """This process's one instance. It never downloads, and forgets a failure."""
    with _loading:
        if name not in _loaded:
            is_remote = name.startswith(remote.PREFIX)
            try:
                _loaded[name] = (
                    Provider(name) if is_remote else registry.from_files(name, CrossEncoder)
                )
            except EmbedderUnavailable as reason:
                raise RerankerUnavailable(str(reason)) from None
        return _loaded[name]
