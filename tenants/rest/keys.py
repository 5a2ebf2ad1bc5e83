from datetime import datetime, timedelta
from typing import Annotated, Literal
from uuid import UUID

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from tenants import access
from tenants.actions import keys
from tenants.actors import Actor
from tenants.api.paging import Page, PageQuery, paginate
from tenants.inputs import Input, Time
from tenants.models import ApiKey, Capability
from tenants.rest.agents import agent_for
from tenants.rest.routing import Routes

routes = Routes("keys", needs=access.require_manager)

_LONGEST_GRACE_SECONDS = 30 * 24 * 3600

Status = Literal["active", "expired", "revoked"]


class KeyQuery(PageQuery):
    agent_id: UUID | None = None
    status: Status | None = None


class NewKey(keys.KeyOptions):
    agent_id: UUID


class Rotation(Input):
    grace_seconds: Annotated[int, Field(ge=0, le=_LONGEST_GRACE_SECONDS, strict=True)] = Field(
        0, description="How long the old key goes on working"
    )
    expires_at: Time | None = Field(None, description="Of the new key; the old one's unless given")


class KeyOut(BaseModel):
    id: UUID
    prefix: str
    name: str | None
    agent_id: UUID
    agent: str
    status: Status
    capabilities: list[Capability]
    user_id: str | None = Field(description="The end user to whom it is pinned")
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None
    revoked_at: datetime | None


class KeyIssued(KeyOut):
    secret: str = Field(description="Shown this once, and stored nowhere")


def _keys(actor: Actor) -> QuerySet[ApiKey]:
    return access.keys(actor).select_related("agent", "pinned_user")


def _key_for(actor: Actor, key_id: UUID) -> ApiKey:
    return access.one(_keys(actor).filter(id=key_id), "There is no key with this id.")


def _key_out(key: ApiKey) -> KeyOut:
    return KeyOut.model_validate(
        vars(key)
        | {
            "name": key.name or None,
            "agent": key.agent.name,
            "status": key.status,
            "user_id": key.pinned_user.name if key.pinned_user else None,
        }
    )


def _issued(key: keys.IssuedKey) -> KeyIssued:
    return KeyIssued(**dict(_key_out(key.row)), secret=key.secret)


@routes.get("keys/")
def list_keys(actor: Actor, query: KeyQuery) -> Page[KeyOut]:
    rows = _keys(actor).filter(**query.model_dump(include={"agent_id"}, exclude_none=True))
    return paginate(
        rows.filter(ApiKey.having(query.status)) if query.status else rows, query, _key_out
    )


@routes.get("keys/<uuid:key_id>/")
def get_key(actor: Actor, key_id: UUID) -> KeyOut:
    return _key_out(_key_for(actor, key_id))


@routes.post("keys/", status=201)
def add_key(actor: Actor, body: NewKey) -> KeyIssued:
    agent = agent_for(actor, body.agent_id, field="agent_id")
    return _issued(keys.issue_key(agent, body, actor=actor))


@routes.post("keys/<uuid:key_id>/rotate/", status=201)
def rotate_key(actor: Actor, key_id: UUID, body: Rotation) -> KeyIssued:
    """The new key has the same agent, capabilities and pin."""
    prefix, grace = _key_for(actor, key_id).prefix, timedelta(seconds=body.grace_seconds)
    return _issued(keys.rotate_key(prefix, grace=grace, expires_at=body.expires_at, actor=actor))


@routes.post("keys/<uuid:key_id>/revoke/")
def revoke_key(actor: Actor, key_id: UUID) -> KeyOut:
    """It is refused from the next request on. This cannot be undone."""
    return _key_out(keys.revoke_key(_key_for(actor, key_id).prefix, actor=actor))
