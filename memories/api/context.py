from django.http import HttpResponse
from ninja import Query

from memories.context import Context, ContextRequest, build_context
from memories.profiles import Profile, profile_of
from tenants.access import subject_named
from tenants.api.auth import Request
from tenants.api.responses import respond
from tenants.api.routing import ServiceRouter
from tenants.errors import Invalid
from tenants.inputs import SubjectChoice, Time

router = ServiceRouter(tags=["context"])


class ProfileQuery(SubjectChoice):
    as_of: Time | None = None


@router.post("/context", response=Context)
def context(request: Request, body: ContextRequest) -> HttpResponse:
    """One block to put in a prompt, within `max_tokens`. Filters narrow its relevant memories."""
    return respond(build_context(body, actor=request.auth))


@router.get("/profile", response=Profile)
def get_profile(request: Request, query: Query[ProfileQuery]) -> HttpResponse:
    """A user's attributes, preferences, interests, skills and goals, from what you may read."""
    actor = request.auth
    subject = subject_named(actor, query)
    if subject is None:
        raise Invalid("Is required. Name the user whose profile you want.", field="user_id")
    as_of = actor.tenant.instant(query.as_of, field="as_of")
    return respond(profile_of(subject, as_of=as_of, actor=actor))
