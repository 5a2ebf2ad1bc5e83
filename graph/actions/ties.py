"""A name that texts give as the alias of exactly one entity belongs to it.

"My sister Ana" ties "User's sister" to Ana. A second sister unties it, and so does deleting the
memory that said so. The outcome does not depend on the order in which memories came.
"""

from collections.abc import Iterable
from uuid import UUID

from graph.actions import decisions, regroup
from graph.actions.register import Form, names_in
from graph.models import Arrival, Entity, Name, Suggestion

# A name that moves takes its aliases along, and what is tied to those must follow.
_LONGEST_CHAIN = 4


def forms_aliased_by(entity_ids: Iterable[UUID]) -> set[Form]:
    aliases = Name.objects.filter(entity__in=entity_ids, alias_of__isnull=False)
    return set(aliases.values_list("subgraph", "folded"))


def settle(forms: set[Form]) -> None:
    for _ in range(_LONGEST_CHAIN):
        if not forms:
            return
        moved = _move(names_in(forms).values())
        forms = set(Name.objects.filter(alias_of__in=moved).values_list("subgraph", "folded"))


def _move(namesakes: Iterable[list[Name]]) -> list[Name]:
    cases = [
        (name, [alias for alias in rows if alias.alias_of_id])
        for rows in namesakes
        for name in rows
        if name.alias_of_id is None
    ]
    decided = decisions.load(_about(name) for name, _ in cases)
    moved: dict[UUID | None, Name] = {}
    left, new_entities, suggestions = set(), [], []
    for name, aliases in cases:
        holders = {moved.get(alias.alias_of_id, alias).entity_id for alias in aliases}
        if holders == {name.entity_id}:
            continue
        if name.given or _about(name) in decided:
            # A text does not overrule a person, but they may want to know of it.
            suggestions += [_suggestion(name, alias) for alias in aliases if len(holders) == 1]
        elif len(holders) == 1 or name.arrival == Arrival.TIED:
            left.add(name.entity_id)
            moved[name.id] = name
            if len(holders) == 1:
                name.entity_id, name.arrival = holders.pop(), Arrival.TIED
            else:
                own = Entity(tenant_id=name.tenant_id, subgraph_id=name.subgraph_id, type=name.type)
                new_entities.append(own)
                name.entity_id, name.arrival = own.id, Arrival.OWN
    Suggestion.objects.bulk_create(suggestions, ignore_conflicts=True)
    Entity.objects.bulk_create(new_entities)
    if moved:
        regroup.save_moved(list(moved.values()), left=left)
    return list(moved.values())


def _about(name: Name) -> UUID:
    return decisions.about_name(name.subgraph_id, name.folded)


def _suggestion(name: Name, alias: Name) -> Suggestion:
    return Suggestion(
        tenant_id=name.tenant_id,
        subgraph_id=name.subgraph_id,
        name=name,
        other_id=alias.alias_of_id or alias.id,
        likeness=1.0,
    )
