"""Who sees what, against a small model, over random writes, grants, shares and erasures."""

import random
import re
from dataclasses import dataclass
from itertools import permutations

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tenants.models import Capability
from tests import commands
from tests.cast import Cast, ok
from tests.ways_in import whole

AGENTS = ("owner", "teammate", "stranger")
TEAM = {"owner", "teammate"}
USERS = ("ann", "bob")
LETTERS = "bdfgklmnprstvaeiou"
agents, users = st.sampled_from(AGENTS), st.sampled_from(USERS)
subjects = st.sampled_from([*USERS, "club", None])
scopes = st.sampled_from(["private", "group", "shared"])
# These give facts and entities, and contradict each other across spaces.
sentences = st.sampled_from(["I work at {}.", "I live in {}.", "I moved to {}.", "I love {}."])
writes = st.tuples(agents, scopes, subjects, sentences, st.booleans())
picks = st.integers(0, 1_000)


@dataclass
class Written:
    id: str
    space: str  # an agent's name, "group" or "shared"
    subject: str | None
    is_message: bool


def about(subject):
    return {"user_group": subject} if subject == "club" else {"user_id": subject} if subject else {}


def into(scope):
    return {"scope": scope, "group": "team"} if scope == "group" else {"scope": scope}


def has_charge(agent, space):
    return space in ("shared", agent) or (space == "group" and agent in TEAM)


def tags_in(response):
    assert response.status_code in (200, 404), response.content
    return set(re.findall(f"zq[{LETTERS}]{{9}}", response.text.lower()))


class Tenant(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cast = cast = Cast()
        names = [getattr(cast, name).actor.name for name in AGENTS]
        self.keys = {name: cast.key(name, capabilities=Capability.values) for name in names}
        ok(cast.admin.post("/user-groups", name="club"))
        self.written, self.grants, self.members, self.known = {}, set(), set(), {"club", None}
        self.count = self.turns = 0

    def reads(self, agent, space):
        return has_charge(agent, space) or (space, agent) in self.grants

    def is_searched(self, memory, subject):
        if subject not in self.known:
            return False
        if memory.subject is None:
            return subject is None or not memory.is_message
        return memory.subject == subject or (memory.subject == "club" and subject in self.members)

    def pick(self, number):
        return sorted(self.written)[number % len(self.written)]

    @initialize(first=st.lists(writes, min_size=6, max_size=6))
    def begin(self, first):
        for each in first:
            self.write(*each)

    @rule(each=writes)
    def add(self, each):
        self.write(*each)

    def write(self, agent, scope, subject, sentence, said):
        if scope == "group" and agent not in TEAM:
            scope = "private"
        self.count += 1
        # No two are alike enough to be merged as spellings of one name.
        tag = "zq" + "".join(random.Random(self.count).choices(LETTERS, k=9))
        text, where = sentence.format(tag.title()), into(scope) | about(subject)
        caller = self.keys[agent]
        id_ = caller.say(text, **where)["ids"][0] if said else caller.remember(text, **where)["id"]
        self.written[tag] = Written(id_, agent if scope == "private" else scope, subject, said)
        self.known.add(subject)
        self.cast.run_jobs()

    @rule(pair=st.sampled_from(list(permutations(AGENTS, 2))))
    def grant_or_revoke(self, pair):
        owner, other = pair
        if (owner, other) in self.grants:
            ok(self.keys[owner].delete(f"/grants/{other}"))
        else:
            ok(self.keys[owner].post("/grants", agent=other))
        self.grants ^= {(owner, other)}

    @precondition(lambda self: self.written)
    @rule(agent=agents, number=picks, scope=scopes)
    def share(self, agent, number, scope):
        memory = self.written[self.pick(number)]
        may = has_charge(agent, memory.space) and (scope != "group" or agent in TEAM)
        response = self.keys[agent].move({"id": memory.id}, **into(scope))
        assert (response.status_code == 200) == may, response.content
        if may:
            memory.space = agent if scope == "private" else scope

    @precondition(lambda self: self.written)
    @rule(agent=agents, number=picks)
    def delete(self, agent, number):
        memory = self.written[tag := self.pick(number)]
        may = has_charge(agent, memory.space)
        assert self.keys[agent].forget({"id": memory.id}).status_code == (204 if may else 404)
        if may:
            del self.written[tag]

    @rule(user=users)
    def join_or_leave(self, user):
        change = "remove" if user in self.members else "add"
        ok(self.cast.admin.patch("/user-groups/club", **{change: [user]}))
        self.members ^= {user}
        self.known.add(user)

    @rule()
    def reflect(self):
        commands.run("reflect", self.cast.slug)

    @rule(user=users, at_once=st.booleans())
    def erase(self, user, at_once):
        assert self.cast.admin.erase(user).status_code == (202 if user in self.known else 404)
        self.written = {tag: each for tag, each in self.written.items() if each.subject != user}
        self.known.discard(user)
        self.members.discard(user)
        if at_once:
            self.cast.run_jobs()

    @invariant()
    def some_agent_sees_what_it_may(self):
        self.turns += 1
        self.check(AGENTS[self.turns % 3], [*USERS, "club", None][self.turns % 4])

    def teardown(self):
        for agent in AGENTS:
            for subject in (*USERS, None):
                self.check(agent, subject)

    def check(self, agent, subject):
        caller, whose = self.keys[agent], about(subject)
        readable = {tag: m for tag, m in self.written.items() if self.reads(agent, m.space)}
        searched = {tag for tag, memory in readable.items() if self.is_searched(memory, subject)}
        theirs = {tag for tag, memory in readable.items() if memory.subject == subject}
        asked = {"query": "Where do I work, live and love?", "top_k": 200, **whose}

        assert tags_in(caller.get("/memories", limit=200, **whose)) == theirs
        found = tags_in(caller.post("/search", **asked))
        # A fact may have been superseded. What was said is always found.
        assert {tag for tag in searched if readable[tag].is_message} <= found <= searched
        assert tags_in(caller.post("/context", max_tokens=5_000, **asked)) <= searched
        for path in ("/entities", "/relations", "/conflicts", *(["/profile"] if subject else [])):
            assert tags_in(caller.get(path, **whose)) <= searched | theirs, path
        if subject:
            assert tags_in(whole(caller.get("/export", **whose))) == theirs


def test_every_agent_sees_what_the_model_says_and_no_more(database, parser, is_long):
    chosen = settings(
        max_examples=25 if is_long else 2,
        stateful_step_count=40 if is_long else 25,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Tenant, settings=chosen)
