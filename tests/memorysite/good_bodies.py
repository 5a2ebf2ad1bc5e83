"""A body that is accepted for each route of /v1 that takes one."""

import pytest

TIME = "2024-05-24T13:30:00+02:00"
FAR = "2999-01-01"
SUBJECT = {"user_id": "new"}
SPACE = {"scope": "group", "group": "team"}
WORDING = {
    "content": "Likes tea",
    "kind": "fact",
    "tags": ["a"],
    "metadata": {"a": "b"},
    "importance": 0.5,
    "occurred_at": TIME,
    "expires_at": FAR,
    "pinned": False,
}
MESSAGE = {
    "role": "user",
    "content": "Hello",
    "name": "Ann",
    "occurred_at": TIME,
    "external_id": "1",
    "metadata": {"a": "b"},
}
ENTITY = {"name": "Oslo", "type": "place", "aliases": ["Christiania"]}
RELATION = {"type": "owns", "wording": "has", "negated": False, "weight": 0.5, "valid_from": TIME}
RELATION |= {"valid_to": "2025-05-24T13:30:00+02:00"}
POLICY = dict.fromkeys(("decay", "clearing", "learning", "consolidation"), True)
POLICY |= {"dormant_below": 0.4, "decayed_below": 0.2, "cleared_below": 0.1}
POLICY |= {"min_active_days": 10, "min_kept_days": 400, "long_term_days": 500}
FEEDBACK = {"recall_id": "{recall_id}", "verdict": "helpful"}
RESOLVE = "POST /conflicts/{conflict_id}/resolve"
CHAT, IMPORT = "POST /chat/completions", "POST /imports"
QUESTION = {"messages": [{"role": "user", "content": "Hello"}], "user": "chatter"}
CALL = {"id": "1", "type": "function", "function": {"name": "clock", "arguments": "{}"}}
WEBHOOK = {"url": "{url}", "events": ["memory.created"], "name": "Billing"}
SENDING = [
    f"POST /webhooks/{{webhook_id}}/{verb}"
    for verb in ("test", "redeliver", "deliveries/{delivery_id}/redeliver")
]
ROTATE = "POST /webhooks/{webhook_id}/rotate"
IMPORT_FORM = SUBJECT | SPACE | {"agent": "owner", "format": "jsonl", "dates": "dmy"}
IMPORT_FORM |= {"encoding": "utf-8", "extract": "true", "dry_run": "false"}
# A "{name}" in one stands for an id of the stage.
BODIES = {
    "POST /memories": WORDING | SUBJECT | SPACE,
    "POST /memories/batch": {"memories": [{"content": "Fine"}, WORDING | {"user_group": "new"}]},
    "PATCH /memories/{memory_id}": WORDING | SPACE | {"version": 1},
    "POST /memories/{memory_id}/move": SPACE | {"version": 1},
    "POST /messages": SUBJECT
    | SPACE
    | {
        "session_id": "chat",
        "extract": True,
        "messages": [{"role": "user", "content": "Hi"}, MESSAGE],
    },
    "POST /search": SUBJECT
    | {"query": "tea", "top_k": 5, "kinds": ["fact"], "tags": ["a"], "filter": {"a": "b"}}
    | {"since": TIME, "until": TIME, "as_of": TIME, "min_score": 0.1, "diversity": 0.1}
    | {"mode": "hybrid", "without": ["keyword"], "explain": True, "rerank": False, "learn": True}
    | {"all_users": False},
    "POST /context": SUBJECT | {"query": "tea", "max_tokens": 100, "session_id": "chat"},
    "POST /documents": SUBJECT
    | SPACE
    | {"name": "notes", "content": "Likes tea", "tags": ["a"], "metadata": {"a": "b"}}
    | {"summary_words": 50, "focus": "tea"},
    "POST /documents/{document_id}/summary": {"summary_words": 50, "focus": "tea"},
    "POST /entities": SUBJECT | SPACE | ENTITY,
    "PATCH /entities/{entity_id}": ENTITY,
    "POST /entities/{entity_id}/merge": {"into": "{other_id}"},
    "POST /entities/{entity_id}/split": {"names": ["The firm"], "memory_ids": []},
    "POST /relations": RELATION | {"subject": "{entity_id}", "object": "{other_id}"},
    "PATCH /relations/{relation_id}": RELATION,
    "POST /users": SUBJECT,
    "POST /user-groups": {"name": "new", "members": ["new"]},
    "PATCH /user-groups/{name}": {"add": ["new"], "remove": ["old"]},
    "POST /grants": {"agent": "default", "permissions": ["read"], "scope": "private"},
    "POST /memories/{memory_id}/pin": {},
    "POST /memories/{memory_id}/unpin": {},
    "POST /memories/{memory_id}/restore": {},
    "POST /memories/{memory_id}/forget": {"clear": False},
    "POST /memories/{memory_id}/dispute": {"note": "It has changed"},
    "POST /feedback": FEEDBACK | {"memory_id": "{memory_id}", "note": "Just so"},
    RESOLVE: {"outcome": "merge", "content": "Has two bicycles", "note": "She said so"},
    "POST /conflicts/{conflict_id}/undo": {"note": "A slip"},
    "PATCH /policy": POLICY,
    "PUT /policy": POLICY,
    "POST /policy/forecast": {"as_of": TIME, "policy": POLICY},
    "POST /runs": {"kind": "decay"},
    "PUT /schedules/{kind}": {"enabled": True, "every_minutes": 5},
    CHAT: QUESTION
    | {"model": "any", "stream": False, "metadata": {"a": "b"}, "n": 1, "store": False}
    | {"temperature": 0.5, "top_p": 0.5, "max_tokens": 100, "seed": 1, "stop": ["END"]}
    | {"logit_bias": {"7": 1}}
    | {
        "memory": SPACE
        | {"session_id": "chat", "recall": True, "store": True, "extract": True}
        | {"max_tokens": 100, "top_k": 5, "min_score": 0.1}
    },
    "POST /webhooks": WEBHOOK,
    "PATCH /webhooks/{webhook_id}": WEBHOOK | {"is_active": True},
    ROTATE: {"grace_seconds": 60},
    **{route: {} for route in SENDING},
}
# With the fields that cannot go in the same body as those.
EVERY_BODY = [
    *(pytest.param(route, body, id=route) for route, body in BODIES.items()),
    ("POST /feedback", FEEDBACK | {"memory_ids": ["{memory_id}"]}),
    (RESOLVE, {"outcome": "set_dates", "earlier": {"valid_from": TIME, "valid_to": FAR}}),
    (RESOLVE, {"outcome": "set_dates", "later": {"valid_from": TIME, "valid_to": FAR}}),
    ("PUT /schedules/{kind}", {"daily_at": "03:30"}),
    (
        CHAT,
        {
            "messages": [
                {"role": "user", "name": "Ann", "content": [{"type": "text", "text": "Time?"}]},
                {"role": "assistant", "tool_calls": [CALL]},
                {"role": "tool", "tool_call_id": "1", "content": "Noon"},
            ],
            "tools": [{"type": "function", "function": {"name": "clock", "strict": False}}],
            "tool_choice": "auto",
            "memory": {"user_group": "chatters"},
        },
    ),
]
NEED_NO_BODY = [
    *(f"POST /memories/{{memory_id}}/{verb}" for verb in ("pin", "unpin", "restore", "forget")),
    "POST /memories/{memory_id}/dispute",
    "POST /conflicts/{conflict_id}/undo",
    ROTATE,
    *SENDING,
]
