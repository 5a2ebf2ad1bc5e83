"""One search: find whom it is about, embed, scan, rank, load, and leave a recall record."""

import logging
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import numpy as np
from django.conf import settings
from pydantic import BaseModel, Field

from memories import access, embedders, ranking, records
from memories.access import SearchReach
from memories.embedders import CosineScale, EmbedderUnavailable, Vectors
from memories.ranking import Hit, second_opinion
from memories.ranking.candidates import Integers
from memories.records import FactRecord, MemoryRecord
from memories.search import among, folding, handlers, lifecycle, recalls, reranking, scan
from memories.search.eligibility import eligibility
from memories.search.gathering import Gathering
from memories.search.handlers import SignalContext
from memories.search.request import SearchRequest
from tenants import clock, metrics
from tenants.actors import Actor
from tenants.projections import Consultation

logger = logging.getLogger(__name__)

# Diversity chooses among this many times `top_k`.
_DIVERSITY_POOL = 5


class SearchResult(MemoryRecord):
    score: float = Field(description="0 to 1: above 0.5 for a direct answer, below 0.3 for noise")
    facts: list[FactRecord] = Field(description="Those that were drawn from this message")
    explain: dict[str, float] | None = Field(description="Each signal's share, if asked for")


class Found(BaseModel):
    results: list[SearchResult]
    recall_id: UUID
    degraded: list[str] = Field(description="The parts that this answer had to do without")


@dataclass(frozen=True, slots=True)
class _Embedded:
    vector: Vectors | None = None
    scale: CosineScale | None = None


def search(request: SearchRequest, *, actor: Actor, only: Integers | None = None) -> Found:
    """Call it outside any transaction, since it calls a model. `only` is from `among.keys_of`."""
    now, watch = clock.now(), metrics.Stopwatch(metrics.SEARCH_STAGE_SECONDS)
    handlers.check_names(request.without)
    eligible = eligibility(request, actor.tenant, now)
    degraded = ["rerank"] if request.rerank and not settings.CONFIG.reranker else []

    reach = access.search_reach(actor, request, all_users=request.all_users, now=now)
    watch.lap("subject")
    if reach is None:
        return _answer(request, None, [], degraded, watch, actor)

    query = ranking.parse_query(
        request.query, speakers=reach.speakers, now=now.astimezone(actor.tenant.zone)
    )
    embedded = _Embedded()
    if request.mode != "keyword":
        try:
            embedder = embedders.load(actor.tenant.embedder)
            embedded = _Embedded(embedder.embed_query(query.text_to_embed), embedder.scale)
        except EmbedderUnavailable as reason:
            logger.info("Searching by keyword alone: %s", reason)
            degraded.append("embedder")
    watch.lap("embed")

    engine = Consultation("opensearch", actor.tenant.id)
    rows = Gathering(request, reach, eligible, query, embedded.vector, engine, actor)
    scanned = rows.likely() if only is None else rows.everything()
    degraded += engine.degraded
    watch.lap("scan")
    if scanned is None:
        return _answer(request, reach, [], degraded, watch, actor)
    if embedded.vector is not None and np.isnan(scanned.candidates.cosine).any():
        degraded.append("vectors")
    if only is not None:
        scanned = among.with_their_facts(scanned, only)
    context = SignalContext(actor, request, reach, query, scanned)
    found, hits, wanted = _ranked(context, embedded, only)
    watch.lap("rank")

    if request.rerank and (reranker := settings.CONFIG.reranker):
        pool = _fields(hits[: second_opinion.POOL], found, context)
        hits, is_whole = reranking.rerank(reranker, request.query, hits, found, pool)
        degraded += [] if is_whole else ["rerank"]
        watch.lap("rerank")
    if request.diversity and hits:
        vectors = scan.vectors_of(found, [hit.index for hit in hits], actor.tenant)
        hits = ranking.diversify(hits, vectors, top_k=wanted, diversity=request.diversity)
    results = folding.one_of_each_pair(_load(hits[:wanted], found, context))
    results = folding.without_needless_summaries(results, request.top_k)[: request.top_k]
    watch.lap("load")
    return _answer(request, reach, results, degraded, watch, actor)


def _ranked(
    context: SignalContext, embedded: _Embedded, only: Integers | None
) -> tuple[scan.Scan, list[Hit], int]:
    """The folded scan, hits for the later stages to choose among, and how many to choose."""
    request = context.request
    is_hybrid = request.mode == "hybrid"
    shares = handlers.extra_signals(context, request.without) if is_hybrid else {}
    use_facts = folding.SIGNAL not in request.without
    found, shares = folding.fold(context.scan, shares, use_facts=use_facts)
    if only is not None:
        found = among.alone(found, only)
    adjustments = {
        **(handlers.spreaders(context, found) if is_hybrid else {}),
        lifecycle.DORMANT: lifecycle.dormancy(found, request),
        lifecycle.OUTDATED: lifecycle.outdating(context.scan, found, request),
    }
    wanted = request.top_k + min(folding.unfolded_count(found), request.top_k)
    hits = ranking.rank(
        context.query,
        found.candidates,
        mode=request.mode if is_hybrid or embedded.vector is not None else "keyword",
        top_k=max(
            wanted * (_DIVERSITY_POOL if request.diversity else 1),
            second_opinion.POOL if request.rerank else 0,
        ),
        min_score=request.min_score,
        scale=embedded.scale,
        population=found.population,
        without=frozenset(request.without),
        extra=shares,
        adjustments={
            name: each for name, each in adjustments.items() if name not in request.without
        },
        only_if_direct=lifecycle.decayed(found),
        explain=request.explain,
    )
    return found, hits, wanted


def _fields(hits: list[Hit], found: scan.Scan, context: SignalContext) -> dict[UUID, Any]:
    """Through the access condition again: a memory may have moved since the scan."""
    actor, reach = context.actor, context.reach
    ids = [found.memory_id(hit.index) for hit in hits]
    as_of = actor.tenant.instant(context.request.as_of, field="as_of")
    return records.load_fields(
        actor, ids, reach.condition, reach.parameters, with_facts=True, as_of=as_of
    )


def _load(hits: list[Hit], found: scan.Scan, context: SignalContext) -> list[SearchResult]:
    fields = _fields(hits, found, context)
    return [
        SearchResult(**memory, score=hit.score, explain=hit.shares)
        for hit in hits
        if (memory := fields.get(found.memory_id(hit.index)))
    ]


def _answer(
    request: SearchRequest,
    reach: SearchReach | None,
    results: list[SearchResult],
    degraded: list[str],
    watch: metrics.Stopwatch,
    actor: Actor,
) -> Found:
    """Leaves the recall record."""
    ids, scores = [result.id for result in results], [result.score for result in results]
    recall_id = recalls.record(request, reach, ids, scores, seconds=watch.seconds, actor=actor)
    watch.lap("record")
    for part in degraded:
        metrics.DEGRADED_SEARCHES.labels(part).inc()
    return Found(results=results, recall_id=recall_id, degraded=degraded)
