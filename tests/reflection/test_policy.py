import pytest

from reflection.actions import decay
from tenants.models import AuditEntry
from tests.cast import from_now, later, ok, refusal
from tests.reflection.fading import ADA, TRIFLE, act, fade, row, set_policy, states_after
from tests.rest.script import Engineer


@pytest.mark.parametrize(
    ("change", "day", "by_default", "changed"),
    [
        ({"decay": False}, 200, "decayed", "active"),
        ({"clearing": False}, 400, "cleared", "decayed"),
        ({"dormant_below": 0.9}, 10, "active", "dormant"),
        ({"decayed_below": 0.25}, 100, "dormant", "decayed"),
        ({"cleared_below": 0.0001}, 400, "cleared", "decayed"),
        ({"min_active_days": 100}, 90, "dormant", "active"),
        ({"min_kept_days": 30}, 200, "decayed", "cleared"),
        ({"long_term_days": 50}, 400, "cleared", "decayed"),
    ],
)
def test_each_setting_has_its_effect_and_can_be_tried_first(cast, change, day, by_default, changed):
    memory = cast.owner.remember("Took the tram", **TRIFLE)
    fade(cast)
    as_of = from_now(days=day)
    assert ok(cast.owner.post("/policy/forecast", as_of=as_of, policy=change))[changed] == 1
    assert ok(cast.owner.get("/policy/forecast", as_of=as_of))[by_default] == 1
    assert set_policy(cast, **change).items() >= change.items()
    assert states_after(cast, memory, day) == [changed]


def test_a_change_reaches_every_memory_once(cast, monkeypatch):
    monkeypatch.setattr(decay, "BATCH", 2)
    memories = [cast.owner.remember(f"Took tram {n}", **TRIFLE) for n in range(5)]
    ok(act(cast.owner, "forget", memories[0]))
    with later(days=200):
        fade(cast)
        set_policy(cast, decay=False)
        assert fade(cast) == {"assessed": 5, "woken": 4}
        assert {row(cast, each).assess_at for each in memories} == {None}
        set_policy(cast, learning=False, consolidation=False)
        assert not fade(cast)
        set_policy(cast, decay=True)
        assert fade(cast)["decayed"] == 4


def test_put_returns_what_is_left_out_to_its_default(cast):
    defaults = ok(cast.owner.get("/policy"))
    set_policy(cast, clearing=False)
    assert set_policy(cast, min_kept_days=9) == defaults | {"clearing": False, "min_kept_days": 9}
    assert ok(cast.outsider.get("/policy")) == defaults
    assert ok(cast.admin.request("PUT", "/policy", {"decay": False})) == defaults | {"decay": False}
    assert cast.rows(AuditEntry, action="policy.changed")[0].details == {"clearing": "False"}


def test_only_an_admin_with_no_pin_changes_it(cast):
    pinned = cast.key("default", capabilities=["read", "write"], user_id="ada")
    for caller in (cast.owner, pinned):
        for method in ("PATCH", "PUT"):
            assert caller.request(method, "/policy", {"decay": False}).status_code == 403
    assert ok(cast.owner.get("/policy"))["decay"] is True


@pytest.mark.parametrize(
    "change",
    [
        {"dormant_below": 0.1},
        {"dormant_below": 1},
        {"decayed_below": 0.5},
        {"cleared_below": 0},
        {"min_kept_days": -1},
        {"long_term_days": 10**12},
        {"decay": "no"},
        {"clearing": None},
        {"applied_up_to": None},
    ],
)
def test_a_bad_setting_is_named(cast, change):
    assert refusal(cast.admin.patch("/policy", **change)) == (422, list(change))


def test_a_proposal_names_its_bad_setting_alike_in_both_apis(cast):
    proposal = {"policy": {"cleared_below": 0.9}}
    named = (422, ["policy.cleared_below"])
    assert refusal(cast.admin.post("/policy/forecast", **proposal)) == named
    assert refusal(Engineer(cast).post("policy/forecast/", **proposal)) == named


def test_a_forecast_counts_only_what_the_caller_may_read(cast):
    cast.owner.remember("Took the tram", **ADA)
    cast.owner.remember("Took the bus", user_id="bo")
    callers = (cast.owner, cast.key("owner", user_id="bo"), cast.admin, cast.outsider)
    assert [ok(each.get("/policy/forecast"))["active"] for each in callers] == [2, 1, 0, 0]
    assert refusal(cast.owner.get("/policy/forecast", as_of="soon")) == (422, ["as_of"])
    assert ok(cast.owner.get("/policy/forecast", as_of="9999-12-31"))["cleared"] == 2
