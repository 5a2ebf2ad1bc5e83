"""Making two entities one."""

from uuid import UUID

from django.db.models import Q

from graph import access
from graph.actions import decisions, supports, ties
from graph.actions.locks import locked_entity, require_editor
from graph.models import Arrival, Decision, Entity, Name, Relation, Suggestion, Verdict
from graph.models.relations import Identity
from graph.names import VAGUE_TYPES
from memories.extraction.contract import EntityType
from tenants import audit
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import Permission
from tenants.rls import tenant_transaction


def merge_entity(entity_id: UUID, *, into: UUID, actor: Actor) -> Entity:
    """The entity's names, mentions and relations go to another, which is given back."""
    require_editor(actor)
    with tenant_transaction(actor.tenant.id):
        source = locked_entity(actor, entity_id, Permission.WRITE)
        target = access.entity_for(actor, into, Permission.WRITE, field="into")
        check_together(source, target, field="into")
        if (source.type == EntityType.TAG) != (target.type == EntityType.TAG):
            raise Invalid("A tag merges only with another tag.", field="into")
        decisions.keep_names(source)
        decisions.keep_names(target)
        absorb(source, into=target)
        audit.record(actor, "entity.merged", target.id, absorbed=entity_id)
    return target


def check_together(one: Entity, other: Entity, *, field: str) -> None:
    if one.id == other.id:
        raise Invalid("Is the same entity. Give another.", field=field)
    if one.subgraph_id != other.subgraph_id:
        raise Invalid(
            "Is in another scope, or about another subject. Make an entity of that name in this "
            "one: entities with the same name are joined when the graph is read.",
            field=field,
        )


def absorb(source: Entity, *, into: Entity) -> None:
    """Merge with no check, for actions that have made theirs and hold the lock."""
    _move_relations(source.id, into.id)
    names = Name.objects.filter(entity=source.id)
    names.filter(arrival=Arrival.OWN).update(arrival=Arrival.MERGED)
    names.update(entity=into.id)
    Decision.objects.filter(entity=source.id).update(entity=into.id, verdict=Verdict.MERGED)
    Suggestion.objects.filter(name__entity=into.id, other__entity=into.id).delete()
    into.hand_made |= source.hand_made
    if into.type in VAGUE_TYPES and not into.type_given:
        into.type, into.type_given = source.type, source.type_given
    into.save()
    source.delete()
    # Two sisters may have become one.
    ties.settle(ties.forms_aliased_by([into.id]))


def _move_relations(source_id: UUID, target_id: UUID) -> None:
    """Relations keep their ids. Of two that become the same, one that a person touched stays."""
    both = [source_id, target_id]
    touching = Relation.objects.filter(Q(subject__in=both) | Q(object__in=both))
    kept: dict[Identity, UUID] = {}
    duplicates = {}
    for relation in sorted(
        touching, key=lambda each: (not each.hand_made, not each.changes, each.id)
    ):
        if relation.subject_id == source_id:
            relation.subject_id = target_id
        if relation.object_id == source_id:
            relation.object_id = target_id
        if kept.setdefault(relation.identity, relation.id) != relation.id:
            duplicates[relation.id] = kept[relation.identity]
    supports.fold(duplicates)
    Relation.objects.filter(subject=source_id).update(subject=target_id)
    Relation.objects.filter(object=source_id).update(object=target_id)
