from datetime import timedelta

import pytest
from django.core.management import CommandError

from memories.models import Memory, Recall
from tenants import jobs
from tenants.models import AuditEntry
from tests import commands
from tests.cast import Cast, later
from tests.console import Person, audited, faults, saved


def purge(cast, days):
    with later(days=days):
        jobs.enqueue_for_period(cast.tenant_id, "purge_old", timedelta(hours=1))
        cast.run_jobs()


def test_old_messages_go_with_what_was_derived_from_them_alone(cast, parser):
    unlimited = Cast()
    for each in (cast, unlimited):
        said_long_ago = {
            "role": "user",
            "content": "I live in Zqville.",
            "occurred_at": "2001-01-01",
        }
        each.admin.say(said_long_ago, user_id="ann")
        each.admin.remember("Likes tea", user_id="ann")
        each.run_jobs()
    with later(days=2):
        cast.admin.say("Hello again", user_id="ann", session_id="later", extract=False)
    commands.run("setprivacy", cast.slug, "--message-days", "30")

    purge(cast, 29)
    assert {"memories_memory", "graph_name"} <= cast.tables_with("Zqville")
    for each in (cast, unlimited):
        purge(each, 31)
    assert cast.tables_with("Zqville") == cast.tables_with("zqville") == set()
    assert {memory.content for memory in cast.rows(Memory)} == {"Likes tea", "Hello again"}
    assert unlimited.admin.transcript(user_id="ann") == ["I live in Zqville."]


def test_searches_and_audit_rows_have_limits_of_their_own(cast):
    cast.admin.search("tea")
    commands.run("setprivacy", cast.slug, "--recall-days", "7", "--audit-days", "30")
    with later(days=2):
        kept = cast.admin.remember("Likes tea")
    counts = []
    for days in (6, 8, 31):
        purge(cast, days)
        counts.append((len(cast.rows(Recall)), len(cast.rows(AuditEntry, action="tenant.created"))))
    assert counts == [(1, 1), (0, 1), (0, 0)]
    assert cast.rows(AuditEntry, target_id=kept["id"], action="memory.created")


def test_the_command_changes_only_what_is_named(cast):
    commands.run("setprivacy", cast.slug, "--message-days", "9", "--redact", "phones", "keys")
    assert commands.run("setprivacy", cast.slug, "--message-days", "none")["privacy"] == {
        "message_days": None,
        "recall_days": 400,
        "audit_days": None,
        "redacts": ["keys", "phones"],
    }
    assert "redacts: none" in commands.printed("setprivacy", cast.slug, "--redact", "none")
    with pytest.raises(CommandError, match=r"audit_days: .* 30"):
        commands.run("setprivacy", cast.slug, "--audit-days", "29")


def test_an_owner_sets_them_in_the_console(cast):
    owner = Person(cast)
    assert faults(owner.submit("privacy/change/", message_days=0)) == ["message_days"]
    saved(owner.submit("privacy/change/", message_days=90, redacts=["cards"]))
    page = Person(cast, "admin").read("privacy/")
    assert "Deleted after 90 days" in page
    assert "privacy/change/" not in page
    assert audited(cast, "tenant.privacy_set")[0].details["redacts"] == ["cards"]
    assert cast.admin.remember("Card 4111111111111111")["content"] == "Card [redacted card]"
