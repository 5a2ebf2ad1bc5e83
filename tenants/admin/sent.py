"""What a request sent, in its address or its form."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, QueryDict

from tenants import limits


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. None leaves the form unbound."""
    return request.POST if request.method == "POST" else None


def as_id(text: str | None) -> UUID | None:
    try:
        return UUID((text or "").strip())
    except ValueError:
        return None


def linked_id(request: HttpRequest, name: str) -> UUID | None:
    """None if the address gives none. One that is no id names nothing, like any unknown one."""
    given = request.GET.get(name)
    if given and as_id(given) is None:
        raise Http404
    return as_id(given)


def text_to_find(sent: Mapping[str, Any]) -> str:
    """What has been typed so far into a box that suggests names. It is never refused."""
    return str(sent.get("find", "")).replace("\0", "")[: limits.IDENTIFIER_CHARACTERS]
