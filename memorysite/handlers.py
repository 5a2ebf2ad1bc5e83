"""The settings by which a lower app reaches a higher one."""

JOB_HANDLERS = {
    "analyse": "memories.actions.analyse.run",
    "summarise_session": "memories.actions.summarise.run",
    "read_document": "memories.actions.document_jobs.read",
    "summarise_document": "memories.actions.document_jobs.summarise_again",
    "embed": "memories.actions.embed.run",
    "reembed": "memories.actions.reembed.run",
    "drop_vectors": "memories.actions.reembed.drop_unused",
    "shelve": "memories.actions.shelve.run",
    "project": "tenants.actions.projection_feed.run",
    "erase": "tenants.actions.erasure.run",
    "housekeeping": "tenants.actions.housekeeping.run",
    "purge_expired": "memories.actions.delete.purge_expired",
    "purge_old": "memories.actions.retention_limits.run",
    "deliver": "tenants.actions.deliveries.run",
    "import": "transfer.actions.import_job.run",
    "compare": "reflection.actions.compare.run",
    "learn": "reflection.actions.learn.run",
    "reflect": "reflection.actions.runs.work",
    "decay": "reflection.actions.runs.work",
}
JOB_QUEUES = {
    "models": ("analyse", "summarise_session", "summarise_document", "embed", "compare"),
    "documents": ("read_document", "import", "reembed", "drop_vectors", "shelve"),
    "periodic": ("housekeeping", "purge_expired", "purge_old", "reflect", "decay"),
}
ON_ANALYSED = [
    "graph.actions.reconcile.on_analysed",
    "reflection.actions.compare.on_analysed",
]
ON_ERASURE = ["transfer.actions.import_erasure.on_erasure"]
ON_HOUSEKEEPING = ["transfer.actions.imports.delete_old"]
ON_TENANT_DELETED = ["reflection.actions.schedules.on_tenant_deleted"]

ERASURE_WAITS_WHILE = [
    "transfer.actions.import_erasure.keeps_a_file_from_before",
    "tenants.actions.projection_feed.holds_what_was_erased",
]
ON_WITHDRAWN = [
    "graph.actions.reconcile.on_withdrawn",
    "graph.actions.associations.on_withdrawn",
    "reflection.actions.compare.on_withdrawn",
    "reflection.actions.merge.on_withdrawn",
    "reflection.actions.feedback.on_withdrawn",
]
PROJECTIONS = {"opensearch": "memories.search.opensearch", "neo4j": "graph.traversal.neo4j"}
SEARCH_SIGNALS = {"graph": "graph.search.signal.shares"}
SEARCH_SPREADERS = {"association": "graph.search.associations.spread"}
