from typing import Any

from django.contrib.admin import display
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.html import format_html

from tenants import oversight
from tenants.actors import Actor
from tenants.admin.display import as_json, code, excerpt, link, local, shortened
from tenants.admin.filters import ByPeriod, ChoiceFilter, TypedFilter
from tenants.admin.page import Menu
from tenants.admin.section import Section
from tenants.admin.sent import as_id
from tenants.models import ActorKind, AuditEntry

_NAME_CHARACTERS = 36
# The detail in which an action lists the ids of what was read.
_LISTED_IN = {
    "memory.read": "memories",
    "document.viewed": "documents",
    "recall.read": "recalls",
    "graph.read": "entities",
}
_READING = [
    *_LISTED_IN,
    "memory.versions_read",
    "playground.searched",
    "playground.chatted",
    "export.started",
]
# Each topic, and how the names of its actions begin.
_TOPICS = {
    "Memories": ["memory", "messages", "session", "import", "restore"],
    "Documents": ["document"],
    "End users": ["subject"],
    "Graph": ["entity", "relation", "suggestion", "subgraph"],
    "Reflection": ["conflict", "run", "step", "feedback", "cluster", "memories"],
    "Access": ["agent", "group", "grant", "key", "person", "invitation"],
    "Jobs": ["job"],
    "Settings": ["tenant", "model", "schedule", "policy", "quota", "webhook"],
}
# The page of an action's target, by how the action's name begins.
_TARGETS = {
    "memory": "memories_memory",
    "document": "memories_document",
    "subject": "tenants_subject",
    "agent": "tenants_agent",
    "group": "tenants_agentgroup",
    "grant": "tenants_space",
    "key": "tenants_apikey",
    "job": "tenants_job",
}


class ByTopic(ChoiceFilter):
    title = parameter_name = "topic"

    def options(self, actor: Actor) -> list[tuple[Any, str]]:
        return [("reading", "Reading what is private"), *((t.lower(), t) for t in _TOPICS)]

    def condition(self, value: str) -> Q:
        if value == "reading":
            return Q(action__in=_READING)
        starts = [Q(action__startswith=f"{each}.") for each in _TOPICS[value.capitalize()]]
        return Q(*starts, _connector=Q.OR) & ~Q(action__in=_READING)


class ByActorKind(ChoiceFilter):
    title = "by"
    parameter_name = "actor_kind"
    unset = "Anyone"
    among = ActorKind


class ByTarget(TypedFilter):
    title = "target id"
    parameter_name = "target"

    def accepts(self, value: str) -> bool:
        return as_id(value) is not None

    def condition(self, value: str) -> Q:
        """A page that shows many rows leaves one entry, which lists them."""
        target = as_id(value)
        listed = [
            Q(action=action, details__contains={detail: [str(target)]})
            for action, detail in _LISTED_IN.items()
        ]
        return Q(Q(target_id=target), *listed, _connector=Q.OR)


class AuditSection(Section[AuditEntry]):
    icon = "receipt_long"
    is_for_managers = True
    menu = Menu.ACTIVITY
    heading = "Audit log"
    summary = "Who changed what, and who read what is private. It holds ids, never users' text."
    filters = [ByTopic, ByActorKind, ByPeriod, ByTarget]
    list_display = ["action", "who", "target", "in_brief", "time"]
    ordering = ["-id"]
    sortable_by = ["time"]
    search_fields = ["action", "actor_name"]
    search_help_text = "Search by action, agent or e-mail address"

    def rows(self, actor: Actor) -> QuerySet[AuditEntry]:
        return oversight.audit_entries(actor)

    def name_of(self, row: AuditEntry) -> str:
        return row.action

    def facts(self, row: AuditEntry, actor: Actor) -> dict[str, object]:
        facts: dict[str, object] = {
            "When": self.time(row),
            "Who": row.actor_name
            if row.actor_name == row.actor_kind
            else f"{row.actor_name} ({row.actor_kind})",
        }
        if row.key_id:
            key_page = reverse("admin:tenants_apikey_change", args=[row.key_id])
            facts["With the key"] = link(key_page, row.key_id)
        if row.target_id:
            page = _TARGETS.get(row.action.partition(".")[0])
            url = page and reverse(f"admin:{page}_change", args=[row.target_id])
            facts["Target"] = link(url, row.target_id) if url else code(row.target_id)
        return facts | {"Details": as_json(row.details), "Id": code(row.id)}

    def who(self, entry: AuditEntry) -> str:
        kind = "" if entry.actor_name == entry.actor_kind else entry.actor_kind
        name = shortened(entry.actor_name, _NAME_CHARACTERS)
        return format_html('{} <span class="console-note">{}</span>', name, kind)

    def target(self, entry: AuditEntry) -> str:
        if entry.target_id is None:
            return ""
        return link(f"?target={entry.target_id}", code(entry.target_id.hex[-8:]))

    @display(description="details")
    def in_brief(self, entry: AuditEntry) -> str:
        parts = (f"{name}: {_briefly(value)}" for name, value in entry.details.items())
        return excerpt(" · ".join(parts), 90) if entry.details else ""

    @display(description="when", ordering="id")
    def time(self, entry: AuditEntry) -> str:
        moment = local(entry.created_at)
        return f"{moment.day} {moment:%b %Y, %H:%M:%S}"


def _briefly(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, list):
        are_ids = all(as_id(str(each)) for each in value)
        return str(len(value)) if are_ids else ", ".join(map(str, value))
    return str(value)[-8:] if as_id(str(value)) else str(value)
