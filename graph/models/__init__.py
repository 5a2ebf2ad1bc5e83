from graph.models.associations import Association
from graph.models.base import Subgraph
from graph.models.decisions import Decision, Suggestion, Verdict
from graph.models.entities import Arrival, Entity, Mention, Name
from graph.models.relations import Relation, Support

__all__ = [
    "Arrival",
    "Association",
    "Decision",
    "Entity",
    "Mention",
    "Name",
    "Relation",
    "Subgraph",
    "Suggestion",
    "Support",
    "Verdict",
]
