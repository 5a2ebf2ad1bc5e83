from collections.abc import Collection
from uuid import UUID

from tenants.actors import Actor


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    pass


def on_analysed(memory_ids: Collection[UUID], actor: Actor) -> None:
    pass


def advance(actor: Actor) -> bool:
    return False
