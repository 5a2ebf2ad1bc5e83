"""Who sees a webhook, and what a webhook may be told. It adds to `access`, and is read likewise."""

from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db.models import BooleanField, F, Func, Q, QuerySet, UUIDField, Value

from tenants import access, clock
from tenants.access import not_being_erased
from tenants.actors import Actor
from tenants.models import ActorKind, Capability, Delivery, Permission, Webhook


def require_keeper(actor: Actor) -> None:
    """A webhook reads for its owner, and sends that elsewhere."""
    if actor.kind == ActorKind.AGENT:
        access.require(actor, Capability.ADMIN, Capability.READ)
    else:
        access.require_manager(actor)


def webhooks(actor: Actor) -> QuerySet[Webhook]:
    """Owners and admins see all, and an agent its own. Each says whether its `owner_stands`."""
    require_keeper(actor)
    rows = Webhook.objects.filter(tenant=actor.tenant.id).select_related("agent", "person")
    rows = rows.annotate(owner_stands=_owner_stands())  # type: ignore[no-redef]
    return rows if actor.manages_tenant else rows.filter(agent=actor.id)


def webhook(actor: Actor, webhook_id: UUID, *, lock: bool = False) -> Webhook:
    rows = webhooks(actor).filter(id=webhook_id)
    return access.one(
        rows.select_for_update(of=["self"], no_key=True) if lock else rows,
        "There is no webhook with this id that you may see.",
    )


def deliveries(actor: Actor) -> QuerySet[Delivery]:
    require_keeper(actor)
    rows = Delivery.objects.filter(not_being_erased(), tenant=actor.tenant.id).select_related(
        "subject", "webhook"
    )
    if actor.manages_tenant:
        return rows
    readable = actor.space_ids(Permission.READ)
    return rows.filter(webhook__agent=actor.id, space_ids__contained_by=readable)


def delivery(actor: Actor, webhook_id: UUID, delivery_id: UUID) -> Delivery:
    rows = deliveries(actor).filter(webhook=webhook(actor, webhook_id), id=delivery_id)
    return access.one(rows, "This webhook has no delivery with this id.")


def _owner_stands() -> Func:
    """Of a webhook's row: whether its owner could still read for themselves."""
    return Func(
        *map(F, ("tenant", "agent", "person")),
        Value(clock.now()),
        function="webhook_owner_stands",
        output_field=BooleanField(),
    )


def may_be_told(delivery: Delivery) -> bool:
    """As the triggers decided when it happened, but by the grants of this moment."""
    readable = Func(F("agent"), function="spaces_read_by", output_field=ArrayField(UUIDField()))
    rows = Webhook.objects.filter(_owner_stands(), id=delivery.webhook_id).alias(readable=readable)
    is_erased = delivery.subject is not None and delivery.subject.name is None
    reads_all = Q(agent=None) | Q(readable__contains=delivery.space_ids)
    return not is_erased and rows.filter(reads_all).exists()
