"""Messages whose facts have ended, and the summaries that cite them."""

from django.conf import settings

from memories.models import Memory
from reflection.actions import challenges, clear, decide, waiting
from reflection.models import ConflictKind
from tests.cast import from_now, later, ok
from tests.reflection.conflicting import LYON, PARIS, TO_BERLIN, conflicts, now, resolve, tell
from tests.reflection.fading import fade

ALLERGY = "I am allergic to peanuts."


def summaries(cast, kind="episode"):
    return " ".join(each.content for each in cast.rows(Memory, kind=kind, session__name="chat"))


def test_a_message_stays_outdated_when_its_old_fact_is_cleared(cast):
    old = tell(cast.admin, f"{ALLERGY} I drink coffee.", 1)
    tell(cast.admin, "I no longer drink coffee.", 3, session_id="later")
    cast.run_jobs()
    [fact] = cast.rows(Memory, valid_to__isnull=False)
    with later(days=1200):
        fade(cast)
        assert now(cast.admin, old)["outdated"]
        cast.run_jobs()
        assert now(cast.admin, old)["outdated"]
        assert now(cast.admin, {"id": fact.id})["state"] == "cleared"
        with cast.inside():
            clear.clear([Memory.objects.get(id=old["id"]).id], actor=cast.operator)
        assert now(cast.admin, {"id": fact.id})["source_ids"] == []


def test_a_message_stays_outdated_when_the_other_side_of_its_merge_is_deleted(cast):
    paris, lyon = tell(cast.admin, PARIS, 1), tell(cast.admin, LYON, 2)
    cast.run_jobs()
    resolve(cast.operator, conflicts(cast.admin)[0], "merge", content="I live in Nice.")
    ok(cast.admin.forget(paris))
    cast.run_jobs()
    assert now(cast.admin, lyon)["outdated"]


def test_a_message_is_outdated_once_the_end_that_a_reviewer_set_has_passed(cast):
    paris = tell(cast.admin, PARIS, 1)
    tell(cast.admin, LYON, 2)
    cast.run_jobs()
    ending = {"valid_to": from_now(days=5)}
    resolve(cast.operator, conflicts(cast.admin)[0], "set_dates", earlier=ending)
    waiting.finish_pending_work(cast.tenant_id)
    assert not now(cast.admin, paris)["outdated"]
    with later(days=10):
        waiting.finish_pending_work(cast.tenant_id)
        assert now(cast.admin, paris)["outdated"]


def test_an_episode_tells_only_what_still_holds_of_an_outdated_turn(cast):
    tell(cast.admin, f"{PARIS} {ALLERGY} I drink coffee.", 1)
    cast.run_jobs()
    words = ("Paris", "coffee", "peanuts")

    def told():
        cast.run_jobs()
        return [word for word in words if word in summaries(cast)]

    assert told() == ["Paris", "coffee", "peanuts"]
    moved = tell(cast.admin, TO_BERLIN, 3, session_id="later")
    assert told() == ["coffee", "peanuts"]
    tell(cast.admin, "I no longer drink coffee.", 4, session_id="later")
    assert told() == ["peanuts"]
    ok(cast.admin.forget(moved))
    assert told() == ["Paris", "peanuts"]


def test_an_episode_leaves_out_a_retired_turn_until_that_is_undone(cast):
    turn = tell(cast.admin, "Zorblat quux.", 1)
    cast.run_jobs()
    with cast.inside():
        message = Memory.objects.get(id=turn["id"])
        review = challenges.challenge(
            message, kind=ConflictKind.WRONG, note="", actor=cast.operator
        )
    resolve(cast.operator, {"id": review.id}, "retire")
    cast.run_jobs()
    assert summaries(cast) == "What these turns said no longer holds."
    decide.undo(review.id, actor=cast.operator)
    cast.run_jobs()
    assert "Zorblat" in summaries(cast)


def test_a_rolling_summary_does_not_state_what_was_superseded(cast, monkeypatch):
    monkeypatch.setattr(settings.CONFIG, "session_tokens", 30)
    filler = [f"Okay, thanks, that is fine, go on then, step {each}." for each in range(4)]
    cast.admin.say(PARIS, *filler, user_id="ann")
    cast.run_jobs()
    assert "Paris" in summaries(cast, "summary")
    cast.admin.say(TO_BERLIN, session_id="later", user_id="ann")
    cast.run_jobs()
    assert "Paris" not in (remade := summaries(cast, "summary"))
    assert remade
