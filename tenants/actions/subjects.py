from collections.abc import Collection, Iterable
from uuid import UUID

from tenants import access, audit, sql
from tenants.access import SubjectName
from tenants.actors import Actor
from tenants.errors import Conflict
from tenants.models import Capability, Subject, SubjectKind, UserGroupMember
from tenants.rls import tenant_transaction

# The lock makes an erasure wait for this write, and this write miss a subject that was erased.
# The ORM cannot ask for a lock this weak, and a stronger one would queue a user's writes.
_LOCK = """
    SELECT id, created_at FROM tenants_subject
    WHERE tenant_id = %s AND kind = %s AND name = %s FOR KEY SHARE
"""
_HOLD = "SELECT id FROM tenants_subject WHERE id = ANY(%s) AND name IS NOT NULL FOR KEY SHARE"


def ensure(named: SubjectName | None, *, actor: Actor) -> Subject | None:
    """The subject of a write, made if it is new. Call it inside that write's transaction."""
    return _ensure(named, actor)[0] if named else None


def ensure_each(
    names: Iterable[SubjectName | None], *, actor: Actor
) -> dict[SubjectName | None, Subject | None]:
    # One order for all writers, so that two batches cannot wait for each other.
    return {named: ensure(named, actor=actor) for named in sorted(set(names), key=repr)}


def hold(subject_ids: Collection[UUID | None]) -> set[UUID | None]:
    """For a write that has read them: lock subjects against erasure, and say which still stand."""
    named = sorted(each for each in subject_ids if each)
    return {None, *(row[0] for row in (sql.rows(_HOLD, [named]) if named else ()))}


def _ensure(named: SubjectName, actor: Actor) -> tuple[Subject, bool]:
    subject = Subject(tenant_id=actor.tenant.id, kind=named.kind, name=named.name)
    parameters = [actor.tenant.id, named.kind.value, named.name]
    found = sql.rows(_LOCK, parameters)
    if not found and not actor.pin:
        Subject.objects.bulk_create([subject], ignore_conflicts=True)
        found = sql.rows(_LOCK, parameters)
    if not found:
        raise Conflict("This user was erased a moment ago, so nothing was stored.")
    is_new = found[0][0] == subject.id
    subject.id, subject.created_at = found[0]
    subject._state.adding = False
    if is_new:
        audit.record(actor, "subject.created", subject.id, kind=named.kind)
    return subject, is_new


def create_subject(named: SubjectName, *, actor: Actor) -> tuple[Subject, bool]:
    """Make an end user or a user group, and say whether it is new."""
    access.require(actor, Capability.WRITE)
    access.require_unpinned(actor)
    with tenant_transaction(actor.tenant.id):
        return _ensure(named, actor)


def change_members(
    name: str, *, add: Collection[str] = (), remove: Collection[str] = (), actor: Actor
) -> Subject:
    """Add end users to a user group and take others out. Users that are new are made."""
    access.require(actor, Capability.WRITE)
    access.require_unpinned(actor)
    with tenant_transaction(actor.tenant.id):
        group = access.subject(actor, SubjectKind.GROUP, name)
        if group.id not in hold([group.id]):
            raise Conflict("This user group was erased a moment ago, so nothing was stored.")
        users = ensure_each((SubjectName(SubjectKind.USER, each) for each in add), actor=actor)
        added = [user.id for user in users.values() if user]
        UserGroupMember.objects.bulk_create(
            (UserGroupMember(tenant_id=group.tenant_id, group=group, user_id=u) for u in added),
            ignore_conflicts=True,
        )
        leaving = group.members.filter(user__name__in=remove)
        removed = list(leaving.values_list("user_id", flat=True))
        leaving.delete()
        if added or removed:
            audit.record(actor, "subject.members_changed", group.id, added=added, removed=removed)
    return group
