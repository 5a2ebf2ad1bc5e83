"""Time each kind of input at its limit, or near it, and at a tenth of that."""

import io
import random
import time
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

import docx
import psycopg
from reportlab.pdfgen.canvas import Canvas

from benchmarks import hardware
from benchmarks.client import Client
from benchmarks.documents import PLACES
from benchmarks.service import running_service, wait_for_jobs
from benchmarks.tables import print_table
from tenants import limits

RUNS = 2
LINE = 80

Send = Callable[[Client, str], object]
_chance = random.Random(0)


def prose(characters: int) -> str:
    places = PLACES.split(", ")
    sentences = (
        f"I visited the {_chance.choice(places)} with {_chance.randint(2, 9_999)} friends."
        for _ in range(characters // 30 + 1)
    )
    return " ".join(sentences)[:characters]


def repeated(unit: str, characters: int) -> str:
    return ("a " + unit * (characters // len(unit)))[:characters]


SHAPES: dict[str, Callable[[int], str]] = {
    "prose": prose,
    "one word": partial(repeated, "x"),
    "no full stop": partial(repeated, "tea and cake and "),
    "dates": partial(repeated, "on 3 May 2020 or two weeks ago "),
    "Chinese": partial(repeated, "我喜欢喝茶"),
    "brackets": partial(repeated, "([{<"),
}


def posting(path: str, **body: Any) -> Send:
    return lambda client, user: client.post(f"/v1{path}", body | {"user_id": user})


def message(shape: str, size: int) -> Send:
    said = {"role": "user", "content": SHAPES[shape](size)}
    return posting("/messages", session_id="s", messages=[said])


def query(shape: str, size: int) -> Send:
    return posting("/search", query=SHAPES[shape](size))


def batch(size: int) -> Send:
    said = [{"role": "user", "content": prose(LINE)} for _ in range(size)]
    return posting("/messages", session_id="s", messages=said)


def filtered(size: int) -> Send:
    tests = [{f"k{n}": {"in": list(range(limits.FILTER_VALUES))}} for n in range(size)]
    return posting("/search", query="harbour", filter={"OR": tests})


def document(suffix: str, size: int) -> Send:
    lines, buffer = [prose(LINE) for _ in range(size // LINE)], io.BytesIO()
    if suffix == "pdf":
        canvas = Canvas(buffer)
        for number, line in enumerate(lines):
            canvas.drawString(72, 780 - number % 50 * 14, line)
            if number % 50 == 49:
                canvas.showPage()
        canvas.save()
    elif suffix == "docx":
        word = docx.Document()
        last = word.add_paragraph()
        for line in lines:
            last.insert_paragraph_before(line)
        word.save(buffer)
    else:
        form = {"txt": "{}\n\n", "md": "- *{}*\n", "html": "<p><b>{}</b></p>"}[suffix]
        buffer.write("".join(map(form.format, lines)).encode())
    return lambda client, user: client.upload(user, f"a.{suffix}", buffer.getvalue())


INPUTS: list[tuple[str, int, Callable[[int], Send]]] = [
    *((f"Message: {s}", limits.CONTENT_CHARACTERS, partial(message, s)) for s in SHAPES),
    *((f"Query: {s}", limits.QUERY_CHARACTERS, partial(query, s)) for s in SHAPES),
    ("Messages in a batch", limits.BATCH, batch),
    ("Conditions in a filter", limits.FILTER_CONDITIONS - 10, filtered),
    *(
        (f"Document: {suffix}", limits.DOCUMENT_CHARACTERS // 2, partial(document, suffix))
        for suffix in ("txt", "md", "html", "docx", "pdf")
    ),
]


def seconds(send: Send, client: Client, database: psycopg.Connection[Any]) -> float:
    """Until it has been answered, and the jobs that it started have ended."""
    user = uuid.uuid4().hex
    client.add_fact(user, prose(LINE))
    wait_for_jobs(database, pause=0.01)
    start = time.perf_counter()
    send(client, user)
    wait_for_jobs(database, pause=0.01)
    return time.perf_counter() - start


def main() -> None:
    rows = []
    with (
        running_service(MEMORYSITE_EMBEDDER="fast") as service,
        service.tenant("scaling", "fast") as client,
        service.connect_as_owner() as database,
    ):
        for name, size, make in INPUTS:
            tenth, whole = (
                min(seconds(make(amount), client, database) for _ in range(RUNS))
                for amount in (size // 10, size)
            )
            rows.append([name, f"{size:,}", f"{tenth:.3f}", f"{whole:.3f}", f"{whole / tenth:.1f}"])
            print(*rows[-1], flush=True)
    print(hardware.describe())
    print_table("Seconds, jobs included", ["Input", "Size", "A tenth", "All", "Ratio"], rows)


if __name__ == "__main__":
    main()
