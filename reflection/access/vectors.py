"""Statements' vectors, for the stages that look for each one's nearest neighbours."""

from collections.abc import Mapping

import numpy as np
from django.db.models import Exists, OuterRef

from memories.embedders import Vectors
from memories.models import SearchRow
from memories.models.memory import STATEMENT_KINDS
from tenants import sql
from tenants.actors import Actor

# One packed value, since Python would spend longer on a tuple for each row than on the search.
_OF_STATEMENTS = """
    SELECT string_agg(uuid_send(memory_id), ''), string_agg(halfvec_send(embedding), '') FROM (
        SELECT memory_id, embedding FROM memories_searchrow
        WHERE tenant_id = %(tenant)s AND {condition} AND part = 0 AND model = %(model)s
            AND kind = ANY(%(kinds)s::text[]) AND vector_dims(embedding) = %(width)s::int
        {limit}
    ) AS chosen
"""
# `halfvec_send` puts the width and a spare field before the values, in the room of two of them.
_HEADER = 2


def is_embedded(memory_field: str, actor: Actor) -> Exists:
    """Whether the outer row's memory has a vector under the tenant's model."""
    rows = SearchRow.objects.filter(memory=OuterRef(memory_field), part=0)
    return Exists(rows.filter(model=actor.tenant.embedder, embedding__isnull=False))


def of_statements(
    actor: Actor,
    condition: str,
    parameters: Mapping[str, object],
    *,
    width: int,
    newest: int | None = None,
) -> tuple[list[bytes], Vectors]:
    """Those of this width whose search rows meet the SQL `condition`, and their memories' ids.

    The ids stay bytes, since a caller may want only a few of thousands.
    """
    limit = f"ORDER BY memory_id DESC LIMIT {newest}" if newest else ""
    [(ids, packed)] = sql.rows(
        _OF_STATEMENTS.format(condition=condition, limit=limit),
        {
            **parameters,
            "tenant": actor.tenant.id,
            "model": actor.tenant.embedder,
            "kinds": [kind.value for kind in STATEMENT_KINDS],
            "width": width,
        },
    )
    return np.frombuffer(ids or b"", "V16").tolist(), unpacked(packed or b"", width)


def width_of(sent: bytes) -> int:
    """Of one vector as `halfvec_send` gives it."""
    return len(sent) // 2 - _HEADER


def unpacked(packed: bytes, width: int) -> Vectors:
    return np.frombuffer(packed, ">f2").reshape(-1, _HEADER + width)[:, _HEADER:].astype(np.float32)
