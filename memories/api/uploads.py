"""The two ways to send a document, a form or JSON, read into one."""

import codecs
from dataclasses import dataclass
from typing import Annotated, Any

from django.http import HttpRequest

from memories.inputs import NewDocument
from tenants.api import forms
from tenants.api.parsing import StrictParser, field_name, parse_json
from tenants.errors import Invalid
from tenants.inputs import RealText, checked

_AS_JSON = ("tags", "metadata", "summary_words")


class _NewText(NewDocument):
    content: Annotated[str, RealText]


@dataclass(frozen=True)
class Sent:
    new: NewDocument
    data: bytes
    file_name: str = ""


def read(request: HttpRequest) -> Sent:
    if not forms.is_form(request):
        if not request.body:
            raise Invalid("Is required. Send a multipart form, or JSON.", field="body")
        return _text(StrictParser().parse_body(request))
    form = forms.read_form(request)
    fields = {name: _value(name, values) for name, values in form.fields.items()}
    if form.data is not None:
        if "content" in fields:
            raise Invalid("Give file or content, not both.", field="content")
        new = checked(NewDocument, {"name": form.file_name} | fields)
        return Sent(new, form.data, form.file_name)
    if "content" not in fields:
        raise Invalid("Is required. Add it, or send text as `content`.", field=forms.FILE)
    return _text(fields)


def _text(fields: dict[str, Any]) -> Sent:
    text = checked(_NewText, fields)
    new = NewDocument(**text.model_dump(exclude={"content"}))
    # The mark settles the encoding, whatever the text itself declares.
    return Sent(new, codecs.BOM_UTF8 + text.content.encode())


def _value(name: str, values: list[str]) -> object:
    """A form has only strings: tags are repeated or are JSON, and metadata is JSON."""
    if name == "tags" and (len(values) > 1 or not values[0].startswith("[")):
        return values
    if len(values) > 1:
        raise Invalid("Is given twice. Give it once.", field=field_name([name]))
    return parse_json(values[0], field=name) if name in _AS_JSON else values[0]


def _schema(model: type[NewDocument]) -> dict[str, Any]:
    schema = model.model_json_schema(ref_template="#/components/schemas/{model}")
    return {key: schema[key] for key in ("type", "properties", "required", "additionalProperties")}


def request_body() -> dict[str, Any]:
    """For OpenAPI, since ninja does not read this body."""
    form = _schema(NewDocument)
    form["required"] = [forms.FILE]
    form["properties"] = {forms.FILE: {"type": "string", "format": "binary"}} | form["properties"]
    return {
        "required": True,
        "content": {
            "multipart/form-data": {"schema": form, "encoding": {"tags": {"explode": True}}},
            "application/json": {"schema": _schema(_NewText)},
        },
    }
