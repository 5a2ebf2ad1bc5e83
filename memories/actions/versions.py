"""Keeping what a memory said before an edit."""

import json
from decimal import Decimal

from memories.models import Memory, MemoryVersion
from tenants import clock
from tenants.actors import Actor


def snapshot(memory: Memory, author: str = "") -> MemoryVersion:
    """The memory as it stands, not saved."""
    return MemoryVersion(
        tenant_id=memory.tenant_id,
        memory=memory,
        author=author,
        created_at=memory.updated_at,
        **memory.wording(),
    )


def first(memory: Memory) -> MemoryVersion:
    """The one version of a memory that was never edited."""
    return snapshot(memory, _first_author(memory))


def _first_author(memory: Memory) -> str:
    return memory.agent.name if memory.agent else ""


def keep(before: MemoryVersion, memory: Memory, *, actor: Actor) -> list[str]:
    """If the locked memory differs from `before`, make it a new version. Returns what changed."""
    changed = [name for name, value in memory.wording().items() if _differs(before, name, value)]
    if not changed:
        return []
    if memory.version == 1:
        before.author = _first_author(memory)
        before.save(force_insert=True)
    memory.version += 1
    memory.updated_at = clock.now()
    snapshot(memory, actor.name).save(force_insert=True)
    return changed


def _differs(before: MemoryVersion, name: str, value: object) -> bool:
    old = getattr(before, name)
    if name == "metadata":
        return as_stored(old) != as_stored(value)
    return bool(old != value)


def as_stored(metadata: object) -> object:
    """Compares as jsonb does. To Python, true is equal to 1, and 1e23 is not 10**23."""

    def number(text: str) -> tuple[Decimal]:
        return (Decimal(text),)

    return json.loads(json.dumps(metadata), parse_int=number, parse_float=number)
