"""JSON and JSON Lines, and the formats that are written in them."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from transfer.formats import chats, limits, times, values
from transfer.formats.columns import Origin, columns_of
from transfer.formats.contract import (
    ARCHIVE_FORMAT,
    ArchiveLine,
    BadRow,
    Format,
    Item,
    Place,
    Unreadable,
)
from transfer.formats.json_envelopes import envelope_of, inheriting, is_row, rows_in
from transfer.formats.json_stream import Event, Stream, TooLarge
from transfer.formats.rows import Reader, Record
from transfer.formats.text import FENCE, MARK, Text

# A value and where it was, or why there is none.
Entry = tuple[Place, Any] | BadRow
Entries = Callable[[], Iterator[Entry]]

_SAMPLED = 50
_BREAKS = re.compile(r"[\r\n]\s*")


def reader(texts: Sequence[Text], wanted: Format | None) -> Reader:
    """There are several texts only where a chat export is split into files."""
    first = texts[0]
    size = sum(text.source.size for text in texts)
    sample = [_object_in(line) for line in _BREAKS.split(_start(first), maxsplit=_SAMPLED)[:-1]]
    sample = sample or [_object_in(_start(first))]
    if (sample[0] or {}).get("format") == ARCHIVE_FORMAT:
        return Reader(Format.ARCHIVE, lambda: _archive_lines(first), size)
    is_lines = wanted is Format.JSON_LINES or (
        wanted is not Format.JSON and _is_lines(first, sample)
    )
    parts = [(_lines if is_lines else _document)(text, len(texts) > 1) for text in texts]

    def entries() -> Iterator[Entry]:
        return chain.from_iterable(part() for part in parts)

    found = _format_of(entries(), wanted) or (Format.JSON_LINES if is_lines else Format.JSON)
    if found in chats.FORMATS:
        return Reader(found, lambda: _conversations(entries(), found), size)
    origin = Origin.MEM0 if wanted is Format.MEM0 else None
    needs_survey = any(times.may_be_ambiguous(text.blocks()) for text in texts)
    return Reader(found, lambda: _records(entries(), origin), size, needs_survey)


def _start(text: Text) -> str:
    head = text.head().lstrip()
    return head[fence.end() :] if (fence := FENCE.match(head)) else head


def _object_in(line: str) -> dict[str, Any] | None:
    with suppress(ValueError):
        if line.lstrip().startswith("{"):
            return dict(values.parse_json(line.rstrip().rstrip(",")))
    return None


def _is_lines(text: Text, sample: list[dict[str, Any] | None]) -> bool:
    head = _start(text)
    if head.startswith("["):
        return False
    if sample[0] is not None:
        return bool(_BREAKS.search(head.rstrip())) or is_row(sample[0])
    # The first line may be the bad one, or longer than the sample.
    first_line = _BREAKS.split(head, maxsplit=1)[0].rstrip()
    if text.source.suffix in (".jsonl", ".ndjson"):
        return first_line != "{"
    return not first_line.endswith(("{", "[")) and sum(map(bool, sample)) * 2 >= len(sample)


def _format_of(entries: Iterator[Entry], wanted: Format | None) -> Format | None:
    """None for plain rows."""
    first: Entry | None = None
    for entry in islice(entries, _SAMPLED):
        first = first or entry
        if isinstance(entry, BadRow) or not isinstance(value := entry[1], dict):
            continue
        if found := chats.format_of(value):
            return found
        if value.keys() >= {"record", "space"}:
            # Read as plain rows, these would lose their scope, and old versions would come back.
            raise Unreadable(
                "This is a Memorysite export whose first line is missing or changed. "
                "Import the file as it was written."
            )
        if is_row(value):
            is_mem0 = columns_of(tuple(value), is_table=False).origin is Origin.MEM0
            return Format.MEM0 if is_mem0 or wanted is Format.MEM0 else None
    if first is None:
        return wanted if wanted in (Format.MEM0, *chats.FORMATS) else None
    if isinstance(first, BadRow):
        raise Unreadable(f"Line {first.place.line}: {first.problem}")
    names = list(first[1])[:8] if isinstance(first[1], dict) else []
    raise Unreadable(
        "No field is named content, text or memory"
        + (f": the first object has {', '.join(map(values.shown, names))}. " if names else ". ")
        + 'Give a list of objects such as {"content": "Prefers aisle seats"}.'
    )


def _parsed_lines(text: Text, longest: int, part: str = "") -> Iterator[Entry]:
    for number, line in text.lines(longest):
        place = Place(number, part)
        if line is None:
            yield BadRow(place, f"This line is longer than {longest:,} characters. Shorten it.")
        # A mark is left in the middle where two files were joined.
        elif line := line.strip().lstrip(MARK).rstrip(",\x1a"):
            if FENCE.fullmatch(line):
                continue
            try:
                yield place, values.parse_json(line)
            except json.JSONDecodeError as error:
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                problem = f"This line is not JSON, or is cut off. {cause} at column {error.colno}."
                yield BadRow(place, problem)
            except ValueError as error:
                yield BadRow(place, f"This line {error}")


def _archive_lines(text: Text) -> Iterator[Item]:
    for entry in _parsed_lines(text, limits.ARCHIVE_LINE_CHARACTERS):
        if isinstance(entry, BadRow):
            yield entry
        else:
            yield ArchiveLine(*entry) if isinstance(entry[1], dict) else _not_an_object(*entry)


def _lines(text: Text, is_part: bool) -> Entries:
    part = text.source.name if is_part else ""
    return lambda: _unwrapped(_parsed_lines(text, limits.ROW_CHARACTERS, part))


def _unwrapped(entries: Iterator[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, BadRow):
            yield entry
        else:
            yield from ((entry[0], row) for row in rows_in(entry[1]))


def _document(text: Text, is_part: bool) -> Entries:
    part = text.source.name if is_part else ""
    lists, shared = envelope_of(text)

    def starts(stream: Stream) -> Iterator[Event]:
        for event in stream.events:
            if event[0] == "start_array":
                yield from stream.items()
            elif not lists:
                yield event
            else:
                for _, name in stream.items():
                    if (start := next(stream.events))[0] == "start_array" and name in lists:
                        yield from stream.items()
                    else:
                        stream.skip(start)

    def entries() -> Iterator[Entry]:
        stream, number = Stream(text), 0
        try:
            for start in starts(stream):
                try:
                    value = stream.value(start)
                    yield Place(number + 1, part), inheriting(shared, value)
                except TooLarge as error:
                    yield BadRow(Place(number + 1, part), f"This item {error}")
                number += 1
        except Unreadable as error:
            if error.option or not (number or is_part):
                raise
            yield BadRow(Place(number + 1, part), f"Nothing from this item on was read. {error}")

    return lambda: _unwrapped(entries())


def _not_an_object(place: Place, value: object) -> BadRow:
    return BadRow(place, f'{values.shown(value)} is not an object. Write {{"content": "…"}}.')


def _records(entries: Iterator[Entry], origin: Origin | None) -> Iterator[Record | Item]:
    for entry in entries:
        if isinstance(entry, BadRow):
            yield entry
        elif not isinstance(value := entry[1], dict):
            yield _not_an_object(*entry)
        elif len(value) > limits.COLUMNS:
            yield BadRow(entry[0], f"There are more than {limits.COLUMNS:,} fields. Remove some.")
        else:
            columns = columns_of(tuple(value), is_table=False, origin=origin)
            yield Record(entry[0], columns, list(value.values()))


def _conversations(entries: Iterator[Entry], found: Format) -> Iterator[Item]:
    for entry in entries:
        if isinstance(entry, BadRow):
            yield entry
        elif isinstance(entry[1], dict) and chats.format_of(entry[1]) is found:
            yield from chats.messages(entry[1], found)
        else:
            yield BadRow(entry[0], "This item is not a conversation: it has no list of messages.")
