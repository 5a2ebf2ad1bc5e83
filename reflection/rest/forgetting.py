"""The forgetting policy, and what it and reflection do to one memory."""

from uuid import UUID

from memories.access import memory_for
from memories.records import MemoryRecord
from memories.rest.showing import one_shown
from reflection.access import forgetting as access
from reflection.access import steps as step_access
from reflection.actions import by_hand, forecast, outlook, steps
from reflection.actions.forecast import Forecast
from reflection.actions.outlook import Curve
from reflection.actions.policy import Settings, change_policy
from reflection.api.forgetting import ForecastQuery, Forgetting, Proposal, forecast_under
from reflection.api.steps import StepOut
from tenants.access import require_manager
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.models import Permission
from tenants.rest.routing import Routes

routes = Routes("forgetting", needs=require_manager)


@routes.get("policy/")
def get_policy(actor: Actor) -> Settings:
    return Settings.of(access.policy(actor))


@routes.patch("policy/")
def edit_policy(actor: Actor, body: Settings) -> Settings:
    """Change the settings that are given. Memories follow from the next run of decay."""
    return Settings.of(change_policy(body, actor=actor))


@routes.put("policy/")
def replace_policy(actor: Actor, body: Settings) -> Settings:
    """What is left out goes back to its default."""
    return edit_policy(actor, Settings(**body.model_dump()))


@routes.get("policy/forecast/")
def forecast_policy(actor: Actor, query: ForecastQuery) -> Forecast:
    """How many of the memories that you may read will be in each state, if none is used."""
    return forecast.forecast(actor, actor.tenant.instant(query.as_of, field="as_of"))


@routes.post("policy/forecast/")
def forecast_proposal(actor: Actor, body: Proposal) -> Forecast:
    """The same, under a changed policy. It writes nothing."""
    return forecast_under(actor, body)


@routes.get("memories/<uuid:memory_id>/curve/", needs=None)
def get_curve(actor: Actor, memory_id: UUID) -> Curve:
    """When a memory will fade if it is not used again, and what protects it."""
    return outlook.curve(actor, memory_id)


@routes.post("memories/<uuid:memory_id>/restore/")
def restore_memory(actor: Actor, memory_id: UUID) -> MemoryRecord:
    """Wake a dormant or decayed memory. A cleared one gets 409."""
    return one_shown(actor, by_hand.restore(memory_id, actor=actor).memory.id)


@routes.post("memories/<uuid:memory_id>/forget/")
def forget_memory(actor: Actor, memory_id: UUID, body: Forgetting) -> MemoryRecord:
    """Make a memory decayed now, which can be undone, or clear it. A protected one gets 409."""
    act = by_hand.clear_now if body.clear else by_hand.forget
    return one_shown(actor, act(memory_id, actor=actor).memory.id)


@routes.get("memories/<uuid:memory_id>/steps/", needs=None)
def list_steps(actor: Actor, memory_id: UUID, query: PageQuery) -> Page[StepOut]:
    """What reflection has done to a memory, and why."""
    rows = step_access.steps(actor).filter(memory=memory_for(actor, memory_id, Permission.READ))
    return paginate(rows, query, StepOut.model_validate)


@routes.post("steps/<uuid:step_id>/undo/")
def undo_step(actor: Actor, step_id: UUID) -> StepOut:
    """Put back what one step changed. Clearing cannot be undone."""
    return StepOut.model_validate(steps.undo_step(step_id, actor=actor))
