"""Finding the name rows that a batch of memories uses, and making those that are new."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from graph.actions import decisions
from graph.actions.decisions import Decided
from graph.actions.sources import Source
from graph.models import Arrival, Entity, Name, Subgraph, Verdict
from graph.names import VAGUE_TYPES, Naming

# A subgraph, and a normalised name in it.
Form = tuple[UUID, str]


def names_in(forms: set[Form]) -> dict[Form, list[Name]]:
    """The rows that have each form, oldest first."""
    rows = Name.objects.filter(
        subgraph__in={subgraph_id for subgraph_id, _ in forms},
        folded__in={folded for _, folded in forms},
    )
    found = defaultdict(list)
    for name in rows.select_related("entity").order_by("id"):
        if (form := (name.subgraph_id, name.folded)) in forms:
            found[form].append(name)
    return found


class Register:
    """Resolves by exact name, and by what people decided. It writes nothing until `save`."""

    def __init__(self, sources: Sequence[Source], decided: Decided) -> None:
        self._decided = decided
        self._known = names_in(
            {
                (source.subgraph.id, naming.folded)
                for source in sources
                for naming in (*source.reading.names.values(), *source.reading.aliases.values())
            }
        )
        self._subgraphs: dict[UUID, Subgraph] = {}
        self._new_entities: list[Entity] = []
        self._retyped: dict[UUID, Entity] = {}
        self.new_names: list[Name] = []

    def name(self, source: Source, naming: Naming) -> Name | None:
        """None if a person deleted it."""
        within = source.subgraph.id
        decision = self._decided.get(
            decisions.about_name(within, naming.folded, source.memory_id)
        ) or self._decided.get(decisions.about_name(within, naming.folded))
        if decision and decision.verdict == Verdict.DELETED:
            return None
        placed = decision.entity if decision else None
        for name in self._known[within, naming.folded]:
            if name.alias_of_id is None and placed in (None, name.entity):
                self._sharpen_type(name.entity, naming)
                return name
        name = Name.of(naming, placed or self._new_entity(source.subgraph, naming))
        if decision and decision.verdict == Verdict.MERGED:
            name.arrival = Arrival.MERGED
        return self._add(name)

    def alias(self, name: Name, naming: Naming) -> Name | None:
        """None if a person deleted it, or said that it is not this name's."""
        within = name.subgraph_id
        decision = self._decided.get(decisions.about_name(within, naming.folded))
        is_deleted = decision is not None and decision.verdict == Verdict.DELETED
        if is_deleted or decisions.about_pair(within, name.folded, naming.folded) in self._decided:
            return None
        for alias in self._known[within, naming.folded]:
            if alias.alias_of_id == name.id:
                return alias
        return self._add(Name.of(naming, name.entity, alias_of=name))

    def save(self) -> None:
        Subgraph.objects.bulk_create(self._subgraphs.values(), ignore_conflicts=True)
        Entity.objects.bulk_create(self._new_entities)
        Entity.objects.bulk_update(self._retyped.values(), ["type"])
        Name.objects.bulk_create(self.new_names)

    def aliased_forms(self) -> set[Form]:
        """The new forms that are both a name and an alias, and so may tie two entities."""
        forms = {(name.subgraph_id, name.folded) for name in self.new_names}
        return {
            form
            for form in forms
            if len({name.alias_of_id is None for name in self._known[form]}) > 1
        }

    def _new_entity(self, subgraph: Subgraph, naming: Naming) -> Entity:
        self._subgraphs[subgraph.id] = subgraph
        entity = Entity(tenant_id=subgraph.tenant_id, subgraph_id=subgraph.id, type=naming.type)
        self._new_entities.append(entity)
        return entity

    def _add(self, name: Name) -> Name:
        self._known[name.subgraph_id, name.folded].append(name)
        self.new_names.append(name)
        return name

    def _sharpen_type(self, entity: Entity, naming: Naming) -> None:
        if entity.type in VAGUE_TYPES and naming.type not in VAGUE_TYPES and not entity.type_given:
            entity.type = naming.type
            self._retyped[entity.id] = entity
