"""Every route of /api/ with a request that works, and a tenant in which it does."""

import json
import re
from dataclasses import dataclass

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from memories.models import Memory
from memorysite.rest import ROUTES
from tenants import jobs
from tenants.models import Job
from tests.cast import Cast, ok, undone
from tests.console import open_conflict
from tests.graph.viewer import Viewer, furnish
from tests.rest.script import Engineer
from tests.transfer.importing import as_file
from tests.ways_in import leave_a_delivery, leave_an_import, whole

ROLES = ["viewer", "reviewer", "admin", "owner"]
MARKER = "zebra"
USER = f"{MARKER}-user"
TENANT = "/api/tenants/{slug}/"
# Allowed, and never called.
MODEL_ADDRESS = "http://127.0.0.1:9/v1"


@dataclass(frozen=True)
class Row:
    least_role: str
    body: dict | None = None
    query: dict | None = None
    status: int | None = None
    is_form: bool = False  # the body goes as a multipart form, with a file


ANYONE, REVIEWER, MANAGER = Row("viewer"), Row("reviewer"), Row("admin")
# A viewer may use the route, but its id is of something private.
HIDDEN = Row("viewer", status=404)
_SEARCH = {"query": MARKER, "user_id": USER}
_MANY = {"ids": ["{conflict_id}"]}

ROWS = {
    "GET ": ANYONE,
    "GET statistics/": ANYONE,
    "GET usage/": MANAGER,
    "POST leave/": ANYONE,
    "GET people/": MANAGER,
    "GET people/{person_id}/": MANAGER,
    "PATCH people/{person_id}/": Row("admin", {"role": "reviewer"}),
    "DELETE people/{person_id}/": MANAGER,
    "GET invitations/": MANAGER,
    "POST invitations/": Row("admin", {"email": "new@example.com", "role": "viewer"}),
    "POST invitations/{invitation_id}/resend/": MANAGER,
    "DELETE invitations/{invitation_id}/": MANAGER,
    "GET agents/": ANYONE,
    "POST agents/": Row("admin", {"name": "new", "groups": ["team"]}),
    "GET agents/{agent_id}/": ANYONE,
    "PATCH agents/{agent_id}/": Row("admin", {"name": "renamed"}),
    "POST agents/{agent_id}/search/": Row("admin", _SEARCH),
    "POST agents/{agent_id}/context/": Row("admin", _SEARCH),
    "GET groups/": ANYONE,
    "POST groups/": Row("admin", {"name": "new", "agent_ids": ["{agent_id}"]}),
    "GET groups/{group_id}/": ANYONE,
    "PATCH groups/{group_id}/": Row("admin", {"agent_ids": ["{agent_id}"]}),
    "GET spaces/": ANYONE,
    "GET spaces/{space_id}/": HIDDEN,
    "PUT spaces/{space_id}/grants/{agent_id}/": Row("admin", {"permissions": ["read"]}),
    "DELETE spaces/{space_id}/grants/{agent_id}/": MANAGER,
    "GET keys/": MANAGER,
    "POST keys/": Row("admin", {"agent_id": "{agent_id}"}),
    "GET keys/{key_id}/": MANAGER,
    "POST keys/{key_id}/rotate/": Row("admin", {"grace_seconds": 60}),
    "POST keys/{key_id}/revoke/": MANAGER,
    "GET models/": MANAGER,
    "PUT models/language/": Row("admin", {"name": "small", "address": MODEL_ADDRESS}),
    "DELETE models/language/": MANAGER,
    "POST models/language/test/": Row("admin", status=409),
    "POST models/embedder/test/": MANAGER,
    "GET privacy/": MANAGER,
    "PATCH privacy/": Row("owner", {"message_days": 90, "redacts": ["cards"]}),
    "POST delete/": Row("owner", {"confirmation": "{slug}"}),
    "GET jobs/": MANAGER,
    "GET jobs/{job_id}/": MANAGER,
    "POST jobs/{job_id}/retry/": MANAGER,
    "POST jobs/retry/": MANAGER,
    "GET audit/": MANAGER,
    "GET memories/": ANYONE,
    "POST memories/": Row("admin", {"content": "Opens at nine"}, {"space_id": "{space_id}"}),
    "GET memories/{memory_id}/": HIDDEN,
    "PATCH memories/{memory_id}/": Row("admin", {"pinned": True}),
    "DELETE memories/{memory_id}/": MANAGER,
    "GET memories/{memory_id}/versions/": HIDDEN,
    "GET memories/{memory_id}/sources/": HIDDEN,
    "GET memories/{memory_id}/derived/": HIDDEN,
    "GET memories/{memory_id}/curve/": HIDDEN,
    "GET memories/{memory_id}/steps/": HIDDEN,
    "POST memories/{memory_id}/restore/": MANAGER,
    "POST memories/{memory_id}/forget/": Row("admin", {}),
    "POST steps/{step_id}/undo/": MANAGER,
    "POST search/": Row("viewer", {"query": MARKER, "all_users": True}),
    "GET recalls/": REVIEWER,
    "GET users/": ANYONE,
    "GET users/{subject_id}/": HIDDEN,
    "GET users/{subject_id}/profile/": HIDDEN,
    "DELETE users/{subject_id}/": MANAGER,
    "GET documents/": ANYONE,
    "POST documents/": Row("admin", {"name": "n", "content": "Text"}, {"space_id": "{space_id}"}),
    "GET documents/{document_id}/": HIDDEN,
    "GET documents/{document_id}/chunks/": HIDDEN,
    "DELETE documents/{document_id}/": MANAGER,
    "GET entities/": ANYONE,
    "GET entities/{entity_id}/": HIDDEN,
    "GET entities/{entity_id}/memories/": HIDDEN,
    "PATCH entities/{entity_id}/": Row("admin", {"name": "Globex"}),
    "DELETE entities/{entity_id}/": MANAGER,
    "POST entities/{entity_id}/merge/": Row("admin", {"into": "{other_id}"}),
    "POST entities/{entity_id}/split/": Row("admin", {"names": ["The firm"]}),
    "GET relations/": ANYONE,
    "GET relations/{relation_id}/": HIDDEN,
    "PATCH relations/{relation_id}/": Row("admin", {"weight": 0.5}),
    "DELETE relations/{relation_id}/": MANAGER,
    "GET conflicts/": REVIEWER,
    "GET conflicts/{conflict_id}/": REVIEWER,
    "POST conflicts/{conflict_id}/resolve/": Row("reviewer", {"outcome": "keep_later"}),
    "POST conflicts/{conflict_id}/undo/": Row("reviewer", {}, status=409),
    "POST conflicts/{conflict_id}/assign/": Row("reviewer", {"assignee": None}),
    "POST conflicts/{conflict_id}/notes/": Row("reviewer", {"note": "Asked them"}),
    "POST conflicts/resolve/": Row("reviewer", _MANY | {"outcome": "keep_both"}),
    "POST conflicts/undo/": Row("reviewer", _MANY),
    "POST conflicts/assign/": Row("reviewer", _MANY | {"assignee": None}),
    "GET reviewers/": REVIEWER,
    "GET merge-suggestions/": REVIEWER,
    "POST merge-suggestions/{suggestion_id}/accept/": REVIEWER,
    "POST merge-suggestions/{suggestion_id}/reject/": REVIEWER,
    "GET policy/": MANAGER,
    "PATCH policy/": Row("admin", {"clearing": False}),
    "PUT policy/": Row("admin", {"clearing": False}),
    "GET policy/forecast/": MANAGER,
    "POST policy/forecast/": Row("admin", {"policy": {"decay": False}}),
    "GET runs/": REVIEWER,
    "POST runs/": Row("admin", {"kind": "decay"}),
    "GET runs/{run_id}/": REVIEWER,
    "GET consolidations/": REVIEWER,
    "GET schedules/": MANAGER,
    "PATCH schedules/": Row("admin", {"reflect": {"daily_at": "03:30"}}),
    "GET webhooks/": MANAGER,
    "POST webhooks/": Row("admin", {"url": "{url}"}),
    "GET webhooks/{webhook_id}/": MANAGER,
    "PATCH webhooks/{webhook_id}/": Row("admin", {"url": "{url}/moved"}),
    "DELETE webhooks/{webhook_id}/": MANAGER,
    "POST webhooks/{webhook_id}/rotate/": Row("admin", {"grace_seconds": 60}),
    "POST webhooks/{webhook_id}/test/": MANAGER,
    "POST webhooks/{webhook_id}/redeliver/": MANAGER,
    "GET webhooks/{webhook_id}/deliveries/": MANAGER,
    "GET webhooks/{webhook_id}/deliveries/{delivery_id}/": MANAGER,
    "POST webhooks/{webhook_id}/deliveries/{delivery_id}/redeliver/": MANAGER,
    "GET imports/": MANAGER,
    "POST imports/": Row("admin", {"file": "content\nOpens at nine"}, is_form=True),
    "GET imports/{import_id}/": MANAGER,
    "DELETE imports/{import_id}/": MANAGER,
    "GET export/": MANAGER,
}
OF_A_PERSON = ["GET /api/", "GET /api/tenants/"]
OPEN = ["/api/token/", "/api/token/refresh/", "/api/token/revoke/", "/api/schema/", "/api/docs/"]
LISTS = [name for name in ROWS if name.startswith("GET ") and "{" not in name]
# A tenant's routes, by their keys in ROWS.
BY_NAME = {
    f"{route.method} " + re.sub(r"<\w+:(\w+)>", r"{\1}", route.tail): route
    for route in ROUTES
    if "actor" in route.takes
}


class Stage:
    """All that mentions the marker lies in the private space of the agent `owner`."""

    def __init__(self, receiver):
        self.url = receiver.url
        self.cast = cast = Cast()
        self.people = {role: Engineer(cast, role) for role in ROLES}
        self.owner = self.people["owner"]
        self.abroad = Cast()
        self.outsider = Engineer(self.abroad)
        # Second owners, so that the first may leave.
        Engineer(cast), Engineer(self.abroad)
        assert cast.owner.key != cast.teammate.key
        agents = {agent["name"]: agent for agent in self.owner.listed("agents/")}
        self.ids = self.furnish(MARKER) | {
            "agent_id": agents["teammate"]["id"],
            "space_id": agents["owner"]["space_id"],
            "group_id": self.owner.listed("groups/", name="team")[0]["id"],
            "subject_id": self.owner.listed("users/", name=USER)[0]["id"],
            "key_id": self.owner.listed("keys/")[0]["id"],
            "run_id": self.owner.listed("runs/")[0]["id"],
        }

    def furnish(self, word):
        """Add a row to every list."""
        cast, owner, about = self.cast, self.owner, {"user_id": f"{word}-user"}
        agent = ok(owner.post("agents/", name=f"agent {len(cast.rows(Memory))}"))
        ok(owner.post("groups/", name=agent["name"], agent_ids=[agent["id"]]))
        ok(owner.post("keys/", agent_id=agent["id"], **about))
        other = owner.listed("agents/", name="owner")[0]["id"]
        ok(owner.put(f"spaces/{agent['space_id']}/grants/{other}/", permissions=["read"]))
        document = ok(cast.owner.post("/documents", name=word, content=f"A {word}.", **about))
        ok(owner.post("runs/", kind="decay"))
        cast.run_jobs()
        memory = cast.owner.remember(f"Keeps a {word}", **about)
        ok(cast.owner.post(f"/memories/{memory['id']}/forget"))
        sides = [cast.owner.remember(f"Lives in {word}{n}", **about) for n in ("ton", "by")]
        cast.owner.search(word, **about)
        conflict = open_conflict(cast, *sides)
        with cast.inside():
            job = jobs.enqueue(cast.owner.actor, "housekeeping")
            job.status = "failed"
            job.save()
        invitation = ok(owner.post("invitations/", email=f"{word}@example.com", role="viewer"))
        graph = furnish(Viewer(cast, cast.owner, **about), word)
        delivery = leave_a_delivery(cast, self.url, word, **about)
        with cast.inside():
            Job.objects.filter(status="queued").delete()
        return (
            graph
            | delivery
            | leave_an_import(cast, word, **about)
            | {
                "memory_id": memory["id"],
                "step_id": owner.listed(f"memories/{memory['id']}/steps/")[0]["id"],
                "document_id": document["id"],
                "conflict_id": conflict.id,
                "job_id": job.id,
                "invitation_id": invitation["id"],
                "person_id": Engineer(cast, "reviewer").user.id,
            }
        )

    def filled(self, template, **ids):
        ids = self.ids | ids | {"url": self.url, "slug": self.cast.slug}
        return re.sub(r"\{(\w+_id|url|slug)\}", lambda found: str(ids[found[1]]), template)

    def call(self, script, name, *, slug=None, body=None, query=None, ids=None, **options):
        """Make the row's request, then undo it, so that one stage serves all the tests."""
        method, tail = name.split(" ")
        row, ids = ROWS[name], ids or {}
        path = TENANT.format(slug=slug or self.cast.slug) + self.filled(tail, **ids)
        body = row.body if body is None else body
        if row.is_form:
            body = encode_multipart(
                BOUNDARY, body | {"file": as_file(body["file"].encode(), "a.csv")}
            )
            options["content_type"] = MULTIPART_CONTENT
        elif isinstance(body, dict):
            body = self.filled(json.dumps(body), **ids)
        query = json.loads(self.filled(json.dumps((row.query or {}) | (query or {})), **ids))
        with undone():
            return whole(script.request(method, path, body, query=query, **options))
