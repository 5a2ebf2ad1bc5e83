"""Neo4j as a `projections.Store` of the relations' ids, ends, types and weights. It has no names.

A relation is a node between its two entities, so that a unique key finds it on any server.
"""

import threading
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from urllib.parse import unquote, urlsplit
from uuid import UUID, uuid5

from django.conf import settings
from neo4j import GraphDatabase
from neomodel import (
    FloatProperty,
    IntegerProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    db,
)

from graph.access import View
from tenants import sql
from tenants.projections import Document, StoreDown

KEYS = """
    SELECT relation.id AS key FROM graph_subgraph AS subgraph
    JOIN graph_relation AS relation ON relation.subgraph_id = subgraph.id
    WHERE subgraph.tenant_id = %(tenant)s
"""
_DOCUMENTS = """
    SELECT id, subgraph_id::text, subject_id::text, object_id::text, type, weight
    FROM graph_relation WHERE id = ANY(%s::uuid[])
"""
_DROPPED_AT_ONCE = 5_000


class Projected(StructuredNode):
    __abstract_node__ = True

    key = StringProperty(unique_index=True)  # the projection's id, and then its own
    projection = StringProperty(index=True)


class MemorysiteProjection(Projected):
    """If it is gone, the server has lost its data."""


class MemorysiteFeed(Projected):
    """A tenant's last write. It outlasts the tenant, so its key is a digest of the id."""

    version = IntegerProperty()


class MemorysiteEntity(Projected):
    pass


class MemorysiteRelation(Projected):
    uid = StringProperty()
    tenant = StringProperty(index=True)
    subgraph = StringProperty()
    subject = StringProperty()
    object = StringProperty()
    type = StringProperty()
    weight = FloatProperty()
    digest = StringProperty()
    ends = RelationshipTo(MemorysiteEntity, "JOINS")


_NODES = (MemorysiteRelation, MemorysiteEntity, MemorysiteFeed, MemorysiteProjection)
# Setting a property locks the node, until the transaction ends.
_LOCK_FEED = """
    MERGE (f:MemorysiteFeed {key: $key}) SET f.projection = $projection RETURN f.version
"""
_ADVANCE_FEED = "MATCH (f:MemorysiteFeed {key: $key}) SET f.version = $version"
_ENDS = """
    UNWIND $keys AS key MATCH (:MemorysiteRelation {key: key})-[:JOINS]->(end)
    RETURN DISTINCT end.key
"""
_DELETE = "UNWIND $keys AS key MATCH (r:MemorysiteRelation {key: key}) DETACH DELETE r"
_ADD_ENTITIES = """
    UNWIND $keys AS key MERGE (e:MemorysiteEntity {key: key}) SET e.projection = $projection
"""
_ADD = """
    UNWIND $rows AS row
    MATCH (s:MemorysiteEntity {key: row.subject}) MATCH (o:MemorysiteEntity {key: row.object})
    CREATE (r:MemorysiteRelation {key: row.key}) SET r += row
    CREATE (r)-[:JOINS]->(s) CREATE (r)-[:JOINS]->(o)
"""
_DELETE_LONELY = """
    UNWIND $keys AS key MATCH (e:MemorysiteEntity {key: key})
    WHERE NOT (e)<-[:JOINS]-() DELETE e
"""
_HEAVIEST = """
    UNWIND $near AS key MATCH (:MemorysiteEntity {{key: key}})<-[:JOINS]-(r)
    WHERE r.tenant = $tenant AND r.subgraph IN $subgraphs AND ($type IS NULL OR r.type = $type)
        AND {ends}
    RETURN DISTINCT r.uid AS uid, r.weight AS weight ORDER BY weight DESC, uid DESC LIMIT $limit
"""
_ONWARD = "NOT (r.subject IN $far OR r.object IN $far)"
_BETWEEN = (
    "((r.subject IN $near AND r.object IN $far) OR (r.object IN $near AND r.subject IN $far))"
)

_connecting = threading.Lock()
_connected_to = ""


def _connect() -> None:
    global _connected_to
    url = settings.CONFIG.neo4j_url or ""
    with _connecting:
        if _connected_to != url:
            parts = urlsplit(url)
            login = unquote(parts.username or ""), unquote(parts.password or "")
            driver = GraphDatabase.driver(
                f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}",
                auth=login if parts.username else None,
                connection_timeout=5,
                liveness_check_timeout=0,
            )
            db.set_connection(driver=driver)
            _connected_to = url


def _run(statement: str, **parameters: Any) -> list[Any]:
    _connect()
    return list(db.cypher_query(statement, parameters)[0] or ())


def _keys(projection: UUID, ids: Collection[UUID | str]) -> list[str]:
    return [f"{projection.hex} {each}" for each in ids]


def documents(keys: Sequence[UUID]) -> dict[UUID, Document]:
    names = ("subgraph", "subject", "object", "type", "weight")
    rows = sql.rows(_DOCUMENTS, [list(keys)])
    return {key: dict(zip(names, values, strict=True)) for key, *values in rows}


def create(projection: UUID) -> None:
    # Not `install_labels`, which some servers refuse the second time.
    for node in _NODES:
        label = node.__label__
        for name, field in node.defined_properties(aliases=False, rels=False).items():
            start = f"{label}_{name} IF NOT EXISTS FOR (n:{label})"
            if field.unique_index:
                _run(f"CREATE CONSTRAINT {start} REQUIRE n.{name} IS UNIQUE")
            elif field.index:
                _run(f"CREATE INDEX {start} ON (n.{name})")
    MemorysiteProjection(key=projection.hex, projection=projection.hex).save()


def exists(projection: UUID) -> bool:
    _connect()
    return bool(MemorysiteProjection.nodes.filter(key=projection.hex))


def _require(projection: UUID) -> None:
    if not exists(projection):
        raise StoreDown


def drop(projection: UUID) -> None:
    for node in _NODES:
        some = f"MATCH (n:{node.__label__} {{projection: $id}}) WITH n LIMIT {_DROPPED_AT_ONCE}"
        while _run(f"{some} RETURN n.key LIMIT 1", id=projection.hex):
            with db.write_transaction:
                _run(f"{some} DETACH DELETE n", id=projection.hex)


def write(
    projection: UUID, tenant: UUID, changes: Mapping[UUID, Document | None], version: int
) -> None:
    """One that was given up on may still arrive, after a later one. It then changes nothing."""
    _require(projection)
    rows = []
    for uid, document in changes.items():
        if document:
            key, subject, object_ = _keys(
                projection, (uid, document["subject"], document["object"])
            )
            own = {"key": key, "projection": projection.hex, "uid": str(uid), "tenant": str(tenant)}
            fields = document | own | {"subject": subject, "object": object_}
            rows.append(MemorysiteRelation.deflate(fields))
    [feed] = _keys(projection, [uuid5(projection, tenant.hex)])
    with db.write_transaction:
        [(last_version,)] = _run(_LOCK_FEED, key=feed, projection=projection.hex)
        if version < (last_version or 0):
            return
        _run(_ADVANCE_FEED, key=feed, version=version)
        former_ends = [key for (key,) in _run(_ENDS, keys=_keys(projection, changes))]
        _run(_DELETE, keys=_keys(projection, changes))
        ends = {row[end] for row in rows for end in ("subject", "object")}
        _run(_ADD_ENTITIES, keys=list(ends), projection=projection.hex)
        _run(_ADD, rows=rows)
        _run(_DELETE_LONELY, keys=former_ends)


def digests(projection: UUID, tenant: UUID, after: UUID, limit: int) -> dict[UUID, str]:
    _require(projection)
    ours = MemorysiteRelation.nodes.filter(projection=projection.hex, tenant=str(tenant))
    page = ours.filter(uid__gt=str(after)).order_by("uid")[:limit]
    return {UUID(each.uid): each.digest for each in page}


def heaviest(
    projection: UUID,
    view: View,
    near: Collection[UUID],
    far: Collection[UUID],
    *,
    towards_far: bool,
    type: str | None,
    limit: int,
) -> list[UUID]:
    """The relations of the near entities that lead to the far ones, or else that do not."""
    _require(projection)
    rows = _run(
        _HEAVIEST.format(ends=_BETWEEN if towards_far else _ONWARD),
        near=_keys(projection, near),
        far=_keys(projection, far),
        tenant=str(view.tenant_id),
        subgraphs=[str(each) for each in view.subgraph_ids],
        type=type,
        limit=limit,
    )
    return [UUID(uid) for uid, _ in rows]
