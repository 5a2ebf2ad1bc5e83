from tenants.models.agents import Agent, AgentGroup
from tenants.models.audit import ActorKind, AuditEntry
from tenants.models.base import ErasedBy, NoEndUserData, TenantModel
from tenants.models.idempotency import IdempotencyRecord
from tenants.models.jobs import Job, JobStatus
from tenants.models.keys import ApiKey, Capability
from tenants.models.language_models import LanguageModel, ModelUsage
from tenants.models.people import Membership, Role, User
from tenants.models.spaces import AgentGrant, GroupGrant, Permission, Scope, Space
from tenants.models.subjects import Subject, SubjectKind, UserGroupMember
from tenants.models.tenant import Tenant

__all__ = [
    "ActorKind",
    "Agent",
    "AgentGrant",
    "AgentGroup",
    "ApiKey",
    "AuditEntry",
    "Capability",
    "ErasedBy",
    "GroupGrant",
    "IdempotencyRecord",
    "Job",
    "JobStatus",
    "LanguageModel",
    "Membership",
    "ModelUsage",
    "NoEndUserData",
    "Permission",
    "Role",
    "Scope",
    "Space",
    "Subject",
    "SubjectKind",
    "Tenant",
    "TenantModel",
    "User",
    "UserGroupMember",
]
