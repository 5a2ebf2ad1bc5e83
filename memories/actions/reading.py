"""Auditing what a person reads in agents' private and group spaces."""

from collections.abc import Sequence
from uuid import UUID

from memories.models import Document, Memory, MemoryVersion, Recall
from tenants import audit
from tenants.actors import Actor
from tenants.models import Scope


def record(memories: Sequence[Memory], *, actor: Actor) -> None:
    """One row for a page. It names ids alone, and not the search that led to them."""
    closed = _closed_spaces(actor)
    if read := [memory for memory in memories if memory.space_id in closed]:
        audit.record(
            actor,
            "memory.read",
            read[0].id if len(read) == 1 else None,
            memories=[memory.id for memory in read],
            spaces=sorted({memory.space_id for memory in read}),
        )


def record_versions(memory: Memory, versions: Sequence[MemoryVersion], *, actor: Actor) -> None:
    """A memory that is shared now may have been private once."""
    if spaces := {version.space_id for version in versions} & _closed_spaces(actor):
        audit.record(actor, "memory.versions_read", memory.id, spaces=sorted(spaces))


def record_documents(documents: Sequence[Document], *, actor: Actor) -> None:
    """Even a document's name may tell what is in it."""
    closed = _closed_spaces(actor)
    if read := [document for document in documents if document.space_id in closed]:
        audit.record(
            actor,
            "document.viewed",
            read[0].id if len(read) == 1 else None,
            documents=[document.id for document in read],
            spaces=sorted({document.space_id for document in read}),
        )


def record_recalls(recalls: Sequence[Recall], *, actor: Actor) -> None:
    """What an agent searched for is its own, wherever the results lay."""
    if recalls:
        audit.record(actor, "recall.read", None, recalls=[recall.id for recall in recalls])


def _closed_spaces(actor: Actor) -> set[UUID]:
    return {space.id for space in actor.spaces if space.scope in (Scope.PRIVATE, Scope.GROUP)}
