"""Measure what extraction does to recall on LoCoMo, and what each of its signals adds."""

import argparse
from collections.abc import Sequence

from benchmarks import command_line, hardware, locomo, speed
from benchmarks.client import Client, Options
from benchmarks.examiner import Examiner
from benchmarks.locomo import Conversation
from benchmarks.service import running_service, wait_for_jobs
from benchmarks.tables import percent, print_table
from benchmarks.timing import Timings
from memories import embedders

SIGNALS = ("facts", "event_date", "graph")


def _stored(client: Client, conversations: Sequence[Conversation], *, extract: bool) -> Examiner:
    turn_of: dict[str, str] = {}
    for conversation in conversations:
        for session in conversation.sessions:
            turn_of |= speed.post_session(client, conversation.id, session, extract=extract)
    return Examiner(client, conversations, turn_of)


def _row(label: str, examiner: Examiner, options: Options) -> tuple[object, ...]:
    questions = [each for talk in examiner.conversations for each in talk.questions]
    recalls = examiner.turn_recalls(options)
    by_category = [
        percent(r for r, each in zip(recalls, questions, strict=True) if each.category == category)
        for category in locomo.CATEGORIES.values()
    ]
    return label, percent(recalls), *by_category, f"{_median_ms(examiner, options):.1f}"


def _median_ms(examiner: Examiner, options: Options, questions_each: int = 40) -> float:
    timings = Timings()
    for conversation in examiner.conversations:
        for question in conversation.questions[:questions_each]:
            timings.record(examiner.client.search, conversation.id, question.text, options)
    return timings.percentile_ms(50)


def run(conversations: Sequence[Conversation]) -> None:
    embedder = embedders.DEFAULT_EMBEDDER
    print("# Retrieval on LoCoMo (Maharana et al., ACL 2024), with extraction\n")
    print(f"- Embedder: {embedder}\n- Hardware: {hardware.describe()}", flush=True)
    with (
        running_service() as service,
        service.connect_as_owner() as database,
        service.tenant("plain", embedder) as plain_client,
        service.tenant("extracted", embedder) as client,
    ):
        plain = _stored(plain_client, conversations, extract=False)
        extracted = _stored(client, conversations, extract=True)
        wait_for_jobs(database)
        rows = [_row("extract on", extracted, Options())]
        rows += [_row(f"without {s}", extracted, Options(without=(s,))) for s in SIGNALS]
        rows.append(_row("extract off", plain, Options()))
    header = ("Search", "All", *locomo.CATEGORIES.values(), "Median (ms)")
    print_table("Turn recall@10", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    command_line.add_conversations(parser)
    run(parser.parse_args().conversations)


if __name__ == "__main__":
    main()
