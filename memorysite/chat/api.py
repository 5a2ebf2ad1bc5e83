from collections.abc import Generator
from contextlib import closing
from itertools import chain, islice

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from ninja.decorators import decorate_view

from memorysite.chat import answers, errors, exchange
from memorysite.chat.answers import ChatCompletion
from memorysite.chat.exchange import Exchange, NoModel, Plan
from memorysite.chat.inputs import ChatRequest
from tenants import thread_share
from tenants.actions import subjects
from tenants.api import problems
from tenants.api.auth import Request
from tenants.api.responses import earlier_answer, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.errors import TokenQuotaPassed
from tenants.idempotency import Answer
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["chat"])

_EVENTS = "text/event-stream"
# These keep a proxy from gathering the events.
_UNBUFFERED = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}


@router.post("/chat/completions", response=ChatCompletion, openapi_extra=WRITES_ONCE)
@decorate_view(errors.readable_by_openai)
def chat(request: Request, body: ChatRequest) -> HttpResponseBase:
    """OpenAI's chat completions, with memory: it recalls for `user`, and stores the new turns.

    With `stream`, the answer is server-sent events.
    """
    media_type = _EVENTS if body.stream else "application/json"
    if earlier := earlier_answer(request):
        return HttpResponse(earlier.body, media_type, headers={"Idempotent-Replayed": "true"})
    try:
        plan = exchange.plan(body, salt=_key(request), actor=request.auth)
    except (NoModel, TokenQuotaPassed) as problem:
        refusal = problems.respond_to(request, problem)
        refusal["X-Should-Retry"] = "false"  # OpenAI's clients would, after any 503
        return refusal
    if body.stream:
        events = _streamed(request, plan)
        next(events)
        return StreamingHttpResponse(events, content_type=media_type, headers=_UNBUFFERED)
    with thread_share.take():
        begun = Exchange(plan)
        answer = answers.whole(plan, begun)
        _keep_for_repeats(request, begun, answer)
    return HttpResponse(answer, media_type)


def _streamed(request: Request, plan: Plan) -> Generator[str, None, None]:
    """The first item is empty, and for the view to take.

    What fails before it still gets a status of its own. And only a generator that has started
    cleans up when it is closed.
    """
    with thread_share.take():
        begun = Exchange(plan)
        events, sent = answers.Events(plan, begun), []
        with closing(events.pieces()) as pieces:
            first = list(islice(pieces, 1))
            yield ""
            try:
                for piece in chain(first, pieces):
                    sent.append(piece)
                    yield piece
                ending = events.ending()
                _keep_for_repeats(request, begun, "".join([*sent, ending]))
            except Exception as error:  # a stream that merely stopped would pass for a whole one
                ending = answers.event(errors.with_error(problems.respond_to(request, error)))
    # With the slot free, since the client may ask again the moment that it has this.
    yield ending


def _key(request: Request) -> str:
    return request.headers.get("Idempotency-Key", "")


def _keep_for_repeats(request: Request, begun: Exchange, answer: str) -> None:
    """Only where the turns were stored: erasing their subject then takes this copy along."""
    if not _key(request) or not begun.report.stored_ids:
        return
    redaction = request.auth.tenant.redaction
    # A redacted copy would be a wrong answer, so a repeat of this one asks the model again.
    if redaction.kinds and any(redaction.of_text(t) != t for t in answers.texts_in(answer)):
        return
    about = [begun.subject_id] if begun.subject_id else []
    with tenant_transaction(request.auth.tenant.id):
        if begun.subject_id in subjects.hold(about):
            write_once(request, lambda: Answer(200, answer, about))
