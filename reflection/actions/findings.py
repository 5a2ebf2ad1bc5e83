"""Setting one batch of due statements against their candidates, and acting on what is found."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from uuid import UUID

from django.db.models import QuerySet

from memories.access import unexpired
from memories.models import Memory, State
from memories.models.memory import STATEMENT_KINDS
from reflection.actions import candidates, claims, history, marks, supersede, tally, validity
from reflection.actions.candidates import Circle
from reflection.actions.claims import Finding
from reflection.actions.near_duplicates import are_alike
from reflection.models import ConflictKind, Outcome, Question
from reflection.rules import Bearing
from tenants import clock
from tenants.access import not_being_erased
from tenants.actors import Actor

# How many statements one transaction takes, and so how long an edit may wait for the lock.
_BATCH = 100
# A model is asked about each statement's nearest few undecided pairs, which bounds its cost.
_QUESTIONS_EACH = 3


@dataclass
class Compared:
    taken: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    # Made here, for a text that was said both before a change and after it.
    new_memory_ids: list[UUID] = field(default_factory=list)

    @property
    def leaves_more(self) -> bool:
        return self.taken == _BATCH or bool(self.new_memory_ids)


def statements(actor: Actor) -> QuerySet[Memory]:
    return Memory.objects.filter(
        tenant=actor.tenant.id, kind__in=STATEMENT_KINDS, analysed_at__isnull=False
    )


def due(actor: Actor) -> QuerySet[Memory]:
    return statements(actor).filter(not_being_erased(), compared_at=None)


def compare_batch(subject_id: UUID | None, *, has_model: bool, actor: Actor) -> Compared:
    """With the subject locked."""
    waiting = due(actor).filter(subject=subject_id).select_for_update(of=["self"], no_key=True)
    taken = list(waiting[:_BATCH])
    result = Compared(len(taken))
    if not taken:
        return result
    Memory.objects.filter(id__in=[memory.id for memory in taken]).update(compared_at=clock.now())
    # One that was said again has a new message behind it, which lacks its marks.
    marks.refresh([each.id for each in taken if each.disputed_in or each.valid_to], actor=actor)

    circles: dict[Circle, list[Memory]] = {}
    for memory in filter(is_comparable, taken):
        circles.setdefault(Circle.of(memory), []).append(memory)
    for circle, batch in circles.items():
        result.counts["checked"] += len(batch)
        _act_on(list(_findings(batch, circle, actor)), result, has_model, actor)
    tally.add(actor, **result.counts)
    return result


def is_comparable(memory: Memory) -> bool:
    is_expired = memory.expires_at is not None and memory.expires_at <= clock.now()
    return validity.ever_held(memory) and memory.state != State.CLEARED and not is_expired


def _findings(batch: Sequence[Memory], circle: Circle, actor: Actor) -> Iterator[Finding]:
    known = {memory.id: memory for memory in batch}
    reader = claims.Reader(batch)
    found = candidates.find(batch, {each.id: reader.keys(each) for each in batch}, circle, actor)
    wanted = {other for others in found.values() for other in others} - known.keys()
    for other in statements(actor).filter(unexpired(), id__in=wanted).defer("metadata", "tags"):
        if is_comparable(other) and Circle.of(other) == circle:
            known[other.id] = other

    reader = claims.Reader(known.values())
    seen = set()
    for memory in batch:
        questions = 0
        for other in (known[each] for each in found[memory.id] if each in known):
            earlier, later = sorted((memory, other), key=claims.order)
            was_over = earlier.valid_to is not None and earlier.valid_to <= later.valid_from
            if was_over or (earlier.id, later.id) in seen:
                continue
            seen.add((earlier.id, later.id))
            finding = reader.judge(earlier, later)
            if finding.verdict.bearing == Bearing.UNDECIDED:
                questions += 1
                if questions <= _QUESTIONS_EACH:
                    yield finding
            elif finding.verdict.bearing != Bearing.COMPATIBLE:
                yield finding


def _act_on(findings: list[Finding], result: Compared, has_model: bool, actor: Actor) -> None:
    """Changes come first, in the order in which they happened, since they settle other pairs."""
    findings.sort(key=lambda each: (claims.order(each.later), claims.order(each.earlier)))
    split: set[UUID] = set()
    doubts = []
    for each in findings:
        if each.verdict.bearing != Bearing.CHANGE or supersede.obstacle(each.earlier, each.later):
            doubts.append(each)
        # What was split has moved in time, and is due again.
        elif split.isdisjoint({each.earlier.id, each.later.id}) and (
            conflict := supersede.supersede(each.earlier, each.later, each.verdict, actor=actor)
        ):
            result.counts["superseded"] += 1
            if conflict.earlier_id != each.earlier.id:
                split.add(each.earlier.id)
                result.new_memory_ids.append(conflict.earlier_id)

    doubts = [each for each in doubts if split.isdisjoint({each.earlier.id, each.later.id})]
    undecided = [each for each in doubts if each.verdict.bearing == Bearing.UNDECIDED]
    result.counts["flagged"] += flag(
        [each for each in doubts if each.verdict.bearing != Bearing.UNDECIDED], actor=actor
    )
    Question.objects.bulk_create(
        (
            Question(
                tenant_id=actor.tenant.id,
                subject_id=each.earlier.subject_id,
                earlier=each.earlier,
                later=each.later,
            )
            for each in undecided
            if has_model and validity.clash(each.earlier, each.later)
        ),
        ignore_conflicts=True,
    )


def _kept_together(memory_ids: Collection[UUID]) -> Callable[[Memory, Memory], bool]:
    """A test of whether a pair only rewords one that a person has allowed to stand."""
    decided = marks.involving(memory_ids).filter(outcome=Outcome.KEEP_BOTH)
    pairs = [(c.earlier, c.later) for c in decided.select_related("earlier", "later") if c.later]
    ended = {side.id for pair in pairs for side in pair if not validity.holds(side)}
    ended -= marks.merged(ended)
    standing = [pair for pair in pairs if ended.isdisjoint(side.id for side in pair)]

    @cache
    def says(kept: Memory, other: Memory) -> bool:
        return kept.id == other.id or are_alike(kept, other)

    return lambda one, other: any(
        (says(first, one) and says(second, other)) or (says(first, other) and says(second, one))
        for first, second in standing
    )


def flag(findings: Sequence[Finding], *, actor: Actor) -> int:
    """With the subject locked, leave to a person the pairs that are new and still clash."""
    sides = marks.locked({side.id for each in findings for side in (each.earlier, each.later)})
    raised = set(map(frozenset, marks.involving(sides).values_list("earlier", "later")))
    were_both_kept = _kept_together(sides)
    flagged = []
    for finding in findings:
        earlier, later, verdict = (
            sides[finding.earlier.id],
            sides[finding.later.id],
            finding.verdict,
        )
        pair = frozenset((earlier.id, later.id))
        if pair in raised or not validity.clash(earlier, later) or were_both_kept(earlier, later):
            continue
        raised.add(pair)
        flagged.append(pair)
        obstacle = supersede.obstacle(earlier, later) if verdict.bearing == Bearing.CHANGE else None
        suggested = Outcome(verdict.advice.value)
        if suggested == Outcome.KEEP_LATER and earlier.last_said_at > later.last_said_at:
            suggested = Outcome.KEEP_EARLIER
        history.begin(
            earlier,
            later,
            ConflictKind.CONTRADICTION,
            rule=verdict.rule,
            reason=" ".join(filter(None, [verdict.reason, obstacle])),
            suggested=suggested,
            actor=actor,
        )
    marks.refresh({side for pair in flagged for side in pair}, actor=actor)
    return len(flagged)
