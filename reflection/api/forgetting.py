from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from ninja import Query
from pydantic import Field, StrictBool

from memories.actions.edit import Edited
from memories.records import MemoryRecord
from reflection.access import forgetting as access
from reflection.actions import by_hand, forecast, outlook
from reflection.actions.forecast import Forecast
from reflection.actions.outlook import Curve
from reflection.actions.policy import Settings, change_policy, proposed
from tenants.access import require
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.errors import Invalid
from tenants.idempotency import Answer
from tenants.inputs import Input, Time
from tenants.models import Capability

router = ServiceRouter(tags=["reflection"])


class NoOptions(Input):
    pass


class Forgetting(Input):
    clear: StrictBool = Field(False, description="Destroy the text too. It needs `delete`.")


class ForecastQuery(Input):
    as_of: Time | None = Field(None, description="Now unless given")


class Proposal(ForecastQuery):
    policy: Settings = Field(description="Changes to try, which are not saved")


_NO_OPTIONS, _TO_DECAYED = NoOptions(), Forgetting(clear=False)


def forecast_under(actor: Actor, proposal: Proposal) -> Forecast:
    require(actor, Capability.READ)
    try:
        policy = proposed(access.policy(actor), proposal.policy)
    except Invalid as problem:
        raise Invalid(problem.detail, field=f"policy.{problem.field}") from None
    return forecast.forecast(actor, actor.tenant.instant(proposal.as_of, field="as_of"), policy)


def _once(request: Request, act: Callable[..., Edited], memory_id: UUID) -> HttpResponse:
    def write() -> Answer:
        edited = act(memory_id, actor=request.auth)
        return answer(edited.record, 200, about=[edited.memory.subject_id])

    return write_once(request, write)


@router.post("/memories/{memory_id}/pin", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def pin_memory(request: Request, memory_id: UUID, body: NoOptions = _NO_OPTIONS) -> HttpResponse:
    """Make a memory active, and keep it so."""
    return _once(request, by_hand.pin, memory_id)


@router.post("/memories/{memory_id}/unpin", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def unpin_memory(request: Request, memory_id: UUID, body: NoOptions = _NO_OPTIONS) -> HttpResponse:
    """Let a memory fade again. Its curve starts from now."""
    return _once(request, by_hand.unpin, memory_id)


@router.post("/memories/{memory_id}/restore", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def restore_memory(
    request: Request, memory_id: UUID, body: NoOptions = _NO_OPTIONS
) -> HttpResponse:
    """Wake a dormant or decayed memory. A cleared one gets 409."""
    return _once(request, by_hand.restore, memory_id)


@router.post("/memories/{memory_id}/forget", response=MemoryRecord, openapi_extra=WRITES_ONCE)
def forget_memory(
    request: Request, memory_id: UUID, body: Forgetting = _TO_DECAYED
) -> HttpResponse:
    """Make a memory decayed now, which can be undone, or clear it. A protected one gets 409."""
    return _once(request, by_hand.clear_now if body.clear else by_hand.forget, memory_id)


@router.get("/memories/{memory_id}/curve", response=Curve)
def memory_curve(request: Request, memory_id: UUID) -> HttpResponse:
    """When a memory will fade if it is not used again, and what protects it."""
    return respond(outlook.curve(request.auth, memory_id))


@router.get("/policy", response=Settings)
def get_policy(request: Request) -> HttpResponse:
    require(request.auth, Capability.READ)
    return respond(Settings.of(access.policy(request.auth)))


@router.patch("/policy", response=Settings)
def edit_policy(request: Request, body: Settings) -> HttpResponse:
    """Change the settings that are given. Memories follow from the next run of decay."""
    return respond(Settings.of(change_policy(body, actor=request.auth)))


@router.put("/policy", response=Settings)
def replace_policy(request: Request, body: Settings) -> HttpResponse:
    """Set the whole policy. What is left out goes back to its default."""
    whole = Settings(**body.model_dump())
    return respond(Settings.of(change_policy(whole, actor=request.auth)))


@router.get("/policy/forecast", response=Forecast)
def forecast_policy(request: Request, query: Query[ForecastQuery]) -> HttpResponse:
    """How many of the memories that you may read will be in each state, if none is used."""
    as_of = request.auth.tenant.instant(query.as_of, field="as_of")
    return respond(forecast.forecast(request.auth, as_of))


@router.post("/policy/forecast", response=Forecast)
def forecast_proposal(request: Request, body: Proposal) -> HttpResponse:
    """The same, under a changed policy. It writes nothing."""
    return respond(forecast_under(request.auth, body))
