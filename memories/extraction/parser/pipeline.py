"""spaCy, and the step from its documents to our trees."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.tokens import Doc

from memories.extraction.parser.dictionary import Dictionary
from memories.extraction.parser.tree import Word
from tenants.errors import Unavailable

BATCH_SIZE = 128
# Hyphenated words, and telephone numbers that are written in groups.
_ONE_WORD = re.compile(r"\b(?:[^\W\d]+|\d{3,})(?:-\w+)+|\b\d{3,5}(?: \d{3,6}){1,2}\b")
_COMPONENTS = frozenset({"tagger", "parser", "lemmatizer"})
_PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_REMEDY = "Set MEMORYSITE_PARSER to an English pipeline for this spaCy, such as en_core_web_sm."


class Pipeline:
    def __init__(self, folder: Path) -> None:
        try:
            self.nlp = spacy.load(folder, exclude=["senter"])
        except Exception as error:  # a damaged file fails in whichever library reads it
            raise Unavailable(
                f"The parser in {folder} could not be loaded ({type(error).__name__}). {_REMEDY}"
            ) from error
        if self.nlp.lang != "en" or not _COMPONENTS.issubset(self.nlp.pipe_names):
            raise Unavailable(f"The pipeline in {folder} does not parse English. {_REMEDY}")
        self._lemmatiser = self.nlp.get_pipe("lemmatizer")
        tables = self._lemmatiser.lookups  # type: ignore[attr-defined]
        lemmas, irregular = tables.get_table("lemma_index"), tables.get_table("lemma_exc")
        self.dictionary = Dictionary(
            {part: lemmas[part] for part in _PARTS_OF_SPEECH},
            {part: irregular[part] for part in _PARTS_OF_SPEECH},
            self.nlp.Defaults.stop_words,
        )
        self._lock = threading.Lock()

    def parse(self, texts: Sequence[str]) -> list[list[Word]]:
        """The roots of each text."""
        # Outside a memory zone spaCy would keep every word of every tenant for good. A zone
        # belongs to the whole pipeline, so threads take turns.
        with self._lock, self.nlp.memory_zone():
            trees = [_roots(doc) for doc in self.nlp.pipe(texts, batch_size=BATCH_SIZE)]
            self._lemmatiser.cache.clear()  # type: ignore[attr-defined]
        return trees


def _join_words(doc: Doc) -> None:
    with doc.retokenize() as retokenizer:
        for match in _ONE_WORD.finditer(doc.text):
            span = doc.char_span(*match.span())
            if span is not None and len(span) > 1:
                retokenizer.merge(span, {"LEMMA": "".join(token.lemma_ for token in span)})


def _roots(doc: Doc) -> list[Word]:
    if _ONE_WORD.search(doc.text):
        _join_words(doc)
    words, heads, glued = [], [], False
    for token in doc:
        lemma = token.lemma_.lower()
        words.append(Word(token.text, lemma, token.tag_, token.dep_, token.ent_type_, glued))
        heads.append(token.head.i)
        glued = not token.whitespace_
    roots = []
    for index, (word, head) in enumerate(zip(words, heads, strict=True)):
        if head == index:
            roots.append(word)
        else:
            (words[head].lefts if index < head else words[head].rights).append(word)
    return roots
