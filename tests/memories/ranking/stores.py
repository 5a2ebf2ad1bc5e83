"""Small stores to search, with the real default embedder."""

from dataclasses import replace
from datetime import timedelta
from functools import cache

import numpy as np

from benchmarks.offline import NOW, Memory, OfflineStore, RememberingEmbedder
from memories import embedders
from memories.ranking import Role, rank


@cache
def embedder(name=embedders.DEFAULT_EMBEDDER):
    embedders.fetch(name)
    return RememberingEmbedder(embedders.load(name))


def fact(content, *, days_ago=0, **fields):
    return Memory(content, content, NOW - timedelta(days_ago), **fields)


def chat(*turns, session=1, days_ago=0):
    """Turns are written "speaker: text", where the speaker is `user`, `assistant` or a name."""
    messages = []
    for turn in turns:
        who, text = turn.split(": ", 1)
        role = Role.__members__.get(who.upper())
        who = {"role": role} if role else {"role": Role.USER, "name": who}
        messages.append(fact(text, days_ago=days_ago, session=session, **who))
    return messages


class Store(OfflineStore):
    def __init__(self, *memories, model=embedders.DEFAULT_EMBEDDER):
        super().__init__([fact(m) if isinstance(m, str) else m for m in memories], embedder(model))

    def hits(self, text, *, unembedded=(), **options):
        """`unembedded` lists the entries that have no vector, or is `...` for all."""
        query, candidates = self.prepare(text)
        cosine = candidates.cosine.copy()
        cosine[unembedded if unembedded is ... else list(unembedded)] = np.nan
        options = {"mode": "hybrid", "top_k": 10, "scale": self.embedder.scale} | options
        hits = rank(query, replace(candidates, cosine=cosine), **options)
        return [(self.memories[candidates.memory[hit.index]], hit) for hit in hits]

    def scores(self, text, **options):
        """Each result's text and score, best first."""
        return {memory.content: hit.score for memory, hit in self.hits(text, **options)}

    def best(self, text, **options):
        return self.hits(text, **options)[0][0].content
