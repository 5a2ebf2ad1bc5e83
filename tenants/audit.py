"""The audit row that commits with every write."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from pydantic_core import to_jsonable_python

from tenants.actors import Actor
from tenants.models import AuditEntry

# Strings are for our own words (field names, roles) and staff's. Never pass an end user's text.
Detail = str | int | bool | UUID | None | Sequence[str] | Sequence[UUID]


def record(actor: Actor, action: str, target_id: UUID | None, **details: Detail) -> None:
    record_each(actor, action, [target_id], **details)


def record_each(
    actor: Actor, action: str, target_ids: Iterable[UUID | None], **details: Detail
) -> None:
    AuditEntry.objects.bulk_create(
        AuditEntry(
            tenant_id=actor.tenant.id,
            actor_kind=actor.kind,
            actor_id=actor.id,
            actor_name=actor.name,
            key_id=actor.key_id,
            action=action,
            target_id=target_id,
            details=to_jsonable_python(details),
        )
        for target_id in target_ids
    )
