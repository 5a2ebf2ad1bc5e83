"""Every table and column is exported, or left out here by name and with a reason."""

from django.apps import apps

from transfer.actions.restore import RESTORERS
from transfer.archive.lines import KINDS

OUR_APPS = {"tenants", "memories", "graph", "reflection", "transfer", "memorysite"}

SECRET = "holds a secret, or what only a secret is good for"
PEOPLE = "people and their logins belong to an installation"
ACTIVITY = "records use of this installation, and is no part of what it knows"
REBUILT = "is worked out again from the restored rows"

LEFT_OUT = {
    "tenants.Tenant": "is made by the operator; the first line names its zone and embedder",
    "tenants.TenantDeletion": "is of a tenant that is gone",
    "tenants.ApiKey": SECRET,
    "tenants.LanguageModel": SECRET,
    "tenants.Webhook": SECRET,
    "tenants.Delivery": ACTIVITY,
    "transfer.Import": ACTIVITY,
    "transfer.ImportPiece": "is a file on its way in",
    "tenants.User": PEOPLE,
    "tenants.Membership": PEOPLE,
    "tenants.Invitation": PEOPLE,
    "tenants.TokenLogin": PEOPLE,
    "tenants.GroupGrant": "is the same in every tenant, and made with each space",
    "tenants.Space": "is made with its agent or group, and named by each record that lies in it",
    "tenants.AuditEntry": ACTIVITY,
    "tenants.Job": "work that is due is asked for again by the restore",
    "tenants.IdempotencyRecord": ACTIVITY,
    "tenants.ModelUsage": ACTIVITY,
    "tenants.DailyCount": ACTIVITY,
    "tenants.MemoryCount": REBUILT,
    "tenants.RateWindow": ACTIVITY,
    "tenants.Throttle": ACTIVITY,
    "memories.SearchRow": REBUILT,
    "memories.Shelf": REBUILT,
    "memories.Point": REBUILT,
    "memories.Posting": REBUILT,
    "tenants.Projection": REBUILT,
    "tenants.ProjectionChange": REBUILT,
    "tenants.MetricTotal": ACTIVITY,
    "memories.Recall": "is a search of the last weeks; what it taught is in the memories",
    "reflection.Feedback": "goes with its search; what it taught is in the valuations",
    "reflection.Lesson": "goes with its search",
    "reflection.ClaimKey": REBUILT,
    "reflection.AwaitedVector": "its memory is exported as not yet compared",
    "reflection.Run": ACTIVITY,
    "reflection.Tally": ACTIVITY,
}

BY_NAME = "the row is known by its names"
OF_SIDES = "is copied from its memories"

# A table's records, and why each column that is no field of theirs need not be.
EXPORTED = {
    "tenants.Agent": ("agent", {"id created_at user_id": BY_NAME}),
    "tenants.AgentGroup": ("agent_group", {"id created_at auth_group_id": BY_NAME}),
    "tenants.AgentGrant": ("grant", {"id user_id permission_id content_object_id": BY_NAME}),
    "tenants.Subject": ("subject", {"kind name": "are user_id or user_group"}),
    "tenants.UserGroupMember": ("user_group_member", {"id created_at group_id": BY_NAME}),
    "memories.Session": ("session", {"speakers": REBUILT}),
    "memories.Document": ("document", {"job_id": "a restore starts its own"}),
    "memories.Upload": (
        "upload_part",
        {"id created_at stored_as": "it lasts only until it is read"},
    ),
    "memories.Memory": (
        "memory lineage",
        {
            "utc_offset": "is in occurred_at",
            "fingerprint tokens disputed_in": REBUILT,
            "assess_at": "every restored memory is assessed afresh",
        },
    ),
    "memories.MemoryVersion": ("version", {"utc_offset": "is in occurred_at"}),
    "memories.MemorySource": ("source", {}),
    "graph.Subgraph": ("subgraph", {"id created_at": BY_NAME}),
    "graph.Entity": ("entity", {"subgraph_id": "is named by its space and subject"}),
    "graph.Name": ("name alias", {"subgraph_id": "is its entity's"}),
    "graph.Mention": ("mention", {}),
    "graph.Relation": ("relation", {"subgraph_id": "is its ends'", "terms": REBUILT}),
    "graph.Support": ("support", {}),
    "graph.Decision": ("graph_decision", {"id subgraph_id": BY_NAME}),
    "graph.Suggestion": ("suggestion", {"subgraph_id": "is its names'"}),
    "graph.Association": ("association", {}),
    "reflection.Policy": (
        "policy",
        {"id created_at": "a tenant has one", "applied_up_to": "it is applied afresh"},
    ),
    "reflection.Conflict": (
        "conflict",
        {"subject_id earlier_space_id later_space_id": OF_SIDES, "assignee_id": PEOPLE},
    ),
    "reflection.ConflictEntry": ("conflict_entry", {"author_id": "is `agent`, or a person's"}),
    "reflection.Vote": ("vote", {}),
    "reflection.Question": ("question", {"subject_id": OF_SIDES}),
    "reflection.NearDuplicate": ("near_duplicate", {}),
    "reflection.Rewording": ("rewording", {}),
    "reflection.Valuation": ("valuation", {}),
    "reflection.Ruling": ("ruling", {}),
    "reflection.Consolidation": ("consolidation", {"signature": REBUILT}),
    "reflection.Step": ("step", {}),
}


def test_every_table_is_exported_or_left_out_with_a_reason():
    tables = {each._meta.label for each in apps.get_models() if each._meta.app_label in OUR_APPS}
    assert tables == EXPORTED.keys() ^ LEFT_OUT.keys()


def test_every_column_is_exported_or_left_out_with_a_reason():
    for label, (kinds, reasons) in EXPORTED.items():
        fields = {name for kind in kinds.split() for name in KINDS[kind].model_fields}
        if "user_group" in fields:
            fields.add("subject")
        missing = {
            column.attname
            for column in apps.get_model(label)._meta.concrete_fields
            if fields.isdisjoint({column.name, column.attname}) and column.name != "tenant"
        }
        assert missing == {name for names in reasons for name in names.split()}, label


def test_every_kind_of_record_is_restored():
    assert RESTORERS.keys() == KINDS.keys()
