"""Making, changing and deleting an entity by hand."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from graph import access, records
from graph.actions import decisions, ties
from graph.actions.locks import lock_subjects, locked_entity, require_editor
from graph.inputs import EntityChanges, NewEntity
from graph.models import Arrival, Decision, Entity, Name, Subgraph, Verdict
from graph.names import Naming
from memories.access import destination
from memories.extraction.contract import EntityType
from tenants import audit
from tenants.access import require
from tenants.actions import subjects
from tenants.actors import Actor
from tenants.errors import Conflict, Invalid
from tenants.models import Capability, Permission
from tenants.rls import tenant_transaction


def create_entity(new: NewEntity, *, actor: Actor) -> tuple[Entity, bool]:
    """Make an entity, or adopt the one that has this name, and say whether it is new."""
    require_editor(actor)
    to = destination(actor, new, new)
    naming = _naming(new.name, new.type, field="name")
    with tenant_transaction(actor.tenant.id):
        subject = subjects.ensure(to.subject, actor=actor)
        subject_id = subject.id if subject else None
        lock_subjects([subject_id], actor)
        subgraph = Subgraph.of(actor.tenant.id, to.space.id, subject_id, from_conversation=False)
        Subgraph.objects.bulk_create([subgraph], ignore_conflicts=True)
        entity = _holder(subgraph.id, naming.folded) or Entity(
            tenant_id=actor.tenant.id, subgraph=subgraph, type=new.type
        )
        is_new = not access.entities([subgraph.id]).filter(id=entity.id).exists()
        entity.hand_made = True
        if is_new:
            entity.given_name = naming.text
        if "type" in new.model_fields_set:
            entity.type, entity.type_given = new.type, True
        entity.save()
        _give(entity, new.name, field="name")
        _give_aliases(entity, new.aliases)
        decisions.keep_names(entity)
        audit.record(actor, "entity.created", entity.id)
    return entity, is_new


def edit_entity(entity_id: UUID, changes: EntityChanges, *, actor: Actor) -> Entity:
    require_editor(actor)
    with tenant_transaction(actor.tenant.id):
        entity = locked_entity(actor, entity_id, Permission.WRITE)
        if not changes.model_fields_set:
            return entity
        if changes.type:
            if (changes.type == EntityType.TAG) != (entity.type == EntityType.TAG):
                raise Invalid("A tag stays a tag, and nothing else becomes one.", field="type")
            entity.type, entity.type_given = changes.type, True
        if changes.name:
            entity.given_name = _give(entity, changes.name, field="name").text
        entity.save()
        if changes.aliases is not None:
            name = records.labels([entity.id])[entity.id].name
            _give_aliases(entity, changes.aliases)
            _drop_names(entity, keep=[*changes.aliases, name])
        decisions.keep_names(entity)
        audit.record(actor, "entity.edited", entity.id, fields=sorted(changes.model_fields_set))
    return entity


def delete_entity(entity_id: UUID, *, actor: Actor) -> None:
    """Its relations go too, and its names are not extracted again. Its memories stay."""
    require(actor, Capability.DELETE)
    with tenant_transaction(actor.tenant.id):
        entity = locked_entity(actor, entity_id, Permission.DELETE)
        aliased = ties.forms_aliased_by([entity.id])
        Decision.objects.filter(entity=entity.id).update(entity=None, verdict=Verdict.DELETED)
        names = decisions.own_names(entity.id)
        keys = (decisions.about_name(name.subgraph_id, name.folded) for name in names)
        decisions.record(keys, Verdict.DELETED, entity.subgraph, overrule=False)
        entity.delete()
        ties.settle(aliased)
        audit.record(actor, "entity.deleted", entity_id)


def _naming(text: str, entity_type: str, *, field: str) -> Naming:
    naming = Naming.of(text, EntityType(entity_type))
    if not naming.folded:
        raise Invalid("Has no letter, digit or symbol. Give some.", field=field)
    return naming


def _holder(subgraph_id: UUID, folded: str) -> Entity | None:
    """The entity to which a new mention of this name would go."""
    for decision in decisions.load([decisions.about_name(subgraph_id, folded)]).values():
        if decision.entity:
            return decision.entity
    names = Name.objects.filter(subgraph=subgraph_id, folded=folded, alias_of=None)
    name = names.order_by("id").first()
    return name.entity if name else None


def _give(entity: Entity, text: str, *, field: str) -> Name:
    """Add a name that needs no mention, or make one that it has so."""
    naming = _naming(text, entity.type, field=field)
    name = entity.names.filter(folded=naming.folded, alias_of=None).first()
    if name is None:
        holder = _holder(entity.subgraph_id, naming.folded)
        others = access.entities([entity.subgraph_id]).exclude(id=entity.id)
        if holder and others.filter(id=holder.id).exists():
            raise Conflict(
                f"The entity {holder.id} has this name. Merge the two instead.", field=field
            )
        name = Name.of(naming, entity)
        name.arrival = Arrival.MERGED  # so that an alias does not displace the name
        key = decisions.about_name(entity.subgraph_id, naming.folded)
        decisions.record([key], Verdict.PLACED, entity.subgraph, entity=entity)
    name.text, name.given = naming.text, True
    if name.arrival == Arrival.TIED:
        name.arrival = Arrival.MERGED
    name.save()
    return name


def _give_aliases(entity: Entity, texts: Sequence[str]) -> None:
    """An alias that it has from a memory stays the memory's, and goes with it."""
    held = {name.folded for name in access.names_of([entity.id])}
    for number, text in enumerate(texts):
        field = f"aliases.{number}"
        if _naming(text, entity.type, field=field).folded not in held:
            _give(entity, text, field=field)


def _drop_names(entity: Entity, *, keep: Sequence[str]) -> None:
    """A name under which it is mentioned stays: only a split can take that away."""
    kept = {Naming.of(text, EntityType(entity.type)).folded for text in keep}
    others = access.names_of([entity.id]).exclude(folded__in=kept)
    names = list(others.filter(Q(alias_of__isnull=False) | Q(mentions=None)).distinct())
    keys = [decisions.about_name(name.subgraph_id, name.folded) for name in names]
    Decision.objects.filter(id__in=keys, entity=entity.id).delete()
    Name.objects.filter(id__in=[name.id for name in names]).delete()
    extracted = [name for name in names if name.alias_of_id]
    decisions.keep_apart(decisions.own_names(entity.id), extracted, entity.subgraph)
    ties.settle({(name.subgraph_id, name.folded) for name in extracted})
