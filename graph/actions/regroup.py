"""Moving names between entities, and clearing away what that, or a lost mention, leaves empty."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import OuterRef, Subquery

from graph.actions import supports
from graph.actions.register import Form
from graph.models import Entity, Name


def save_moved(names: Sequence[Name], *, left: Collection[UUID]) -> None:
    """Save names whose `entity` and `arrival` were changed. `left` are their former entities."""
    ids = [name.id for name in names]
    Name.objects.bulk_update(names, ["entity", "arrival"])
    its_entity = Name.objects.filter(id=OuterRef("alias_of")).values("entity")
    Name.objects.filter(alias_of__in=ids).update(entity=Subquery(its_entity))
    supports.follow(ids)
    prune_entities(left)


def prune_names(name_ids: Collection[UUID]) -> set[Form]:
    """Delete those that nothing mentions any more. Gives the forms of the aliases among them."""
    unused = list(Name.objects.filter(id__in=name_ids, given=False, mentions=None))
    if unused:
        Name.objects.filter(id__in=[name.id for name in unused]).delete()
        prune_entities({name.entity_id for name in unused})
    return {(name.subgraph_id, name.folded) for name in unused if name.alias_of_id}


def prune_entities(entity_ids: Collection[UUID]) -> None:
    Entity.objects.filter(id__in=entity_ids, names=None, decisions=None).delete()
