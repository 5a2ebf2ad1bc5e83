"""The default embedder and parser, made to remember their answers from one arm to the next."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from unittest.mock import patch

from benchmarks.offline import RememberingEmbedder
from memories import embedders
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
    # Of a copy, since the instance's own methods are about to be replaced.
    vectors = RememberingEmbedder(copy(embedder))
    extract, analyse = cache(extractor.extract), cache(extractor.analyse)

    def extract_once(turns: Sequence[Turn], *, earlier: Sequence[Turn] = ()) -> Extraction:
        return extract(tuple(turns), earlier=tuple(earlier))

    patch.multiple(
        embedder, embed_texts=vectors.embed_texts, embed_query=vectors.embed_query
    ).start()
    patch.multiple(extractor, extract=extract_once, analyse=lambda t: analyse(tuple(t))).start()
    return extractor
