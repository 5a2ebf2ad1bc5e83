"""The questions that weights are fitted on.

Neither source has facts and messages competing at any scale, so some stores are made by pouring
one into another. Their labels are a little noisy, since the other half may hold an answer too.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from benchmarks import labelled, locomo
from benchmarks.offline import NOW, Memory, OfflineStore, RememberingEmbedder
from memories.embedders import Embedder
from memories.ranking import Role

LOCOMO = "LoCoMo"
SMALLEST_TO_MIX = 3
# A mixed store is asked one in so many of its conversation's questions, which already count once.
CONVERSATION_STRIDE = 12
NOTES_PER_SESSION = 10

Questions = Iterable[tuple[str, frozenset[str]]]


@dataclass(frozen=True)
class Case:
    kind: str
    fold: int  # a conversation, and the labelled stores that are left out with it
    store: OfflineStore
    question: str
    answers: frozenset[str]


def build_cases(
    conversations: Sequence[locomo.Conversation],
    stores: Sequence[labelled.Store],
    embedder: Embedder,
) -> Iterator[Case]:
    embedder = RememberingEmbedder(embedder)

    def cases(kind: str, fold: int, memories: list[Memory], questions: Questions) -> list[Case]:
        store = OfflineStore(memories, embedder)
        return [Case(kind, fold, store, text, answers) for text, answers in questions]

    for fold, conversation in enumerate(conversations):
        turns = _turns(conversation)
        asked = [(question.text, question.evidence) for question in conversation.questions]
        own_stores = stores[fold :: len(conversations)]
        unanswerable = [pair for s in own_stores for pair in _questions(s) if not pair[1]]
        yield from cases(LOCOMO, fold, turns, asked + unanswerable)

        chats = [store for store in own_stores if not store.facts]
        for number, store in enumerate(own_stores):
            yield from cases(store.kind, fold, _memories(store), _questions(store))
            if store.kind != "facts" or store.size < SMALLEST_TO_MIX:
                continue
            answerable = _answerable(store)
            facts = _memories(store, facts_at=turns[len(turns) // 2].said_at)
            sample = asked[number::CONVERSATION_STRIDE]
            yield from cases("facts among LoCoMo", fold, turns + facts, answerable + sample)
            yield from cases("facts sent as messages", fold, _as_messages(facts), answerable)
            for chat in chats:
                both = _memories(chat) + _memories(store, facts_at=chat.sessions[-1].occurred_at)
                yield from cases("facts among chats", fold, both, answerable + _answerable(chat))


def _turns(conversation: locomo.Conversation) -> list[Memory]:
    return [
        Memory(turn.id, turn.content, session.occurred_at, number, Role.USER, turn.speaker)
        for number, session in enumerate(conversation.sessions, 1)
        for turn in session.turns
    ]


def _memories(store: labelled.Store, facts_at: datetime | None = None) -> list[Memory]:
    facts_at = facts_at or max((session.occurred_at for session in store.sessions), default=NOW)
    return [Memory(f"{store.name}/{fact.id}", fact.content, facts_at) for fact in store.facts] + [
        Memory(
            f"{store.name}/{turn.id}",
            turn.content,
            session.occurred_at,
            number,
            Role[turn.role.upper()],
            turn.name,
        )
        for number, session in enumerate(store.sessions, 1)
        for turn in session.turns
    ]


def _as_messages(facts: Sequence[Memory]) -> list[Memory]:
    return [
        replace(fact, session=1 + number // NOTES_PER_SESSION, role=Role.USER)
        for number, fact in enumerate(facts)
    ]


def _questions(store: labelled.Store) -> list[tuple[str, frozenset[str]]]:
    return [
        (question.text, frozenset(f"{store.name}/{answer}" for answer in question.answers))
        for question in store.questions
    ]


def _answerable(store: labelled.Store) -> list[tuple[str, frozenset[str]]]:
    return [(text, answers) for text, answers in _questions(store) if answers]
