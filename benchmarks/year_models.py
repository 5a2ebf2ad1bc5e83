"""The default embedder and parser, made to remember their answers from one arm to the next."""

from collections.abc import Sequence
from functools import cache
from unittest.mock import patch

import numpy as np

from memories import embedders
from memories.embedders import Vectors
from memories.extraction import parser
from memories.extraction.contract import Extraction, Extractor, Turn


def fetch() -> None:
    embedders.fetch(embedders.DEFAULT_EMBEDDER, progress=True)
    parser.fetch(parser.DEFAULT_PARSER, progress=True)


@cache
def remembering() -> Extractor:
    """Changes this process's instances of both for good, and gives the parser."""
    embedder = embedders.load(embedders.DEFAULT_EMBEDDER)
    extractor = parser.load(parser.DEFAULT_PARSER)
    embed, extract, analyse = (
        embedder.embed_texts,
        cache(extractor.extract),
        cache(extractor.analyse),
    )
    vectors: dict[str, Vectors] = {}

    def embed_texts(texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in vectors]:
            vectors.update(zip(new, embed(new), strict=True))
        return np.array([vectors[text] for text in texts]) if texts else embed(texts)

    def extract_once(turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        return extract(tuple(turns), earlier=tuple(earlier))

    queries = cache(embedder.embed_query)
    patch.multiple(embedder, embed_texts=embed_texts, embed_query=queries).start()
    patch.multiple(extractor, extract=extract_once, analyse=lambda t: analyse(tuple(t))).start()
    return extractor
