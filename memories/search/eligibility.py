"""A request's filters, as a condition on search rows."""

from dataclasses import dataclass
from datetime import datetime

from memories.models import Kind
from memories.search.filters import compile_filter
from memories.search.request import SearchRequest
from tenants.actors import TenantInfo
from tenants.errors import Invalid

_ENDS_AFTER_SINCE = "coalesce(event_end > %(since)s, occurred_at >= %(since)s)"
# Summaries of a conversation only repeat its turns, so they are searched when asked for by kind.
_NO_SESSION_SUMMARIES = """
    (consolidated OR NOT (derived AND from_conversation AND kind IN ('episode', 'summary')))
"""


@dataclass(frozen=True, slots=True)
class Eligibility:
    condition: str
    parameters: dict[str, object]
    scanned: str  # rows that fail this give no context either


def eligibility(request: SearchRequest, tenant: TenantInfo, now: datetime) -> Eligibility:
    since = tenant.instant(request.since, field="since")
    until = tenant.instant(request.until, field="until")
    as_of = tenant.instant(request.as_of, field="as_of")
    if since and until and since > until:
        raise Invalid("Is later than `until`. Swap them.", field="since")

    parameters: dict[str, object] = {"moment": as_of or now, "since": since, "until": until}
    # As in `access.holding`.
    started_by = "%(moment)s" if as_of else "greatest(%(moment)s, occurred_at)"
    conditions = ["(valid_to IS NULL OR valid_to > %(moment)s)", f"valid_from <= {started_by}"]
    by_event = request.time == "event"
    if since:
        conditions.append(_ENDS_AFTER_SINCE if by_event else "occurred_at >= %(since)s")
    if until:
        starts = "coalesce(event_start, occurred_at)" if by_event else "occurred_at"
        conditions.append(f"{starts} < %(until)s")
    if request.kinds:
        conditions.append("kind = ANY(%(kinds)s::text[])")
        parameters["kinds"] = [kind.value for kind in request.kinds]

    on_memory = []
    if request.tags:
        on_memory.append("tags @> %(tags)s::text[]")
        parameters["tags"] = request.tags
    if request.filter:
        condition, values = compile_filter(request.filter)
        on_memory.append(condition)
        parameters.update(values)
    if on_memory:
        test = " AND ".join(on_memory)
        conditions.append(
            f"coalesce((SELECT {test} FROM memories_memory WHERE id = memory_id), false)"
        )
    wants_summaries = {Kind.EPISODE, Kind.SUMMARY}.intersection(request.kinds or ())
    scanned = "true" if wants_summaries else _NO_SESSION_SUMMARIES
    return Eligibility(" AND ".join(conditions), parameters, scanned)
