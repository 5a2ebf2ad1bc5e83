"""The job that gives vectors to what was stored without them."""

from uuid import UUID

from django.db.models import QuerySet

from memories import embedders, index
from memories.encoding import Encoded, add_vectors
from memories.models import Memory, SearchRow
from memories.text import analyse
from tenants import authentication, jobs
from tenants.actors import Actor
from tenants.errors import Unavailable
from tenants.models import Job
from tenants.rls import tenant_transaction

_BATCH = 64


def _unembedded(tenant_id: UUID) -> QuerySet[SearchRow]:
    return SearchRow.objects.filter(tenant=tenant_id, embedding=None)


def request_if_needed(tenant_id: UUID) -> None:
    """Start again after an outage that outlasted a job's attempts."""
    with tenant_transaction(tenant_id):
        if _unembedded(tenant_id).exists():
            index.request_vectors(authentication.system(tenant_id))


def run(job: Job, actor: Actor) -> jobs.Payload:
    # Smaller, random batches on each attempt: one text that a provider refuses blocks no other.
    size = max(_BATCH // 4 ** (job.attempts - 1), 1)
    waiting = Memory.objects.filter(id__in=_unembedded(actor.tenant.id).values("memory"))
    count = 0
    try:
        embedders.fetch(actor.tenant.embedder)
        while True:
            with tenant_transaction(actor.tenant.id):
                texts = dict(waiting.order_by("?").values_list("id", "content")[:size])
            if not texts:
                return {"embedded": count}
            count += _embed(texts, actor)
    except embedders.EmbedderUnavailable as reason:
        raise Unavailable(str(reason)) from None


def _embed(texts: dict[UUID, str], actor: Actor) -> int:
    encoded = {memory_id: Encoded(analyse(text)) for memory_id, text in texts.items()}
    add_vectors(actor.tenant.embedder, list(encoded.values()))
    with tenant_transaction(actor.tenant.id):
        locked = Memory.objects.filter(id__in=texts).order_by("id").select_for_update(no_key=True)
        unchanged = [memory for memory in locked if memory.content == texts[memory.id]]
        index.replace(actor, [(memory, encoded[memory.id]) for memory in unchanged])
    return len(unchanged)
