"""The policy, and memories' curves packed for NumPy. Curves are read in a `tenant_transaction`."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from memories import access
from memories.models import State, Tier
from memories.models.memory import STATEMENT_KINDS
from reflection.fading import Curves, Links, Shield
from reflection.models import Policy
from tenants import clock, sql
from tenants.actors import Actor
from tenants.models import Scope
from tenants.rls import tenant_transaction


def _number(column: str, names: Sequence[str], otherwise: int = 0) -> str:
    cases = " ".join(f"WHEN '{name}' THEN {number}" for number, name in enumerate(names))
    return f"int4send(CASE {column} {cases} ELSE {otherwise} END)"


def _seconds(column: str, otherwise: str) -> str:
    return f"float8send(coalesce(date_part('epoch', {column}), '{otherwise}'))"


_IS_STATEMENT = f"m.kind IN {tuple(kind.value for kind in STATEMENT_KINDS)}"
_IS_DISPUTED = "m.disputed_in <> '{}' AND (%(all)s OR m.disputed_in && %(spaces)s::uuid[])"
_SHIELDS = {
    Shield.PINNED: "m.pinned",
    Shield.DOCUMENT: "m.document_id IS NOT NULL",
    Shield.PUBLIC: "m.space_id = ANY(%(public)s::uuid[])",
    Shield.DISPUTED: _IS_DISPUTED,
    Shield.SUMMARY: f"m.derived AND NOT {_IS_STATEMENT}",
}
_ALL_SHIELDS = " + ".join(f"({test})::int * {shield.value}" for shield, test in _SHIELDS.items())

# Name, how PostgreSQL writes it, how NumPy reads it. As rows, 100,000 would take seconds.
Layout = tuple[tuple[str, str, str], ...]
CURVE: Layout = (
    ("id", "uuid_send(m.id)", "S16"),
    ("stability", "float8send(m.stability)", ">f8"),
    ("last_used_at", _seconds("m.last_used_at", "-infinity"), ">f8"),
    ("event_end", _seconds("m.event_end", "-infinity"), ">f8"),
    ("expires_at", _seconds("m.expires_at", "infinity"), ">f8"),
    ("assess_at", _seconds("m.assess_at", "infinity"), ">f8"),
    ("stage", _number("m.state", State.values), ">i4"),
    ("tier", _number("m.tier", Tier.values), ">i4"),
    ("shields", f"int4send({_ALL_SHIELDS})", ">i4"),
    ("ruled_stage", _number("ruling.state", State.values), ">i4"),
    ("refused_tier", _number("ruling.refused_tier", Tier.values, -1), ">i4"),
)
# From a source to a memory that cites it, and whether that one keeps it from being cleared.
LINK: Layout = (
    ("source", "uuid_send(link.source_id)", "S16"),
    ("memory", "uuid_send(m.id)", "S16"),
    ("expires_at", _seconds("m.expires_at", "infinity"), ">f8"),
    ("keeps", f"boolsend({_IS_STATEMENT} OR m.pinned)", "?"),
    ("is_merge", "boolsend(link.is_merge)", "?"),
)

# OFFSET 0 keeps each a lookup by id, whatever the statistics say of a table that has just grown.
_CURVES_BY_ID = """
    unnest(%(ids)s::uuid[]) AS wanted (id)
    CROSS JOIN LATERAL (SELECT * FROM memories_memory WHERE id = wanted.id OFFSET 0) AS m
    LEFT JOIN LATERAL (
        SELECT * FROM reflection_ruling WHERE memory_id = m.id OFFSET 0
    ) AS ruling ON true
"""
_CURVES_IN_REACH = """
    (SELECT * FROM memories_memory WHERE {reach}) AS m
    LEFT JOIN reflection_ruling AS ruling ON ruling.memory_id = m.id
"""
# A duplicate is cleared with the memory that it was merged into, which must therefore wait for it.
_LINKS = """(
    SELECT tenant_id, source_id, memory_id, false AS is_merge FROM memories_memorysource
    UNION ALL
    SELECT tenant_id, superseded_by_id, id, true FROM memories_memory AS merged
    WHERE superseded_by_id IS NOT NULL AND EXISTS (
        SELECT FROM reflection_step
        WHERE memory_id = merged.id AND kind = 'merge' AND undone_at IS NULL OFFSET 0
    )
)"""
_CITING = """
    LATERAL (SELECT * FROM memories_memory WHERE id = link.memory_id OFFSET 0) AS m
    WHERE m.state <> 'cleared'
"""
_LINKS_BY_SOURCE = f"""
    unnest(%(ids)s::uuid[]) AS wanted (id),
    LATERAL (SELECT * FROM {_LINKS} AS every WHERE source_id = wanted.id OFFSET 0) AS link,
    {_CITING}
"""
_LINKS_IN_REACH = f"""
    {_LINKS} AS link, {_CITING}
        AND link.tenant_id = %(tenant)s AND m.space_id = ANY(%(spaces)s::uuid[])
"""


def policy(actor: Actor) -> Policy:
    """The tenant's row, or the defaults, not saved. It works outside a transaction too."""
    with tenant_transaction(actor.tenant.id):
        saved = Policy.objects.filter(tenant=actor.tenant.id).first()
    return saved or Policy(tenant_id=actor.tenant.id)


def curves_by_id(actor: Actor, ids: Sequence[UUID], *, to_show: bool = False) -> Curves:
    """For ids that `access` gave in this transaction. `to_show` leaves out hidden conflicts."""
    parameters = access.reach_parameters(actor, clock.now()) | {"public": _public(actor)}
    return _packed(CURVE, _CURVES_BY_ID, parameters | {"ids": list(ids), "all": not to_show})


def links_from(source_ids: Sequence[UUID]) -> Links:
    return _packed(LINK, _LINKS_BY_SOURCE, {"ids": list(source_ids)})


def curves_in_reach(actor: Actor) -> Curves:
    reach, parameters = access.reach_by_id(actor)
    rows = _CURVES_IN_REACH.format(reach=reach)
    return _packed(CURVE, rows, parameters | {"public": _public(actor), "all": False})


def links_in_reach(actor: Actor) -> Links:
    rows = _LINKS_IN_REACH + ("AND m.subject_id = %(pin)s" if actor.pin else "")
    parameters = access.reach_parameters(actor, clock.now())
    return _packed(LINK, rows, parameters | {"pin": actor.pin and actor.pin.subject_id})


def id_of(packed: bytes) -> UUID:
    # NumPy drops trailing zeros from bytes.
    return UUID(bytes=packed.ljust(16, b"\0"))


def _public(actor: Actor) -> list[UUID]:
    return [space.id for space in actor.spaces if space.scope == Scope.PUBLIC]


def _packed(layout: Layout, rows: str, parameters: dict[str, object]) -> NDArray[Any]:
    record = " || ".join(written for _, written, _ in layout)
    [(packed,)] = sql.rows(f"SELECT string_agg({record}, '') FROM {rows}", parameters)
    return np.frombuffer(packed or b"", [(name, read) for name, _, read in layout])
