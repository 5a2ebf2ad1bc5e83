from datetime import datetime
from typing import Annotated

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from tenants import access, limits
from tenants.access import SubjectName
from tenants.actions import erasure, subjects
from tenants.actors import Actor
from tenants.api.auth import Request
from tenants.api.jobs import JobStarted
from tenants.api.paging import Page, PageQuery, paginate
from tenants.api.responses import answer, respond, write_once
from tenants.api.routing import WRITES_ONCE, ServiceRouter
from tenants.idempotency import Answer
from tenants.inputs import Identifier, Input
from tenants.models import Capability, Subject, SubjectKind, UserGroupMember
from tenants.rls import tenant_transaction

router = ServiceRouter(tags=["users"])

UserIds = Annotated[list[Identifier], Field(max_length=limits.BATCH)]


class NewUser(Input):
    user_id: Identifier


class UserOut(BaseModel):
    user_id: str
    user_groups: list[str]
    created_at: datetime


class NewUserGroup(Input):
    name: Identifier
    members: UserIds = []


class MemberChanges(Input):
    add: UserIds = []
    remove: UserIds = []


class UserGroupOut(BaseModel):
    name: str
    members: list[str]
    created_at: datetime


def _users(actor: Actor) -> QuerySet[Subject]:
    links = Prefetch("memberships", UserGroupMember.objects.select_related("group"))
    return access.subjects(actor, SubjectKind.USER).prefetch_related(links)


def _user_out(user: Subject) -> UserOut:
    groups = sorted(str(link.group) for link in user.memberships.all())
    return UserOut(user_id=str(user), user_groups=groups, created_at=user.created_at)


def _groups(actor: Actor) -> QuerySet[Subject]:
    access.require_unpinned(actor)
    links = Prefetch("members", UserGroupMember.objects.select_related("user"))
    return access.subjects(actor, SubjectKind.GROUP).prefetch_related(links)


def _group_out(group: Subject) -> UserGroupOut:
    members = sorted(str(link.user) for link in group.members.all())
    return UserGroupOut(name=str(group), members=members, created_at=group.created_at)


@router.get("/users", response=Page[UserOut])
def list_users(request: Request, query: Query[PageQuery]) -> HttpResponse:
    """The tenant's end users, newest first."""
    access.require(request.auth, Capability.READ)
    with tenant_transaction(request.auth.tenant.id):
        return respond(paginate(_users(request.auth), query, _user_out))


@router.post("/users", response={200: UserOut, 201: UserOut}, openapi_extra=WRITES_ONCE)
def create_user(request: Request, body: NewUser) -> HttpResponse:
    """Make an end user. The first write that names one does so too."""
    actor = request.auth
    access.require(actor, Capability.READ)

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            named = SubjectName(SubjectKind.USER, body.user_id)
            user, is_new = subjects.create_subject(named, actor=actor)
            user = _users(actor).get(id=user.id)
        about = [user.id, *(link.group_id for link in user.memberships.all())]
        return answer(_user_out(user), 201 if is_new else 200, about=about)

    return write_once(request, write)


@router.get("/users/{text:user_id}", response=UserOut)
def get_user(request: Request, user_id: Identifier) -> HttpResponse:
    access.require(request.auth, Capability.READ)
    with tenant_transaction(request.auth.tenant.id):
        user = access.subject_among(_users(request.auth), SubjectKind.USER, user_id)
        return respond(_user_out(user))


@router.delete("/users/{text:user_id}", response={202: JobStarted})
def erase_user(request: Request, user_id: Identifier) -> HttpResponse:
    """Erase all that is stored about an end user, in every space. It is hidden at once."""
    job = erasure.erase_subject(SubjectKind.USER, user_id, actor=request.auth)
    return respond(JobStarted(job_id=job.id), 202)


@router.get("/user-groups", response=Page[UserGroupOut])
def list_user_groups(request: Request, query: Query[PageQuery]) -> HttpResponse:
    access.require(request.auth, Capability.READ)
    with tenant_transaction(request.auth.tenant.id):
        return respond(paginate(_groups(request.auth), query, _group_out))


@router.post(
    "/user-groups", response={200: UserGroupOut, 201: UserGroupOut}, openapi_extra=WRITES_ONCE
)
def create_user_group(request: Request, body: NewUserGroup) -> HttpResponse:
    """Make a user group, or add members to one that exists."""
    actor = request.auth
    access.require(actor, Capability.READ)

    def write() -> Answer:
        with tenant_transaction(actor.tenant.id):
            named = SubjectName(SubjectKind.GROUP, body.name)
            group, is_new = subjects.create_subject(named, actor=actor)
            subjects.change_members(body.name, add=body.members, actor=actor)
            group = _groups(actor).get(id=group.id)
        about = [group.id, *(link.user_id for link in group.members.all())]
        return answer(_group_out(group), 201 if is_new else 200, about=about)

    return write_once(request, write)


@router.get("/user-groups/{text:name}", response=UserGroupOut)
def get_user_group(request: Request, name: Identifier) -> HttpResponse:
    access.require(request.auth, Capability.READ)
    with tenant_transaction(request.auth.tenant.id):
        group = access.subject_among(_groups(request.auth), SubjectKind.GROUP, name)
        return respond(_group_out(group))


@router.patch("/user-groups/{text:name}", response=UserGroupOut)
def change_user_group(request: Request, name: Identifier, body: MemberChanges) -> HttpResponse:
    """Add and remove members. A search for a member also sees what is about the group."""
    actor = request.auth
    access.require(actor, Capability.READ)
    with tenant_transaction(actor.tenant.id):
        group = subjects.change_members(name, add=body.add, remove=body.remove, actor=actor)
        return respond(_group_out(_groups(actor).get(id=group.id)))


@router.delete("/user-groups/{text:name}", response={202: JobStarted})
def erase_user_group(request: Request, name: Identifier) -> HttpResponse:
    """Erase a user group and all that is about it. Its members' own memories stay."""
    job = erasure.erase_subject(SubjectKind.GROUP, name, actor=request.auth)
    return respond(JobStarted(job_id=job.id), 202)
