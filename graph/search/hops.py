"""The one statement of the graph signal: from what a query names, along relations that fit it."""

from graph import access
from graph.access import View
from graph.inputs import MOST_HOPS
from graph.search.chains import MOST_BRANCHES, Hop
from graph.search.question import Question
from tenants.rls import tenant_rows

# The walk is breadth-first, and PostgreSQL stops it once this many rows are out.
_MOST_ROWS = 40
_MOST_STARTS = 8

# A speaker is a hub, so a relation is followed only for a word of the query that is still unused.
_FITS = """NOT negated AND (
    (type = ANY(%(types)s::text[]) AND type <> ALL(walk.types))
    OR (terms && %(terms)s::bigint[] AND NOT terms && walk.spent)
)"""

_WALK = f"""
    WITH RECURSIVE walk (phrase, entities, relations, types, spent, terms, here) AS (
        (
            SELECT folded, ARRAY[entity_id], '{{}}'::uuid[], '{{}}'::text[], '{{}}'::bigint[],
                '{{}}'::bigint[], entity_id
            FROM graph_name AS start
            WHERE subgraph_id = ANY(%(subgraphs)s::uuid[]) AND folded = ANY(%(phrases)s::text[])
            AND (NOT relative OR subgraph_id = ANY(%(own)s::uuid[]))
            AND {access.name_shown("start")}
            LIMIT {_MOST_STARTS}
        )
        UNION ALL
        SELECT phrase, entities || r.far, relations || r.id, types || r.type, spent || r.terms,
            r.terms, r.far
        FROM walk, LATERAL (
            SELECT fitting.*, row_number() OVER (PARTITION BY type ORDER BY id DESC) AS place
            FROM unnest(walk.here || ARRAY({access.twins("walk.here")})) AS near (entity_id),
            LATERAL (
                SELECT object_id AS far, * FROM graph_relation
                WHERE subject_id = near.entity_id AND {_FITS}
                UNION ALL
                SELECT subject_id, * FROM graph_relation
                WHERE object_id = near.entity_id AND {_FITS}
                OFFSET 0
            ) AS fitting
            WHERE cardinality(relations) < {MOST_HOPS} AND far <> ALL(entities)
            AND fitting.id <> ALL(relations)
        ) AS r
        WHERE r.place <= {MOST_BRANCHES + 1} AND {access.relation_shown("r")}
    )
    SELECT phrase, entities, relations, types[cardinality(types)], terms,
        ARRAY(
            SELECT text FROM graph_name AS called
            WHERE entity_id = walk.here AND {access.name_shown("called")}
        ),
        ARRAY(
            SELECT memory_id FROM graph_support
            WHERE relation_id = relations[cardinality(relations)] LIMIT {_MOST_ROWS}
        )
    FROM walk LIMIT {_MOST_ROWS}
"""


def walk(question: Question, view: View) -> list[Hop]:
    """Each hop comes after the one that it continues."""
    parameters = view.parameters | {
        "phrases": question.phrases,
        "terms": list(question.terms),
        "types": list(question.cues),
    }
    return [
        Hop(phrase, tuple(entities), tuple(relations), kind, frozenset(terms), names, memory_ids)
        for phrase, entities, relations, kind, terms, names, memory_ids in tenant_rows(
            view.tenant_id, _WALK, parameters
        )
    ]
