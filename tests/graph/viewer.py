"""One caller's graph of one subject, fed with triples as analysis would store them."""

from uuid import UUID

from graph.actions.reconcile import on_analysed
from memories import index
from memories.extraction.contract import Term, Triple
from memories.models import Memory
from tenants import authentication, clock
from tests.cast import ok

RELATIONS = {
    "works at": "works_at",
    "lives in": "located_in",
    "is in": "located_in",
    "is headquartered in": "located_in",
    "has its office in": "located_in",
    "knows": "knows",
    "likes": "prefers",
    "owns": "owns",
}


def term(name, kind="thing", *aliases):
    return name if isinstance(name, Term) else Term(name=name, type=kind, aliases=aliases)


def person(name, *aliases):
    return term(name, "person", *aliases)


def triple(subject, predicate, object_, negated=False):
    return Triple(
        subject=term(subject),
        predicate=predicate,
        relation=RELATIONS.get(predicate.lower(), "related_to"),
        object=term(object_),
        negated=negated,
    )


def sentence(each):
    return f"{each.subject.name} {'never ' * each.negated}{each.predicate} {each.object.name}"


def path_of(entity):
    return f"/entities/{entity['id']}"


class Viewer:
    def __init__(self, cast, caller, **subject):
        self.cast, self.caller, self.subject = cast, caller, subject

    def tell(self, *parts, content=None, **fields):
        """Store one memory that holds one triple."""
        memory = self.store(triple(*parts), content=content, **fields)
        self.reconcile(memory)
        return memory

    def tell_each(self, statements, **fields):
        triples = [triple(*parts) for parts in statements]
        memories = self.store_each(triples, **fields)
        self.reconcile(*memories)
        return memories

    def store(self, one, content=None, **fields):
        memory = self.caller.remember(content or sentence(one), **self.subject, **fields)
        self.analyse(memory, one)
        return memory

    def store_each(self, triples, **fields):
        batch = [{"content": sentence(each), **self.subject, **fields} for each in triples]
        memories = ok(self.caller.post("/memories/batch", memories=batch))["results"]
        for memory, each in zip(memories, triples, strict=True):
            self.analyse(memory, each)
        return memories

    def analyse(self, memory, *triples):
        stored = [each.model_dump(mode="json") for each in triples]
        self.set(memory, triples=stored, analysed_at=clock.now())

    def set(self, memory, **columns):
        with self.cast.inside():
            Memory.objects.filter(id=memory["id"]).update(**columns)
            index.refresh(Memory.objects.get(id=memory["id"]))

    def reconcile(self, *memories):
        ids = [UUID(memory["id"]) for memory in memories]
        on_analysed(ids, authentication.system(self.cast.tenant_id))

    def reword(self, memory, *parts):
        """Edit a memory, which withdraws it from the graph, and have it read again."""
        ok(self.caller.edit(memory, content=f"Also, {sentence(triple(*parts))}"))
        self.analyse(memory, triple(*parts))
        self.reconcile(memory)

    def listed(self, path, **query):
        return [row for page in self.caller.pages(path, **self.subject, **query) for row in page]

    def entities(self, **query):
        return self.listed("/entities", **query)

    def names(self, **query):
        return sorted(entity["name"] for entity in self.entities(**query))

    def entity(self, name, scope=None):
        [found] = [e for e in self.entities() if e["name"] == name and scope in (None, e["scope"])]
        return found

    def tags(self):
        return {tag["name"]: tag for tag in self.listed("/tags")}

    def relations(self, **query):
        return self.listed("/relations", **query)

    def said(self, **query):
        return sorted(map(spoken, self.relations(**query)))

    def suggestions(self):
        return self.listed("/merge-suggestions")

    def suggested(self):
        return sorted((each["entity"]["name"], each["into"]["name"]) for each in self.suggestions())

    def neighbours(self, name, **query):
        return ok(self.caller.get(f"{path_of(self.entity(name))}/neighbours", **query))

    def depths(self, name, **query):
        return {each["name"]: each["depth"] for each in self.neighbours(name, **query)["entities"]}

    def paths(self, start, goal, **query):
        to = goal["id"] if isinstance(goal, dict) else self.entity(goal)["id"]
        return ok(self.caller.get(f"{path_of(self.entity(start))}/paths", to=to, **query))

    def edit(self, entity, /, **changes):
        return self.caller.patch(path_of(self.entity(entity)), **changes)

    def merge(self, name, into):
        return self.caller.post(f"{path_of(self.entity(name))}/merge", into=self.entity(into)["id"])

    def split(self, name, **body):
        return self.caller.post(f"{path_of(self.entity(name))}/split", **body)

    def relate(self, subject, object_, **body):
        ends = {"subject": self.entity(subject)["id"], "object": self.entity(object_)["id"]}
        return self.caller.post("/relations", **ends, **body)


def spoken(relation):
    return f"{relation['subject']['name']} {relation['wording']} {relation['object']['name']}"


def graph_rows(cast):
    """Every row of the graph's tables, but for the subgraphs, which hold only ids."""
    rows = {table: rows for table, rows in cast.dump().items() if table.startswith("graph_")}
    return {table: rows[table] for table in rows if rows[table] and table != "graph_subgraph"}


def furnish(viewer, word):
    """Put a row that stems from `word` in every table of the graph, and give their ids."""
    viewer.tell(person(f"Ana Mc{word}", f"User's {word}"), "works at", f"{word}corp", tags=[word])
    viewer.tell(person(f"Anna Mc{word}"), "lives in", f"{word}ville")
    entity = ok(viewer.edit(f"{word}corp", aliases=["The firm"]))
    return {
        "entity_id": entity["id"],
        "other_id": viewer.entity(f"{word}ville")["id"],
        "relation_id": viewer.relations()[0]["id"],
        "tag_id": viewer.tags()[word]["id"],
        "suggestion_id": viewer.suggestions()[0]["id"],
    }
