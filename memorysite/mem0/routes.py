"""The routes that Mem0's clients call."""

from collections.abc import Sequence
from typing import Literal

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel
from pydantic_core import to_json

from memories.actions import delete, messages
from memories.models import Role
from memorysite.mem0 import inputs, reading, searching, unsupported, writing
from memorysite.mem0.shapes import Added, Item, Scored
from memorysite.mem0.writing import memory_id_of
from tenants.actions import erasure
from tenants.api.auth import Request
from tenants.api.responses import write_once
from tenants.api.routing import ServiceRouter
from tenants.errors import Invalid
from tenants.idempotency import Answer
from tenants.models import Permission, SubjectKind

router = ServiceRouter()


def _respond(body: object) -> HttpResponse:
    return HttpResponse(to_json(body), "application/json")


def _chosen(fields: list[str] | None, shape: type[BaseModel]) -> set[str] | None:
    for number, name in enumerate(fields or ()):
        if name not in shape.model_fields:
            known = ", ".join(shape.model_fields)
            raise Invalid(f"Is not supported. Use one of: {known}.", field=f"fields.{number}")
    return {"id", *fields} if fields else None


def _page(
    request: Request, results: Sequence[object], count: int, *, page: int, size: int
) -> HttpResponse:
    def link(number: int) -> str:
        query = request.GET.copy()
        query["page"] = str(number)
        return request.build_absolute_uri(f"?{query.urlencode()}")

    following = link(page + 1) if page * size < count else None
    previous = link(page - 1) if page > 1 else None
    return _respond({"count": count, "next": following, "previous": previous, "results": results})


def _deleted(count: int) -> HttpResponse:
    return _respond({"message": f"Memories deleted successfully: {count}.", "deleted": count})


@router.get("/v1/ping/")
def ping(request: Request) -> HttpResponse:
    """The client will not start without an organisation and a project. The tenant is both."""
    tenant = request.auth.tenant
    return _respond(
        {"status": "ok", "org_id": tenant.id, "project_id": tenant.id, "user_email": None}
    )


@router.post("/v3/memories/add/")
def add(request: Request, body: inputs.Addition) -> HttpResponse:
    prepared = writing.prepare(body, actor=request.auth)

    def write() -> Answer:
        stored = messages.store(prepared, actor=request.auth)
        results = [
            Added(id=memory_id, memory=said.content)
            for memory_id, said in zip(stored.ids, prepared.messages, strict=True)
            if said.role in (Role.USER, Role.ASSISTANT)
        ]
        out = {"results": results, "status": "SUCCEEDED", "job_id": stored.job_id}
        return Answer(200, to_json(out).decode(), [stored.subject_id] if stored.subject_id else [])

    return write_once(request, write)


@router.post("/v3/memories/search/")
def search(request: Request, body: inputs.Search) -> HttpResponse:
    fields = _chosen(body.fields, Scored)
    found, degraded = searching.find(body, actor=request.auth)
    results = [each.model_dump(include=fields) for each in found]
    return _respond({"results": results, "degraded": degraded})


@router.post("/v3/memories/")
def get_all(request: Request, body: inputs.Listing, paging: Query[inputs.Paging]) -> HttpResponse:
    fields = _chosen(body.fields, Item)
    items, count = reading.get_all(body, paging, actor=request.auth)
    results = [each.model_dump(include=fields) for each in items]
    return _page(request, results, count, page=paging.page, size=paging.page_size)


@router.delete("/v1/memories/")
def delete_all(request: Request, ids: Query[inputs.Sweep]) -> HttpResponse:
    if request.body:
        raise Invalid("Is not read here, so nothing was deleted. Use the query.", field="body")
    return _deleted(writing.delete_all(ids.model_dump(exclude_none=True), actor=request.auth))


@router.get("/v1/memories/{memory_id}/")
def get(request: Request, memory_id: str) -> HttpResponse:
    return _respond(reading.get(memory_id_of(memory_id, Permission.READ), actor=request.auth))


@router.put("/v1/memories/{memory_id}/")
def update(request: Request, memory_id: str, body: inputs.Update) -> HttpResponse:
    item = writing.update(memory_id, body, actor=request.auth)
    return _respond({**dict(item), "text": item.memory})


@router.delete("/v1/memories/{memory_id}/")
def delete_one(request: Request, memory_id: str, options: Query[inputs.Deletion]) -> HttpResponse:
    delete.delete_memory(memory_id_of(memory_id, Permission.DELETE), actor=request.auth)
    return _respond({"message": "Memory deleted successfully."})


@router.get("/v1/memories/{memory_id}/history/")
def history(request: Request, memory_id: str) -> HttpResponse:
    return _respond(reading.history(memory_id_of(memory_id, Permission.READ), actor=request.auth))


@router.put("/v1/batch/")
def batch_update(request: Request, body: inputs.BatchUpdate) -> HttpResponse:
    writing.update_each(body.memories, actor=request.auth)
    return _respond({"message": f"Memories updated successfully: {len(body.memories)}."})


@router.delete("/v1/batch/")
def batch_delete(request: Request, body: inputs.BatchDeletion) -> HttpResponse:
    ids = [each.memory_id for each in body.memories]
    return _deleted(writing.delete_each(ids, actor=request.auth))


@router.get("/v1/entities/")
def users(request: Request, paging: Query[inputs.EntityPaging]) -> HttpResponse:
    entities, count = reading.entities(paging.page, actor=request.auth)
    return _page(request, entities, count, page=paging.page, size=reading.ENTITIES_PER_PAGE)


@router.delete("/v2/entities/{kind}/{text:name}/")
def delete_users(
    request: Request, kind: Literal["user", "agent", "app", "run"], name: inputs.Id
) -> HttpResponse:
    """A user is erased, as by /v1. Anything else is `delete_all`."""
    if kind != "user":
        return _deleted(writing.delete_all({f"{kind}_id": name}, actor=request.auth))
    job = erasure.erase_subject(SubjectKind.USER, name, actor=request.auth)
    return _respond({"message": "Entity deleted successfully.", "job_id": job.id})


@router.get("/v2/entities/{kind}/{text:name}/")
def get_profile(request: Request, kind: str, name: str) -> HttpResponse:
    """Its path is that of an entity whose name ends in "/profile"."""
    return unsupported.refuse(request, "v2/profiles/")
