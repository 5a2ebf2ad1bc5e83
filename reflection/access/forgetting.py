from reflection.models import Policy
from tenants.actors import Actor
from tenants.rls import tenant_transaction


def policy(actor: Actor) -> Policy:
    """The tenant's row, or the defaults, not saved. It works outside a transaction too."""
    with tenant_transaction(actor.tenant.id):
        saved = Policy.objects.filter(tenant=actor.tenant.id).first()
    return saved or Policy(tenant_id=actor.tenant.id)
