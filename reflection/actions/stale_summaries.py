"""A consolidated summary stands only as long as every one of its sources does."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from graph.models import Association
from memories.actions import delete
from memories.models import Kind, Memory, MemorySource, Role
from reflection.access.consolidation import live
from reflection.models.consolidation import Consolidation, Ending
from tenants.actors import Actor
from tenants.rls import tenant_transaction

_AT_ONCE = 100


def may_be_summarised(prefix: str = "") -> Q:
    def having(**conditions: object) -> Q:
        return Q(**{f"{prefix}{name}": value for name, value in conditions.items()})

    return (
        live(prefix)
        & having(outdated=False, disputed_in=[], extract=True)
        & ~having(kind__in=[Kind.SUMMARY, Kind.EPISODE])
        & ~having(role=Role.SYSTEM)
    )


def withdraw(actor: Actor) -> bool:
    """Those with a source that has been superseded, merged or disputed. Says if there were any."""
    stale = Consolidation.objects.filter(
        Exists(_unfit_sources()), tenant=actor.tenant.id, summary__isnull=False
    )
    with tenant_transaction(actor.tenant.id):
        rows = list(stale[:_AT_ONCE])
        _look_again(rows)
        end(rows, Ending.SOURCE_CHANGED, actor)
    return bool(rows)


def end(rows: Sequence[Consolidation], ending: Ending, actor: Actor) -> None:
    if not rows:
        return
    ended = Consolidation.objects.filter(id__in=[row.id for row in rows])
    # It was a good summary, and may be made again if the same cluster comes back.
    ended.update(ending=ending, signature="")
    summary_ids = [row.summary_id for row in rows if row.summary_id]
    delete.destroy(summary_ids, "memory.withdrawn", actor=actor)


def on_withdrawn(memories: Sequence[Memory], actor: Actor) -> None:
    """A source takes its summary with it by itself. What is left may still be a cluster."""
    ids = [memory.id for memory in memories]
    rows = list(
        _about(memories, actor).filter(Q(source_ids__overlap=ids) | Q(summary__in=ids, ending=""))
    )
    if not rows:
        return
    _look_again(rows)
    ours = Consolidation.objects.filter(id__in=[row.id for row in rows])
    ending = ours.filter(summary__in=ids)
    ending.filter(Exists(_unfit_sources())).update(
        ending=Ending.SOURCE_CHANGED, signature="", summary=None
    )
    ending.update(ending=Ending.DELETED, summary=None)
    ours.filter(source_ids__overlap=ids).delete()


def _unfit_sources() -> QuerySet[MemorySource]:
    return MemorySource.objects.filter(~may_be_summarised("source__"), memory=OuterRef("summary"))


def _about(memories: Sequence[Memory], actor: Actor) -> QuerySet[Consolidation]:
    subject_ids = {memory.subject_id for memory in memories}
    about = Q(subject__in=subject_ids - {None})
    if None in subject_ids:
        about |= Q(subject=None)
    return Consolidation.objects.filter(about, tenant=actor.tenant.id)


def _look_again(rows: Sequence[Consolidation]) -> None:
    sources = {each for row in rows for each in row.source_ids}
    edges = Association.objects.filter(Q(first__in=sources) | Q(second__in=sources))
    edges.filter(potentiated=True).update(clustered_at=None)
