"""The playground's page, on which an owner or an admin searches and chats as an agent."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import wraps
from uuid import UUID

from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBase,
    JsonResponse,
    StreamingHttpResponse,
)
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.views.decorators.http import require_POST
from pydantic_core import to_json

from memories.admin import playground_chat, playground_search
from memories.admin.playground_chat import ChatForm, Event
from memories.admin.playground_search import Acting, SearchForm
from memories.models import Kind
from tenants import access, limits
from tenants.actors import Actor
from tenants.admin.forms import SWITCHED_TENANT
from tenants.admin.page import Menu, Page
from tenants.admin.sent import linked_id, text_to_find
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of
from tenants.errors import Conflict, Invalid, Problem
from tenants.inputs import checked
from tenants.models import SubjectKind
from tenants.stand_in import StandIn, stand_in_for

_USERS_OFFERED = 20
# One for the user's turn, and one for the reply.
_JOBS_OF_AN_EXCHANGE = 2


class PlaygroundPage(Page):
    slug, heading, icon, menu = "playground", "Playground", "science", Menu.WORK
    is_for_managers = True

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route(f"{view.__name__}/", _refusing_in_json(view), view.__name__)
            for view in (users, search, chat, learned)
        ]

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        context = {
            "tenant_id": actor.tenant.id,
            "agents": access.agents(actor).filter(is_active=True).order_by("name"),
            "chosen_agent": request.GET.get("agent", ""),
            "user_id": _linked_user(request, actor),
            "modes": playground_search.MODES,
            "kinds": Kind.choices,
            "limits": limits,
        }
        try:
            model = playground_chat.model_for(actor)
            context["model"] = model and model.name
        except Problem as problem:
            context["model_fault"] = problem.detail
        return self.render(request, "console/playground.html", context)


def _linked_user(request: HttpRequest, actor: Actor) -> str:
    """There is no default: a trial chat would end up among some real customer's memories."""
    if (subject_id := linked_id(request, "subject")) is None:
        return ""
    rows = access.subjects(actor, SubjectKind.USER).filter(id=subject_id)
    return access.one(rows, "There is no such end user.").name or ""


def users(request: HttpRequest) -> HttpResponse:
    part = text_to_find(request.GET)
    rows = access.subjects(actor_of(request), SubjectKind.USER).filter(name__icontains=part)
    names = rows.order_by("-id").values_list("name", flat=True)[:_USERS_OFFERED]
    return JsonResponse({"users": list(names)})


@opens_own_transactions
@require_POST
def search(request: HttpRequest) -> HttpResponse:
    """A POST, since a query is an end user's text, and addresses are logged."""
    form = SearchForm(request.POST)
    actor = _stand_in(form, request)
    context = playground_search.run(form.options(), actor=actor)
    return TemplateResponse(request, "console/playground_results.html", context)


@opens_own_transactions
@require_POST
def chat(request: HttpRequest) -> HttpResponseBase:
    """Answers with one JSON object on each line, as the reply is written."""
    form = ChatForm(request.POST)
    actor = _stand_in(form, request)
    said = form.cleaned_data
    exchange = playground_chat.begin(said["message"], said["session"], said["user_id"], actor=actor)
    # The header keeps a proxy from gathering the lines.
    headers = {"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_lines(exchange.events()), headers=headers)


def learned(request: HttpRequest) -> HttpResponse:
    given = request.GET.getlist("job")[:_JOBS_OF_AN_EXCHANGE]
    context = playground_chat.learned(checked(list[UUID], given, field="job"), actor_of(request))
    html = render_to_string("console/playground_learned.html", context)
    return JsonResponse({"is_over": context["is_over"], "html": html})


def _lines(events: Generator[Event, None, None]) -> Iterator[bytes]:
    with closing(events):
        for event in events:
            yield to_json(event) + b"\n"


def _stand_in(form: Acting, request: HttpRequest) -> StandIn:
    for name, errors in form.errors.items():
        raise Invalid(str(errors[0]), field=str(form[name].label))
    person = actor_of(request)
    if form.cleaned_data["tenant"] != person.tenant.id:
        raise Conflict(SWITCHED_TENANT)
    return stand_in_for(form.cleaned_data["agent"], actor=person)


def _refusing_in_json(
    view: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except Problem as problem:
            return JsonResponse({"detail": str(problem)}, status=problem.status)

    return answer
