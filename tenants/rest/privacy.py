from uuid import UUID

from pydantic import BaseModel, Field

from tenants import access, receipts
from tenants.actions import privacy, tenant_deletion
from tenants.actions.privacy import Privacy
from tenants.actors import Actor
from tenants.inputs import Input
from tenants.rest.routing import Routes

routes = Routes("privacy", needs=access.require_owner)


class Confirmation(Input):
    confirmation: str = Field(description="The tenant's slug")


class Deletion(BaseModel):
    tenant_id: UUID
    receipt: str = Field(description="A page that needs no login. This is the only copy of it")


@routes.get("privacy/", needs=access.require_manager)
def get_privacy(actor: Actor) -> Privacy:
    return privacy.privacy_of(actor)


@routes.patch("privacy/")
def change_privacy(actor: Actor, body: Privacy) -> Privacy:
    """What is older than a limit is deleted within the hour. Redaction holds for new text."""
    return privacy.change_privacy(body, actor=actor)


@routes.post("delete/", status=202)
def delete_tenant(actor: Actor, body: Confirmation) -> Deletion:
    """Its keys and people are shut out at once, and all that it holds is deleted."""
    deletion = tenant_deletion.request(body.confirmation, actor=actor)
    return Deletion(tenant_id=deletion.id, receipt=receipts.link(deletion.id))
