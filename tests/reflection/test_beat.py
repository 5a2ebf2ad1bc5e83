"""Real Beat and a real worker, with no command typed."""

from tests.service import Installation, eventually


def test_a_contradiction_is_flagged_and_beat_runs_reflection(tmp_path, parser):
    with Installation(tmp_path / "home").up() as service, service.client() as client:
        assert client.put("/v1/schedules/reflect", json={"every_minutes": 1}).is_success
        stored = [
            client.post("/v1/memories", json={"content": text, "user_id": "ann"}).json()["id"]
            for text in ("Ann's birthday is on 3 May", "Ann's birthday is on 9 October")
        ]

        def results(path, **query):
            return client.get(path, params=query).json()["results"]

        [conflict] = eventually(lambda: results("/v1/conflicts", user_id="ann", status="open"))
        assert sorted(conflict["memory_ids"]) == stored

        def flagged_in_a_report():
            runs = results("/v1/runs", kind="reflect")
            return [run for run in runs if run["report"] and run["report"]["flagged"]]

        [run] = eventually(flagged_in_a_report)
        assert (run["started_by"], run["report"]["open_conflicts"]) == ("schedule", 1)
