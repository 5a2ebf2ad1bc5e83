"""Who is acting, with all that is needed to decide what they may do, read once per request."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from tenants import clock
from tenants.errors import Invalid
from tenants.models import ActorKind, Capability, Permission, Role, Scope
from tenants.quotas import DEFAULT, Quotas
from tenants.redaction import NONE, Redaction


@dataclass(frozen=True, slots=True)
class TenantInfo:
    id: UUID
    slug: str
    zone: ZoneInfo
    embedder: str
    quotas: Quotas = DEFAULT
    is_suspended: bool = False
    redaction: Redaction = NONE

    def today(self) -> date:
        return clock.now().astimezone(self.zone).date()

    def localise(self, moment: datetime, *, field: str) -> datetime:
        """Read a time that has no zone in the tenant's zone."""
        aware = moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        try:
            aware.astimezone(UTC)
        except OverflowError:
            raise Invalid("Lies outside the years 1 to 9999 in UTC.", field=field) from None
        return aware

    def on_speakers_clock(self, said_at: datetime) -> datetime:
        """In the tenant's zone, unless the time carries an offset of its own. UTC is not one."""
        try:
            local = said_at.astimezone(self.zone)
        except OverflowError:
            return said_at
        return local if said_at.utcoffset() in (timedelta(0), local.utcoffset()) else said_at

    def instant(self, moment: datetime | None, *, field: str) -> datetime | None:
        """An optional time from a caller, in UTC."""
        return moment and self.localise(moment, field=field).astimezone(UTC)


@dataclass(frozen=True, slots=True)
class SpaceAccess:
    id: UUID
    scope: Scope
    agent_id: UUID | None
    group: str | None
    permissions: frozenset[Permission]


@dataclass(frozen=True, slots=True)
class Pin:
    subject_id: UUID
    user_id: str


@dataclass(frozen=True, slots=True)
class Actor:
    tenant: TenantInfo
    kind: ActorKind
    name: str
    capabilities: frozenset[Capability]
    spaces: tuple[SpaceAccess, ...]
    id: UUID | None = None
    role: Role | None = None
    key_id: UUID | None = None
    pin: Pin | None = None

    @property
    def agent_id(self) -> UUID | None:
        return self.id if self.kind == ActorKind.AGENT else None

    @property
    def person_id(self) -> UUID | None:
        return self.id if self.kind == ActorKind.PERSON else None

    @property
    def manages_tenant(self) -> bool:
        """May change agents, groups, keys and people, which no API key can."""
        return self.kind in (ActorKind.OPERATOR, ActorKind.SYSTEM) or self.role in (
            Role.OWNER,
            Role.ADMIN,
        )

    def space_ids(self, permission: Permission) -> list[UUID]:
        return [space.id for space in self.spaces if permission in space.permissions]

    def space(self, space_id: UUID) -> SpaceAccess:
        return next(space for space in self.spaces if space.id == space_id)
