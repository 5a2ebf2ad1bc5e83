import json

import pytest

from tenants.actions import keys
from tests.cast import Caller, at_once, later, ok, refusal

CHAT = {"session_id": "chat", "messages": [{"role": "user", "content": "yes"}]}


def send(caller, body=CHAT, path="/messages", key="k"):
    return caller.request("POST", path, body, headers={"Idempotency-Key": key})


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/memories", {"content": "Likes tea"}),
        ("/memories/batch", {"memories": [{"content": "Likes tea"}]}),
        ("/memories/{id}/move", {"scope": "shared", "version": 1}),
        ("/messages", CHAT),
        ("/users", {"user_id": "ann"}),
        ("/user-groups", {"name": "club", "members": ["ann"]}),
        ("/grants", {"agent": "default"}),
    ],
)
def test_a_repeat_gets_the_first_answer_and_writes_nothing(cast, path, body):
    path = path.format(**cast.owner.remember("Likes coffee"))
    first = send(cast.owner, body, path)
    before = cast.stored()
    second = send(cast.owner, body, path)
    assert (second.status_code, ok(second)) == (first.status_code, ok(first))
    assert ("Idempotent-Replayed" in first, "Idempotent-Replayed" in second) == (False, True)
    assert cast.stored() == before


def test_spacing_and_order_do_not_make_another_request(cast):
    first = ok(send(cast.admin))
    assert ok(send(cast.admin, json.dumps(CHAT, indent=2, sort_keys=True))) == first


def test_a_changed_body_is_refused(cast):
    ok(send(cast.admin))
    before = cast.stored()
    assert refusal(send(cast.admin, CHAT | {"user_id": "ann"})) == (422, ["Idempotency-Key"])
    assert cast.stored() == before


def test_the_same_body_for_another_memory_is_refused(cast):
    first, second = (f"/memories/{cast.admin.remember(text)['id']}/move" for text in "ab")
    ok(send(cast.admin, {"scope": "shared"}, first))
    assert refusal(send(cast.admin, {"scope": "shared"}, second)) == (422, ["Idempotency-Key"])


def test_a_refused_request_does_not_use_the_key_up(cast):
    assert send(cast.owner, {"agent": "stranger"}, "/grants").status_code == 404
    assert cast.stranger.key
    assert send(cast.owner, {"agent": "stranger"}, "/grants").status_code == 201


def test_parallel_repeats_write_once(cast):
    answers = at_once(10, lambda _: ok(send(cast.admin)))
    assert answers == [answers[0]] * 10
    assert cast.admin.transcript() == ["yes"]


def test_a_key_is_forgotten_after_24_hours(cast):
    first = ok(send(cast.admin))
    with later(hours=23, minutes=59):
        assert ok(send(cast.admin)) == first
    with later(hours=24):
        assert ok(send(cast.admin)) != first
    assert cast.admin.transcript() == ["yes", "yes"]


def test_an_answer_is_never_replayed_to_a_caller_with_another_reach(cast):
    callers = [cast.owner, cast.teammate, cast.outsider]
    callers += [cast.key("owner", user_id="ann"), cast.key("owner", capabilities=["write"])]
    assert len({ok(send(caller))["ids"][0] for caller in callers}) == len(callers)


def test_a_retry_survives_rotation_of_the_api_key(cast):
    first = ok(send(cast.owner))
    assert ok(send(Caller(keys.rotate_key(cast.owner.key, actor=cast.operator).secret))) == first
