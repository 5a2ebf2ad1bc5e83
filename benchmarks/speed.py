"""The service's speed on LoCoMo, against the bare baseline in the same run."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from benchmarks.baseline import Baseline
from benchmarks.client import Client, Message, Options
from benchmarks.locomo import Conversation, Session
from benchmarks.timing import Timings, interleave
from memories.embedders import Embedder, Vectors

WARM_UP_ROUNDS = 20


@dataclass(frozen=True)
class Stored:
    turn_of: dict[str, str]  # by memory id
    embedding: Timings
    service: Timings


@dataclass(frozen=True)
class Latency:
    baseline: Timings
    service: Timings


def warm_up(client: Client, embedder: Embedder) -> None:
    """Have both sides load their model and open their connections before anything is timed."""
    for number in range(WARM_UP_ROUNDS):
        text = f"This is warm-up message number {number}."
        embedder.embed_texts([text])
        client.add_messages("warm-up", "warm-up", [Message("user", None, text, datetime.now(UTC))])
        client.search("warm-up", text, Options())


def post_session(
    client: Client, user_id: str, session: Session, *, extract: bool = False
) -> dict[str, str]:
    """Store a session, and say which turn each new memory is."""
    ids = client.add_messages(user_id, session.id, session.messages, extract=extract)
    return dict(zip(ids, (turn.id for turn in session.turns), strict=True))


def store(
    conversations: Sequence[Conversation], client: Client, embedder: Embedder, baseline: Baseline
) -> Stored:
    """Fill the service and the baseline, timing the service against embedding alone."""
    turn_of: dict[str, str] = {}
    embedded: list[tuple[str, list[str], Vectors]] = []

    def embed(item: tuple[str, Session]) -> None:
        user_id, session = item
        texts = [turn.content for turn in session.turns]
        embedded.append((user_id, texts, embedder.embed_texts(texts)))

    def post(item: tuple[str, Session]) -> None:
        turn_of.update(post_session(client, *item))

    sessions = [(each.id, session) for each in conversations for session in each.sessions]
    embedding, service = interleave(sessions, embed, post)
    for user_id, texts, vectors in embedded:
        baseline.add(user_id, texts, vectors)
    baseline.analyse()
    return Stored(turn_of, embedding, service)


def latency(
    conversations: Sequence[Conversation], client: Client, baseline: Baseline, *, learn: bool
) -> Latency:
    """Time every question, one at a time, on the baseline and over HTTP."""
    options = Options(learn=learn)

    def bare(item: tuple[str, str]) -> None:
        baseline.search(*item)

    def served(item: tuple[str, str]) -> None:
        client.search(*item, options)

    queries = [(each.id, question.text) for each in conversations for question in each.questions]
    interleave(queries[:WARM_UP_ROUNDS], bare, served)
    return Latency(*interleave(queries, bare, served))
