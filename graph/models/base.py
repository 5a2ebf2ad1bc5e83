from uuid import UUID

from django.db import models

from graph.digests import digest
from tenants.models import ErasedBy, Space, Subject, Tenant, TenantModel


class Subgraph(TenantModel):
    """The part of the graph that comes from one space and one subject. No relation leaves it."""

    erasure = ErasedBy("subject")

    space = models.ForeignKey(Space, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    # Set only where there is no subject: no user may reach what was said in such a conversation.
    from_conversation = models.BooleanField(default=False)

    @staticmethod
    def id_for(space_id: UUID, subject_id: UUID | None, *, from_conversation: bool = False) -> UUID:
        """Computed, so that a search needs no query to learn which subgraphs it may read."""
        return digest(space_id, subject_id or from_conversation)

    @classmethod
    def of(
        cls, tenant_id: UUID, space_id: UUID, subject_id: UUID | None, *, from_conversation: bool
    ) -> "Subgraph":
        """Its row, which may not be saved yet."""
        return cls(
            id=cls.id_for(space_id, subject_id, from_conversation=from_conversation),
            tenant_id=tenant_id,
            space_id=space_id,
            subject_id=subject_id,
            from_conversation=from_conversation and subject_id is None,
        )


class GraphRow(TenantModel):
    """It is found through its subgraph, and deleted with it, so its tenant needs no index."""

    tenant = models.ForeignKey(
        Tenant, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )

    class Meta:
        abstract = True
