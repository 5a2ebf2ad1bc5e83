"""Rows in every table of reflection, for the tests that guard all routes and all tables."""

from memories.models import Memory
from reflection.actions import decide, history, marks, runs, tally
from reflection.decisions import Decision
from reflection.models import (
    AwaitedVector,
    Consolidation,
    NearDuplicate,
    Question,
    Rewording,
    RunKind,
    Step,
)
from tests.cast import ok
from tests.reflection.recalling import associate


def reflect_on(cast, word, *, user_id, scope="private", note=None):
    """Give the owner memories that hold `word`, and all that reflection makes of them.

    `note` stands for the word in notes and queries. It needs the `parser` fixture.
    """
    owner, about, note = cast.owner, {"user_id": user_id, "scope": scope}, note or word
    assert cast.teammate.key
    kept, ridden, sold, lent, parked = (
        owner.remember(f"{verb} a bicycle called {word}", **about)
        for verb in ("Keeps", "Rides", "Painted", "Cleaned", "Parked")
    )
    of_the_team = owner.remember(f"Sings {word}", user_id=user_id, scope="group", group="team")
    turns = owner.say(
        f"Hi there! Hope you are well. I have a beagle called {word}. Isn't that great?",
        "Oh, by the way, my beagle is 4 years old. Thanks so much for the help!",
        "Good morning! My beagle does not eat chicken. What do you think I should do?",
        session_id=f"About {word}",
        **about,
    )["ids"]
    cast.run_jobs()

    owner.search("Tell me about my beagle", user_id=user_id, learn=False)
    associate(cast, turns)
    found = ok(owner.post("/search", query=f"bicycle {note}", user_id=user_id, top_k=30))
    verdict = {"verdict": "helpful", "memory_ids": [kept["id"], ridden["id"]], "note": note}
    ok(owner.post("/feedback", recall_id=found["recall_id"], **verdict))
    ok(cast.admin.patch("/policy", min_kept_days=400))
    run = runs.run_now(RunKind.REFLECT, actor=cast.operator)

    ok(owner.post(f"/memories/{parked['id']}/forget"))
    ok(cast.teammate.post(f"/memories/{of_the_team['id']}/confirm"))
    ok(owner.post(f"/memories/{of_the_team['id']}/dispute", note=note))
    waiting, decided = set_against(cast, kept, ridden), set_against(cast, sold, lent)
    decide.add_note(waiting.id, note, actor=cast.operator)
    decide.resolve(decided.id, Decision(outcome="keep_both", note=note), actor=cast.operator)
    return {
        "memory_id": kept["id"],
        "forgotten_id": parked["id"],
        "message_id": turns[0],
        "team_memory_id": of_the_team["id"],
        "summary_id": cast.rows(Consolidation, source_ids__contains=turns)[-1].summary_id,
        "recall_id": found["recall_id"],
        "conflict_id": waiting.id,
        "decided_id": decided.id,
        "step_id": cast.rows(Step, memory=parked["id"])[-1].id,
        "run_id": run.id,
    }


def set_against(cast, *memories):
    """An open conflict between two memories, whatever they say."""
    actor = cast.operator
    with cast.inside():
        sides = [Memory.objects.get(id=each["id"]) for each in memories]
        conflict = history.begin(*sides, "contradiction", reason="They differ.", actor=actor)
        marks.refresh(conflict.memory_ids, actor=actor)
    return conflict


def leave_work_waiting(cast, ids):
    """After `reflect_on`: the rows that last only until reflection has dealt with them."""
    first, second = sorted([ids["memory_id"], ids["forgotten_id"]])
    ours, actor = {"tenant_id": cast.tenant_id}, cast.operator
    with cast.inside():
        subject_id = Memory.objects.get(id=first).subject_id
        AwaitedVector.objects.create(**ours, memory_id=first)
        Rewording.objects.create(**ours, memory_id=first)
        NearDuplicate.objects.create(**ours, first_id=first, second_id=second)
        Question.objects.create(**ours, subject_id=subject_id, earlier_id=first, later_id=second)
        tally.add(actor, checked=1)
