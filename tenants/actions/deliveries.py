"""Sending what webhooks are owed. While a delivery is pending, a job is due no later than it."""

import random
import time
from collections import Counter
from datetime import datetime, timedelta
from http import HTTPStatus
from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery

from tenants import audit, clock, encryption, jobs, locks, webhook_access, webhook_sending
from tenants.actions import purging
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Delivery, DeliveryStatus, Job, JobStatus, Webhook
from tenants.models.webhooks import TEST_EVENT
from tenants.rls import tenant_transaction
from tenants.webhook_sending import Attempt

JOB = "deliver"

# Seconds before each retry: nine attempts in 42 hours.
BACK_OFF = (5, 30, 300, 1_800, 7_200, 18_000, 36_000, 86_400)
GIVEN_UP_AFTER = timedelta(days=3)
KEPT_FOR = timedelta(days=14)
ATTEMPTS_KEPT = 20

# After no answer, or one of these, the whole webhook rests, and not just that delivery.
_STRUGGLING = {None, 429, 502, 503, 504}
_LEAST_REST_SECONDS = 5
# So that a receiver which hangs holds a thread for a sixth of the time at most.
_REST_FOR_EACH_SECOND = 5
# The sweep is soon enough for a longer wait.
_LONGEST_COUNTDOWN = timedelta(minutes=1)


def run(job: Job, actor: Actor) -> jobs.Payload:
    """Send for one turn. A receiver's failure is the delivery's, and does not fail the job."""
    counts = Counter(delivered=0, undelivered=0)
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    # A tenant's receivers, however many and however slow, hold one thread between them.
    with locks.held(f"deliveries {actor.tenant.id}", wait=False) as is_ours:
        if not is_ours:  # the one that is will find this job's deliveries, at the latest in `plan`
            return dict(counts)
        while time.monotonic() < turn_ends and (attempt := _send_next(actor)):
            counts["undelivered" if attempt.error else "delivered"] += 1
    plan(actor)
    return dict(counts)


def plan(actor: Actor) -> None:
    """See to it that a job is there for the next delivery."""
    with tenant_transaction(actor.tenant.id):
        due_at = min((at for _, at in _owed(actor)), default=None)
        if due_at is None:
            return
        after = max(due_at - clock.now(), timedelta(0))
        queued = jobs.open_jobs(actor.tenant.id, JOB).filter(status=JobStatus.QUEUED)
        if not queued.filter(due_at__lte=clock.now() + after).exists():
            jobs.enqueue_once(actor, JOB, {}, subject_id=None, after=after)
        if timedelta(0) < after <= _LONGEST_COUNTDOWN:
            jobs.wake(actor.tenant.id, after=after)


def send_test(webhook_id: UUID, *, actor: Actor) -> Delivery:
    with tenant_transaction(actor.tenant.id):
        webhook = _rouse(webhook_id, actor)
        delivery = Delivery.objects.create(
            tenant_id=actor.tenant.id,
            webhook=webhook,
            event=TEST_EVENT,
            data={"webhook_id": str(webhook.id)},
        )
        audit.record(actor, "webhook.tested", webhook.id)
        jobs.enqueue(actor, JOB)
    return delivery


def redeliver(webhook_id: UUID, delivery_id: UUID, *, actor: Actor) -> Delivery:
    """Send it now, under the same id and with all of its retries, whatever became of it."""
    with tenant_transaction(actor.tenant.id):
        delivery = webhook_access.delivery(actor, webhook_id, delivery_id)
        _rouse(webhook_id, actor)
        _queue_again(Delivery.objects.filter(id=delivery.id), actor)
        audit.record(actor, "webhook.redelivered", webhook_id, delivery=delivery.id)
        return webhook_access.delivery(actor, webhook_id, delivery_id)


def redeliver_failed(webhook_id: UUID, *, actor: Actor) -> int:
    with tenant_transaction(actor.tenant.id):
        rows = webhook_access.deliveries(actor).filter(webhook=_rouse(webhook_id, actor))
        count = _queue_again(rows.filter(status=DeliveryStatus.FAILED), actor)
        audit.record(actor, "webhook.redelivered", webhook_id, count=count)
    return count


def prune(*, actor: Actor) -> int:
    """Give up on what has waited too long, and delete the log's old rows."""
    now, rows = clock.now(), Delivery.objects.filter(tenant=actor.tenant.id)
    old = rows.filter(queued_at__lte=now - KEPT_FOR)
    count = 0
    while True:
        with tenant_transaction(actor.tenant.id):
            if not (deleted := purging.delete_batch(old)):
                break
        count += deleted.total()
    with tenant_transaction(actor.tenant.id):
        stale = rows.filter(status=DeliveryStatus.PENDING, queued_at__lte=now - GIVEN_UP_AFTER)
        stale.update(status=DeliveryStatus.FAILED)
    plan(actor)  # in case the job that would have done so has failed
    return count


def _rouse(webhook_id: UUID, actor: Actor) -> Webhook:
    """Whoever asks for a delivery has mended the receiver, and need not wait out its rest."""
    webhook = webhook_access.webhook(actor, webhook_id, lock=True)
    if not webhook.is_active:
        raise Conflict("This webhook is switched off. Switch it on first.")
    webhook.ready_at = clock.now()
    webhook.save(update_fields=["ready_at"])
    return webhook


def _queue_again(rows: QuerySet[Delivery], actor: Actor) -> int:
    now = clock.now()
    count = rows.update(status=DeliveryStatus.PENDING, failures=0, queued_at=now, due_at=now)
    if count:
        jobs.enqueue(actor, JOB)
    return count


def _pending(webhook: UUID | OuterRef) -> QuerySet[Delivery]:
    rows = Delivery.objects.filter(webhook=webhook, status=DeliveryStatus.PENDING)
    return rows.order_by("due_at", "id")


def _owed(actor: Actor) -> list[tuple[Webhook, datetime]]:
    """The webhooks that have something pending, in turn, each with when that can be sent."""
    first_due = Subquery(_pending(OuterRef("id")).values("due_at")[:1])
    rows = Webhook.objects.filter(tenant=actor.tenant.id, is_active=True)
    in_turn = rows.annotate(first_due=first_due).order_by("ready_at")
    return [(each, max(each.first_due, each.ready_at)) for each in in_turn if each.first_due]


def _send_next(actor: Actor) -> Attempt | None:
    with tenant_transaction(actor.tenant.id):
        webhook = next((each for each, at in _owed(actor) if at <= clock.now()), None)
        delivery = _pending(webhook.id).select_related("subject").first() if webhook else None
        if webhook is None or delivery is None:
            return None
        may_be_told = webhook_access.may_be_told(delivery)
    secrets = _secrets_of(webhook)
    if may_be_told and secrets:
        payload = webhook_sending.payload_of(delivery, actor.tenant.slug)
        attempt = webhook_sending.send(webhook.url, str(delivery.id), payload, secrets)
    elif may_be_told:
        reason = "Not sent: its secret was stored under another secret key. Rotate it."
        attempt = Attempt(at=clock.now(), error=reason)
    else:
        attempt = Attempt(at=clock.now(), error="Not sent: its owner may no longer read this.")
    with tenant_transaction(actor.tenant.id):
        _note_on_webhook(webhook, attempt if may_be_told else None, actor)
        _note_on_delivery(delivery, attempt, may_retry=may_be_told)
    return attempt


def _secrets_of(webhook: Webhook) -> list[str]:
    stored = [webhook.encrypted_secret]
    if webhook.old_secret_expires_at and webhook.old_secret_expires_at > clock.now():
        stored.append(webhook.encrypted_old_secret)
    return [secret for each in stored if (secret := encryption.decrypt(each, webhook.tenant_id))]


def _note_on_webhook(webhook: Webhook, attempt: Attempt | None, actor: Actor) -> None:
    """Unless it was given another address meanwhile, of which the attempt says nothing."""
    row = Webhook.objects.filter(id=webhook.id, url=webhook.url)
    row.update(ready_at=_rested_at(attempt) if attempt else clock.now())
    if attempt and attempt.status == HTTPStatus.GONE and row.update(is_active=False):
        audit.record(actor, "webhook.switched_off", webhook.id, status=attempt.status)


def _rested_at(attempt: Attempt) -> datetime:
    if attempt.status not in _STRUGGLING:
        return clock.now()
    rest = max(_LEAST_REST_SECONDS, _REST_FOR_EACH_SECOND * attempt.milliseconds / 1000)
    return clock.now() + timedelta(seconds=max(rest, attempt.retry_after or 0))


def _note_on_delivery(sent: Delivery, attempt: Attempt, *, may_retry: bool) -> None:
    delivery = Delivery.objects.filter(id=sent.id).select_for_update().first()
    if delivery is None:
        return
    delivery.attempts = [*delivery.attempts, attempt.model_dump(mode="json")][-ATTEMPTS_KEPT:]
    if attempt.error is None:
        delivery.status = DeliveryStatus.DELIVERED
    elif may_retry and attempt.status != HTTPStatus.GONE and delivery.failures < len(BACK_OFF):
        # With jitter, what failed together does not come back together.
        wait = BACK_OFF[delivery.failures] * random.uniform(0.9, 1)
        delivery.due_at = clock.now() + timedelta(seconds=max(wait, attempt.retry_after or 0))
        delivery.failures += 1
    else:
        delivery.status = DeliveryStatus.FAILED
    delivery.save(update_fields=["attempts", "status", "failures", "due_at"])
