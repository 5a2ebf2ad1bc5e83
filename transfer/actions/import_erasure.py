"""What erasing a subject does to imports. Any file or report may hold their words."""

import re
from collections import Counter
from datetime import datetime

from django.db.models import Q

from tenants import access
from tenants.access import SubjectName
from tenants.actions import purging
from tenants.actors import Actor
from tenants.models import SubjectKind
from tenants.rls import tenant_transaction
from transfer.actions import imports
from transfer.models import Import, ImportPiece

_STOPPED = "It stopped before the end."


def on_erasure(subject: SubjectName, actor: Actor) -> Counter[str]:
    ours = Import.objects.filter(tenant=actor.tenant.id)
    option = "user_id" if subject.kind == SubjectKind.USER else "user_group"
    theirs = access.about(subject) | Q(options__contains={option: subject.name})
    names_them = re.compile(rf"(?<![^\W_]){re.escape(subject.name)}(?![^\W_])", re.I)
    # All are locked, or one that ends just now would keep its report.
    for record in ours.order_by("id").select_for_update(no_key=True):
        if record.finished_at is None and not record.is_under_way:
            imports.end(record, fault=_STOPPED, actor=actor)
        before = (record.name, record.errors, record.fault)
        record.withhold_quotations()
        if record.finished_at is None:
            # So that no later row brings them back.
            record.erased.append(imports.erased_mark(subject))
        elif names_them.search(record.name):
            record.withhold_name()
        if record.finished_at is None or before != (record.name, record.errors, record.fault):
            record.save(update_fields=["name", "errors", "fault", "erased"])
    return purging.delete(ours.filter(theirs))


def keeps_a_file_from_before(asked_at: datetime, actor: Actor) -> bool:
    """One subject's rows cannot be cut out of an upload, so erasure waits until it is read."""
    pieces = ImportPiece.objects.filter(tenant=actor.tenant.id, number=0, created_at__lte=asked_at)
    with tenant_transaction(actor.tenant.id):
        kept = Import.objects.filter(id__in=pieces.values("whole")).order_by("id")
        for record in kept.select_for_update(no_key=True):
            if not record.is_under_way:
                imports.end(record, fault=_STOPPED, actor=actor)
        return pieces.exists()
