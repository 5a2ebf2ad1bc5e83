"""OpenSearch as a `projections.Store` of each memory's terms.

It holds our own hashed terms and no text, so a word matches the same memories on each back end.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from uuid import UUID

import numpy as np
from django.conf import settings
from opensearchpy import OpenSearch, helpers

from memories.access import SearchReach
from memories.text import term_keys
from tenants import sql
from tenants.projections import Document

KEYS = """
    SELECT id AS key FROM memories_memory WHERE tenant_id = %(tenant)s AND state <> 'cleared'
"""
_DOCUMENTS = """
    SELECT memory_id, space_id, subject_id, from_conversation, string_agg(terms, '')
    FROM memories_searchrow WHERE memory_id = ANY(%s::uuid[]) GROUP BY 1, 2, 3, 4
"""
_FIELDS = ("key", "tenant", "space", "about", "terms", "digest")
_INDEX = {
    # For this long a delete is remembered, and refuses an older write that arrives after it.
    "settings": {"gc_deletes": "1h", "auto_expand_replicas": "0-1"},
    "mappings": {
        "dynamic": "strict",
        "properties": {name: {"type": "keyword"} for name in _FIELDS},
    },
}
_KNOWLEDGE, _TALK = "nobody", "nobody's talk"
_A_NEWER_IS_THERE = 409


@cache
def _connect(url: str) -> OpenSearch:
    return OpenSearch(url, timeout=60, max_retries=0, pool_maxsize=settings.CONFIG.web_threads)


def _client() -> OpenSearch:
    return _connect(settings.CONFIG.opensearch_url)


def _alias(projection: UUID) -> str:
    """Through an alias, a write to an index that was lost fails, and does not make a new one."""
    return f"memorysite-{projection.hex}"


def documents(keys: Sequence[UUID]) -> dict[UUID, Document]:
    return {
        key: {
            "space": str(space),
            "about": str(subject or (_TALK if is_talk else _KNOWLEDGE)),
            "terms": [str(term) for term in np.unique(term_keys(terms))],
        }
        for key, space, subject, is_talk, terms in sql.rows(_DOCUMENTS, [list(keys)])
    }


def create(projection: UUID) -> None:
    alias = _alias(projection)
    _client().indices.create(index=f"{alias}-terms", body=_INDEX | {"aliases": {alias: {}}})


def exists(projection: UUID) -> bool:
    return bool(_client().indices.exists_alias(name=_alias(projection)))


def drop(projection: UUID) -> None:
    _client().indices.delete(index=f"{_alias(projection)}-terms", ignore_unavailable=True)


def write(
    projection: UUID, tenant: UUID, changes: Mapping[UUID, Document | None], version: int
) -> None:
    each = {"_index": _alias(projection), "_version": version, "_version_type": "external"}
    actions = [
        {**each, "_id": str(key), "_source": {**document, "key": str(key), "tenant": str(tenant)}}
        if document
        else {**each, "_id": str(key), "_op_type": "delete"}
        for key, document in changes.items()
    ]
    _, faults = helpers.bulk(
        _client(),
        actions,
        chunk_size=len(actions),
        raise_on_error=False,
        require_alias=True,
        refresh=True,
    )
    for fault in faults:
        [(operation, outcome)] = fault.items()
        if outcome["status"] != _A_NEWER_IS_THERE and (operation, outcome.get("result")) != (
            "delete",
            "not_found",
        ):
            raise helpers.BulkIndexError("A document was refused.", [])


def digests(projection: UUID, tenant: UUID, after: UUID, limit: int) -> dict[UUID, str]:
    query = _all_of({"term": {"tenant": str(tenant)}}, {"range": {"key": {"gt": str(after)}}})
    found = _search(projection, query=query, sort=["key"], size=limit, _source=["digest"])
    return {UUID(hit["_id"]): hit["_source"].get("digest") for hit in found["hits"]["hits"]}


def within(reach: SearchReach, *, all_users: bool) -> dict[str, Any]:
    spaces: Any = reach.parameters["spaces"]
    about = [*map(str, reach.subject_ids), _KNOWLEDGE] if reach.subject_ids else [_KNOWLEDGE, _TALK]
    return _all_of(
        {"term": {"tenant": str(reach.parameters["tenant"])}},
        {"terms": {"space": [str(space) for space in spaces]}},
        *([] if all_users else [{"terms": {"about": about}}]),
    )


def count(
    projection: UUID, reach: dict[str, Any], terms: list[int]
) -> tuple[int, dict[int, float]]:
    """How many memories are within reach, and how many of them hold each term."""
    each = {str(term): {"term": {"terms": str(term)}} for term in terms}
    counting = {"holders": {"filters": {"filters": each}}}
    found = _search(projection, query=reach, size=0, track_total_hits=True, aggs=counting)
    buckets = found["aggregations"]["holders"]["buckets"]
    return found["hits"]["total"]["value"], {t: buckets[str(t)]["doc_count"] for t in terms}


def best(
    projection: UUID, reach: dict[str, Any], worth: Mapping[int, float], limit: int
) -> list[UUID]:
    """By the worth of the terms that each holds. Its own BM25 would count other tenants' words."""
    holding = [
        {"constant_score": {"filter": {"term": {"terms": str(term)}}, "boost": each}}
        for term, each in worth.items()
    ]
    query = {"bool": {"filter": reach, "should": holding, "minimum_should_match": 1}}
    order = ["_score", {"key": "desc"}]
    found = _search(projection, query=query, sort=order, size=limit, _source=False)
    return [UUID(hit["_id"]) for hit in found["hits"]["hits"]]


def _all_of(*conditions: Mapping[str, Any]) -> dict[str, Any]:
    return {"bool": {"filter": list(conditions)}}


def _search(projection: UUID, **body: object) -> Any:
    return _client().search(index=_alias(projection), body=body, allow_partial_search_results=False)
