"""Naming a space and a subject, for a person: who has no private space, and sees every end user."""

from uuid import UUID

from django.db.models import Q
from pydantic import Field

from tenants import access
from tenants.actors import Actor, SpaceAccess
from tenants.api.paging import PageQuery
from tenants.errors import Invalid
from tenants.inputs import Input, SpaceChoice, SubjectChoice
from tenants.models import Permission, Scope
from tenants.rest.grants import space_for


class SubjectQuery(SubjectChoice, PageQuery):
    """With no subject named, a list is about everyone."""

    def about(self, actor: Actor) -> Q:
        named = access.subject_named(actor, self)
        return access.about(named) if named else Q()


class PlaceQuery(SubjectQuery):
    space_id: UUID | None = None

    def place(self, actor: Actor) -> Q:
        return self.about(actor) & (Q(space=self.space_id) if self.space_id else Q())


class Target(Input):
    space_id: UUID | None = Field(None, description="In place of `scope`, as for a private space")

    def space(self, actor: Actor, choice: SpaceChoice) -> SpaceAccess:
        names_scope = choice.scope != Scope.PRIVATE or choice.group is not None
        if self.space_id and names_scope:
            raise Invalid("Give scope or space_id, not both.", field="scope")
        if self.space_id:
            return space_for(actor, self.space_id, field="space_id")
        if not names_scope:
            raise Invalid(
                "Give 'shared', 'public' or 'group'. For an agent's private space, give its id "
                "as ?space_id= instead.",
                field="scope",
            )
        return access.space_for(actor, choice.scope, choice.group, Permission.WRITE)
