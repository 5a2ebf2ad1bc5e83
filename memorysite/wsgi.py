"""The web process: Django, with what it needs of a request's body before and after."""

import gc
import io
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.core.wsgi import get_wsgi_application
from django.db import connection

from tenants import limits

if TYPE_CHECKING:
    from wsgiref.types import StartResponse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memorysite.settings")
_django = get_wsgi_application()

from memorysite.warmup import warm_up  # noqa: E402
from tenants import metering, seats, thread_share  # noqa: E402

warm_up()
metering.keep_flushing()
# What is loaded by now stays for good, and each full collection would walk through all of it.
gc.freeze()

_MEGABYTE = 1 << 20
_MEGABYTES_DRAINED = 64
_LARGE_BYTES = _MEGABYTE
_seats = seats.Seats(thread_share.SEATS)


def application(environ: dict[str, Any], start_response: "StartResponse") -> Iterable[bytes]:
    if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
        # Django takes a chunked body for an empty one. One byte too many is enough to refuse it.
        body = environ["wsgi.input"].read(limits.UPLOAD_BYTES + 1)
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = io.BytesIO(body), str(len(body))
    length = environ.get("CONTENT_LENGTH") or ""
    # As a float, since `int` refuses a number of very many digits.
    is_large = length.isdecimal() and float(length) > _LARGE_BYTES
    with _seats.taken():
        response = _django(environ, start_response)
        if is_large and response.status_code < 400 and not connection.in_atomic_block:
            connection.close()  # libpq never shrinks a buffer
    if length:
        # Over an unread body the server hangs up. The client would see a broken pipe, or lose
        # the next request that it sends on this connection.
        for _ in range(_MEGABYTES_DRAINED):
            if not environ["wsgi.input"].read(_MEGABYTE):
                break
    if is_large:
        gc.collect()  # bodies wait in reference cycles, and their size alone starts no collection
    return response
