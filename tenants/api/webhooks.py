from collections.abc import Callable
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field, JsonValue

from tenants import clock, encryption, webhook_access, webhook_sending
from tenants.actions import deliveries, webhooks
from tenants.actions.webhooks import NewWebhook, SecretRotation, WebhookChanges, WithSecret
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, no_content, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.errors import Conflict
from tenants.idempotency import Answer
from tenants.inputs import Input
from tenants.models import Delivery, DeliveryStatus, Webhook, WebhookEvent
from tenants.rls import tenant_transaction
from tenants.webhook_sending import Attempt

router = ServiceRouter(tags=["webhooks"])


class NoFields(Input):
    pass


_NO_FIELDS, _USUAL_ROTATION = NoFields(), SecretRotation()


class DeliveryQuery(PageQuery):
    status: DeliveryStatus | None = None


class WebhookOut(BaseModel):
    id: UUID
    name: str | None
    url: str
    events: list[WebhookEvent]
    is_active: bool
    status: Literal["active", "off", "lapsed"] = Field(
        description="It has lapsed if its owner can no longer read"
    )
    agent: str | None = Field(description="Its owner, if that is an agent")
    person: str | None = Field(description="Its owner, if that is a person")
    old_secret_expires_at: datetime | None = Field(description="While an old secret signs too")
    created_at: datetime

    @classmethod
    def of(cls, row: Webhook) -> "WebhookOut":
        grace_ends = row.old_secret_expires_at
        is_in_grace = grace_ends is not None and grace_ends > clock.now()
        shown = {
            "name": row.name or None,
            "status": row.status,
            "agent": row.agent.name if row.agent else None,
            "person": row.person.email if row.person else None,
            "old_secret_expires_at": grace_ends if is_in_grace else None,
        }
        return cls.model_validate(vars(row) | shown)


class WebhookWithSecret(WebhookOut):
    secret: str = Field(description="Shown this once")

    @classmethod
    def revealing(cls, made: WithSecret) -> "WebhookWithSecret":
        return cls(**dict(WebhookOut.of(made.row)), secret=made.secret)


class DeliveryOut(BaseModel):
    id: UUID = Field(description="Sent as the header `webhook-id`")
    webhook_id: UUID
    event: str
    status: DeliveryStatus
    payload: dict[str, JsonValue]
    attempts: list[Attempt] = Field(description="The latest ones, oldest first")
    next_attempt_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, row: Delivery, actor: Actor) -> "DeliveryOut":
        payload = webhook_sending.payload_of(row, actor.tenant.slug)
        shown = {"payload": payload, "next_attempt_at": row.next_attempt_at}
        return cls.model_validate(vars(row) | shown)


class Redelivered(BaseModel):
    count: int


def page_of_deliveries(actor: Actor, webhook_id: UUID, query: DeliveryQuery) -> Page[DeliveryOut]:
    rows = webhook_access.deliveries(actor).filter(
        webhook=webhook_access.webhook(actor, webhook_id),
        **query.model_dump(include={"status"}, exclude_none=True),
    )
    return paginate(rows, query, lambda row: DeliveryOut.of(row, actor))


def _reveal_once(request: Request, write: Callable[[], WithSecret], status: int) -> HttpResponse:
    """The answer that is kept for a retry holds the secret, so it is kept encrypted."""
    tenant_id = request.auth.tenant.id

    def sealed() -> Answer:
        body = WebhookWithSecret.revealing(write()).model_dump_json()
        return Answer(status, encryption.encrypt(body, tenant_id))

    response = write_once(request, sealed)
    body = encryption.decrypt(response.content.decode(), tenant_id)
    if body is None:
        raise Conflict("Its first answer can no longer be read.", field="Idempotency-Key")
    response.content = body
    return response


def _queue_once(request: Request, write: Callable[[], Delivery]) -> HttpResponse:
    def queued() -> Answer:
        delivery = write()
        return answer(DeliveryOut.of(delivery, request.auth), 202, about=[delivery.subject_id])

    return write_once(request, queued)


@router.get("/webhooks", response=Page[WebhookOut])
def list_webhooks(request: Request, query: Query[PageQuery]) -> HttpResponse:
    """This agent's webhooks. Every route of webhooks needs `admin` and `read`."""
    with tenant_transaction(request.auth.tenant.id):
        return respond(paginate(webhook_access.webhooks(request.auth), query, WebhookOut.of))


@router.post("/webhooks", response={201: WebhookWithSecret}, openapi_extra=WRITES_ONCE)
def add_webhook(request: Request, body: NewWebhook) -> HttpResponse:
    """Have a URL told of what happens to all that this agent may read."""
    prepared = webhooks.prepare(body, actor=request.auth)
    return _reveal_once(request, lambda: webhooks.store(prepared, actor=request.auth), 201)


@router.get("/webhooks/{webhook_id}", response=WebhookOut)
def get_webhook(request: Request, webhook_id: UUID) -> HttpResponse:
    with tenant_transaction(request.auth.tenant.id):
        return respond(WebhookOut.of(webhook_access.webhook(request.auth, webhook_id)))


@router.patch("/webhooks/{webhook_id}", response=WebhookOut)
def edit_webhook(request: Request, webhook_id: UUID, body: WebhookChanges) -> HttpResponse:
    """While it is switched off, it is told of nothing new, and what is pending waits."""
    return respond(WebhookOut.of(webhooks.edit_webhook(webhook_id, body, actor=request.auth)))


@router.delete("/webhooks/{webhook_id}", response={204: None})
def delete_webhook(request: Request, webhook_id: UUID) -> HttpResponse:
    """Its deliveries go too, sent or not."""
    webhooks.delete_webhook(webhook_id, actor=request.auth)
    return no_content()


@router.post("/webhooks/{webhook_id}/rotate", response=WebhookWithSecret, openapi_extra=WRITES_ONCE)
def rotate_webhook_secret(
    request: Request, webhook_id: UUID, body: SecretRotation = _USUAL_ROTATION
) -> HttpResponse:
    """Make a new secret. For a while, deliveries are signed with the old one as well."""
    return _reveal_once(
        request, lambda: webhooks.rotate_secret(webhook_id, body, actor=request.auth), 200
    )


@router.post("/webhooks/{webhook_id}/test", response={202: DeliveryOut}, openapi_extra=WRITES_ONCE)
def send_test_event(
    request: Request, webhook_id: UUID, body: NoFields = _NO_FIELDS
) -> HttpResponse:
    """Send it an event of the type `webhook.test`."""
    return _queue_once(request, lambda: deliveries.send_test(webhook_id, actor=request.auth))


@router.post(
    "/webhooks/{webhook_id}/redeliver", response={202: Redelivered}, openapi_extra=WRITES_ONCE
)
def redeliver_failed(
    request: Request, webhook_id: UUID, body: NoFields = _NO_FIELDS
) -> HttpResponse:
    """Send every failed delivery again."""

    def write() -> Answer:
        count = deliveries.redeliver_failed(webhook_id, actor=request.auth)
        return answer(Redelivered(count=count), 202)

    return write_once(request, write)


@router.get("/webhooks/{webhook_id}/deliveries", response=Page[DeliveryOut])
def list_deliveries(
    request: Request, webhook_id: UUID, query: Query[DeliveryQuery]
) -> HttpResponse:
    """The webhook's log, newest first."""
    with tenant_transaction(request.auth.tenant.id):
        return respond(page_of_deliveries(request.auth, webhook_id, query))


@router.get("/webhooks/{webhook_id}/deliveries/{delivery_id}", response=DeliveryOut)
def get_delivery(request: Request, webhook_id: UUID, delivery_id: UUID) -> HttpResponse:
    with tenant_transaction(request.auth.tenant.id):
        delivery = webhook_access.delivery(request.auth, webhook_id, delivery_id)
        return respond(DeliveryOut.of(delivery, request.auth))


@router.post(
    "/webhooks/{webhook_id}/deliveries/{delivery_id}/redeliver",
    response={202: DeliveryOut},
    openapi_extra=WRITES_ONCE,
)
def redeliver(
    request: Request, webhook_id: UUID, delivery_id: UUID, body: NoFields = _NO_FIELDS
) -> HttpResponse:
    """Send it again, under the same id, whatever became of it."""
    return _queue_once(
        request, lambda: deliveries.redeliver(webhook_id, delivery_id, actor=request.auth)
    )
