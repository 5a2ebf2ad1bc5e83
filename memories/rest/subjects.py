"""End users and user groups. They go by our id here, which keeps their names out of access logs."""

from datetime import datetime
from uuid import UUID

from pydantic import BaseModel, ConfigDict, Field

from memories import oversight, profiles
from memories.profiles import Profile
from memories.rest.showing import note_shown
from tenants import access
from tenants.access import SubjectName
from tenants.actions import erasure
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.inputs import Identifier, Input, Time
from tenants.models import SubjectKind
from tenants.rest.activity import JobOut
from tenants.rest.routing import Routes

routes = Routes("end users")


class UserQuery(PageQuery):
    kind: SubjectKind | None = None
    name: Identifier | None = Field(None, description="The whole user_id, or the group's name")
    contains: Identifier | None = Field(None, description="A part of it, in any case")


class ProfileQuery(Input):
    as_of: Time | None = None


class SubjectOut(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    kind: SubjectKind
    name: str = Field(description="The user_id or user_group that agents give")
    created_at: datetime


@routes.get("users/")
def list_users(actor: Actor, query: UserQuery) -> Page[SubjectOut]:
    """A viewer sees only those about whom they may read something."""
    exact = query.model_dump(include={"kind", "name"}, exclude_none=True)
    rows = oversight.subjects(actor).filter(**exact)
    if query.contains:
        rows = rows.filter(name__icontains=query.contains)
    return paginate(rows, query, SubjectOut.model_validate)


@routes.get("users/<uuid:subject_id>/")
def get_user(actor: Actor, subject_id: UUID) -> SubjectOut:
    rows = oversight.subjects(actor).filter(id=subject_id)
    missing = "There is no end user or user group with this id that you may see."
    return SubjectOut.model_validate(access.one(rows, missing))


@routes.get("users/<uuid:subject_id>/profile/")
def get_profile(actor: Actor, subject_id: UUID, query: ProfileQuery) -> Profile:
    subject, as_of = get_user(actor, subject_id), actor.tenant.instant(query.as_of, field="as_of")
    profile = profiles.profile_of(SubjectName(subject.kind, subject.name), as_of=as_of, actor=actor)
    note_shown(actor, [item.memory_ids[0] for _, items in profile for item in items])
    return profile


@routes.delete("users/<uuid:subject_id>/", status=202, needs=access.require_manager)
def erase_user(actor: Actor, subject_id: UUID) -> JobOut:
    """Hide all that is about them at once, in every space. The job's result is the receipt."""
    subject = get_user(actor, subject_id)
    return JobOut.of(erasure.erase_subject(subject.kind, subject.name, actor=actor))
