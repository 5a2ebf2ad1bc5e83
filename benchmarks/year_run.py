"""Living through a plan in a tenant of its own, by the product's actions. Needs Django set up."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Sum

from benchmarks import year_models
from benchmarks.figures import CUTOFF, turn_recall
from benchmarks.locomo import Conversation, Question, Session
from benchmarks.year_figures import ARMS, LONG_ARMS, Cluster, Figures
from benchmarks.year_plan import Asking, Event, Fact, Plan, Reflection, Rewrite, plan
from memories import access
from memories.actions import messages, remember
from memories.context import ContextRequest, build_context
from memories.extraction.contract import Turn
from memories.inputs import NewMemory, NewMessage, NewMessages
from memories.models import Kind, Memory, Role, State
from memories.models.memory import STATEMENT_KINDS
from memories.search import SearchRequest, search
from memories.search.service import SearchResult
from memorysite.onboarding import found_tenant
from reflection.actions import runs
from reflection.actions.feedback import NewFeedback, give_feedback
from reflection.actions.policy import Settings, change_policy
from reflection.models import Consolidation, RunKind, Verdict
from reflection.reports import Counts
from tenants import authentication, clock, job_runner, limits, sql
from tenants.models import Job
from tenants.rls import tenant_transaction

_USER = "user"
# Context is built for this many of the most asked questions, where summaries have a chance.
_CONTEXTS = 20
# An event that is told again on another day is another event.
_LASTING_KINDS = (Kind.FACT, Kind.EVERGREEN)
_SIZES = """
    SELECT count(*), coalesce(sum(pg_column_size(t.*)), 0)
        + (SELECT coalesce(sum(octet_length(content)), 0) FROM memories_memory)
    FROM memories_searchrow AS t
"""


def simulate(conversation: Conversation, arm: str, seed: int) -> list[Figures]:
    """The figures after the year, and for some arms after the later years too."""
    facts = {session.id: list(_facts_of(session)) for session in conversation.sessions}
    life = Life(plan(conversation, facts, seed), ARMS[arm])
    periods = [life.plan.year, life.plan.later_years] if arm in LONG_ARMS else [life.plan.year]
    return [life.measure(life.live(events)) for events in periods]


def _facts_of(session: Session) -> Iterator[Fact]:
    turns = [
        Turn("user", turn.speaker, turn.content, session.occurred_at) for turn in session.turns
    ]
    for statement in year_models.remembering().extract(turns).statements:
        if statement.kind in _LASTING_KINDS:
            yield Fact(statement.text, statement.kind, session.turns[statement.sources[-1]].id)


class Life:
    def __init__(self, plan: Plan, switched_off: Sequence[str]) -> None:
        self.plan = plan
        # A fact that is returned by itself stands for the turn that it was first drawn from.
        self.turn_of: dict[UUID, str] = {}
        self.planted: list[tuple[str, UUID, UUID]] = []
        self.done: Counter[str] = Counter()
        self.redundancy = 0.0
        with clock.frozen_at(plan.year[0][0]):
            founded = found_tenant(f"year-{uuid4().hex}")
            self.operator, self.agent = founded.operator, authentication.actor_for_key(founded.key)
            policy = Settings.model_validate(dict.fromkeys(switched_off, False))
            change_policy(policy, actor=self.operator)
        self.tenant_id = self.operator.tenant.id

    def live(self, events: Sequence[Event]) -> datetime:
        for moment, event in events:
            with clock.frozen_at(moment):
                match event:
                    case Session():
                        self._store(event)
                    case Asking():
                        self._ask(event)
                    case Rewrite():
                        self._write_again(event)
                    case Reflection():
                        self._reflect()
        return events[-1][0]

    def _run_jobs(self) -> None:
        while job_runner.run_next(self.tenant_id):
            pass
        with tenant_transaction(self.tenant_id):
            if failed := Job.objects.exclude(error="").first():
                raise RuntimeError(f"A job ({failed.kind}) failed: {failed.error}")

    def _store(self, session: Session) -> None:
        turns = [
            NewMessage(
                role=Role.USER, name=t.speaker, content=t.content, occurred_at=session.occurred_at
            )
            for t in session.turns
        ]
        new = NewMessages(user_id=_USER, session_id=session.id, messages=turns)
        stored = messages.store(messages.prepare(new, actor=self.agent), actor=self.agent)
        self.turn_of.update(zip(stored.ids, (turn.id for turn in session.turns), strict=True))
        self._run_jobs()

    def _write_again(self, rewrite: Rewrite) -> None:
        fact = rewrite.fact
        with tenant_transaction(self.tenant_id):
            said = Memory.objects.filter(tenant=self.tenant_id, content=fact.text, kind=fact.kind)
            original = said.order_by("id").values_list("id", flat=True).first()
        new = NewMemory(user_id=_USER, content=rewrite.text, kind=Kind(fact.kind))
        written = remember.remember(new, actor=self.agent).memory.id
        self.turn_of.setdefault(written, fact.turn_id)
        if original:
            self.turn_of.setdefault(original, fact.turn_id)
            self.planted.append((rewrite.rule, original, written))

    def _ask(self, asking: Asking) -> None:
        """Feedback is truthful: it praises the evidence, or finds no help in the first result."""
        found = search(self._request(asking.question, learn=True), actor=self.agent)
        if asking.with_feedback and found.results:
            helped = [r.id for r in found.results if self._turn(r) in asking.question.evidence]
            feedback = NewFeedback(
                recall_id=found.recall_id,
                verdict=Verdict.HELPFUL if helped else Verdict.UNHELPFUL,
                memory_ids=helped or [found.results[0].id],
            )
            give_feedback(feedback, actor=self.agent)

    def _reflect(self) -> None:
        self._run_jobs()
        report = runs.run_now(RunKind.REFLECT, actor=self.operator).report
        self.done.update({name: report[name] for name in Counts.model_fields})
        self.redundancy = report["redundancy"]

    def _request(self, question: Question, *, learn: bool) -> SearchRequest:
        return SearchRequest(user_id=_USER, query=question.text, top_k=CUTOFF, learn=learn)

    def _turn(self, result: SearchResult) -> str:
        sources = result.source_ids[-1:] if result.kind in STATEMENT_KINDS else []
        return next((self.turn_of[key] for key in (result.id, *sources) if key in self.turn_of), "")

    def recall(self, question: Question) -> float:
        results = search(self._request(question, learn=False), actor=self.agent).results
        return turn_recall([self._turn(result) for result in results], question.evidence)

    def _context_tokens(self, question: Question) -> int:
        """With room to spare, or a saving would only be filled with something else."""
        request = ContextRequest(
            user_id=_USER, query=question.text, max_tokens=limits.CONTEXT_TOKENS, learn=False
        )
        return build_context(request, actor=self.agent).tokens

    def measure(self, moment: datetime) -> Figures:
        """In a transaction that is rolled back, so that no question asked here is on record."""
        with clock.frozen_at(moment), tenant_transaction(self.tenant_id):
            figures = self._figures()
            transaction.set_rollback(True)
        return figures

    def _figures(self) -> Figures:
        memories = access.memories(self.agent)
        live = access.holding(memories, None).filter(kind__in=STATEMENT_KINDS)
        live_ids = set(live.values_list("id", flat=True))
        successor = dict(memories.exclude(superseded_by=None).values_list("id", "superseded_by"))
        pairs = [
            (rule, {_latest(original, successor), _latest(written, successor)})
            for rule, original, written in self.planted
        ]
        left = [(rule, pair) for rule, pair in pairs if len(pair & live_ids) == 2]
        [(rows, size)] = sql.rows(_SIZES, [])
        tokens = memories.exclude(state=State.CLEARED).aggregate(all=Sum("tokens"))["all"]
        clusters = Consolidation.objects.values_list("accepted", "rpr", "irs", "ter")
        return Figures(
            asked=[self.recall(question) for question in self.plan.asked],
            unasked=[self.recall(question) for question in self.plan.unasked],
            context_tokens=[self._context_tokens(each) for each in self.plan.asked[:_CONTEXTS]],
            states=Counter(memories.values_list("state", flat=True)),
            stored=Counter(rows=rows, bytes=int(size), tokens=tokens),
            live_facts=len(live_ids),
            redundancy=self.redundancy,
            planted=Counter(rule for rule, _ in pairs),
            left=Counter(rule for rule, _ in left),
            doubled=len({key for _, pair in left for key in pair}),
            clusters=[Cluster(*row) for row in clusters],
            done=self.done.copy(),
        )


def _latest(memory_id: UUID, successor: Mapping[UUID, UUID]) -> UUID:
    while later := successor.get(memory_id):
        memory_id = later
    return memory_id
