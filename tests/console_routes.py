"""Every route of the console, and who may use it. A route with no row here fails."""

from dataclasses import dataclass, field
from urllib.parse import quote

from django.urls import URLResolver, get_resolver, reverse

from tenants.models import Role
from tests.cast import filled

EVERYONE = frozenset(Role)
MANAGERS = frozenset({Role.OWNER, Role.ADMIN})
OWNERS = frozenset({Role.OWNER})
READERS = MANAGERS | {Role.REVIEWER}


@dataclass(frozen=True)
class Route:
    """Names in braces, and `about`, are those of the ids that `console_tenant` gives."""

    open_to: frozenset
    about: str = ""  # the row in its address
    post: dict | None = None  # a form that goes through
    queries: list = field(default_factory=list)  # opened besides the bare address
    get: int = 200
    # A form that calls a model cannot be rolled back, so it is sent only to be refused.
    calls_a_model: bool = False


def _list(open_to, *queries, post=None):
    return Route(open_to, post=post, queries=list(queries))


def _form(about="", /, **post):
    return Route(MANAGERS, about, post)


_SEARCH = "q=zq"  # all marked text begins so
_POLICY = {"decay": "on", "dormant_below": 0.4, "decayed_below": 0.2, "cleared_below": 0.1}
_POLICY |= {"min_active_days": 9, "min_kept_days": 400, "long_term_days": 500}
_WORDING = {"content": "Opens at nine", "kind": "fact", "importance": 0.5}
_KEEP_BOTH = {"outcome": "keep_both"}
_ACTING = {"agent": "{agent}", "user_id": "{user}"}
_WEBHOOK = {"url": "{receiver}", "events": "job.failed"}

ROUTES = {
    "index": Route(EVERYONE),
    "app_list": Route(EVERYONE, "app", get=302),
    "jsi18n": Route(EVERYONE),
    "password_change": Route(EVERYONE),
    "password_change_done": Route(EVERYONE),
    "switch_tenant": Route(EVERYONE),
    "leave": Route(EVERYONE, post={}),
    "reflection_conflict_changelist": _list(
        READERS,
        *("status=all", "status=all&subject={subject}", "user={user}", "assignee={reviewer}"),
        post={"action": "keep_both", "_selected_action": "{conflict}"},
    ),
    "reflection_conflict_change": Route(READERS, "conflict", _KEEP_BOTH, ["subject={subject}"]),
    "reflection_conflict_customary": Route(READERS, "decided", {"action": "undo"}),
    "reflection_conflict_merges": Route(READERS),
    "reflection_conflict_merge": Route(READERS, "suggestion", {"outcome": "merge"}),
    "reflection_run_changelist": _list(READERS, "kind=reflect"),
    "reflection_run_change": Route(READERS, "run"),
    "reflection_run_stage": Route(READERS, "run"),
    "reflection_run_consolidations": Route(READERS),
    "reflection_run_reflect": _form(),
    "reflection_run_decay": _form(),
    # It is saved only with the stamp of its forecast.
    "policy": Route(MANAGERS, post=_POLICY | {"save": "{policy_stamp}"}),
    "schedules": _form(kind="decay", rhythm="interval", every=5, unit=1),
    "playground": _list(MANAGERS, "subject={subject}&agent={agent}"),
    "playground_users": _list(MANAGERS, "find=zq"),
    "playground_search": Route(MANAGERS, post=_ACTING | {"query": "bicycle"}, get=405),
    "playground_chat": Route(
        MANAGERS,
        post=_ACTING | {"session": "{job}", "message": "Hello"},
        get=405,
        calls_a_model=True,
    ),
    "playground_learned": _list(MANAGERS, "job={analysis}"),
    "memories_memory_changelist": _list(
        EVERYONE,
        *(_SEARCH, "q=bicycle", "q=bicycle&user={user}", "q=zq&match=words", "q={memory}"),
        *("subject={subject}", "user={user}", "space={space}", "disputed=yes", "state=decayed"),
    ),
    "memories_memory_change": Route(EVERYONE, "memory"),
    "memories_memory_add": _form(**_WORDING, space="{space}"),
    "memories_memory_edit": _form("edited", **_WORDING, version=2),
    "memories_memory_delete": _form("summary"),
    "memories_memory_pin": _form("memory"),
    "memories_memory_unpin": _form("edited"),
    "memories_memory_share": _form("memory", space="{group_space}"),
    "memories_memory_restore": _form("forgotten"),
    "memories_memory_forget": _form("memory"),
    "memories_memory_undo": _form("forgotten", step="{step}"),
    "memories_document_changelist": _list(EVERYONE, _SEARCH),
    "memories_document_change": Route(EVERYONE, "document"),
    "memories_document_stage": Route(EVERYONE, "document"),
    "memories_document_add": _form(file="Opens at nine.", space="{space}"),
    "memories_document_delete": _form("document"),
    "tenants_subject_changelist": _list(EVERYONE, _SEARCH, "kind=group"),
    "tenants_subject_change": Route(EVERYONE, "subject"),
    "tenants_subject_timeline": Route(EVERYONE, "subject"),
    "tenants_subject_sessions": Route(
        EVERYONE, "subject", queries=["session={session}", "session={session}&turn={message}"]
    ),
    "tenants_subject_searches": Route(READERS, "subject", queries=["before={message}"]),
    "tenants_subject_erase": _form("subject", confirmation="erase"),
    "graph": _list(EVERYONE, "subject={subject}", "entity={entity}"),
    "graph_scene": _list(
        EVERYONE, "subject={subject}", "subject={subject}&name=zq&when=ever", "entity={entity}"
    ),
    "graph_subjects": _list(EVERYONE, "find=zq"),
    "graph_entity": Route(EVERYONE, "entity"),
    "graph_entity_memories": Route(EVERYONE, "entity"),
    "graph_entity_edit": _form("entity", name="Initech", type="thing"),
    "graph_entity_merge": Route(MANAGERS, "entity", {"into": "{other_entity}"}, ["find=zq"]),
    "graph_entity_split": _form("entity", names="The firm"),
    "graph_entity_delete": _form("entity"),
    "graph_relation": Route(EVERYONE, "relation"),
    "graph_relation_memories": Route(EVERYONE, "relation"),
    "graph_relation_edit": _form("relation", wording="has", type="owns", weight=0.5),
    "graph_relation_delete": _form("relation"),
    "tenants_job_changelist": _list(MANAGERS, "status=failed"),
    "tenants_job_change": Route(MANAGERS, "job"),
    "tenants_job_stage": Route(MANAGERS, "job"),
    "tenants_job_retry": _form("failed_job"),
    "tenants_job_retry_all": _form(),
    "tenants_auditentry_changelist": _list(MANAGERS, _SEARCH, "target={memory}", "target={agent}"),
    "tenants_auditentry_change": Route(MANAGERS, "audit_entry"),
    "tenants_agent_changelist": _list(EVERYONE, _SEARCH, "group={group}"),
    "tenants_agent_change": Route(EVERYONE, "agent"),
    "tenants_agent_add": _form(name="newcomer"),
    "tenants_agent_edit": _form("agent", name="renamed"),
    "tenants_agentgroup_changelist": _list(EVERYONE, _SEARCH),
    "tenants_agentgroup_change": Route(EVERYONE, "group"),
    "tenants_agentgroup_add": _form(name="newcomers", members="{agent}"),
    "tenants_agentgroup_edit": _form("group", name="renamed"),
    "tenants_space_changelist": _list(EVERYONE, _SEARCH, "scope=private"),
    "tenants_space_change": Route(EVERYONE, "space"),
    "tenants_space_grant": _form("space", agent="{grantee}", permissions="write"),
    "tenants_space_revoke": _form("space", agent="{grantee}"),
    "tenants_apikey_changelist": _list(MANAGERS, _SEARCH, "agent={agent}"),
    "tenants_apikey_change": Route(MANAGERS, "key"),
    "tenants_apikey_add": _form(agent="{agent}", capabilities="read"),
    "tenants_apikey_rotate": _form("key", grace=0),
    "tenants_apikey_revoke": _form("key"),
    "people": Route(MANAGERS),
    "people_invite": _form(email="newcomer@example.com", role="viewer"),
    "people_role": _form("member", role="reviewer"),
    "people_remove": _form("member"),
    "people_resend": _form("invitation"),
    "people_revoke": _form("invitation"),
    "models": Route(MANAGERS),
    "models_choose": _form(address="{model_address}", name="another"),
    "models_remove": _form(),
    "models_test": Route(MANAGERS, post={}, calls_a_model=True),
    "models_test_embedder": Route(MANAGERS, post={}, calls_a_model=True),
    "privacy": Route(MANAGERS),
    "privacy_change": Route(OWNERS, post={"recall_days": 30, "redacts": "cards"}),
    "privacy_delete": Route(OWNERS, post={"confirmation": "{slug}"}),
    "usage": _list(MANAGERS, "days=7"),
    "tenants_webhook_changelist": _list(MANAGERS),
    "tenants_webhook_change": Route(MANAGERS, "webhook"),
    "tenants_webhook_add": _form(**_WEBHOOK),
    "tenants_webhook_edit": _form("webhook", **_WEBHOOK),
    "tenants_webhook_test": _form("webhook"),
    "tenants_webhook_redeliver": _form("webhook"),
    "tenants_webhook_rotate": _form("webhook", grace=0),
    "tenants_webhook_delete": _form("webhook"),
    "tenants_delivery_changelist": _list(MANAGERS, "webhook={webhook}"),
    "tenants_delivery_change": Route(MANAGERS, "delivery"),
    "tenants_delivery_stage": Route(MANAGERS, "delivery"),
    "tenants_delivery_redeliver": _form("delivery"),
    "transfer_import_changelist": _list(MANAGERS),
    "transfer_import_change": Route(MANAGERS, "import"),
    "transfer_import_stage": Route(MANAGERS, "import"),
    "transfer_import_add": _form(file="content\nOpens at nine.", user_id="{user}"),
    "transfer_import_delete": _form("import"),
    "export": _form(user_id="{user}", format="jsonl"),
}
# Further rows to open on a route, each with parts that the others lack.
MORE_ROWS = {
    "memories_memory_change": ("edited", "moved", "forgotten", "message", "summary"),
    "reflection_conflict_change": ("review",),
    "tenants_subject_change": ("user_group",),
}
# These need no login. Each has what goes in its address, and what a stranger's GET is answered.
WAYS_IN = {
    "admin:login": ((), 200),
    "admin:logout": ((), 302),
    "password_reset": ((), 200),
    "password_reset_done": ((), 200),
    "password_reset_confirm": (("MQ", "made-up"), 404),
    "join": ((), 404),
    "invitation": (("made-up",), 302),
    "deletion_receipt": (("made-up",), 404),
    "sign_up": ((), 404),
    "sign_up_finish": ((), 404),
    "sign_up_link": (("made-up",), 404),
}


def served(patterns=None, prefix="/", namespace=""):
    """The name and the pattern of each route under /admin/."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            yield from served(each.url_patterns, path, inner)
        elif path.startswith("/admin/"):
            yield each.name and namespace + each.name, path


def address(name, ids):
    about = ROUTES[name].about
    return reverse(f"admin:{name}", args=[ids[about]] if about else [])


def pages(ids):
    """The name of each route with its address, and again with each of its queries."""
    quoted = {name: quote(str(value), safe="") for name, value in ids.items()}
    for name, route in ROUTES.items():
        yield name, address(name, ids)
        for query in route.queries:
            yield name, f"{address(name, ids)}?{query.format(**quoted)}"
    for name, kinds in MORE_ROWS.items():
        for kind in kinds:
            yield name, address(name, ids | {ROUTES[name].about: ids[kind]})


def form_of(name, ids):
    return filled(ROUTES[name].post or {}, ids)
