"""A person's answer to a suggestion that two entities are one."""

from dataclasses import replace
from uuid import UUID

from graph import access
from graph.actions import decisions, merge
from graph.actions.locks import lock_subjects, require_editor
from graph.models import Entity, Suggestion
from tenants import audit
from tenants.actors import Actor
from tenants.models import Capability, Permission, Role
from tenants.rls import tenant_transaction


def accept(suggestion_id: UUID, *, actor: Actor) -> Entity:
    actor = _as_decider(actor)
    with tenant_transaction(actor.tenant.id):
        pair = _locked(suggestion_id, actor)
        audit.record(actor, "suggestion.accepted", suggestion_id)
        return merge.merge_entity(pair.name.entity_id, into=pair.other.entity_id, actor=actor)


def reject(suggestion_id: UUID, *, actor: Actor) -> Suggestion:
    actor = _as_decider(actor)
    with tenant_transaction(actor.tenant.id):
        pair = _locked(suggestion_id, actor)
        entity_ids = [pair.name.entity_id, pair.other.entity_id]
        ours, theirs = map(decisions.own_names, entity_ids)
        decisions.keep_apart(ours, theirs, pair.subgraph)
        audit.record(actor, "suggestion.rejected", suggestion_id, entities=entity_ids)
    return pair


def _as_decider(actor: Actor) -> Actor:
    """A reviewer cannot edit the graph, but may answer a suggestion in any space that they read."""
    if actor.role != Role.REVIEWER:
        return actor
    spaces = (replace(s, permissions=s.permissions | {Permission.WRITE}) for s in actor.spaces)
    return replace(
        actor, capabilities=actor.capabilities | {Capability.WRITE}, spaces=tuple(spaces)
    )


def _locked(suggestion_id: UUID, actor: Actor) -> Suggestion:
    require_editor(actor)
    pair = access.suggestion_for(actor, suggestion_id, Permission.WRITE)
    lock_subjects([pair.subgraph.subject_id], actor)
    return access.suggestion_for(actor, suggestion_id, Permission.WRITE)
