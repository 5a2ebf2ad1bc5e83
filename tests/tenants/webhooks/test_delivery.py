"""Sending, retrying and the log, against a receiver on loopback."""

import socket
import ssl
import threading
from datetime import datetime, timedelta

import pytest
from django.db import connection
from standardwebhooks import WebhookVerificationError

from tenants import clock, jobs, outbound, targets, webhook_sending
from tenants.actions import deliveries
from tenants.models import Delivery, Job, Webhook
from tests import certificates
from tests.cast import at_once, later, ok, refusal
from tests.receiver import Receiver


def send_test(cast, hook):
    """The delivery after the jobs that are due have run."""
    queued = ok(cast.admin.post(f"/webhooks/{hook['id']}/test"))
    cast.run_jobs()
    return logged(cast, queued)


def path_of(delivery):
    return f"/webhooks/{delivery['webhook_id']}/deliveries/{delivery['id']}"


def logged(cast, delivery):
    return ok(cast.admin.get(path_of(delivery)))


def keep_house(cast):
    with cast.inside():
        jobs.enqueue(cast.operator, "housekeeping")
    cast.run_jobs()


def test_a_delivery_is_signed_and_logged(cast, hook, receiver):
    delivery = send_test(cast, hook)
    [request] = receiver.received
    assert request.verified(hook["secret"]) == delivery["payload"]
    assert request.headers["webhook-id"] == delivery["id"]
    assert request.headers["content-type"] == "application/json"
    assert (delivery["status"], delivery["next_attempt_at"]) == ("delivered", None)
    assert [(each["status"], each["error"]) for each in delivery["attempts"]] == [(204, None)]


def test_it_backs_off_then_fails_and_can_be_redelivered(cast, hook, receiver):
    receiver.status = 500
    delivery = send_test(cast, hook)
    for seconds in deliveries.BACK_OFF:
        due = datetime.fromisoformat(delivery["next_attempt_at"])
        waited = due - datetime.fromisoformat(delivery["attempts"][-1]["at"])
        assert waited >= timedelta(seconds=0.9 * seconds)
        for moment, more in ((due - timedelta(seconds=1), 0), (due + timedelta(seconds=1), 1)):
            before = len(receiver.received)
            with clock.frozen_at(moment):
                cast.run_jobs()
            assert len(receiver.received) == before + more
        delivery = logged(cast, delivery)
    assert (delivery["status"], len(delivery["attempts"])) == ("failed", 9)
    assert {job.status for job in cast.rows(Job)} == {"succeeded"}

    receiver.status = 200
    assert ok(cast.admin.post(f"{path_of(delivery)}/redeliver"))["status"] == "pending"
    cast.run_jobs()
    assert logged(cast, delivery)["status"] == "delivered"
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.received}) == 1


def test_one_event_that_is_refused_holds_up_no_other(cast, hook, receiver):
    receiver.script.append(400)
    cast.admin.say("One", "Two", extract=False)
    cast.run_jobs()
    assert [each.status for each in cast.rows(Delivery)] == ["pending", "delivered"]


def test_a_receiver_that_asks_for_time_is_left_alone_and_others_are_not(cast, hook, receiver):
    receiver.script.append((429, {"Retry-After": "120"}))
    with Receiver() as other:
        ok(cast.admin.post("/webhooks", url=other.url))
        cast.admin.say("One", "Two", "Three", extract=False)
        cast.run_jobs()
        assert (len(receiver.received), len(other.received)) == (1, 3)
    for seconds, count in ((60, 1), (180, 4)):
        with later(seconds=seconds):
            cast.run_jobs()
        assert len(receiver.received) == count


def test_gone_switches_it_off_and_what_is_pending_waits(cast, hook, receiver):
    receiver.script.append(410)
    cast.admin.say("One", "Two", extract=False)
    cast.run_jobs()
    cast.admin.say("Three", extract=False)
    path = f"/webhooks/{hook['id']}"
    assert ok(cast.admin.get(path))["status"] == "off"
    assert refusal(cast.admin.post(f"{path}/test"))[0] == 409
    ok(cast.admin.patch(path, is_active=True))
    cast.run_jobs()
    assert [each.status for each in cast.rows(Delivery)] == ["failed", "delivered"]
    assert ok(cast.admin.post(f"{path}/redeliver")) == {"count": 1}
    cast.run_jobs()
    assert [each.status for each in cast.rows(Delivery)] == ["delivered"] * 2


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(cast, hook, receiver, status):
    receiver.script.append((status, {"Location": f"{receiver.url}/elsewhere"}))
    assert "Redirects are not followed" in send_test(cast, hook)["attempts"][0]["error"]
    assert [each.path for each in receiver.received] == ["/hook"]


def trickle(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not handler.server.receiver.stopping.wait(0.02):
        handler.wfile.write(b"a")


def flood(head):
    def answer(handler):
        handler.wfile.write(head)
        while not handler.server.receiver.stopping.is_set():
            handler.wfile.write(b"zqx" * 10_000)

    return answer


def test_an_answer_that_trickles_is_cut_off(cast, hook, receiver, monkeypatch):
    monkeypatch.setattr(webhook_sending, "SECONDS", 0.3)
    receiver.script.append(trickle)
    assert "did not answer within" in send_test(cast, hook)["attempts"][0]["error"]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (flood(b"HTTP/1.1 200 OK\r\n\r\n"), "delivered"),
        (flood(b"HTTP/1.1 200 OK\r\nX-Long: "), "pending"),
        (lambda handler: handler.wfile.write(b"zqx\r\n\r\n"), "pending"),
        ((302, {"Location": "http://[zqx"}), "pending"),
        ((302, {"Location": "http://xn--zqx-/"}), "pending"),
        ((503, {"Retry-After": "9" * 5000}), "pending"),
    ],
)
def test_an_endless_or_garbled_answer_is_not_kept(cast, hook, receiver, answer, status):
    receiver.script.append(answer)
    delivery = send_test(cast, hook)
    assert (delivery["status"], len(delivery["attempts"])) == (status, 1)
    assert cast.tables_with("zqx") == set()


def test_a_closed_port_is_tried_again(cast):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        hook = ok(cast.admin.post("/webhooks", url=f"http://127.0.0.1:{held.getsockname()[1]}/"))
        delivery = send_test(cast, hook)
    assert delivery["status"] == "pending"
    assert delivery["attempts"][0]["error"] == "No connection could be made."


def test_a_name_is_resolved_once_for_each_attempt_and_no_proxy_is_used(cast, receiver, monkeypatch):
    hook = ok(cast.admin.post("/webhooks", url=f"http://hooks.test:{receiver.port}/in?token=1"))
    assert "could not be resolved" in send_test(cast, hook)["attempts"][0]["error"]
    asked = []
    monkeypatch.setattr(targets, "resolve", lambda host: asked.append(host) or ["127.0.0.1"])
    with Receiver() as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        assert send_test(cast, hook)["status"] == "delivered"
    assert asked == ["hooks.test"] * len(receiver.received)
    request = receiver.received[0]
    assert (request.headers["host"], request.path) == (f"hooks.test:{receiver.port}", "/in?token=1")


def test_the_guards_refusal_at_the_time_of_use_is_logged(cast, hook, receiver, monkeypatch):
    def refuse(host, allowed):
        raise targets.Refused

    monkeypatch.setattr(targets, "addresses_for", refuse)
    assert "MEMORYSITE_PRIVATE_TARGETS" in send_test(cast, hook)["attempts"][0]["error"]
    assert receiver.received == []


def test_a_certificate_is_checked_against_the_name(cast, names, tmp_path, monkeypatch):
    path = certificates.self_signed("hooks.test", tmp_path)
    monkeypatch.setattr(outbound, "tls", lambda: ssl.create_default_context(cafile=path))
    names.update({"hooks.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    with Receiver(certificates.serving(path)) as receiver:
        right, wrong = (
            send_test(cast, ok(cast.admin.post("/webhooks", url=f"https://{name}:{receiver.port}")))
            for name in names
        )
    assert right["status"] == "delivered"
    assert "certificate" in wrong["attempts"][0]["error"]


def test_no_transaction_is_open_across_the_call(cast, hook, monkeypatch):
    seen, send = [], webhook_sending.send

    def watched(*arguments):
        seen.append(connection.in_atomic_block)
        return send(*arguments)

    monkeypatch.setattr(webhook_sending, "send", watched)
    send_test(cast, hook)
    assert seen == [False]


def test_a_slow_receiver_holds_one_thread_and_nothing_is_lost_or_sent_twice(cast, hook, receiver):
    is_waiting, may_answer = threading.Event(), threading.Event()

    def slowly(handler):
        is_waiting.set()
        may_answer.wait(60)
        handler.wfile.write(b"HTTP/1.1 204 No Content\r\n\r\n")

    def act(number):
        if number:
            is_waiting.wait(60)
            cast.admin.say("Two", extract=False)
        cast.run_jobs()
        sent = len(receiver.received)
        may_answer.set()
        return sent

    receiver.script.append(slowly)
    cast.admin.say("One", extract=False)
    assert at_once(2, act) == [2, 1]
    assert len(set(receiver.ids("memory.created"))) == 2


def test_a_long_queue_is_sent_over_several_turns(cast, hook, receiver, monkeypatch):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0.005)
    ids = cast.admin.say(*map(str, range(8)), extract=False)["ids"]
    cast.run_jobs()
    assert receiver.ids("memory.created") == ids
    assert len(cast.rows(Job, kind="deliver")) > 1


def test_both_secrets_sign_until_the_grace_ends(cast, hook, receiver):
    path = f"/webhooks/{hook['id']}/rotate"
    second = ok(cast.admin.post(path))["secret"]
    send_test(cast, hook)
    assert receiver.received[0].verified(second) == receiver.received[0].verified(hook["secret"])
    with later(days=1):
        send_test(cast, hook)
    assert len(receiver.received[1].headers["webhook-signature"].split()) == 1

    third = ok(cast.admin.post(path, grace_seconds=0))["secret"]
    send_test(cast, hook)
    assert receiver.received[2].verified(third)
    with pytest.raises(WebhookVerificationError):
        receiver.received[2].verified(second)


def test_a_secret_that_cannot_be_read_sends_nothing(cast, hook, receiver):
    with cast.inside():
        Webhook.objects.update(encrypted_secret="under another key")
    assert "Rotate it" in send_test(cast, hook)["attempts"][0]["error"]
    assert receiver.received == []


def test_housekeeping_gives_up_and_then_prunes(cast, hook, receiver):
    receiver.script.extend([204, 500])
    send_test(cast, hook), send_test(cast, hook)
    ok(cast.admin.patch(f"/webhooks/{hook['id']}", is_active=False))
    for days, left in ((2, ["delivered", "pending"]), (3, ["delivered", "failed"]), (14, [])):
        with later(days=days):
            keep_house(cast)
        assert [each.status for each in cast.rows(Delivery)] == left
