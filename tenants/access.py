"""What an actor may see and do in this app. Querysets are read inside a `tenant_transaction`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.contrib.auth.models import Group
from django.db.models import F, Model, Q, QuerySet, Sum

from tenants.actors import Actor, SpaceAccess
from tenants.errors import Forbidden, Invalid, NotFound
from tenants.inputs import SubjectChoice
from tenants.models import (
    ActorKind,
    Agent,
    AgentGrant,
    AgentGroup,
    ApiKey,
    Capability,
    DailyCount,
    Invitation,
    Job,
    LanguageModel,
    Membership,
    MemoryCount,
    ModelUsage,
    Permission,
    Role,
    Scope,
    Space,
    Subject,
    SubjectKind,
    Tenant,
)

M = TypeVar("M", bound=Model)

NO_SUCH_PERSON = "There is no person with this id in this tenant."


def require(actor: Actor, *capabilities: Capability) -> None:
    for capability in capabilities:
        if capability in actor.capabilities:
            continue
        if actor.kind == ActorKind.PERSON:
            raise Forbidden(f"The role '{actor.role}' may not do this. Ask an owner or an admin.")
        raise Forbidden(
            f"This key lacks the '{capability}' capability. Make one that has it with "
            f"`memorysite createkey --capability {capability}`."
        )


def require_manager(actor: Actor) -> None:
    if not actor.manages_tenant:
        raise Forbidden("Only an owner or an admin of the tenant may do this.")


def is_owner(actor: Actor) -> bool:
    return actor.kind == ActorKind.OPERATOR or actor.role == Role.OWNER


def require_owner(actor: Actor) -> None:
    if not is_owner(actor):
        raise Forbidden("Only an owner of the tenant may do this.")


def has_charge_of(actor: Actor, role: Role) -> bool:
    """Whether the actor may give this role, or take it away."""
    return actor.manages_tenant and not (role == Role.OWNER and actor.role == Role.ADMIN)


def require_charge_of(actor: Actor, role: Role) -> None:
    require_manager(actor)
    if not has_charge_of(actor, role):
        raise Forbidden("Only an owner may make or unmake an owner.")


def require_operator(actor: Actor) -> None:
    if actor.kind != ActorKind.OPERATOR:
        raise Forbidden("Only the operator of this installation may do this.")


def require_unpinned(actor: Actor) -> None:
    if actor.pin:
        raise Forbidden("This key is pinned to one end user. Use a key with no pin.")


def one(rows: QuerySet[M], missing: str, *, field: str | None = None) -> M:
    """The row, or the same refusal whether it is hidden or does not exist."""
    for row in rows[:1]:
        return row
    raise NotFound(missing, field=field)


def space_for(actor: Actor, scope: Scope, group: str | None, permission: Permission) -> SpaceAccess:
    """The space that `scope` and `group` mean to this actor."""
    if scope == Scope.GROUP and group is None:
        raise Invalid("Is required when scope is 'group'. Name a group of agents.", field="group")
    if scope != Scope.GROUP and group is not None:
        raise Invalid("Goes only with scope 'group'. Change one of the two.", field="group")
    for space in actor.spaces:
        is_anothers = scope == Scope.PRIVATE and space.agent_id != actor.agent_id
        if space.scope == scope and space.group == group and not is_anothers:
            require_on(space, permission)
            return space
    if scope == Scope.GROUP:
        raise NotFound("This agent is in no group of that name.", field="group")
    raise NotFound(f"You have no {scope} space. Choose another scope.", field="scope")


def require_on(space: SpaceAccess, permission: Permission) -> None:
    if permission not in space.permissions:
        raise Forbidden(
            f"This needs a '{permission}' grant on the {space.scope} space. An admin can give it.",
            field="scope",
        )


@dataclass(frozen=True, slots=True)
class SubjectName:
    kind: SubjectKind
    name: str


def subject_named(actor: Actor, choice: SubjectChoice) -> SubjectName | None:
    """Whom a request is about. With a pinned key that is its user, named or not."""
    if actor.pin:
        if choice.user_group is not None or choice.user_id not in (None, actor.pin.user_id):
            raise Forbidden(
                "This key is pinned to another end user. Leave this out, or use another key.",
                field="user_id" if choice.user_group is None else "user_group",
            )
        return SubjectName(SubjectKind.USER, actor.pin.user_id)
    if choice.user_id is not None:
        return SubjectName(SubjectKind.USER, choice.user_id)
    if choice.user_group is not None:
        return SubjectName(SubjectKind.GROUP, choice.user_group)
    return None


def about(subject: SubjectName | None) -> Q:
    """Matches the rows whose `subject` is exactly this one."""
    if subject is None:
        return Q(subject=None)
    return Q(subject__kind=subject.kind, subject__name=subject.name)


def spaces_with(
    spaces: QuerySet[Space], permissions: Callable[[UUID], Iterable[Permission]]
) -> tuple[SpaceAccess, ...]:
    """These spaces as an actor holds them. `permissions` is given each one's id."""
    rows = spaces.values_list("id", "scope", "agent_id", "group__name")
    return tuple(
        SpaceAccess(space_id, Scope(scope), agent_id, group, frozenset(permissions(space_id)))
        for space_id, scope, agent_id, group in rows
    )


def not_being_erased(prefix: str = "") -> Q:
    """An erasure first clears its subject's name, and so hides at once all that is about it."""
    return Q(**{f"{prefix}subject": None}) | Q(**{f"{prefix}subject__name__isnull": False})


def within_reach(actor: Actor, permission: Permission = Permission.READ) -> Q:
    """Matches the rows, of a table with `space` and `subject`, that the actor may so use."""
    spaces = set(actor.space_ids(permission)) & set(actor.space_ids(Permission.READ))
    subjects = Q(subject=actor.pin.subject_id) if actor.pin else not_being_erased()
    return Q(tenant=actor.tenant.id, space__in=spaces) & subjects


def subjects(actor: Actor, kind: SubjectKind) -> QuerySet[Subject]:
    rows = Subject.objects.filter(tenant=actor.tenant.id, kind=kind, name__isnull=False)
    return rows.filter(id=actor.pin.subject_id) if actor.pin else rows


def subject(actor: Actor, kind: SubjectKind, name: str, *, lock: bool = False) -> Subject:
    rows = subjects(actor, kind)
    return subject_among(rows.select_for_update() if lock else rows, kind, name)


def subject_among(rows: QuerySet[Subject], kind: SubjectKind, name: str) -> Subject:
    noun = "user" if kind == SubjectKind.USER else "user group"
    return one(rows.filter(name=name), f"There is no {noun} of that name.")


def tenant(actor: Actor) -> Tenant:
    return Tenant.objects.get(id=actor.tenant.id)


def agents(actor: Actor) -> QuerySet[Agent]:
    return Agent.objects.filter(tenant=actor.tenant.id)


def agent(actor: Actor, name: str) -> Agent:
    return one(agents(actor).filter(name=name), f"There is no agent '{name}'.", field="agent")


def agent_groups(actor: Actor) -> QuerySet[AgentGroup]:
    return AgentGroup.objects.filter(tenant=actor.tenant.id)


def auth_groups(actor: Actor) -> QuerySet[Group]:
    """The Django groups that hold the members of the tenant's agent groups."""
    return Group.objects.filter(agent_group__tenant=actor.tenant.id)


def members(actor: Actor, group: AgentGroup) -> QuerySet[Agent]:
    return agents(actor).filter(user__groups=group.auth_group_id)


def spaces(actor: Actor, permission: Permission) -> QuerySet[Space]:
    return Space.objects.filter(tenant=actor.tenant.id, id__in=actor.space_ids(permission))


def keys(actor: Actor) -> QuerySet[ApiKey]:
    rows = ApiKey.objects.filter(tenant=actor.tenant.id)
    return rows if actor.manages_tenant else rows.none()


def memberships(actor: Actor) -> QuerySet[Membership]:
    """Owners and admins see everyone. Anyone else sees only their own."""
    rows = Membership.objects.filter(tenant=actor.tenant.id).select_related("person")
    return rows if actor.manages_tenant else rows.filter(person__in=[actor.id])


def membership(actor: Actor, person_id: UUID) -> Membership:
    return one(memberships(actor).filter(person=person_id), NO_SUCH_PERSON)


def invitations(actor: Actor) -> QuerySet[Invitation]:
    rows = Invitation.objects.filter(tenant=actor.tenant.id)
    return rows if actor.manages_tenant else rows.none()


def invitation(actor: Actor, invitation_id: UUID) -> Invitation:
    return one(invitations(actor).filter(id=invitation_id), "There is no invitation with this id.")


def space_to_grant(actor: Actor, scope: Scope, group: str | None) -> SpaceAccess:
    """An agent decides who enters its private space. Other spaces need the admin capability."""
    require_unpinned(actor)
    if scope != Scope.PRIVATE:
        require(actor, Capability.ADMIN)
    return space_for(actor, scope, group, Permission.SHARE)


def grants(space: SpaceAccess) -> QuerySet[AgentGrant]:
    """What was granted on a space to agents other than its owner."""
    rows = AgentGrant.objects.filter(content_object=space.id)
    return rows.exclude(user__agent=space.agent_id) if space.agent_id else rows


def writes_public(actor: Actor, agent: Agent) -> bool:
    held = grants(space_for(actor, Scope.PUBLIC, None, Permission.READ))
    return held.filter(user=agent.user_id, permission__codename=Permission.WRITE.codename).exists()


def job(actor: Actor, job_id: UUID) -> Job:
    """An agent sees the jobs that it started. A result may count what is private to it."""
    rows = Job.objects.filter(tenant=actor.tenant.id, id=job_id)
    if not actor.manages_tenant:
        rows = rows.filter(agent__isnull=False, agent=actor.id)
    if actor.pin:
        rows = rows.filter(subject=actor.pin.subject_id)
    return one(rows, "There is no job with this id that this agent started.")


def language_model(actor: Actor) -> LanguageModel | None:
    """For calling it on the actor's behalf. No route shows this row."""
    return LanguageModel.objects.filter(tenant=actor.tenant.id).first()


def model_usage(actor: Actor) -> QuerySet[ModelUsage]:
    _require_overview(actor)
    return ModelUsage.objects.filter(tenant=actor.tenant.id)


def daily_counts(actor: Actor) -> QuerySet[DailyCount]:
    _require_overview(actor)
    return DailyCount.objects.filter(tenant=actor.tenant.id)


def memory_counts(actor: Actor) -> QuerySet[MemoryCount]:
    _require_overview(actor)
    return MemoryCount.objects.filter(tenant=actor.tenant.id)


def model_tokens_this_month(actor: Actor) -> int:
    """For holding the quota on any actor's behalf. Show it only beside `model_usage`."""
    first_day = actor.tenant.today().replace(day=1)
    month = ModelUsage.objects.filter(tenant=actor.tenant.id, day__gte=first_day)
    used = month.aggregate(used=Sum(F("input_tokens") + F("output_tokens"), default=0))["used"]
    return int(used)


def _require_overview(actor: Actor) -> None:
    """Usage counts every agent's work, for every end user."""
    require(actor, Capability.ADMIN)
    require_unpinned(actor)
