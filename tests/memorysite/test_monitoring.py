import json
import logging
import re
import threading

import pytest
from django.db import OperationalError, connection
from django.test import Client

from memorysite import logs
from tenants import jobs, metric_totals, metrics, sql
from tenants.models import Job
from tests.cast import Cast, at_once, later, ok
from tests.memorysite.scraping import TOKEN, get_metrics, scrape

REQUEST_ID = "0123456789abcdef0123456789abcdef"
SECRET = "xylophone"


@pytest.fixture(autouse=True)
def token(database, settings, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "metrics_token", TOKEN)


@pytest.fixture
def log(caplog):
    """The JSON lines so far, at the level INFO."""
    caplog.set_level(logging.INFO)
    caplog.handler.setFormatter(logs.Json())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


def test_metrics_need_their_own_token(cast, settings, monkeypatch):
    for wrong in ("", "Bearer ", "Bearer é", f"Basic {TOKEN}", f"Bearer {cast.admin.key}"):
        assert get_metrics(wrong).status_code == 401
    monkeypatch.setattr(settings.CONFIG, "metrics_token", "")
    assert get_metrics("Bearer ").status_code == 404


def test_a_search_is_counted_by_route_and_by_stage(cast):
    cast.admin.remember("Likes tea")
    before = scrape()
    cast.admin.search("tea")
    cast.admin.search("tea", rerank=True)
    cast.admin.post("/search")
    after = scrape()

    def gain(name, **labels):
        return after(name, **labels) - before(name, **labels)

    assert gain("requests_total", route="/v1/search", method="POST", status="200") == 2
    assert gain("requests_total", route="/v1/search", status="422") == 1
    assert gain("request_seconds_bucket", route="/v1/search", le="+Inf") == 3
    stages = ("subject", "embed", "scan", "rank", "load", "record")
    assert [gain("search_stage_seconds_count", stage=stage) for stage in stages] == [2] * 6
    assert 0 < gain("search_stage_seconds_sum") < gain("request_seconds_sum", route="/v1/search")
    assert gain("degraded_searches_total", part="rerank") == 1


def test_callers_cannot_add_labels(cast):
    cast.admin.get(f"/users/{SECRET}/profile")
    cast.admin.get(f"/{SECRET}")
    cast.admin.request(SECRET.upper(), "/search")
    text = get_metrics().text
    assert SECRET not in text.lower()
    assert cast.slug not in text


def test_buckets_come_in_order(cast):
    cast.admin.search("tea")
    bounds = re.findall(r'stage_seconds_bucket{le="(.+?)",stage="subject"}', get_metrics().text)
    assert len(bounds) > 5
    assert bounds == sorted(bounds, key=float)


def test_queues_show_their_depth_and_age(cast):
    before = scrape()("jobs", queue="documents", status="queued")
    with cast.inside():
        jobs.enqueue(cast.operator, "drop_vectors")
    with later(hours=1):
        waiting = scrape()
    assert waiting("jobs", queue="documents", status="queued") == before + 1
    assert waiting("queue_age_seconds", queue="documents") >= 3600
    cast.run_jobs()
    done, turn = scrape(), {"kind": "drop_vectors", "outcome": "succeeded"}
    assert done("jobs", queue="documents", status="queued") == before
    assert done("job_turns_total", **turn) == waiting("job_turns_total", **turn) + 1


def test_model_errors_are_counted(provider):
    cast = Cast(embedder=provider.embedder_name)
    provider.serve_chat_to(cast)
    before, provider.down = scrape(), True
    cast.admin.say("I keep bees")
    cast.run_jobs()
    after = scrape()
    for purpose in ("embedding", "extraction"):
        assert after("model_errors_total", purpose=purpose) > before(
            "model_errors_total", purpose=purpose
        )


def test_counts_outlast_a_failed_flush_and_are_added_once(monkeypatch):
    def refuse(*_):
        raise OperationalError

    before = scrape()("degraded_searches_total", part="vectors")
    metrics.DEGRADED_SEARCHES.labels("vectors").inc()
    with monkeypatch.context() as outage:
        outage.setattr(sql, "rows", refuse)
        assert get_metrics().status_code == 503
    at_once(4, lambda _: metric_totals.flush())
    assert scrape()("degraded_searches_total", part="vectors") == before + 1


@pytest.mark.parametrize("offered", ["", "short", f"{SECRET}-{SECRET}", "a" * 65, "é" * 20])
def test_a_request_id_that_could_be_text_is_replaced(cast, offered):
    response = cast.admin.request("GET", "/usage", headers={"X-Request-ID": offered})
    assert re.fullmatch("[0-9a-f]{32}", response["X-Request-ID"])


def test_a_request_id_follows_into_jobs_and_theirs(cast, parser, log):
    body = {"session_id": "s", "messages": [{"role": "user", "content": f"I own a {SECRET}."}]}
    response = cast.admin.request("POST", "/messages", body, headers={"X-Request-ID": REQUEST_ID})
    assert response["X-Request-ID"] == REQUEST_ID
    worker = threading.Thread(target=lambda: (cast.run_jobs(), connection.close()))
    worker.start()
    worker.join()
    answered, *turns = (line for line in log() if line.get("request_id") == REQUEST_ID)
    assert (answered["route"], answered["tenant"]) == ("/v1/messages", cast.slug)
    assert turns[0]["job_id"] == ok(response)["job_id"]
    assert {"analyse", "compare"} <= {turn["kind"] for turn in turns}
    assert {job.request_id for job in cast.rows(Job)} == {REQUEST_ID}
    assert SECRET not in str(log())
    assert cast.admin.key not in str(log())


def test_a_crash_is_logged_without_its_message_or_its_path(cast, log, monkeypatch):
    def crash(*_, **__):
        try:
            raise KeyError(SECRET)
        except KeyError as error:
            raise ValueError(SECRET) from error

    monkeypatch.setattr("tenants.metering.admit", crash)
    monkeypatch.setattr("tenants.admin.accounts.keep_token", crash)
    assert cast.admin.get(f"/users/{SECRET}/profile").status_code == 500
    browser = Client(HTTP_HOST="localhost", raise_request_exception=False)
    assert browser.get(f"/admin/join/{SECRET}/").status_code == 500
    traces = [line["traceback"] for line in log() if "traceback" in line]
    assert len(traces) == 2
    assert all(re.search(r"in crash.*KeyError.*ValueError$", each, re.DOTALL) for each in traces)
    assert SECRET not in str(log())


@pytest.mark.parametrize("quotes_errors", [False, True])
def test_only_debugging_quotes_an_error(quotes_errors):
    record = logging.makeLogRecord({"msg": "Failed.", "exc_info": (None, KeyError(SECRET), None)})
    assert (SECRET in logs.Text(quotes_errors=quotes_errors).format(record)) == quotes_errors
