"""Time a ten-page PDF from its upload to its summary and a keyword hit, with no language model."""

import argparse
import io
import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate

from benchmarks import command_line, hardware
from benchmarks.client import Client, Options, ServiceError
from benchmarks.service import running_service
from benchmarks.tables import print_table
from memories import embedders

PAGES = 10
PARAGRAPHS_PER_PAGE = 6
SENTENCES_PER_PARAGRAPH = 6
TARGET_SECONDS = 3
POLL_SECONDS = 0.02
GIVE_UP_SECONDS = 300
# Only on the last page, so that a hit shows that the whole file was read.
KEYWORD = "zeppelin"

PLACES = "harbour, orchard, library, clinic, foundry, theatre, market, depot, school, reservoir"
_CLAUSES = (
    "The board, An outside auditor, The night shift, A supplier, The works council, Our insurer",
    "reviewed, questioned, approved, postponed, doubled, simplified, inspected, renegotiated",
    "the heating contract, staff training, fire safety, winter deliveries, the repair budget",
    "after several complaints, before the deadline, despite rising costs, to shorten the queues",
)


@dataclass(frozen=True)
class Run:
    """Seconds from the start of the upload."""

    accepted: float
    summarised: float
    found: float
    embedded: float
    chunks: int


def make_pdf(seed: int) -> tuple[bytes, int]:
    """A report with a full page on each place, and its number of words."""
    chance, styles = random.Random(seed), getSampleStyleSheet()

    def sentence(place: str) -> str:
        who, did, what, why = (chance.choice(each.split(", ")) for each in _CLAUSES)
        return f"{who} {did} {what} at the {place} in week {chance.randint(1, 52)}, {why}."

    story: list[Flowable] = []
    words = 0
    for page, place in enumerate(PLACES.split(", "), 1):
        paragraphs = [
            " ".join(sentence(place) for _ in range(SENTENCES_PER_PARAGRAPH))
            for _ in range(PARAGRAPHS_PER_PAGE)
        ]
        if page == PAGES:
            paragraphs.append(f"A {KEYWORD} was hired for the survey.")
        words += sum(len(paragraph.split()) for paragraph in paragraphs)
        story.append(Paragraph(f"The {place}", styles["Heading1"]))
        story += [*(Paragraph(text, styles["BodyText"]) for text in paragraphs), PageBreak()]
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer, pagesize=A4).build(story)
    return buffer.getvalue(), words


def measure(client: Client, user_id: str, pdf: bytes) -> Run:
    start = time.perf_counter()

    def seconds_until(has_happened: Callable[[], object], pause: float = POLL_SECONDS) -> float:
        while not has_happened():
            if time.perf_counter() - start > GIVE_UP_SECONDS:
                raise ServiceError(f"The document was not done within {GIVE_UP_SECONDS} s.")
            time.sleep(pause)
        return time.perf_counter() - start

    document_id = client.upload(user_id, "report.pdf", pdf)
    accepted = time.perf_counter() - start
    summarised = seconds_until(lambda: _is_summarised(client, document_id))
    found = seconds_until(lambda: client.search(user_id, KEYWORD, Options(mode="keyword")))
    # Each of these polls embeds a query, which takes time from the worker.
    embedded = seconds_until(lambda: client.has_vectors(user_id), pause=10 * POLL_SECONDS)
    document = client.document(document_id)
    if document["pages"] != PAGES:
        raise ServiceError(f"The PDF was read as {document['pages']} pages.")
    return Run(accepted, summarised, found, embedded, document["chunk_count"])


def _is_summarised(client: Client, document_id: str) -> bool:
    document = client.document(document_id)
    if document["error"]:
        raise ServiceError(document["error"])
    return document["status"] == "ready" and bool(document["summary"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.documents", description=__doc__)
    parser.add_argument("--runs", type=command_line.positive, default=7)
    command_line.add_embedder(parser)
    options = parser.parse_args()
    embedder = options.embedder
    embedders.fetch(embedder, progress=True)
    files = [make_pdf(seed) for seed in range(options.runs + 1)]
    with running_service() as service, service.tenant("documents", embedder) as client:
        # The first upload warms the worker, and is not counted.
        _, *runs = [measure(client, f"user-{n}", pdf) for n, (pdf, _) in enumerate(files)]
    print(f"{hardware.describe()}\nEmbedder: {embedder}")
    print(f"{PAGES} pages, {files[-1][1]:,} words, {runs[-1].chunks} chunks, {len(runs)} runs")
    stages = {
        "Upload accepted": [run.accepted for run in runs],
        "Summary readable": [run.summarised for run in runs],
        f"And found by keyword (target {TARGET_SECONDS} s)": [run.found for run in runs],
        "And every vector stored": [run.embedded for run in runs],
    }
    print_table(
        "Seconds from the start of the upload",
        ["Stage", "Least", "Median", "Most"],
        (
            [stage, *(f"{pick(seconds):.2f}" for pick in (min, median, max))]
            for stage, seconds in stages.items()
        ),
    )


if __name__ == "__main__":
    main()
