"""A language model that gives the replies it was handed, for tests that need no server."""

from datetime import UTC, datetime

from memories.extraction.contract import Turn
from memories.extraction.model import ModelExtractor
from tests.model_server import proposal

WEDNESDAY = datetime(2023, 5, 24, 14, 30, tzinfo=UTC)


class ScriptedModel:
    name = "scripted"

    def __init__(self, *replies):
        self.replies = list(replies)  # each a list of statements
        self.tasks, self.data = [], []

    def ask(self, task, data, reply, *, purpose):
        self.tasks.append(task)
        self.data.append(data)
        return reply.model_validate({"statements": self.replies.pop(0) if self.replies else []})


def turn(text, role="user", speaker=""):
    return Turn(role, speaker, text, WEDNESDAY)


def extract(said, text, quote=None, *, earlier=(), speaker="", **fields):
    """What is left of one proposal about one turn."""
    model = ScriptedModel([proposal(text, quote or said, **fields)])
    return ModelExtractor(model).extract([turn(said, speaker=speaker)], earlier=earlier)


def triple(subject, predicate, target, *, aliases=(), negated=False):
    return {
        "subject": {"name": subject, "type": "person", "aliases": list(aliases)},
        "predicate": predicate,
        "relation": "related_to",
        "object": {"name": target, "type": "thing"},
        "negated": negated,
    }
