import pytest

from tenants import jobs, limits
from tenants.errors import Invalid
from tests import commands
from tests.cast import ok, refusal

CALLS = []


def refuses_once(job, actor):
    CALLS.append(job.id)
    if CALLS.count(job.id) == 1:
        raise Invalid("The file is empty.")
    return {"done": True}


@pytest.fixture
def failed(cast, settings):
    settings.JOB_HANDLERS = settings.JOB_HANDLERS | {"picky": f"{__name__}.refuses_once"}
    actor = cast.owner.actor
    with cast.inside():
        job = jobs.enqueue(actor, "picky")
    cast.run_jobs()
    return f"/jobs/{job.id}"


def test_a_fault_that_waiting_cannot_mend_fails_at_once(cast, failed):
    job = ok(cast.owner.get(failed))
    assert (job["status"], job["attempts"], job["error"]) == ("failed", 1, "The file is empty.")


def test_a_failed_job_can_be_run_again_but_no_other(cast, failed):
    assert ok(cast.owner.post(f"{failed}/retry"))["status"] == "queued"
    cast.run_jobs()
    job = ok(cast.owner.get(failed))
    assert (job["status"], job["error"], job["result"]) == ("succeeded", None, {"done": True})
    assert refusal(cast.owner.post(f"{failed}/retry"))[0] == 409


def test_a_retry_ignores_its_body_even_with_an_idempotency_key(cast, failed):
    for body in (b"again", b"\xff", b"[" * 100_000, b""):
        once = {"Idempotency-Key": "k"}
        assert cast.owner.request("POST", f"{failed}/retry", body, headers=once).status_code == 202


def test_a_body_that_is_ignored_has_the_limit_on_values_too(cast, failed):
    body, once = b"[" + b"[]," * limits.BODY_VALUES + b"0]", {"Idempotency-Key": "k"}
    assert refusal(cast.owner.request("POST", f"{failed}/retry", body, headers=once))[0] == 413


def test_the_operator_can_run_all_failed_jobs_again(cast, failed):
    assert commands.run("retryjobs", cast.slug) == {"retried": 1}
    cast.run_jobs()
    assert ok(cast.owner.get(failed))["status"] == "succeeded"
