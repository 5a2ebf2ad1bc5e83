from typing import Any

from django.contrib.admin import display
from django.db.models import QuerySet
from django.http import HttpRequest

from tenants import clock, webhook_access, webhook_sending
from tenants.actions import deliveries
from tenants.actors import Actor
from tenants.admin.display import Tone, ago, as_json, badge, code, excerpt, links, when
from tenants.admin.filters import ByPeriod, ChoiceFilter
from tenants.admin.forms import Done, RowForm
from tenants.admin.page import Menu
from tenants.admin.section import WatchedSection
from tenants.models import Delivery, DeliveryStatus, WebhookEvent
from tenants.models.webhooks import TEST_EVENT
from tenants.webhook_sending import Attempt

_TONES: dict[str, Tone] = {
    DeliveryStatus.PENDING: "",
    DeliveryStatus.DELIVERED: "good",
    DeliveryStatus.FAILED: "danger",
}


def _attempts(delivery: Delivery) -> list[Attempt]:
    return [Attempt.model_validate(each) for each in delivery.attempts]


def _result(attempt: Attempt) -> str:
    return attempt.error or f"It answered {attempt.status}."


class Redeliver(RowForm[Delivery]):
    title = "Send it again"
    link = button = "Redeliver"
    explanation = "It is sent now, under the same id."
    is_instant = True

    def perform(self) -> Done:
        row = deliveries.redeliver(self.row.webhook_id, self.row.id, actor=self.actor)
        return Done("It will be sent again.", row)


class ByStatus(ChoiceFilter):
    title = parameter_name = "status"
    among = DeliveryStatus


class ByWebhook(ChoiceFilter):
    title = parameter_name = "webhook"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(each.id, str(each)) for each in webhook_access.webhooks(actor).order_by("id")]


class ByEvent(ChoiceFilter):
    title = parameter_name = "event"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [(event, event) for event in (*WebhookEvent.values, TEST_EVENT)]


class DeliverySection(WatchedSection[Delivery]):
    icon = "outbox"
    is_for_managers = True
    menu = Menu.ACTIVITY
    heading = "Deliveries"
    summary = (
        f"What was sent to webhooks, or is yet to be. Kept for {deliveries.KEPT_FOR.days} days."
    )
    when_empty = "Add a webhook, and each event that it is told of shows here."
    row_forms = {"redeliver": Redeliver}
    filters = [ByStatus, ByWebhook, ByEvent, ByPeriod]
    detail_template = "console/delivery.html"
    list_display = ["event", "to", "state", "last_result", "tries", "happened"]
    ordering = ["-id"]
    sortable_by = ["happened"]

    def rows(self, actor: Actor) -> QuerySet[Delivery]:
        return webhook_access.deliveries(actor)

    def stage_of(self, row: Delivery) -> str:
        if row.next_attempt_at is None:
            return ""
        if row.failures and row.next_attempt_at > clock.now():
            return f"Waiting to try again, after attempt {row.failures}"
        return "Waiting for its turn"

    def facts(self, row: Delivery, actor: Actor) -> dict[str, object]:
        return {
            "Webhook": self.to(row),
            "Happened": when(row.created_at),
            "Next attempt": when(row.next_attempt_at),
            "Id": code(row.id),
            "Payload": as_json(webhook_sending.payload_of(row, actor.tenant.slug)),
        }

    def detail_context(self, request: HttpRequest, row: Delivery) -> dict[str, Any]:
        attempts = [(when(each.at), _result(each), each.milliseconds) for each in _attempts(row)]
        shown = {"summary": self.state(row), "attempts": attempts[::-1]}
        return super().detail_context(request, row) | shown

    @display(description="webhook")
    def to(self, delivery: Delivery) -> str:
        return links([delivery.webhook])

    @display(description="status")
    def state(self, delivery: Delivery) -> str:
        return badge(delivery.get_status_display(), _TONES[delivery.status])

    def last_result(self, delivery: Delivery) -> str:
        return excerpt(_result(_attempts(delivery)[-1]), 100) if delivery.attempts else ""

    @display(description="attempts")
    def tries(self, delivery: Delivery) -> int:
        return len(delivery.attempts)

    @display(ordering="id")
    def happened(self, delivery: Delivery) -> str:
        return ago(delivery.created_at)
