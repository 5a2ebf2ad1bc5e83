"""Keeping webhooks. Adding one takes two steps, since no transaction may wait for a resolver."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from pydantic import Field, StrictBool, StringConstraints, field_validator

from tenants import (
    addresses,
    audit,
    clock,
    encryption,
    limits,
    sql,
    webhook_access,
    webhook_sending,
)
from tenants.actions import deliveries
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.inputs import Input, Name, RealText, not_null
from tenants.models import Delivery, Webhook, WebhookEvent
from tenants.rls import tenant_transaction

_DAY_SECONDS = 24 * 3600
_TAKE_TURNS = "SELECT pg_advisory_xact_lock(hashtextextended('webhooks ' || %s, 0))"

Url = Annotated[str, StringConstraints(max_length=limits.URL_CHARACTERS), RealText]
Events = Annotated[list[WebhookEvent], Field(min_length=1, max_length=len(WebhookEvent))]


class NewWebhook(Input):
    url: Url
    events: Events = list(WebhookEvent)
    name: Name | None = None


class WebhookChanges(Input):
    url: Url | None = None
    events: Events | None = None
    name: Name | None = None
    is_active: StrictBool | None = None

    _given = field_validator("url", "events", "is_active")(not_null)


class SecretRotation(Input):
    grace_seconds: Annotated[int, Field(ge=0, le=30 * _DAY_SECONDS, strict=True)] = Field(
        _DAY_SECONDS, description="How long deliveries carry the old secret's signature too"
    )


@dataclass(frozen=True)
class WithSecret:
    row: Webhook
    secret: str = field(repr=False)


def prepare(new: NewWebhook, *, actor: Actor) -> WithSecret:
    webhook_access.require_keeper(actor)
    addresses.check(new.url, field="url")
    secret = webhook_sending.new_secret()
    row = Webhook(
        tenant_id=actor.tenant.id,
        agent_id=actor.agent_id,
        person_id=actor.person_id,
        name=new.name or "",
        url=new.url,
        events=_in_order(new.events),
        encrypted_secret=encryption.encrypt(secret, actor.tenant.id),
    )
    return WithSecret(row, secret)


def store(prepared: WithSecret, *, actor: Actor) -> WithSecret:
    with tenant_transaction(actor.tenant.id):
        sql.rows(_TAKE_TURNS, [str(actor.tenant.id)])
        if Webhook.objects.filter(tenant=actor.tenant.id).count() >= limits.WEBHOOKS:
            raise Conflict(f"A tenant may have {limits.WEBHOOKS} webhooks. Delete one first.")
        prepared.row.save(force_insert=True)
        audit.record(actor, "webhook.created", prepared.row.id, events=prepared.row.events)
        return WithSecret(webhook_access.webhook(actor, prepared.row.id), prepared.secret)


def add_webhook(new: NewWebhook, *, actor: Actor) -> WithSecret:
    return store(prepare(new, actor=actor), actor=actor)


def edit_webhook(webhook_id: UUID, changes: WebhookChanges, *, actor: Actor) -> Webhook:
    """A person who edits another's becomes its owner, and so takes it along when they leave."""
    with tenant_transaction(actor.tenant.id):
        old_url = webhook_access.webhook(actor, webhook_id).url
    if changes.url and changes.url != old_url:
        addresses.check(changes.url, field="url")
    given = changes.model_dump(exclude_unset=True)
    if changes.events:
        given["events"] = _in_order(changes.events)
    if "name" in given:
        given["name"] = changes.name or ""
    with tenant_transaction(actor.tenant.id):
        webhook = webhook_access.webhook(actor, webhook_id, lock=True)
        if webhook.agent_id is None:
            given["person_id"] = actor.person_id or webhook.person_id
        changed = {name: value for name, value in given.items() if getattr(webhook, name) != value}
        if changed:
            Webhook.objects.filter(id=webhook.id).update(**changed, ready_at=clock.now())
            audit.record(actor, "webhook.edited", webhook.id, fields=sorted(changed))
            deliveries.plan(actor)
        return webhook_access.webhook(actor, webhook_id)


def rotate_secret(webhook_id: UUID, rotation: SecretRotation, *, actor: Actor) -> WithSecret:
    secret, grace = webhook_sending.new_secret(), timedelta(seconds=rotation.grace_seconds)
    with tenant_transaction(actor.tenant.id):
        webhook = webhook_access.webhook(actor, webhook_id, lock=True)
        webhook.encrypted_old_secret = webhook.encrypted_secret if grace else ""
        webhook.old_secret_expires_at = clock.now() + grace if grace else None
        webhook.encrypted_secret = encryption.encrypt(secret, actor.tenant.id)
        webhook.save()
        audit.record(actor, "webhook.rotated", webhook.id, grace_seconds=rotation.grace_seconds)
    return WithSecret(webhook, secret)


def delete_webhook(webhook_id: UUID, *, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        webhook = webhook_access.webhook(actor, webhook_id, lock=True)
        # A long log goes before the stronger lock, for which the tenant's writes must wait.
        Delivery.objects.filter(webhook=webhook).delete()
        Webhook.objects.select_for_update().get(id=webhook.id).delete()
        audit.record(actor, "webhook.deleted", webhook_id)


def _in_order(events: list[WebhookEvent]) -> list[str]:
    return [each.value for each in WebhookEvent if each in events]
