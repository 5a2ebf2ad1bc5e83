from django import forms
from django.contrib.admin import display
from django.db.models import QuerySet
from unfold import widgets

from tenants import clock, limits, webhook_access
from tenants.actions import deliveries, webhooks
from tenants.actions.webhooks import NewWebhook, SecretRotation, WebhookChanges
from tenants.actors import Actor
from tenants.admin import fields
from tenants.admin.deliveries import DeliverySection
from tenants.admin.display import (
    Tone,
    ago,
    badge,
    badges,
    code,
    count_up_to,
    links,
    shortened,
    when,
)
from tenants.admin.forms import ConsoleForm, Done, RowForm, ShownOnce
from tenants.admin.section import Section
from tenants.admin.site import ConsoleSite
from tenants.inputs import checked
from tenants.models import Delivery, DeliveryStatus, Webhook, WebhookEvent

_GRACE_SECONDS = {
    0: "Stops signing at once",
    3600: "Signs too for an hour",
    86_400: "Signs too for a day",
    604_800: "Signs too for a week",
}
_TONES: dict[str, Tone] = {"active": "good", "off": "", "lapsed": "danger"}


def _reveal(made: webhooks.WithSecret) -> ShownOnce:
    context = {"title": "Copy the secret now", "original": made.row, "secret": made.secret}
    return ShownOnce("console/webhook_secret.html", context)


class _WebhookFields(ConsoleForm):
    url = fields.line(
        label="URL",
        max_length=limits.URL_CHARACTERS,
        help_text="On the public internet, unless the operator allows another. Prefer https.",
    )
    name = fields.line(required=False, empty_value=None, help_text="To tell it from others.")
    events = forms.MultipleChoiceField(
        choices=[(event, event) for event in WebhookEvent.values],
        initial=WebhookEvent.values,
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )


class AddWebhook(_WebhookFields):
    title = "Add a webhook"
    button = "Add"
    explanation = (
        "It is told of every space for as long as you are an owner or an admin. "
        "It gets ids, and never a memory's text."
    )

    def perform(self) -> ShownOnce:
        given = {name: self.cleaned_data[name] for name in NewWebhook.model_fields}
        return _reveal(webhooks.add_webhook(checked(NewWebhook, given), actor=self.actor))


class EditWebhook(_WebhookFields, RowForm[Webhook]):
    title = "Edit the webhook"
    explanation = "Saving another person's webhook makes it yours."

    is_active = fields.switch(
        label="Switched on", help_text="While it is off, it is told of nothing that happens."
    )

    def prepare(self) -> None:
        self.initial.update({name: getattr(self.row, name) for name in WebhookChanges.model_fields})

    def perform(self) -> Done:
        given = {name: self.cleaned_data[name] for name in WebhookChanges.model_fields}
        row = webhooks.edit_webhook(self.row.id, checked(WebhookChanges, given), actor=self.actor)
        return Done("The webhook was saved.", row)


class _SendingForm(RowForm[Webhook]):
    @classmethod
    def applies_to(cls, row: Webhook) -> bool:
        return row.status == "active"


class SendTest(_SendingForm):
    title = "Send a test event"
    link = button = "Send a test"
    explanation = "It is of the type webhook.test, and signed like any other."
    is_instant = True

    def perform(self) -> Done:
        return Done("A test is on its way.", deliveries.send_test(self.row.id, actor=self.actor))


class RedeliverFailed(_SendingForm):
    title = "Send every failed delivery again"
    link = button = "Redeliver failed"
    explanation = "Each keeps its id."

    def perform(self) -> Done:
        count = deliveries.redeliver_failed(self.row.id, actor=self.actor)
        return Done(f"Deliveries that will be sent again: {count:,}.", self.row)


class RotateSecret(RowForm[Webhook]):
    title = "Rotate the secret"
    link = button = "Rotate"
    explanation = "While both secrets sign, your receiver may use either."

    grace = forms.TypedChoiceField(
        label="The old secret",
        choices=list(_GRACE_SECONDS.items()),
        coerce=int,
        initial=SecretRotation().grace_seconds,
        widget=widgets.UnfoldAdminRadioSelectWidget,
    )

    def perform(self) -> ShownOnce:
        rotation = SecretRotation(grace_seconds=self.cleaned_data["grace"])
        return _reveal(webhooks.rotate_secret(self.row.id, rotation, actor=self.actor))


class DeleteWebhook(RowForm[Webhook]):
    title = "Delete the webhook"
    link = button = "Delete"
    explanation = "Its deliveries go too, sent or not. This cannot be undone."
    is_destructive = True

    @property
    def quotation(self) -> str:
        return self.row.url

    def perform(self) -> Done:
        webhooks.delete_webhook(self.row.id, actor=self.actor)
        return Done("The webhook was deleted.")


class WebhookSection(Section[Webhook]):
    icon = "webhook"
    is_for_managers = True
    summary = "Addresses that are told when memories, conflicts and jobs change."
    when_empty = "Add one here, or let an agent add its own with POST /v1/webhooks."
    add_form = AddWebhook
    row_forms = {
        "test": SendTest,
        "edit": EditWebhook,
        "redeliver": RedeliverFailed,
        "rotate": RotateSecret,
        "delete": DeleteWebhook,
    }
    detail_template = "console/webhook.html"
    list_display = ["webhook", "state", "told_of", "owner", "created"]
    ordering = ["-id"]
    sortable_by = ["created"]

    def rows(self, actor: Actor) -> QuerySet[Webhook]:
        return webhook_access.webhooks(actor)

    def facts(self, row: Webhook, actor: Actor) -> dict[str, object]:
        log = webhook_access.deliveries(actor).filter(webhook=row)
        facts: dict[str, object] = {
            "URL": code(row.url),
            "Status": self.state(row),
            "Events": badges(row.events),
            "Owner": self.owner(row),
            "Pending": count_up_to(log.filter(status=DeliveryStatus.PENDING)),
            "Failed": count_up_to(log.filter(status=DeliveryStatus.FAILED)),
            "Created": when(row.created_at),
        }
        if row.old_secret_expires_at and row.old_secret_expires_at > clock.now():
            facts["Old secret signs until"] = when(row.old_secret_expires_at)
        return facts

    def webhook(self, webhook: Webhook) -> str:
        return shortened(str(webhook), 60)

    @display(description="status")
    def state(self, webhook: Webhook) -> str:
        return badge(webhook.status.capitalize(), _TONES[webhook.status])

    @display(description="events")
    def told_of(self, webhook: Webhook) -> str:
        return "All" if len(webhook.events) == len(WebhookEvent) else badges(webhook.events)

    def owner(self, webhook: Webhook) -> str:
        return links([webhook.agent]) if webhook.agent else str(webhook.person or "The operator")

    @display(ordering="id")
    def created(self, webhook: Webhook) -> str:
        return ago(webhook.created_at)


def register(site: ConsoleSite) -> None:
    site.register(Webhook, WebhookSection)
    site.register(Delivery, DeliverySection)
