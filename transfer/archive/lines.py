"""From a record to its line, and back."""

import json
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from tenants import limits
from tenants.errors import Invalid
from tenants.inputs import explain
from transfer.archive.records import graph, memories, reflection, tenant
from transfer.archive.records.base import Record, Renumber
from transfer.archive.records.tenant import VERSION, Header
from transfer.storable import require_storable

R = TypeVar("R", bound=Record)

KINDS: dict[str, type[Record]] = {
    kind.record: kind
    for module in (tenant, memories, graph, reflection)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Record) and "record" in vars(kind)
}
# JSON allows these in a string, but some programs take them for the end of a line.
_LINE_BREAKS = {ord(each): f"\\u{ord(each):04x}" for each in "\x85\u2028\u2029"}


def written(record: Record) -> bytes:
    """A field that was not given is left out, and means its default."""
    if isinstance(record, Header):
        every = record.model_dump(mode="json", exclude_none=True)
        fields = {"format": record.format, "version": record.version} | every
    else:
        fields = {"record": record.record} | record.model_dump(mode="json", exclude_unset=True)
    return _line(fields)


def written_unchecked(kind: type[Record], fields: dict[str, Any]) -> bytes:
    return _line({"record": kind.record} | to_jsonable_python(fields))


def _line(fields: dict[str, Any]) -> bytes:
    line = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    return (line if line.isascii() else line.translate(_LINE_BREAKS)).encode() + b"\n"


def read_header(fields: dict[str, Any]) -> Header:
    version = fields.get("version")
    if type(version) is not int or version < 1:
        raise Invalid("The first line of this export has no version. Export it again.")
    if version > VERSION:
        raise Invalid(
            f"This export is of version {version}, and this Memorysite reads up to version "
            f"{VERSION}. Upgrade Memorysite to restore it."
        )
    try:
        return _validated(Header, fields, None)
    except Invalid as problem:
        raise Invalid(f"The first line of this export is damaged. {problem}") from None


def read(fields: dict[str, Any], renumber: Renumber | None = None) -> Record:
    name = fields.get("record")
    if not isinstance(name, str) or name not in KINDS:
        raise Invalid(f"Is missing, or is no kind of record in version {VERSION}.", field="record")
    rest = {key: value for key, value in fields.items() if key != "record"}
    return _validated(KINDS[name], rest, renumber)


def _validated(kind: type[R], fields: dict[str, Any], renumber: Renumber | None) -> R:
    for name, value in fields.items():
        require_storable(name, field=None)
        require_storable(value, field=name[: limits.NAME_CHARACTERS])
    try:
        return kind.model_validate(fields, context=renumber)
    except ValidationError as failure:
        error = failure.errors()[0]
        is_unknown = error["type"] == "extra_forbidden"
        detail = f"Is not a field in version {VERSION}." if is_unknown else explain(error)
        # Within a location, pydantic also names the members of a union, such as "literal['']".
        path = ".".join(str(part) for part in error["loc"] if "[" not in str(part))
        raise Invalid(detail, field=path[: limits.NAME_CHARACTERS] or None) from None
