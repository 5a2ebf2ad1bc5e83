from dataclasses import dataclass
from decimal import Decimal

from tenants import access, audit, clock, encryption, model_choice
from tenants.actors import Actor
from tenants.errors import Invalid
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
        row, _ = LanguageModel.objects.update_or_create(
            tenant_id=actor.tenant.id,
            defaults={
                "name": choice.model,
                "base_url": choice.base_url,
                "encrypted_key": key,
                "instructions": choice.instructions,
            },
        )
        audit.record(
            actor, "model.set", row.id, model=row.name, base_url=row.base_url, has_key=bool(key)
        )


def clear_model(*, actor: Actor) -> None:
    access.require_operator(actor)
    with tenant_transaction(actor.tenant.id):
        if row := access.language_model(actor):
            audit.record(actor, "model.cleared", row.id, model=row.name)
            row.delete()


def record_call(call: Call, *, actor: Actor) -> None:
    """Add to the day's totals. They are a record themselves, so there is no audit row."""
    day = clock.now().astimezone(actor.tenant.zone).date()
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


def _check(choice: ModelChoice) -> None:
    for field, check, value in (
        ("model", model_choice.check_model, choice.model),
        ("base URL", model_choice.check_base_url, choice.base_url),
        ("API key", model_choice.check_api_key, choice.api_key),
        ("instructions", model_choice.check_instructions, choice.instructions),
    ):
        try:
            check(value)
        except ValueError as error:
            raise Invalid(f"Is not valid: {error}.", field=field) from None
    # Other providers' clients find credentials on the machine, and would send them there.
    if choice.base_url and not choice.model.startswith("openai/"):
        raise Invalid(
            "A tenant's own address must speak OpenAI's protocol. Name the model openai/NAME.",
            field="model",
        )
