"""Making, changing and deleting a relation by hand."""

from collections.abc import Collection
from itertools import product
from uuid import UUID

from graph import access, records
from graph.actions import decisions, supports
from graph.actions.locks import locked_entity, locked_relation, require_editor
from graph.actions.merge import check_together
from graph.inputs import NewRelation, RelationChanges
from graph.models import Relation, Verdict
from graph.reading import plain_wording, predicate_digest
from graph.records import RelationRecord
from memories.extraction.contract import RelationType
from tenants import audit
from tenants.access import require
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction


def create_relation(new: NewRelation, *, actor: Actor) -> tuple[Relation, bool]:
    """Make a relation, or adopt the one that is the same, and say whether it is new."""
    require_editor(actor)
    with tenant_transaction(actor.tenant.id):
        subject = locked_entity(actor, new.subject, Permission.WRITE, field="subject")
        object_ = access.entity_for(actor, new.object, Permission.WRITE, field="object")
        check_together(subject, object_, field="object")
        draft = Relation(
            tenant_id=actor.tenant.id,
            subgraph=subject.subgraph,
            subject=subject,
            object=object_,
            type=new.type,
            wording=plain_wording(new.wording or "", new.type),
            negated=new.negated,
        )
        relation = supports.find_or_create([draft])[draft.identity]
        shown = access.relations([subject.subgraph_id], access.times(ever=True))
        is_new = not shown.filter(id=relation.id).exists()
        relation.hand_made, relation.weight = True, new.weight
        relation.valid_from = actor.tenant.instant(new.valid_from, field="valid_from")
        relation.valid_to = actor.tenant.instant(new.valid_to, field="valid_to")
        _check_period(relation)
        relation.save()
        # Its ends must still be these entities after their memories are read again.
        decisions.keep_names(subject)
        decisions.keep_names(object_)
        predicate = predicate_digest(relation.type, relation.wording, negated=relation.negated)
        decisions.lift_deletions(_claims(relation, [predicate]))
        audit.record(actor, "relation.created", relation.id)
    return relation, is_new


def edit_relation(relation_id: UUID, changes: RelationChanges, *, actor: Actor) -> Relation:
    """If it becomes the same as another relation, it takes that one's place and supports."""
    require_editor(actor)
    with tenant_transaction(actor.tenant.id):
        relation = locked_relation(actor, relation_id, Permission.WRITE)
        if not changes.model_fields_set:
            return relation
        supports.apply(_normalised(changes, relation, actor), relation)
        _check_period(relation)
        for same in Relation.objects.filter(**relation.identity._asdict()).exclude(id=relation.id):
            relation.hand_made |= same.hand_made
            supports.fold({same.id: relation.id})
        relation.index_wording()
        relation.save()
        supports.settle([relation.id])
        if changes.valid_from or changes.valid_to:
            # The other bound may come from its memories.
            _check_period(records.relation(relation.id))
        claims = _claims(relation, _extracted_as(relation))
        decisions.record(claims, Verdict.CHANGED, relation.subgraph, changes=relation.changes)
        audit.record(actor, "relation.edited", relation.id, fields=sorted(changes.model_fields_set))
    return relation


def delete_relation(relation_id: UUID, *, actor: Actor) -> None:
    """It is not extracted again. Its memories and its ends stay."""
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        relation = locked_relation(actor, relation_id, Permission.DELETE)
        claims = _claims(relation, _extracted_as(relation))
        decisions.record(claims, Verdict.DELETED, relation.subgraph)
        relation.delete()
        audit.record(actor, "relation.deleted", relation_id)


def _normalised(changes: RelationChanges, relation: Relation, actor: Actor) -> RelationChanges:
    values: dict[str, object] = {
        field: actor.tenant.instant(getattr(changes, field), field=field)
        for field in changes.model_fields_set & {"valid_from", "valid_to"}
    }
    if changes.wording:
        values["wording"] = plain_wording(changes.wording, RelationType(relation.type))
    return changes.model_copy(update=values)


def _check_period(relation: Relation | RelationRecord) -> None:
    if relation.valid_from and relation.valid_to and relation.valid_from >= relation.valid_to:
        raise Invalid(
            "Must be later than `valid_from`. Give both to move the start.", field="valid_to"
        )


def _extracted_as(relation: Relation) -> set[UUID]:
    return set(relation.supports.values_list("predicate", flat=True))


def _claims(relation: Relation, predicates: Collection[UUID]) -> list[UUID]:
    """Every way to state it, by any name of either end."""
    subjects, objects = map(decisions.own_names, (relation.subject_id, relation.object_id))
    return [
        decisions.about_claim(relation.subgraph_id, subject.folded, predicate, object_.folded)
        for subject, predicate, object_ in product(subjects, predicates, objects)
    ]
