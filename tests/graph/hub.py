"""An entity with very many relations, written straight to the tables."""

from graph.models import Entity, Name, Relation, Support
from tests.cast import sql

_SPOKES = """
    WITH spoke AS MATERIALIZED (
        SELECT n, gen_random_uuid() AS entity, gen_random_uuid() AS name,
            gen_random_uuid() AS relation
        FROM generate_series(1, {count}) AS n
    ), entities AS ({entities}), names AS ({names}), relations AS ({relations})
    {supports}
"""


def _copies(row, **changed):
    """SQL that inserts a copy of the row for each spoke."""
    columns = [field.column for field in row._meta.concrete_fields]
    values = ", ".join(changed.get(column, f'model."{column}"') for column in columns)
    names, table = ", ".join(f'"{column}"' for column in columns), row._meta.db_table
    return f"""INSERT INTO {table} ({names})
        SELECT {values} FROM spoke, {table} AS model WHERE model.id = '{row.id}'"""


def make_hub(viewer, count):
    """Gives "Depot", which owns "Crate 1" and so on. A lower number weighs more."""
    viewer.tell("Depot", "owns", "Crate 0")
    [relation] = viewer.relations(entity=viewer.entity("Depot")["id"])
    with viewer.cast.inside():
        row = Relation.objects.get(id=relation["id"])
        crate = Entity.objects.get(id=row.object_id)
        sql(
            _SPOKES.format(
                count=count - 1,
                entities=_copies(crate, id="spoke.entity", hand_made="true"),
                names=_copies(
                    Name.objects.get(entity=crate),
                    id="spoke.name",
                    entity_id="spoke.entity",
                    text="'Crate ' || n",
                    folded="'crate ' || n",
                    given="true",
                ),
                relations=_copies(
                    row,
                    id="spoke.relation",
                    object_id="spoke.entity",
                    # In sevens, so that pages end among equals.
                    weight=f"0.4 * (1 - (n / 7 * 7)::float8 / {count})",
                ),
                supports=_copies(
                    Support.objects.get(relation=row),
                    id="gen_random_uuid()",
                    relation_id="spoke.relation",
                    object_name_id="spoke.name",
                ),
            )
        )
    return relation["subject"]
