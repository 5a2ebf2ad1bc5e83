"""Moving what a tenant keeps under an old secret key to the present one."""

from dataclasses import dataclass

from tenants import access, audit, encryption, secret_keys
from tenants.actors import Actor
from tenants.models import LanguageModel, Webhook
from tenants.rls import tenant_transaction

_ENCRYPTED: dict[type[LanguageModel | Webhook], tuple[str, ...]] = {
    LanguageModel: ("encrypted_key",),
    Webhook: ("encrypted_secret", "encrypted_old_secret"),
}


@dataclass(frozen=True)
class Rekeyed:
    encrypted: int
    # Under none of the keys that are configured.
    unreadable: int
    # The prefixes of working API keys whose digests wait for their next use.
    waiting: list[str]


def rekey(*, actor: Actor) -> Rekeyed:
    access.require_operator(actor)
    tenant_id, encrypted, unreadable = actor.tenant.id, 0, 0
    with tenant_transaction(tenant_id):
        for model, fields in _ENCRYPTED.items():
            for row in model.objects.filter(tenant=tenant_id).select_for_update(no_key=True):
                for field in (each for each in fields if getattr(row, each)):
                    if (secret := encryption.decrypt(getattr(row, field), tenant_id)) is None:
                        unreadable += 1
                    else:
                        setattr(row, field, encryption.encrypt(secret, tenant_id))
                        encrypted += 1
                row.save(update_fields=fields)
        audit.record(actor, "tenant.rekeyed", tenant_id, secrets=encrypted)
        old = access.keys(actor).exclude(secret_mark=secret_keys.mark()).order_by("id")
        return Rekeyed(encrypted, unreadable, [key.prefix for key in old if key.status == "active"])
