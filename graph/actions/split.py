"""Making one entity two."""

from collections.abc import Sequence
from uuid import UUID

from graph import access
from graph.actions import decisions, regroup, sources, ties
from graph.actions.locks import locked_entity, require_editor
from graph.actions.reconcile import reconcile
from graph.inputs import Split
from graph.models import Arrival, Entity, Mention, Verdict
from graph.names import normalise
from memories.extraction.contract import EntityType
from tenants import audit
from tenants.actors import Actor
from tenants.errors import Invalid
from tenants.models import Permission
from tenants.rls import tenant_transaction


def split_entity(entity_id: UUID, split: Split, *, actor: Actor) -> Entity:
    """Gives the new entity. Each relation follows the mentions that state it."""
    require_editor(actor)
    if bool(split.names) == bool(split.memory_ids):
        raise Invalid("Give either names or memory_ids.", field="names")
    with tenant_transaction(actor.tenant.id):
        entity = locked_entity(actor, entity_id, Permission.WRITE)
        aliased = ties.forms_aliased_by([entity.id])
        new = Entity.objects.create(
            tenant_id=entity.tenant_id, subgraph=entity.subgraph, type=entity.type
        )
        if split.names:
            _move_names(split.names, entity, new)
        else:
            _move_mentions(split.memory_ids, entity, new, actor)
        ours, theirs = decisions.own_names(entity.id), decisions.own_names(new.id)
        decisions.keep_apart(ours, theirs, entity.subgraph)
        ties.settle(aliased)
        audit.record(actor, "entity.split", entity.id, new=new.id)
    return new


def _move_names(texts: Sequence[str], entity: Entity, new: Entity) -> None:
    shown = list(access.names_of([entity.id]).filter(alias_of=None))
    wanted = [normalise(text, EntityType(entity.type)) for text in texts]
    for number, folded in enumerate(wanted):
        if all(name.folded != folded for name in shown):
            raise Invalid(
                "Is not a name under which this entity is mentioned. To drop a mere alias, "
                "edit `aliases`.",
                field=f"names.{number}",
            )
    moving = [name for name in shown if name.folded in wanted]
    if len(moving) == len(shown):
        raise Invalid("Would leave the entity no name. Leave one out.", field="names")
    for name in moving:
        name.entity, name.arrival = new, Arrival.OWN
        if name.text == entity.given_name:
            new.given_name, entity.given_name = entity.given_name, ""
    new.type = moving[0].type
    new.hand_made = any(name.given for name in moving)
    new.save()
    entity.save()
    keys = (decisions.about_name(name.subgraph_id, name.folded) for name in moving)
    decisions.record(keys, Verdict.PLACED, entity.subgraph, entity=new)
    regroup.save_moved(moving, left=[])
    decisions.keep_names(entity)


def _move_mentions(memory_ids: Sequence[UUID], entity: Entity, new: Entity, actor: Actor) -> None:
    """Decide that these mentions are the new entity's, and read their memories again."""
    memories = access.mentioning(actor, entity)
    found = set(memories.filter(id__in=memory_ids).values_list("id", flat=True))
    for number, memory_id in enumerate(memory_ids):
        if memory_id not in found:
            raise Invalid(
                "Is not a memory that mentions this entity.", field=f"memory_ids.{number}"
            )
    if not entity.hand_made and not memories.exclude(id__in=found).exists():
        raise Invalid("Would leave the entity no mention. Leave one out.", field="memory_ids")
    decisions.keep_names(entity)
    mentions = Mention.objects.filter(name__entity=entity.id, name__alias_of=None, memory__in=found)
    keys = [
        decisions.about_name(entity.subgraph_id, folded, memory_id)
        for folded, memory_id in mentions.values_list("name__folded", "memory")
    ]
    decisions.record(keys, Verdict.PLACED, entity.subgraph, entity=new)
    reconcile(found, sources.load(found, [entity.subgraph.subject_id]), actor)
