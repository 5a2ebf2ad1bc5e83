"""Tells the higher apps that settings name what has happened to memories."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.conf import settings
from django.utils.module_loading import import_string

from tenants.actors import Actor


def analysed(memory_ids: Sequence[UUID], actor: Actor) -> None:
    """Their triples or tags are new. Call it outside any transaction: a handler may use a model."""
    for path in settings.ON_ANALYSED if memory_ids else ():
        import_string(path)(memory_ids, actor)


def withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    """The open transaction deletes them, moves them or changes their text."""
    for path in settings.ON_WITHDRAWN if memory_ids else ():
        import_string(path)(memory_ids, actor)
