"""A tenant's retention limits, and what it redacts."""

from typing import Annotated

from pydantic import Field

from tenants import access, audit
from tenants.actors import Actor
from tenants.inputs import Input
from tenants.models import Tenant
from tenants.redaction import Sensitive
from tenants.rls import tenant_transaction

RECALL_DAYS = 400
LONGEST_DAYS = 36_500
# A restore that has stopped keeps its progress in audit rows, and is kept for this long.
FEWEST_AUDIT_DAYS = 30

Days = Annotated[int, Field(ge=1, le=LONGEST_DAYS, strict=True)]


class Privacy(Input):
    """As a change, only the fields that were given count."""

    message_days: Days | None = Field(
        None, description="Messages, and what was derived from them alone. Null: no limit"
    )
    recall_days: Days = Field(RECALL_DAYS, description="Records of searches, and their feedback")
    audit_days: Annotated[int, Field(ge=FEWEST_AUDIT_DAYS, le=LONGEST_DAYS, strict=True)] | None = (
        Field(None, description="Audit rows. Null: no limit")
    )
    redacts: list[Sensitive] = Field([], description="Taken out of text before it is stored")


def privacy_of(actor: Actor) -> Privacy:
    access.require_manager(actor)
    with tenant_transaction(actor.tenant.id):
        tenant = access.tenant(actor)
    stored = {name: getattr(tenant, name) for name in Privacy.model_fields}
    return Privacy(**{name: value for name, value in stored.items() if value})


def change_privacy(changes: Privacy, *, actor: Actor) -> Privacy:
    """For owners, or an admin could have the record of their own doings deleted."""
    access.require_owner(actor)
    given = changes.model_dump(mode="json", exclude_unset=True)
    if "redacts" in given:
        given["redacts"] = [kind.value for kind in Sensitive if kind in changes.redacts]
    with tenant_transaction(actor.tenant.id):
        if given:
            Tenant.objects.filter(id=actor.tenant.id).update(**given)
            audit.record(actor, "tenant.privacy_set", actor.tenant.id, **given)
        return privacy_of(actor)
