"""Reading a multipart form that carries one file, in memory and as strictly as JSON."""

import io
from dataclasses import dataclass

from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest
from django.http.multipartparser import MultiPartParser, MultiPartParserError

from tenants import limits
from tenants.api.parsing import field_name
from tenants.errors import Invalid, Malformed, TooLarge
from tenants.inputs import text_fault

FILE = "file"
_MEBIBYTES_DRAINED = 256


@dataclass(frozen=True)
class Form:
    fields: dict[str, list[str]]
    data: bytes | None
    file_name: str


class _InMemory(MemoryFileUploadHandler):
    """Whatever the size: a temporary file would be out of erasure's reach."""

    def handle_raw_input(self, *arguments: object, **options: object) -> None:
        self.activated = True


def is_form(request: HttpRequest) -> bool:
    return request.content_type == "multipart/form-data"


def read_form(request: HttpRequest) -> Form:
    body = request.read(limits.UPLOAD_BYTES + 1)
    if len(body) > limits.UPLOAD_BYTES:
        # Many clients read no answer until they have sent it all, and would see a broken pipe.
        for _ in range(_MEBIBYTES_DRAINED):
            request.read(1024 * 1024)
        raise TooLarge(
            f"Is too large: over the limit of {limits.DOCUMENT_BYTES:,} bytes. Split it.",
            field=FILE,
        )
    try:
        parser = MultiPartParser(request.META, io.BytesIO(body), [_InMemory()], "utf-8")
        fields, files = parser.parse()
    except (MultiPartParserError, TooManyFieldsSent, TooManyFilesSent):
        raise Malformed("Is not a valid multipart form with one file.", field="body") from None
    for name in files:
        if name != FILE:
            raise Invalid(f"Is a file. Send the one file as `{FILE}`.", field=field_name([name]))
    if FILE in fields:
        raise Invalid("Has no file name. With curl, write -F file=@PATH.", field=FILE)
    if len(sent := files.getlist(FILE)) > 1:
        raise Invalid("Is given twice. Send one file in each request.", field=FILE)
    for name, values in fields.lists():
        # Django has put the replacement character for any byte that is not UTF-8.
        if fault := text_fault("".join(values).replace("\ufffd", "\ud800")):
            raise Invalid(fault, field=field_name([name]))
    if not sent:
        return Form(dict(fields.lists()), None, "")
    return Form(dict(fields.lists()), sent[0].read(), sent[0].name or "")
