"""A tenant with something on every page of the console, and a marker in every kind of text."""

from urllib.parse import quote

from django.db.models import TextField, Value
from django.db.models.functions import Concat

from graph.models import Name, Relation
from memories.models import Memory
from reflection.models import Conflict
from tenants import access, jobs
from tenants.actions import grants, invitations, people
from tenants.models import AuditEntry, Permission, Role
from tests.cast import ok
from tests.console import Person
from tests.console_routes import EVERYONE, MANAGERS, READERS, ROUTES
from tests.graph.viewer import Viewer, furnish
from tests.reflection.furnishing import reflect_on, set_against
from tests.reflection.recalling import associate
from tests.transfer.importing import imported
from tests.ways_in import leave_a_delivery

_OF_A_SPACE = ("text", "user", "club", "speaker", "tag", "metadata", "document", "entity")
# Who may see each kind of text. No name is the start of another.
SHOWN_TO = {
    **{f"shared{kind}": EVERYONE for kind in _OF_A_SPACE},
    **{f"private{kind}": READERS for kind in _OF_A_SPACE},
    "agent": EVERYONE,
    "group": EVERYONE,
    "note": READERS,
    "key": MANAGERS,
    "instructions": MANAGERS,
    "member": MANAGERS,
    "invited": MANAGERS,
    "webhook": MANAGERS,
    "hookurl": MANAGERS,
    "importfile": MANAGERS,
    "importcell": MANAGERS,
    "providerkey": frozenset(),
}
# An address holds no space, a file's name no slash, and a bad cell is quoted only in part.
SHORT = ("hookurl", "importfile", "importcell")


def marker(kind):
    return f"zq{kind}"


def kinds_in(text):
    return {kind for kind in SHOWN_TO if marker(kind) in text.lower()}


class Furnished:
    """`shared` and `private` are the ids of like rows in those spaces, by the names of `ROUTES`.

    `suffix` follows each marker that is in free text, and `short_suffix` those in `SHORT`.
    It needs the `parser` fixture.
    """

    def __init__(self, cast, receiver, suffix="", short_suffix=""):
        self.short_suffix = short_suffix
        self.cast, self.receiver, self.suffix = cast, receiver, suffix
        cast.agent(self.text("agent"), groups=[self.text("group")])
        self.secret = cast.key(self.text("agent"), name=self.text("key")).key
        self.shared, self.private = self.fill("shared"), self.fill("private")
        self._mix_the_spaces()
        ways_in = self.use_the_ways_in()
        if suffix:
            self._extend_the_graphs_text()
        common = self._settings() | ways_in
        self.shared |= common
        self.private |= common

    def text(self, kind):
        return marker(kind) + (self.short_suffix if kind in SHORT else self.suffix)

    def fill(self, scope, another=""):
        """One end user's things. `another` ends the name of a further one."""
        cast, owner = self.cast, self.cast.owner
        text = {kind: self.text(scope + kind) for kind in _OF_A_SPACE}
        user, club = text["user"] + another, text["club"] + another
        about = {"user_id": user, "scope": scope}
        labels = {"tags": [text["tag"]], "metadata": {text["metadata"]: text["metadata"]}}
        edited = owner.remember(f"Drinks {text['text']}", pinned=True, **labels, **about)
        ok(owner.edit(edited, content=f"Likes {text['text']} a lot"))
        reply = {"role": "assistant", "content": text["text"], "name": text["speaker"]}
        said = owner.say(text["text"], reply, session_id=text["text"], **about)
        document = ok(
            owner.post("/documents", name=text["document"], content=text["text"], **about)
        )
        ok(owner.post("/user-groups", name=club, members=[user]))
        owner.remember(f"Meets at {text['text']}", user_group=club, scope=scope)
        reflected = reflect_on(cast, text["text"], note=self.text("note"), **about)
        drawn = furnish(_InSpace(cast, owner, scope, user_id=user), marker(f"{scope}entity"))
        actor = cast.operator
        with cast.inside():
            message = Memory.objects.get(id=reflected["message_id"])
            grantee = access.agent(actor, self.text("agent"))
            space = actor.space(message.space_id)
            grants.set_grant(space, grantee.name, [Permission.READ], actor=actor)
            return {name.removesuffix("_id"): id_ for name, id_ in (reflected | drawn).items()} | {
                "other_entity": drawn["other_id"],
                "edited": edited["id"],
                "document": document["id"],
                "job": document["job_id"],
                "analysis": said["job_id"],
                "review": Conflict.objects.get(earlier=reflected["team_memory_id"], later=None).id,
                "user": user,
                "subject": message.subject_id,
                "user_group": access.subject(actor, "group", club).id,
                "session": message.session_id,
                "space": space.id,
                "grantee": grantee.id,
            }

    def _mix_the_spaces(self):
        """What is private lies beside what is shared, tied to it, and in its past."""
        cast, owner, about = self.cast, self.cast.owner, {"user_id": self.shared["user"]}
        secret, club = self.text("privatetext"), quote(self.text("sharedclub"), safe="")
        hidden = owner.remember(f"Hides a bicycle called {secret}", **about)
        set_against(cast, {"id": self.shared["memory"]}, hidden)
        associate(cast, [hidden["id"], self.shared["memory"]])
        owner.say(secret, session_id=f"About {self.text('sharedtext')}", **about)
        ok(owner.post("/documents", name=self.text("privatedocument"), content=secret, **about))
        ok(owner.patch(f"/user-groups/{club}", add=[self.private["user"]]))
        moved = owner.remember(f"Once said {secret}", **about)
        ok(owner.edit(moved, content="Has nothing to hide", scope="shared"))
        ok(owner.post(f"/memories/{moved['id']}/dispute", note=self.text("note")))
        self.shared["moved"], self.private["moved"] = moved["id"], hidden["id"]
        twin = f"{marker('sharedentity')}corp"
        Viewer(cast, owner, **about).tell(twin, "owns", marker("privateentity"))

    def use_the_ways_in(self):
        """A webhook with a delivery that was sent, and an import with a bad row."""
        cast, about = self.cast, {"user_id": self.private["user"]}
        url = f"{self.receiver.url}?{self.text('hookurl')}"
        ids = leave_a_delivery(cast, url, self.text("webhook"), **about)
        rows = [{"content": "Misnamed", "occurred_at": self.text("importcell")}]
        report = imported(cast, cast.owner, rows, name=self.text("importfile"), **about)
        return {
            "receiver": self.receiver.url,
            "webhook": ids["webhook_id"],
            "delivery": ids["delivery_id"],
            "import": report["id"],
        }

    def _extend_the_graphs_text(self):
        """Afterwards, since names with a suffix might not be taken for alike."""
        ending = Value(f" {self.text('privateentity')}")
        with self.cast.inside():
            Name.objects.update(text=Concat("text", ending, output_field=TextField()))
            Relation.objects.update(wording=Concat("wording", ending, output_field=TextField()))

    def _settings(self):
        cast, actor = self.cast, self.cast.operator
        domain = f"{cast.slug}.example"
        member, _ = people.add_person(f"{marker('member')}@{domain}", Role.VIEWER, actor=actor)
        sent = invitations.invite(f"{marker('invited')}@{domain}", Role.VIEWER, actor=actor)
        ok(cast.admin.request("PUT", "/schedules/decay", {"every_minutes": 30}))
        self.people = {role: Person(cast, role) for role in Role}
        proposal = ROUTES["policy"].post | {"tenant": cast.tenant_id}
        forecast = self.people[Role.OWNER].post("policy/", proposal)
        with cast.inside():
            failed = jobs.enqueue(actor, "housekeeping")
            failed.status = "failed"
            failed.save()
            group = access.agent_groups(actor).get(name=self.text("group"))
            created = AuditEntry.objects.filter(action="agent.created")
            return {
                "app": "memories",
                "slug": cast.slug,
                "agent": access.agent(actor, self.text("agent")).id,
                "group": group.id,
                "group_space": next(each.id for each in actor.spaces if each.group == group.name),
                "key": access.keys(actor).get(name=self.text("key")).id,
                "member": member.id,
                "reviewer": self.people[Role.REVIEWER].user.id,
                "invitation": sent.invitation.id,
                "failed_job": failed.id,
                "audit_entry": created.get(details__name=self.text("agent")).id,
                "policy_stamp": forecast.context["stamp"],
            }

    def use_model_of(self, server):
        """The jobs of any further `fill` would call it."""
        choice = {"api_key": marker("providerkey"), "instructions": self.text("instructions")}
        server.serve_chat_to(self.cast, **choice)
        for ids in (self.shared, self.private):
            ids["model_address"] = f"{server.url}/v1"


class _InSpace(Viewer):
    def __init__(self, cast, caller, scope, **subject):
        super().__init__(cast, caller, **subject)
        self.scope = scope

    def tell(self, *parts, **fields):
        return super().tell(*parts, scope=self.scope, **fields)
