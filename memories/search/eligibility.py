"""A request's filters, as a condition on search rows."""

from dataclasses import dataclass
from datetime import datetime

from memories.search.filters import compile_filter
from memories.search.request import SearchRequest
from tenants.actors import TenantInfo
from tenants.errors import Invalid


@dataclass(frozen=True, slots=True)
class Eligibility:
    condition: str
    parameters: dict[str, object]


def eligibility(request: SearchRequest, tenant: TenantInfo, now: datetime) -> Eligibility:
    since = tenant.instant(request.since, field="since")
    until = tenant.instant(request.until, field="until")
    as_of = tenant.instant(request.as_of, field="as_of")
    if since and until and since > until:
        raise Invalid("Is later than `until`. Swap them.", field="since")

    parameters: dict[str, object] = {"moment": as_of or now, "since": since, "until": until}
    conditions = ["(valid_to IS NULL OR valid_to > %(moment)s)"]
    if as_of:
        conditions.append("valid_from <= %(moment)s")
    if since:
        conditions.append("occurred_at >= %(since)s")
    if until:
        conditions.append("occurred_at < %(until)s")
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
    return Eligibility(" AND ".join(conditions), parameters)
