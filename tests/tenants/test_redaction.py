import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memories.models import Memory
from tenants.actions.privacy import Privacy, change_privacy
from tenants.models import IdempotencyRecord
from tenants.redaction import Redaction, Sensitive
from tests.cast import Cast, ok
from tests.compatibility.mem0_calls import Mem0
from tests.console import open_conflict
from tests.model_server import streamed_reply
from tests.transfer.importing import imported, said
from tests.ways_in import echoing_model, whole

ALL = Redaction(frozenset(Sensitive))
SECRETS = ("4111 1111 1111 1111", "zq.ann@example.com", "+44 7700 900123", "hunter2zq")
CARD = ('{"card": "41111111', '11111111"}')
TEXT = "Pay with {}, write to {} or ring {}. The password is {}".format(*SECRETS)


@pytest.mark.parametrize(
    ("kind", "before", "sensitive", "after"),
    [
        ("card", "Use ", "4111111111111111", "."),
        ("card", "Use ", "4111-1111-1111-1111", ", please"),
        ("card", "Amex ", "3782 822463 10005", " 12/29"),
        ("card", "", "5555\u00a05555\u00a05555\u00a04444", " 123"),
        ("card", "Card 2 ", "4111 1111 1111 1111", ""),
        ("card", "卡号是", "4111111111111111", "。"),
        ("card", "cards:", "4111111111111111", ",4"),
        ("e-mail", "Write to ", "ann.o'neil+x@mail.example.co.uk", "."),
        ("e-mail", "<", "josé@example.com", ">"),
        ("e-mail", "邮箱是", "ann@example.cn", "，谢谢"),
        ("e-mail", "'", "ann@example.com", "'"),
        ("phone", "I am on ", "+1 (415) 555-0132", "."),
        ("phone", "", "+442079460958", ""),
        ("phone", "It is ", "+44 (0)20 7946 0958", ", after six"),
        ("phone", "Try ", "(415) 555-0132", " first"),
        ("phone", "Try ", "415.555.0132", "."),
        ("phone", "Try ", "1-800-555-0199", ""),
        ("phone", "Mine is ", "07700 900123", ""),
        ("phone", "C'est le ", "06 12 34 56 78", ""),
        ("phone", "My phone number is ", "4155550132", "."),
        ("phone", "My number is ", "4155550132", "."),
        ("phone", "Call me at ", "555-0132", " today"),
    ],
)
def test_each_shape_is_taken_out(kind, before, sensitive, after):
    assert ALL.of_text(before + sensitive + after) == f"{before}[redacted {kind}]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "Order 4111111111111112 has shipped",
        "It was 1766650000000 in milliseconds, and pi is 3.4111111111111111",
        "Call me on 2026-05-24, or on 03.04.2026 10 o'clock, at 09:30",
        "Between 1998-2004 it cost 1,250,000.00, up +12.5%",
        "Version 10.2.3 on 192.168.100.200, ZIP 02134-1234, ISBN 978-3-16-148410-0",
        "Row 01923456-7890-7abc-8def-012345678901 and lodash@4.17.21, says @ann",
        "The order number is 4155550132",
    ],
)
def test_what_only_looks_alike_stays(text):
    assert ALL.of_text(text) == text


def test_only_the_chosen_kinds_go():
    redacted = Redaction(frozenset({Sensitive.CARDS, Sensitive.KEYS})).of_text(TEXT)
    assert [secret in redacted for secret in SECRETS] == [False, True, True, False]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*SECRETS[:3], "tea", "on Monday", "(soon)", "日本"]), max_size=8))
def test_none_is_left_wherever_it_stands_and_again_changes_nothing(words):
    once = ALL.of_text(", ".join(words))
    assert not any(each.isdigit() or each == "@" for each in once)
    assert ALL.of_text(once) == once


@pytest.fixture
def redacting(cast):
    change_privacy(Privacy(redacts=list(Sensitive)), actor=cast.operator)
    return cast


def test_no_way_in_stores_what_is_redacted(redacting, parser):
    cast, ann = redacting, {"user_id": "ann"}
    caller = cast.key("default", capabilities=["read", "write", "admin"])
    labels = {"tags": [SECRETS[1]], "metadata": {"password": SECRETS[3], "to": [{"a": TEXT}]}}
    once = {"Idempotency-Key": "k"}
    fact = ok(caller.request("POST", "/memories", {"content": TEXT, **labels, **ann}, headers=once))
    edited = ok(caller.edit(caller.remember("Soon edited", **ann), content=f"Now {TEXT}", **labels))
    caller.say({"role": "user", "content": TEXT, "metadata": labels["metadata"]}, **ann)
    ok(caller.post("/documents", name="bill", content=TEXT, focus=TEXT, **labels, **ann))
    imported(cast, caller, [{"content": f"Row {TEXT}", **labels}, said(TEXT, **labels)], **ann)
    told = {"messages": [{"role": "user", "content": TEXT}], **ann}
    ok(Mem0(caller).request("POST /v3/memories/add/", told, headers={"Idempotency-Key": "m"}))
    imported(cast, caller, [said("A shifted column", role=SECRETS[1])], **ann)
    found = ok(caller.post("/search", query=TEXT, **ann))
    ok(caller.post("/feedback", recall_id=found["recall_id"], verdict="wrong", note=TEXT))
    ok(
        caller.post(
            f"/memories/{caller.remember('Opens', scope='shared')['id']}/dispute", note=TEXT
        )
    )
    conflict = open_conflict(cast, *(caller.remember(f"In {n}", **ann) for n in ("Ely", "Hull")))
    decision = {"outcome": "merge", "content": f"In {TEXT}", "note": TEXT}
    ok(caller.post(f"/conflicts/{conflict.id}/resolve", **decision))
    with echoing_model() as model:
        model.serve_chat_to(cast)
        chat = {"user": "ann", "messages": told["messages"]}
        ok(caller.request("POST", "/chat/completions", chat, headers={"Idempotency-Key": "c"}))
        cast.run_jobs()

    assert fact["content"].startswith("Pay with [redacted card], write to [redacted e-mail] or")
    assert (edited["tags"], edited["metadata"]["password"]) == (["[redacted e-mail]"], "[redacted]")
    assert {"memories_recall", "reflection_conflictentry"} <= cast.tables_with("[redacted card]")
    assert {secret: cast.tables_with(secret) for secret in SECRETS} == {s: set() for s in SECRETS}
    assert caller.recall("hunter2zq", mode="keyword", **ann) == []


def test_a_user_id_is_no_text_and_stays(redacting):
    memory = redacting.admin.remember("Likes tea", user_id="ann@example.com")
    assert memory["user_id"] == "ann@example.com"


def test_mem0s_ids_stay_too(redacting):
    mem0, ids = Mem0(redacting.admin), {"agent_id": "bot@example.com", "app_id": "+14155550123"}
    mem0.add("Likes tea", **ids)
    assert mem0.listed(ids) == ["Likes tea"]


def test_numbers_and_names_in_metadata_go_and_no_value_is_lost(redacting):
    sent = {"card": 4111111111111111, "phone": 4155550132, "order": 4155550132, "paid": True}
    sent |= {"to": {"ann@example.com": "owner", "bob@example.com": "guest"}}
    assert redacting.admin.remember("Paid", metadata=sent)["metadata"] == sent | {
        "card": "[redacted card]",
        "phone": "[redacted phone]",
        "to": {"[redacted e-mail]": "owner", "[redacted e-mail] 2": "guest"},
    }


@pytest.mark.parametrize("name", ["keys.txt", "keys.md"])
@pytest.mark.parametrize("end", ["-----END PRIVATE KEY-----", ""])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_private_key_goes_whole_from_a_document(redacting, name, end, gap):
    body = [f"zq{n}A" * 16 for n in range(5)]
    key = gap.join(["-----BEGIN PRIVATE KEY-----", *body, end])
    ok(redacting.admin.post("/documents", name=name, content=f"Before.\n\n{key}\n\nAfter."))
    redacting.run_jobs()
    [chunk] = redacting.rows(Memory, kind="chunk")
    assert chunk.content.split() == ["Before.", "[redacted]", "After."]


@pytest.mark.parametrize(
    ("pieces", "is_kept"),
    [
        (["Use 4111 1111", " 1111 1111"], False),
        ([{"tool_calls": [{"index": 0, "function": {"arguments": a}}]} for a in CARD], False),
        (["Use the ", "blue one"], True),
    ],
)
def test_a_streamed_reply_is_kept_for_repeats_only_if_nothing_in_it_is_redacted(
    redacting, pieces, is_kept
):
    chat = {"user": "ann", "stream": True, "messages": [{"role": "user", "content": "Which?"}]}
    with echoing_model() as model:
        model.serve_chat_to(redacting)
        model.on_talk = lambda request: streamed_reply(*pieces)
        once = {"Idempotency-Key": "k"}
        answer = redacting.admin.request("POST", "/chat/completions", chat, headers=once)
        assert b"[DONE]" in whole(answer).content
    assert bool(redacting.rows(IdempotencyRecord)) == is_kept


def test_a_report_does_not_keep_the_start_of_a_secret(redacting):
    row = {"content": "Paid", "occurred_at": f"The day on which I used {SECRETS[0]}"}
    [error] = imported(redacting, redacting.admin, [row])["errors"]
    assert "occurred_at" in error["problem"]
    assert "4111" not in error["problem"]


def test_an_export_is_not_restored_round_the_redaction(redacting):
    plain = Cast()
    assert plain.admin.remember(TEXT, user_id="ann")["content"] == TEXT
    outcome = imported(redacting, redacting.admin, whole(plain.admin.get("/export")).content)
    assert (outcome["status"], redacting.rows(Memory)) == ("failed", [])
    assert "turn redaction off" in str(outcome)
