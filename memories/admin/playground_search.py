"""A search as an agent would make it, laid out to show why each result stands where it does."""

import time
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django import forms

from memories.actions import playground
from memories.admin.display import score_tone
from memories.context import ContextRequest, build_context
from memories.models import Kind
from memories.search import SearchRequest, SearchResult, search
from tenants import limits
from tenants.admin import display, fields
from tenants.inputs import checked
from tenants.stand_in import StandIn

MODES = [
    ("hybrid", "Hybrid"),
    ("vector", "Meaning"),
    ("keyword", "Keyword"),
    ("rrf", "Rank fusion"),
]
# The rest are folded away: a hybrid search has about thirty signals.
_SIGNALS_IN_VIEW = 4
# Less than this is written as 0.00.
_LEAST_SHARE = 0.005
_DEGRADED = {
    "embedder": "The embedder did not answer, so this search went by keyword alone.",
    "vectors": "Some memories have no vector yet, and were matched by keyword alone.",
}


class Acting(forms.Form):
    """As whom, and about whom. Every request of the playground says so."""

    tenant = forms.UUIDField()
    agent = forms.UUIDField()
    user_id = fields.user_id(label="End user")


class SearchForm(Acting):
    query = forms.CharField(max_length=limits.QUERY_CHARACTERS)
    mode = forms.ChoiceField(choices=MODES, required=False)
    top_k = forms.IntegerField(required=False, label="Results")
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    min_score = forms.FloatField(required=False, label="Least score")
    diversity = forms.FloatField(required=False)
    since = fields.moment(label="Said since")
    until = fields.moment(label="Said before")
    as_of = fields.moment(label="As of")
    without = forms.CharField(required=False, label="Without signals")
    max_tokens = forms.IntegerField(required=False, label="Context tokens")

    def options(self) -> dict[str, Any]:
        """As /v1/context takes them. What was left blank keeps the API's default."""
        given = {
            name: value
            for name, value in self.cleaned_data.items()
            if value not in (None, "") and name not in ("tenant", "agent")
        }
        if kind := given.pop("kind", None):
            given["kinds"] = [kind]
        if "without" in given:
            given["without"] = given["without"].replace(",", " ").split()
        return given | {"learn": False}


@dataclass(frozen=True)
class Share:
    name: str
    value: float
    percent: int  # of the largest share in any result, so that bars compare down the page


@dataclass(frozen=True)
class Explained:
    result: SearchResult
    said: str
    in_context: bool
    main: list[Share]
    rest: list[Share]

    @property
    def tone(self) -> display.Tone:
        return score_tone(self.result.score)


def run(options: dict[str, Any], *, actor: StandIn) -> dict[str, Any]:
    """The template's context. Call it outside any transaction."""
    for_block = checked(ContextRequest, options)
    for_search = {name: value for name, value in options.items() if name != "max_tokens"}
    started = time.perf_counter()
    found = search(checked(SearchRequest, for_search | {"explain": True}), actor=actor)
    milliseconds = (time.perf_counter() - started) * 1000
    block = build_context(for_block, actor=actor)
    shown = [result.id for result in found.results]
    shown += [fact.id for result in found.results for fact in result.facts]
    playground.record_recall(found.recall_id, [*shown, *block.memory_ids], actor=actor)
    return {
        "results": _explained(found.results, set(block.memory_ids)),
        "milliseconds": milliseconds,
        "warnings": warnings(found.degraded),
        "context_block": block,
        "max_tokens": for_block.max_tokens,
    }


def warnings(degraded: list[str]) -> list[str]:
    return [_DEGRADED.get(part, f"This search had to do without: {part}.") for part in degraded]


def _explained(results: list[SearchResult], in_context: set[UUID]) -> list[Explained]:
    sizes = [abs(value) for result in results for value in (result.explain or {}).values()]
    largest = max(sizes, default=0)
    explained = []
    for result in results:
        shares = [
            Share(name, value, round(100 * abs(value) / largest))
            for name, value in sorted((result.explain or {}).items(), key=lambda s: -abs(s[1]))
            if abs(value) >= _LEAST_SHARE
        ]
        main, rest = shares[:_SIGNALS_IN_VIEW], shares[_SIGNALS_IN_VIEW:]
        said = display.when(result.occurred_at)
        is_told = result.id in in_context or any(fact.id in in_context for fact in result.facts)
        explained.append(Explained(result, said, is_told, main, rest))
    return explained
