from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from tenants import access, audit, encryption, metrics, model_choice
from tenants.actors import Actor
from tenants.errors import Invalid, TokenQuotaPassed
from tenants.model_choice import ModelChoice
from tenants.models import LanguageModel, ModelUsage
from tenants.rls import tenant_transaction


@dataclass(frozen=True, slots=True)
class Call:
    model: str
    purpose: str
    failed: bool
    input_tokens: int
    output_tokens: int
    cost_usd: Decimal | None


def set_model(choice: ModelChoice, *, actor: Actor) -> None:
    """Replace the whole choice, so that an old key never follows to a new address."""
    access.require_operator(actor)
    _check(choice)
    key = choice.api_key and encryption.encrypt(choice.api_key, actor.tenant.id)
    with tenant_transaction(actor.tenant.id):
        store(choice, encrypted_key=key, is_tenants_choice=False, actor=actor)


def clear_model(*, actor: Actor) -> None:
    access.require_operator(actor)
    with tenant_transaction(actor.tenant.id):
        remove(actor=actor)


def store(
    choice: ModelChoice, *, encrypted_key: str, is_tenants_choice: bool, actor: Actor
) -> None:
    """Like `remove`, with no check: for actions that have made theirs, in their transaction."""
    row, _ = LanguageModel.objects.update_or_create(
        tenant_id=actor.tenant.id,
        defaults={
            "name": choice.model,
            "base_url": choice.base_url,
            "encrypted_key": encrypted_key,
            "instructions": choice.instructions,
            "is_tenants_choice": is_tenants_choice,
        },
    )
    has_key = bool(encrypted_key)
    audit.record(actor, "model.set", row.id, model=row.name, base_url=row.base_url, has_key=has_key)


def remove(*, actor: Actor) -> None:
    if row := access.language_model(actor):
        audit.record(actor, "model.cleared", row.id, model=row.name)
        row.delete()


def require_valid(check: Callable[[str], str], value: str, *, field: str) -> None:
    """Make a refusal of one of `model_choice`'s checks."""
    try:
        check(value)
    except ValueError as error:
        raise Invalid(f"Is not valid: {error}.", field=field) from None


def record_call(call: Call, *, actor: Actor) -> None:
    """Add to the day's totals. They are a record themselves, so only a spent quota is audited."""
    metrics.count_model_call(call.purpose, failed=call.failed)
    day = actor.tenant.today()
    with tenant_transaction(actor.tenant.id):
        usage, _ = ModelUsage.objects.select_for_update().get_or_create(
            tenant_id=actor.tenant.id, day=day, model=call.model, purpose=call.purpose
        )
        usage.calls += 1
        usage.failed_calls += call.failed
        usage.input_tokens += call.input_tokens
        usage.output_tokens += call.output_tokens
        if call.cost_usd is not None:
            usage.cost_usd = (usage.cost_usd or 0) + call.cost_usd
        usage.save()
        used, quota = access.model_tokens_this_month(actor), actor.tenant.quotas.model_tokens
        if used - call.input_tokens - call.output_tokens < quota <= used:
            audit.record(actor, "quota.spent", actor.tenant.id, quota="model_tokens", limit=quota)


def has_tokens_left(actor: Actor) -> bool:
    with tenant_transaction(actor.tenant.id):
        return access.model_tokens_this_month(actor) < actor.tenant.quotas.model_tokens


def require_tokens(actor: Actor) -> None:
    """Before a call to a model. Its size is not known until afterwards, so it may overshoot."""
    if not has_tokens_left(actor):
        raise TokenQuotaPassed(
            f"This tenant has used its quota 'model_tokens' of "
            f"{actor.tenant.quotas.model_tokens:,} for this month. The operator can raise it."
        )


def _check(choice: ModelChoice) -> None:
    require_valid(model_choice.check_model, choice.model, field="model")
    require_valid(model_choice.check_base_url, choice.base_url, field="base URL")
    require_valid(model_choice.check_api_key, choice.api_key, field="API key")
    require_valid(model_choice.check_instructions, choice.instructions, field="instructions")
    # Other providers' clients find credentials on the machine, and would send them there.
    if choice.base_url and not choice.model.startswith("openai/"):
        raise Invalid(
            "A tenant's own address must speak OpenAI's protocol. Name the model openai/NAME.",
            field="model",
        )
