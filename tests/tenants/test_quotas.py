from contextlib import suppress

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from memories.language_models import model_for
from memories.models import Memory
from tenants import jobs, usage
from tenants.actions import invitations, tenants
from tenants.actions.language_models import Call, record_call
from tenants.errors import Forbidden, RatePassed, TokenQuotaPassed
from tenants.models import AuditEntry, Job, Role
from tenants.rate_limit import RateLimiter
from tests import commands
from tests.cast import Cast, at_once, later, ok, sql
from tests.console import Person, saved
from tests.tenants.visitor import Visitor, new_email


def limit(cast, **limits):
    tenants.set_quotas(actor=cast.operator, **limits)


def held(cast):
    return usage.quotas(cast.operator)["memories"].used


def passed(response):
    assert response["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert f"'{problem['quota']}'" in problem["detail"]
    return response.status_code, problem["quota"]


def notes(count, start=0):
    return [{"content": f"Owns bicycle {n}"} for n in range(start, start + count)]


def test_the_operator_sets_quotas_and_lists_tenants(cast):
    cast.admin.remember("Drinks tea")
    assert commands.run("setquota", cast.slug, "--memories=5", "--model-tokens=0")["quotas"] == {
        "memories": 5,
        "requests_per_minute": 600_000,
        "model_tokens": 0,
    }
    [ours] = [
        each for each in commands.run("listtenants")["tenants"] if each["tenant"] == cast.slug
    ]
    assert (ours["suspended"], ours["quotas"]["memories"]) == (False, {"limit": 5, "used": 1})
    for bad in ("--memories=-1", "--requests-per-minute=0", f"--model-tokens={2**63}"):
        with pytest.raises(CommandError, match="Must be from"):
            commands.run("setquota", cast.slug, bad)
    for action in (tenants.set_quotas, tenants.suspend, tenants.resume):
        with pytest.raises(Forbidden):
            action(actor=cast.admin.actor)


def test_a_suspended_tenant_is_refused_and_loses_nothing(cast):
    person, memory = Person(cast), cast.admin.remember("Drinks tea")
    link = invitations.invite(new_email(), Role.VIEWER, actor=cast.operator).link
    with cast.inside():
        Job.objects.all().delete()
        job = jobs.enqueue(cast.operator, "housekeeping")
    commands.run("suspendtenant", cast.slug, "--reason=<b>Unpaid</b>")

    refused = cast.admin.read(memory)
    assert (refused.status_code, "suspended" in refused.json()["detail"]) == (403, True)
    for page in (person.get(""), person.get("memories/memory/"), person.post("people/invite/", {})):
        assert (page.status_code, "&lt;b&gt;Unpaid" in page.text) == (403, True)
    assert Visitor().open(link).status_code == 403
    ok(cast.outsider.get("/memories"))
    cast.run_jobs()
    assert cast.tenant_id not in jobs.tenants_with_due_jobs()
    assert [(each.status, each.attempts) for each in cast.rows(Job)] == [("queued", 0)]

    commands.run("resumetenant", cast.slug)
    cast.run_jobs()
    assert cast.rows(Job, id=job.id)[0].status == "succeeded"
    assert ok(cast.admin.read(memory))["content"] == "Drinks tea"
    assert Visitor().open(link).status_code == person.get("").status_code == 200


def test_a_person_gets_to_their_other_tenant_past_a_suspended_one(cast):
    other, person = Cast(), Person(cast)
    Person(other, email=person.email)
    tenants.suspend(actor=cast.operator)
    assert other.slug in person.read("")
    saved(person.submit("switch/", tenant=cast.tenant_id))
    assert "/admin/switch/" in person.get("").text
    assert person.get("").status_code == 403
    saved(person.submit("switch/", tenant=other.tenant_id))
    person.read("")


def test_a_passed_rate_gets_429_until_the_minute_ends(cast):
    ok(cast.admin.get("/memories"))
    limit(cast, requests_per_minute=3)
    for caller in (cast.admin, cast.owner, cast.admin):
        ok(caller.get("/memories"))
    with later(seconds=20):
        refused = cast.owner.post("/memories", content="Drinks tea")
    assert passed(refused) == (429, "requests_per_minute")
    assert 0 < int(refused["Retry-After"]) <= 40
    ok(cast.outsider.get("/memories"))
    with later(seconds=20 + int(refused["Retry-After"])):
        assert cast.owner.listed() == []


def test_a_raised_rate_holds_from_the_next_request(cast):
    limit(cast, requests_per_minute=1)
    assert [cast.admin.get("/memories").status_code for _ in range(2)] == [200, 429]
    limit(cast, requests_per_minute=2)
    ok(cast.admin.get("/memories"))


@pytest.mark.parametrize("rate", [7, 1003])
def test_processes_share_one_rate(cast, rate):
    limit(cast, requests_per_minute=rate)
    tenant = cast.operator.tenant

    def serve(_):
        process, served = RateLimiter(), 0
        with suppress(RatePassed):
            for _ in range(2 * rate):
                process.take(tenant)
                served += 1
        return served

    assert sum(at_once(4, serve)) == rate


def test_a_block_of_requests_and_any_number_of_refusals_cost_one_round_trip(cast):
    def round_trips(tenant, requests):
        process = RateLimiter()
        with CaptureQueriesContext(connection) as captured:
            for _ in range(requests):
                with suppress(RatePassed):
                    process.take(tenant)
        return len(captured) / 2  # each is sent with the one that sets its tenant

    assert round_trips(cast.operator.tenant, 3000) == 1
    limit(cast, requests_per_minute=1)
    assert round_trips(cast.operator.tenant, 100) == 1


def test_a_full_quota_refuses_every_way_of_writing_and_nothing_else(cast):
    admin, person = cast.admin, Person(cast)
    limit(cast, memories=3)
    first = admin.remember("Drinks tea")
    assert passed(admin.post("/memories/batch", memories=notes(3))) == (403, "memories")
    assert admin.listed() == ["Drinks tea"]
    ok(admin.post("/memories/batch", memories=notes(2)))

    turn = {"session_id": "chat", "messages": [{"role": "user", "content": "Hello"}]}
    once = {"Idempotency-Key": "k"}
    for refused in (
        admin.request("POST", "/memories", {"content": "One more"}, headers=once),
        admin.post("/messages", **turn),
        admin.post("/documents", name="menu", content="We serve tea."),
    ):
        assert passed(refused) == (403, "memories")
    space = next(each.id for each in cast.operator.spaces if each.scope == "shared")
    refused = person.submit("memories/memory/add/", content="One more", space=space)
    assert "Delete some memories" in refused.text
    assert "quota of memories is full" in person.read("usage/")

    assert admin.post("/memories", content="Drinks tea").status_code == 200
    assert admin.recall("tea")[0] == "Drinks tea"
    ok(admin.edit(first, content="Drinks green tea"))
    ok(admin.forget(first))
    ok(admin.request("POST", "/memories", {"content": "One more"}, headers=once))
    assert held(cast) == len(cast.rows(Memory)) == 3


def test_parallel_writers_fill_the_quota_exactly(cast):
    limit(cast, memories=5)
    answers = at_once(8, lambda n: cast.admin.post("/memories", **notes(1, n)[0]).status_code)
    assert sorted(answers) == [201] * 5 + [403] * 3
    assert held(cast) == len(cast.rows(Memory)) == 5


def test_far_from_the_quota_a_writer_waits_for_no_other(cast):
    def write(_):
        sql("SET lock_timeout = '5s'")
        return cast.stranger.remember("Drinks coffee")

    cast.stranger.remember("Drinks water")
    with cast.inside():
        cast.admin.remember("Drinks tea")
        at_once(1, write)
    assert held(cast) == 3


def test_the_count_follows_analysis_clearing_and_erasure(cast, parser):
    limit(cast, memories=1)
    cast.admin.say("I live in Oslo.", user_id="ann")
    cast.run_jobs()
    total = len(cast.rows(Memory))
    assert held(cast) == total > 1
    with cast.inside():
        Memory.objects.filter(kind="message").update(state="cleared")
    assert held(cast) == total - 1
    ok(cast.admin.erase("ann"))
    cast.run_jobs()
    assert held(cast) == 0


def test_with_its_tokens_used_a_tenant_gets_the_parser_until_next_month(cast, provider, parser):
    provider.serve_chat_to(cast)
    limit(cast, model_tokens=100)
    model = model_for(cast.operator)
    record_call(Call("openai/scripted", "extraction", False, 90, 10, None), actor=cast.operator)
    with pytest.raises(TokenQuotaPassed, match="'model_tokens' of 100"):
        model.ask("Pick a word.", {}, usage.Day, purpose="test")

    job_id = cast.admin.say("I live in Oslo.", user_id="ann")["job_id"]
    cast.run_jobs()
    result = ok(cast.admin.get(f"/jobs/{job_id}"))["result"]
    assert (result["facts"], "'model_tokens'" in result["extractor"]) == (1, True)
    assert provider.requests == []
    assert len(cast.rows(AuditEntry, action="quota.spent")) == 1
    assert model_for(cast.operator) is None
    with later(days=32):
        assert model_for(cast.operator) is not None


def test_use_is_metered_by_day_in_the_tenants_zone(database):
    cast = Cast(time_zone="Pacific/Kiritimati")
    limit(cast, requests_per_minute=4)
    for days in (-1, 0):
        with later(days=days):
            ok(cast.admin.post("/memories/batch", memories=notes(2 + days, 10 + 5 * days)))
    cast.admin.search("bicycle")
    ok(cast.admin.post("/context", query="bicycle", max_tokens=100))
    assert cast.admin.post("/search").status_code == 422
    assert cast.admin.post("/search", query="bicycle").status_code == 429
    record_call(Call("openai/small", "extraction", False, 1200, 34, None), actor=cast.operator)

    today, yesterday = commands.run("usage", cast.slug, "--days=2")["days"]
    assert today == {
        "day": cast.operator.tenant.today().isoformat(),
        "requests": 4,
        "searches": 2,
        "memories_written": 2,
        "throttled": 1,
        "model_tokens": 1234,
    }
    assert (yesterday["requests"], yesterday["memories_written"]) == (1, 1)
    assert "1,234" in Person(cast, "admin").read("usage/", days="nonsense")
    assert {day["memories_written"] for day in ok(cast.outsider.get("/usage"))["days"]} == {0}
