"""Making the graph say what memories now say. Settings name the two handlers here."""

from collections.abc import Collection, Sequence
from uuid import UUID

from graph.actions import adjudicate, regroup, sources, suggest, supports, ties
from graph.actions.decisions import Decided
from graph.actions.locks import lock_subjects
from graph.actions.register import Register
from graph.actions.sources import Source
from graph.models import Mention, Name, Support, Verdict
from memories.models import Memory
from tenants.actors import Actor
from tenants.rls import tenant_transaction

# How many memories one transaction takes, and so how long an edit may wait for the lock.
_BATCH = 200


def on_analysed(memory_ids: Sequence[UUID], actor: Actor) -> None:
    """Call it outside any transaction: new names are embedded, and may be put to a model."""
    with_new_names = set()
    for start in range(0, len(memory_ids), _BATCH):
        batch = memory_ids[start : start + _BATCH]
        with tenant_transaction(actor.tenant.id):
            new_names = reconcile(batch, sources.load(batch, _lock(batch, actor)), actor)
        with_new_names |= {name.subgraph_id for name in new_names if name.sketch is None}
    if with_new_names:
        adjudicate.ask_model(suggest.compare_new_names(with_new_names, actor=actor), actor=actor)


def on_withdrawn(memory_ids: Collection[UUID], actor: Actor) -> None:
    """Call it in the transaction that deletes the memories, moves them or changes their text."""
    _lock(memory_ids, actor)
    if Mention.objects.filter(memory__in=memory_ids).exists():
        reconcile(memory_ids, [], actor)


def _lock(memory_ids: Collection[UUID], actor: Actor) -> set[UUID | None]:
    memories = Memory.objects.filter(id__in=memory_ids)
    return lock_subjects(memories.values_list("subject", flat=True).distinct(), actor)


def reconcile(memory_ids: Collection[UUID], present: Sequence[Source], actor: Actor) -> list[Name]:
    """Leave of these memories only what `present` holds, and give the names that are new."""
    decided = sources.decisions_on(present)
    register = Register(present, decided)
    mentions: set[tuple[UUID, UUID]] = set()
    drafts = []
    for source in present:
        names = {
            folded: name
            for folded, naming in source.reading.names.items()
            if (name := register.name(source, naming))
        }
        aliases = [
            register.alias(names[folded], naming)
            for (folded, _), naming in source.reading.aliases.items()
            if folded in names
        ]
        mentions |= {(name.id, source.memory_id) for name in (*names.values(), *aliases) if name}
        drafts += _supports(source, names, decided)
    register.save()
    supports.replace(memory_ids, drafts)
    lost_aliases = regroup.prune_names(_replace_mentions(memory_ids, mentions, actor))
    ties.settle(register.aliased_forms() | lost_aliases)
    return register.new_names


def _supports(source: Source, names: dict[str, Name], decided: Decided) -> list[Support]:
    drafts = []
    for claim in source.reading.claims:
        decision = decided.get(source.about_claim(claim))
        is_deleted = decision is not None and decision.verdict == Verdict.DELETED
        if claim.subject in names and claim.object in names and not is_deleted:
            ends = names[claim.subject], names[claim.object]
            changes = decision.changes if decision else {}
            drafts.append(supports.draft(source.memory_id, claim, *ends, changes))
    return drafts


def _replace_mentions(
    memory_ids: Collection[UUID], wanted: set[tuple[UUID, UUID]], actor: Actor
) -> set[UUID]:
    """Gives the names that lost a mention."""
    rows = Mention.objects.filter(memory__in=memory_ids).values_list("id", "name", "memory")
    stored = {(name_id, memory_id): each for each, name_id, memory_id in rows}
    Mention.objects.bulk_create(
        Mention(tenant_id=actor.tenant.id, name_id=name_id, memory_id=memory_id)
        for name_id, memory_id in wanted - stored.keys()
    )
    stale = stored.keys() - wanted
    if stale:
        Mention.objects.filter(id__in=[stored[each] for each in stale]).delete()
    return {name_id for name_id, _ in stale}
