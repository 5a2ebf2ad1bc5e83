"""A tenant's own choice of language model.

The server sends requests wherever a model's address points, and without an address it may use
the machine's own credentials. So a tenant chooses among the operator's addresses or, if the
operator allows, gives one of its own, which is then guarded.
"""

import re

from django.conf import settings

from tenants import access, addresses, encryption, model_choice
from tenants.actions import language_models
from tenants.actors import Actor
from tenants.errors import Forbidden, Invalid
from tenants.model_choice import ModelChoice
from tenants.models import LanguageModel
from tenants.rls import tenant_transaction

# The one protocol whose client takes nothing from the machine once it has an address and a key.
PROTOCOL = "openai/"
_NAME = re.compile(r"[\w.:@-]+(/[\w.:@-]+)*", re.ASCII)
# LiteLLM reads a key such as "os.environ/NAME" as the name of a secret.
_KEY = re.compile(r"[\w.=+~-]*", re.ASCII)


def allowed_addresses() -> list[str]:
    """Those that the operator lists, and so vouches for."""
    return [each for each in settings.TENANT_MODEL_ADDRESSES if each != model_choice.ANY_ADDRESS]


def may_give_address() -> bool:
    return model_choice.ANY_ADDRESS in settings.TENANT_MODEL_ADDRESSES


def is_tenants_own(model: LanguageModel) -> bool:
    """Whether the tenant may see its address, and replace it."""
    return model.is_tenants_choice or model.base_url in allowed_addresses()


def may_choose(actor: Actor) -> bool:
    """Not if the operator has given this tenant a model elsewhere, which it could not set again."""
    current = access.language_model(actor)
    is_offered = is_tenants_own(current) if current else bool(settings.TENANT_MODEL_ADDRESSES)
    return actor.manages_tenant and is_offered


def choose_model(name: str, address: str, api_key: str, instructions: str, *, actor: Actor) -> None:
    """With no key, the stored one stays, but it never follows to another address or model."""
    with tenant_transaction(actor.tenant.id):
        _require_choice(actor)
    _check_address(address)
    _check(name, api_key, instructions)
    with tenant_transaction(actor.tenant.id):
        _require_choice(actor)
        choice = ModelChoice(PROTOCOL + name, base_url=address, instructions=instructions)
        key = encryption.encrypt(api_key, actor.tenant.id) if api_key else _kept_key(choice, actor)
        language_models.store(choice, encrypted_key=key, is_tenants_choice=True, actor=actor)


def give_up_model(*, actor: Actor) -> None:
    with tenant_transaction(actor.tenant.id):
        _require_choice(actor)
        language_models.remove(actor=actor)


def _kept_key(choice: ModelChoice, actor: Actor) -> str:
    current = access.language_model(actor)
    if current and (current.name, current.base_url) == (choice.model, choice.base_url):
        return current.encrypted_key
    return ""


def _require_choice(actor: Actor) -> None:
    access.require_manager(actor)
    if not may_choose(actor):
        raise Forbidden("The operator of this installation sets this tenant's model.")


def _check_address(address: str) -> None:
    if address in allowed_addresses():
        return
    if not may_give_address():
        raise Invalid("Is not an address that the operator allows.", field="address")
    language_models.require_valid(model_choice.check_base_url, address, field="address")
    addresses.check(address, field="address")


def _check(name: str, api_key: str, instructions: str) -> None:
    if not _NAME.fullmatch(name):
        raise Invalid("Must be the provider's name for it, such as gpt-4o-mini.", field="name")
    if not _KEY.fullmatch(api_key):
        raise Invalid("Holds a character that no key has. Copy it again.", field="api_key")
    language_models.require_valid(
        model_choice.check_instructions, instructions, field="instructions"
    )
