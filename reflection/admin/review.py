"""The review queue: conflicts, and entities that may be one, decided one after another."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import URLPattern

from reflection.access import conflicts
from reflection.actions import decide
from reflection.admin import review_bulk, review_merges, review_story
from reflection.admin.review_bulk import Result
from reflection.admin.review_filters import FILTERS
from reflection.admin.review_forms import decision_in, in_words, seen_at, text_in
from reflection.admin.review_words import KINDS, OUTCOMES
from reflection.models import Conflict
from tenants import clock, errors
from tenants.actors import Actor
from tenants.admin.display import count_up_to
from tenants.admin.page import Menu
from tenants.admin.paging import leaf_of
from tenants.admin.section import Section
from tenants.admin.sent import as_id
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of
from tenants.errors import Invalid, Problem
from tenants.rls import tenant_transaction

# The badge is counted for every page. Seeing whether a merge is visible took 0.1 ms for each.
_MOST_CONFLICTS, _MOST_MERGES = 999, 99
# In the session, for the next page alone: what was just decided, so that a key can undo it.
_JUST_DECIDED = "review_just_decided"


class ReviewQueue(Section[Conflict]):
    icon = "fact_check"
    menu = Menu.WORK
    heading = "Review queue"
    summary = "Contradictions, changes and challenged memories that wait for a person."
    filters = FILTERS
    change_list_template = "console/review.html"
    list_select_related = ["subject", "assignee"]
    ordering = ["-id"]

    def is_open_to(self, actor: Actor) -> bool:
        return conflicts.is_reviewer(actor)

    def badge(self, actor: Actor) -> str:
        parts = (
            count_up_to(conflicts.queue(actor), _MOST_CONFLICTS),
            count_up_to(review_merges.waiting(actor), _MOST_MERGES),
        )
        total = sum(int(part.removesuffix("+")) for part in parts)
        is_cut_short = any(part.endswith("+") for part in parts)
        return f"{total:,}{'+' if is_cut_short else ''}" if total else ""

    def rows(self, actor: Actor) -> QuerySet[Conflict]:
        return conflicts.conflicts(actor)

    def name_of(self, row: Conflict) -> str:
        return KINDS[row.kind].name

    def more_urls(self) -> list[URLPattern]:
        return [
            self.route("<uuid:row_id>/change/", self.detail_page, "customary"),
            self.route("merges/", self.merges_page, "merges"),
            self.route("merges/<uuid:row_id>/", self.merge_page, "merge"),
        ]

    @opens_own_transactions
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        actor = actor_of(request)
        if request.method == "POST":
            return self._act_on_many(request)
        with tenant_transaction(actor.tenant.id):
            context = self._tabs(actor) | self._shared(request)
            response = super().changelist_view(request, context)
            if listing := (getattr(response, "context_data", None) or {}).get("cl"):
                response.context_data["lines"] = review_story.lines(listing.result_list, actor)
                response.context_data["bulk"] = review_bulk.choices(actor)
        return response

    @opens_own_transactions
    def detail_page(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor, refusal = actor_of(request), ""
        if request.method == "POST":
            try:
                return self._act_on_one(request, row_id)
            except Problem as problem:
                refusal = in_words(problem.field, problem.detail)
        with tenant_transaction(actor.tenant.id):
            conflict, rows = self._row(row_id, actor), self._filtered(request)
            context = review_story.story(conflict, request.POST, actor) | self._shared(request)
            context |= self._neighbours(rows, row_id, "change", context["query"]) | {
                "original": conflict,
                "refusal": refusal,
                "sent": request.POST,
                "list_url": self.url("changelist") + context["query"],
            }
            return self._page(request, "console/review_conflict.html", context)

    @opens_own_transactions
    def merges_page(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        if request.method == "POST":
            if (result := _in_bulk(request, review_bulk.answer_merges)) and result.done:
                messages.success(request, result.summary)
            return redirect(self.url("merges"))
        with tenant_transaction(actor.tenant.id):
            leaf = leaf_of(review_merges.in_full(actor), request, self.list_per_page)
            context = self._tabs(actor) | {
                "title": self.heading,
                "summary": self.summary,
                "leaf": leaf,
                "lines": review_merges.lines(leaf.rows, actor),
                "bulk": {"Entities": review_merges.ANSWERS.items()},
            }
            return self._page(request, "console/review_merges.html", context)

    def merge_page(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor = actor_of(request)
        rows = review_merges.waiting(actor)
        row = review_merges.in_full(actor).filter(id=row_id).first()
        try:
            if request.method == "POST":
                done = review_merges.answer(row_id, request.POST.get("outcome", ""), actor)
                messages.success(request, done)
                return self._after_merge(rows, row_id)
            if row is None or not (shown := review_merges.lines([row], actor)):
                raise review_merges.refusal(row_id, actor)
        except errors.Conflict as problem:
            messages.warning(request, problem.detail)
            return self._after_merge(rows, row_id)
        context = self._neighbours(rows, row_id, "merge") | {
            "title": "Are these the same?",
            "pair": shown[0],
            "sides": review_merges.sides(row, shown[0], actor),
            "list_url": self.url("merges"),
        }
        return self._page(request, "console/review_merge.html", context)

    def _act_on_one(self, request: HttpRequest, row_id: UUID) -> HttpResponse:
        actor, sent, query = actor_of(request), request.POST, _query(request)
        match sent.get("action"):
            case "undo":
                decide.undo(row_id, note=text_in(sent, "note"), seen_at=seen_at(sent), actor=actor)
                messages.success(request, "Undone. The conflict is open.")
            case "note":
                decide.add_note(row_id, text_in(sent, "remark"), actor=actor)
            case "assign":
                decide.assign(row_id, _assignee(sent), actor=actor)
            case _:
                with tenant_transaction(actor.tenant.id):
                    decision = decision_in(sent, self._row(row_id, actor))
                decide.resolve(row_id, decision, actor=actor)
                _offer_undo(request, [row_id], f"{OUTCOMES[decision.outcome].done}.")
                with tenant_transaction(actor.tenant.id):
                    following = _following(self._filtered(request), row_id)
                url = self.url("change", following) if following else self.url("changelist")
                return redirect(url + query)
        return redirect(self.url("change", row_id) + query)

    def _act_on_many(self, request: HttpRequest) -> HttpResponse:
        listing = redirect(self.url("changelist") + _query(request))
        if (result := _in_bulk(request, review_bulk.perform)) is None:
            return listing
        if result.done and result.verb == "decided":
            _offer_undo(request, result.done, result.summary)
        elif result.verb == "undone" and len(result.done) == result.asked == 1:
            messages.success(request, "Undone. The conflict is open.")
            return redirect(self.url("change", result.done[0]) + _query(request))
        elif result.done:
            messages.success(request, result.summary)
        return listing

    def _after_merge(self, rows: QuerySet[Any], row_id: UUID) -> HttpResponse:
        following = _following(rows, row_id)
        return redirect(self.url("merge", following) if following else self.url("merges"))

    def _filtered(self, request: HttpRequest) -> QuerySet[Conflict]:
        rows = self.rows(actor_of(request))
        for each in self.filters:
            chosen: dict[str, Any] = dict(request.GET.lists())
            rows = each(request, chosen, Conflict, self).queryset(request, rows)
        return rows

    def _neighbours(
        self, rows: QuerySet[Any], row_id: UUID, page: str, query: str = ""
    ) -> dict[str, Any]:
        newer = rows.filter(id__gt=row_id).order_by("id").values_list("id", flat=True).first()
        following = _following(rows, row_id)
        return {
            "url": self.url(page, row_id) + query,
            "back_url": newer and self.url(page, newer) + query,
            "skip_url": following and self.url(page, following) + query,
            "count": count_up_to(rows, _MOST_CONFLICTS if rows.model is Conflict else _MOST_MERGES),
        }

    def _tabs(self, actor: Actor) -> dict[str, Any]:
        return {
            "conflict_count": count_up_to(conflicts.queue(actor)),
            "merge_count": count_up_to(review_merges.waiting(actor), _MOST_MERGES),
        }

    def _shared(self, request: HttpRequest) -> dict[str, Any]:
        return {
            "query": _query(request),
            "me": str(actor_of(request).id),
            "seen_at": clock.now().isoformat(),
            "just_decided": request.session.pop(_JUST_DECIDED, None),
        }


def _query(request: HttpRequest) -> str:
    names = (each.parameter_name for each in FILTERS)
    chosen = {name: request.GET[name] for name in names if request.GET.get(name)}
    return f"?{urlencode(chosen)}" if chosen else ""


def _following(rows: QuerySet[Any], row_id: UUID) -> UUID | None:
    """The next down the list. After the last come those that were skipped."""
    ids = rows.order_by("-id").values_list("id", flat=True)
    found: UUID | None = ids.filter(id__lt=row_id).first() or ids.filter(id__gt=row_id).first()
    return found


def _offer_undo(request: HttpRequest, ids: list[UUID], words: str) -> None:
    request.session[_JUST_DECIDED] = {
        "ids": [str(each) for each in ids],
        "words": words,
        "at": clock.now().isoformat(),
    }


def _assignee(sent: QueryDict) -> UUID | None:
    if (given := sent.get("assignee")) and as_id(given) is None:
        raise Invalid("Choose an owner, an admin or a reviewer to assign it to.")
    return as_id(given)


def _in_bulk(request: HttpRequest, act: Callable[[QueryDict, Actor], Result]) -> Result | None:
    """Do it, and tell of whatever was refused."""
    try:
        result = act(request.POST, actor_of(request))
    except Invalid as problem:
        messages.error(request, in_words(problem.field, problem.detail))
        return None
    for reason, count in result.refusals.most_common():
        messages.warning(request, f"{count} not {result.verb}: {reason}")
    return result
