"""Deleting a tenant. Its jobs go with it, so the work is kept in a row of its own."""

import time
from collections import Counter
from datetime import datetime
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group
from django.db import IntegrityError, transaction
from django.db.models import Model, ProtectedError
from django.utils.module_loading import import_string

from tenants import access, audit, authentication, clock, jobs, locks, logins, queues, uploads
from tenants.actions import people, projection_feed, purging
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import (
    Agent,
    AgentGroup,
    ApiKey,
    ErasedWith,
    Invitation,
    Membership,
    ProjectionChange,
    Tenant,
    TenantDeletion,
    TokenLogin,
    User,
    Webhook,
)
from tenants.projections import StoreDown
from tenants.rls import tenant_transaction

TASK = "tenants.tasks.finish_deletions"
# The changes must first reach their stores, and the others own rows of tables that all share.
_LAST = (ProjectionChange, Agent, AgentGroup)


def request(confirmation: str, *, actor: Actor) -> TenantDeletion:
    """Shut everyone out at once, and free the name. `advance` then deletes the rest."""
    access.require_owner(actor)
    if confirmation != actor.tenant.slug:
        raise Invalid("Is not this tenant's name.", field="confirmation")
    tenant_id = actor.tenant.id
    with tenant_transaction(tenant_id):
        staff = list(people.hold_roles(actor))
        audit.record(actor, "tenant.deletion_requested", tenant_id)
        Tenant.objects.filter(id=tenant_id).update(
            slug=f"deleted-{tenant_id.hex}",
            suspended_at=clock.now(),
            suspension_reason="It is being deleted.",
        )
        deleted: Counter[str] = Counter()
        for model in (ApiKey, Invitation, Membership, Webhook):
            deleted += purging.delete(model._default_manager.filter(tenant=tenant_id))
        for person in User.objects.filter(id__in=staff).order_by("id").select_for_update():
            if not authentication.memberships_of(person):
                _close_login(person)
                deleted["logins"] += 1
        deletion, _ = TenantDeletion.objects.get_or_create(
            id=tenant_id, defaults={"requested_by": actor.kind, "deleted": deleted}
        )
        transaction.on_commit(lambda: jobs.send(TASK, queue=queues.PERIODIC))
    return deletion


def _close_login(person: User) -> None:
    """The row stays, nameless: what they did in a tenant that they have left may point to it."""
    logins.forget_failures(person)
    TokenLogin.objects.filter(person=person).delete()
    person.email, person.is_active, person.last_login = None, False, None
    person.set_unusable_password()
    person.save()


def unfinished() -> list[UUID]:
    return list(TenantDeletion.objects.filter(finished_at=None).values_list("id", flat=True))


def advance(tenant_id: UUID) -> bool:
    """For one turn. Says whether another could follow at once."""
    with locks.held(f"deletion of {tenant_id}", wait=False) as is_ours:
        if not is_ours or tenant_id not in unfinished():
            return False
        try:
            if not _empty_tables(tenant_id) or not _tell_stores(tenant_id):
                return True
            if uploads.is_swept(tenant_id):
                _finish(tenant_id)
        except (IntegrityError, ProtectedError):
            return True  # work that was in flight has added a row
        except StoreDown:
            pass
    return False


def _tables() -> list[type[Model]]:
    ours = {
        model
        for model in apps.get_models()
        if any(field.related_model is Tenant for field in model._meta.concrete_fields)
        and not isinstance(getattr(model, "erasure", None), ErasedWith)
    }
    return purging.in_order(ours - set(_LAST))


def _empty_tables(tenant_id: UUID) -> bool:
    turn_ends = time.monotonic() + jobs.TURN_SECONDS
    for model in _tables():
        while True:
            with tenant_transaction(tenant_id):
                counts = purging.delete_batch(model._default_manager.filter(tenant=tenant_id))
                if not counts:
                    break
                _note(tenant_id, counts)
            if time.monotonic() > turn_ends:
                return False
    return True


def _tell_stores(tenant_id: UUID) -> bool:
    """Once the changes have gone with the tenant, nothing would."""
    return projection_feed.send_to_all(actor=authentication.system(tenant_id))


def _finish(tenant_id: UUID) -> None:
    with tenant_transaction(tenant_id):
        # From here on a row that points to the tenant cannot be committed.
        tenant = Tenant.objects.select_for_update().get(id=tenant_id)
        counts: Counter[str] = Counter()
        for model in _tables():
            counts += purging.delete(model._default_manager.filter(tenant=tenant_id))
        for path in settings.ON_TENANT_DELETED:
            import_string(path)(tenant_id)
        agents = Agent.objects.filter(tenant=tenant_id)
        teams = AgentGroup.objects.filter(tenant=tenant_id)
        users = list(agents.values_list("user", flat=True))
        groups = [tenant.everyone_id, *teams.values_list("auth_group", flat=True)]
        User.groups.through.objects.filter(user__in=users).delete()
        counts += purging.delete(agents) + purging.delete(teams)
        ProjectionChange.objects.filter(tenant=tenant_id).delete()
        tenant.delete()
        User.objects.filter(id__in=users).delete()
        Group.objects.filter(id__in=groups).delete()
        _note(tenant_id, counts, finished_at=clock.now())


def _note(tenant_id: UUID, counts: Counter[str], finished_at: datetime | None = None) -> None:
    deletion = TenantDeletion.objects.get(id=tenant_id)
    deletion.deleted, deletion.finished_at = Counter(deletion.deleted) + counts, finished_at
    deletion.save()
