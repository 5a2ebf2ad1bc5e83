from tenants.models.agents import Agent, AgentGroup
from tenants.models.audit import ActorKind, AuditEntry
from tenants.models.base import ErasedBy, ErasedWith, NoEndUserData, TenantModel, UploadedBytes
from tenants.models.idempotency import IdempotencyRecord
from tenants.models.jobs import Job, JobStatus
from tenants.models.keys import ApiKey, Capability
from tenants.models.language_models import LanguageModel, ModelUsage
from tenants.models.people import Invitation, Membership, Role, User
from tenants.models.projections import Projection, ProjectionChange, ProjectionState
from tenants.models.spaces import AgentGrant, GroupGrant, Permission, Scope, Space
from tenants.models.subjects import Subject, SubjectKind, UserGroupMember
from tenants.models.tenant import Tenant, TenantDeletion
from tenants.models.token_logins import TokenLogin
from tenants.models.usage import DailyCount, MemoryCount, MetricTotal, RateWindow, Throttle
from tenants.models.webhooks import Delivery, DeliveryStatus, Webhook, WebhookEvent

__all__ = [
    "ActorKind",
    "Agent",
    "AgentGrant",
    "AgentGroup",
    "ApiKey",
    "AuditEntry",
    "Capability",
    "DailyCount",
    "Delivery",
    "DeliveryStatus",
    "ErasedBy",
    "ErasedWith",
    "GroupGrant",
    "IdempotencyRecord",
    "Invitation",
    "Job",
    "JobStatus",
    "LanguageModel",
    "Membership",
    "MemoryCount",
    "MetricTotal",
    "ModelUsage",
    "NoEndUserData",
    "Permission",
    "Projection",
    "ProjectionChange",
    "ProjectionState",
    "RateWindow",
    "Role",
    "Scope",
    "Space",
    "Subject",
    "SubjectKind",
    "Tenant",
    "TenantDeletion",
    "TenantModel",
    "Throttle",
    "TokenLogin",
    "UploadedBytes",
    "User",
    "UserGroupMember",
    "Webhook",
    "WebhookEvent",
]
