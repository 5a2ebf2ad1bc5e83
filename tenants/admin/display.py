"""Values as the console writes them."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Model
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString


def local(moment: datetime) -> datetime:
    """On the tenant's clock, unless that would take it past the year 9999."""
    try:
        return timezone.localtime(moment)
    except OverflowError:
        return moment


def written(moment: datetime) -> str:
    return f"{moment.day} {moment:%b %Y, %H:%M %Z}"


def when(moment: datetime | None, *, otherwise: str = "") -> str:
    return written(local(moment)) if moment else otherwise


def yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"


def link(url: str, text: object) -> SafeString:
    return format_html('<a class="text-link" href="{}">{}</a>', url, text)


def links(rows: Iterable[Model]) -> SafeString:
    return format_html_join(", ", "{}", ((link(_page_of(row), row),) for row in rows))


def _page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
