"""Counting what a batch did, for the next report."""

from reflection.models import Tally
from tenants.actors import Actor


def add(actor: Actor, **counts: int) -> None:
    """Joins the batch's transaction. The names are those of `reflection.reports.Counts`."""
    if counts := {name: count for name, count in counts.items() if count}:
        Tally.objects.create(tenant_id=actor.tenant.id, counts=counts)
