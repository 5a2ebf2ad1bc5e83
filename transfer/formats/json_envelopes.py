"""JSON objects that hold lists of rows, and may say once whose all those rows are."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from transfer.formats import chats, limits, values
from transfer.formats.columns import columns_of, field_of
from transfer.formats.contract import Unreadable
from transfer.formats.json_stream import Stream
from transfer.formats.text import Text

_LISTS = ("results", "memories", "conversations", "messages", "data", "items", "records", "rows")
_INHERITED = ("user_id", "user_group", "agent", "scope", "group", "session_id")
_BLANK = (None, "")


def is_row(names: Iterable[str]) -> bool:
    return any(field_of(name) == "content" for name in names)


def rows_in(value: Any) -> Iterator[Any]:
    """Those of a page of results, or of a conversation. Any other value is a row itself."""
    outer = value if isinstance(value, dict) else {}
    lists = [name for name in _LISTS if isinstance(outer.get(name), list)]
    if not lists or is_row(outer):
        yield value
        return
    shared = _shared(outer)
    if "messages" in lists and "session_id" not in shared:
        shared["session_id"] = chats.id_of(outer, "id", "uuid")
    yield from (inheriting(shared, row) for name in lists for row in outer[name])


def inheriting(shared: dict[str, Any], row: Any) -> Any:
    if not shared or not isinstance(row, dict):
        return row
    own = {field_of(name) for name, each in row.items() if each not in _BLANK}
    if own & {"user_id", "user_group"}:
        own |= {"user_id", "user_group"}
    taken = {field: each for field, each in shared.items() if field not in own}
    # A blank under another spelling of the name would be read in place of what is taken.
    return {name: each for name, each in row.items() if field_of(name) not in taken} | taken


def _shared(outer: dict[str, Any]) -> dict[str, Any]:
    """As in a row, `user_id` goes before `user`, wherever each stands."""
    names = tuple(
        name for name, each in outer.items() if field_of(name) in _INHERITED and each not in _BLANK
    )
    fields = columns_of(names, is_table=False).fields
    return {field: outer[names[index]] for field, index in fields.items()}


def envelope_of(text: Text) -> tuple[list[str], dict[str, Any]]:
    """If the document is an object around its rows: the lists they are in, and what they share.

    This takes a reading of its own, since `user_id` may come after the rows that it is about.
    """
    stream = Stream(text)
    outer: dict[str, Any] = {}
    lists = []
    # A fault is met again, and reported, when the rows are read.
    with suppress(Unreadable):
        if next(stream.events, ("", None))[0] != "start_map":
            return [], {}
        for _, name in islice(stream.items(), limits.COLUMNS):
            start = next(stream.events)
            if start[0] != "start_array":
                outer[name] = start[1]
                stream.skip(start)
                continue
            for item in stream.items():
                if item[0] == "start_map" and name not in lists:
                    lists.append(name)
                stream.skip(item)
        if next(stream.events, None):
            return [], {}
    if is_row([*outer, *lists]) or "mapping" in outer or "chat_messages" in lists:
        return [], {}
    named = [name for name in lists if name.lower() in _LISTS]
    if len(lists) > 1 and not named:
        raise Unreadable(
            f"The JSON has several lists, such as {values.shown(lists[0])} and "
            f"{values.shown(lists[1])}. Put the rows in one, named 'memories'."
        )
    return named or lists, _shared(outer)
