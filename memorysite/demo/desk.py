"""Playing the story day by day, on a clock that is set back, through the agents' own actions."""

import random
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from memories import access as memory_access
from memories.actions import documents, edit, messages, remember
from memories.inputs import MemoryChanges, NewDocument, NewMemory, NewMessage, NewMessages
from memories.models import Role
from memories.search import SearchRequest, search
from memories.search.service import Found
from memorysite.demo.story import Chat, Note, handbook, story
from reflection.actions import consensus, runs
from reflection.actions.feedback import NewFeedback, give_feedback
from reflection.actions.waiting import finish_pending_work
from reflection.models import Run, RunKind
from reflection.models.feedback import Verdict
from tenants import access, authentication, clock, job_runner, metering
from tenants.actions import agents, grants, keys
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Permission, Scope
from tenants.rls import tenant_transaction

# The desk is busy over the days that the dashboard draws, and quiet before.
_BUSY_DAYS = 30
_ERRAND_CHANCE = {True: 0.6, False: 0.05}
_MOST_SEARCHES = {True: 14, False: 0}
# So that not everything is said at one time of day.
_MINUTES_EARLIER = (30, 180)
_AFTER_THE_CHATS = timedelta(minutes=20)
_HELPFUL_CHANCE = 0.2
_DAYS_BETWEEN_REFLECTIONS = 7


def fill(operator: Actor, *, progress: Callable[[int], None] = lambda days_ago: None) -> Run:
    """Gives the last reflection. A tenant that holds memories is refused."""
    desk = _Desk(operator)
    now = clock.now()
    first_day = max(chat.day for chat in desk.story.chats)
    # A worker would run the story's jobs by the real clock.
    with job_runner.reserved(operator.tenant.id):
        with clock.frozen_at(now - timedelta(days=first_day + 1)):
            desk.open()
        for day in range(first_day, -1, -1):
            earlier = timedelta(days=day, minutes=desk.chance.randint(*_MINUTES_EARLIER))
            with clock.frozen_at(now - earlier):
                desk.work(day)
            progress(day)
    desk.catch_up()
    metering.flush(operator.tenant.id)
    return runs.run_now(RunKind.REFLECT, actor=operator)


class _Desk:
    def __init__(self, operator: Actor) -> None:
        self.operator, self.story = operator, story()
        self.chance = random.Random(0)
        self.secrets: dict[str, str] = {}
        self.agents: dict[str, Actor] = {}
        self.known: list[str] = []
        self.written: dict[str, UUID] = {}
        self.order = 4100

    def open(self) -> None:
        operator = self.operator
        with tenant_transaction(operator.tenant.id):
            if memory_access.memories(operator).exists():
                raise Conflict(
                    f"The tenant '{operator.tenant.slug}' holds memories. Name a new or empty one."
                )
            for name in self.story.agents:
                agent = access.agents(operator).filter(name=name).first()
                agent = agent or agents.create_agent(
                    name, groups=[self.story.group], actor=operator
                )
                options = keys.KeyOptions(name="Demo")
                self.secrets[name] = keys.issue_key(agent, options, actor=operator).secret
        self.present_keys()
        for name, reader in self.story.lets_read.items():
            agent_actor = self.agents[name]
            space = access.space_for(agent_actor, Scope.PRIVATE, None, Permission.SHARE)
            grants.set_grant(space, reader, [Permission.READ], actor=agent_actor)
        writer = self.agents[self.story.agents[0]]
        for text in self.story.knowledge:
            remember.remember(
                NewMemory(content=text, scope=Scope.SHARED, pinned=True), actor=writer
            )
        document = NewDocument(name="Support handbook.md", scope=Scope.SHARED)
        documents.store(documents.prepare(document, handbook(), actor=writer), actor=writer)
        finish_pending_work(operator.tenant.id)

    def present_keys(self) -> None:
        self.agents = {
            name: authentication.actor_for_key(key) for name, key in self.secrets.items()
        }

    def work(self, day: int) -> None:
        self.catch_up()
        is_busy = day < _BUSY_DAYS
        if is_busy:
            self.present_keys()
        chats = [chat for chat in self.story.chats if chat.day == day]
        if self.known and self.chance.random() < _ERRAND_CHANCE[is_busy]:
            chats.append(self.errand(day))
        notes = [note for note in self.story.notes if note.day == day]
        for chat in chats:
            self.talk(chat)
        for note in notes:
            self.write_down(note)
        if chats or notes:
            finish_pending_work(self.operator.tenant.id)
        with clock.frozen_at(clock.now() + _AFTER_THE_CHATS):
            for _ in range(self.chance.randint(0, _MOST_SEARCHES[is_busy])):
                self.look_up()
            if is_busy and day % _DAYS_BETWEEN_REFLECTIONS == 1:
                runs.run_now(RunKind.REFLECT, actor=self.operator)

    def catch_up(self) -> None:
        """Run what has fallen due, such as the episode of a conversation that has paused."""
        while job_runner.run_next(self.operator.tenant.id):
            pass

    def errand(self, day: int) -> Chat:
        self.order += self.chance.randint(1, 9)
        turns = self.chance.choice(self.story.errands)
        return Chat(
            day=day,
            customer=self.chance.choice(self.known),
            agent=self.chance.choice(self.story.agents),
            turns=[turn.replace("ORDER", str(self.order)) for turn in turns],
        )

    def talk(self, chat: Chat) -> None:
        if chat.customer not in self.known:
            self.known.append(chat.customer)
        name, agent = self.story.customers[chat.customer].name, self.agents[chat.agent]
        # As an agent does before it replies, so that each reply has a search to explain it.
        self.ask(chat.turns[0], chat.customer, agent)
        turns = [
            NewMessage(role=Role.ASSISTANT, content=text)
            if number % 2
            else NewMessage(role=Role.USER, content=text, name=name)
            for number, text in enumerate(chat.turns)
        ]
        new = NewMessages(
            session_id=f"{chat.agent}-{clock.now().date()}",
            user_id=chat.customer,
            scope=Scope.SHARED,
            messages=turns,
        )
        metering.count(agent.tenant, "requests")
        messages.store(messages.prepare(new, actor=agent), actor=agent)

    def write_down(self, note: Note) -> None:
        writer = self.agents[note.agent]
        if note.rewrites:
            changes = MemoryChanges(content=note.text)
            memory = edit.edit_memory(self.written[note.rewrites], changes, actor=writer).memory
        else:
            scope = Scope.PRIVATE if note.private else Scope.SHARED
            new = NewMemory(content=note.text, user_id=note.customer, scope=scope)
            memory = remember.remember(new, actor=writer).memory
        self.written[note.text] = memory.id
        for name in note.confirmed_by:
            consensus.vote(memory.id, confirms=True, actor=self.agents[name])
        if note.disputed_by:
            disputer = self.agents[note.disputed_by]
            consensus.vote(memory.id, confirms=False, note=note.why, actor=disputer)
        if note.wrong_for:
            agent = self.agents[self.story.agents[0]]
            recall_id = self.ask(note.wrong_for, note.customer, agent).recall_id
            give_feedback(
                NewFeedback(recall_id=recall_id, verdict=Verdict.WRONG, note=note.why), actor=agent
            )

    def look_up(self) -> None:
        customer = self.chance.choice(self.known)
        agent = self.agents[self.chance.choice(self.story.agents)]
        question = self.chance.choice(self.story.customers[customer].questions)
        found = self.ask(question, customer, agent)
        if found.results and self.chance.random() < _HELPFUL_CHANCE:
            helpful = NewFeedback(
                recall_id=found.recall_id, verdict=Verdict.HELPFUL, memory_id=found.results[0].id
            )
            give_feedback(helpful, actor=agent)

    def ask(self, question: str, customer: str, agent: Actor) -> Found:
        metering.count(agent.tenant, "requests")
        metering.count(agent.tenant, "searches")
        return search(SearchRequest(query=question, user_id=customer, top_k=5), actor=agent)
