"""Values as the console writes them."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from tenants import clock

Tone = Literal["", "good", "warn", "danger", "info", "accent"]

_MOST_COUNTED = 10_000
_UNITS = [("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600)]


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


def span(seconds: float) -> str:
    """In its largest unit: "3 days"."""
    unit, size = next((each for each in _UNITS if seconds >= each[1]), ("minute", 60))
    count = int(seconds // size)
    return f"{count} {unit}{'' if count == 1 else 's'}" if count else "under a minute"


def ago(moment: datetime | None, *, otherwise: str = "") -> str:
    """As "3 days ago", with the time itself as its tip."""
    if moment is None:
        return otherwise
    seconds = (clock.now() - moment).total_seconds()
    text = "just now" if abs(seconds) < 60 else f"{span(seconds)} ago"
    text = f"in {span(-seconds)}" if seconds <= -60 else text
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', moment.isoformat(), when(moment), text
    )


def badge(text: object, tone: Tone = "") -> SafeString:
    return format_html('<span class="console-badge" data-tone="{}">{}</span>', tone, text)


def badges(texts: Iterable[object]) -> SafeString:
    return format_html_join(" ", "{}", ([badge(text)] for text in texts))


def shortened(text: str, characters: int) -> str:
    return Truncator(text[: 2 * characters]).chars(characters)


def excerpt(text: str, characters: int = 160) -> SafeString:
    html = '<span class="console-excerpt" dir="auto">{}</span>'
    return format_html(html, shortened(text, characters))


def code(text: object) -> SafeString:
    return format_html('<code class="console-code">{}</code>', text)


def as_json(value: object) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return format_html('<pre class="console-code">{}</pre>', text) if value else ""


def count_up_to(rows: QuerySet[Any], most: int = _MOST_COUNTED) -> str:
    """A count whose cost has a bound: "10,000+"."""
    count = rows.order_by().values("pk")[: most + 1].count()
    return f"{most:,}+" if count > most else f"{count:,}"


def label_of(name: str) -> str:
    """A name from the code, in words: "Read document"."""
    return name.replace("_", " ").capitalize()


def yes_or_no(value: bool) -> str:
    return "Yes" if value else "No"


def link(url: str, text: object) -> SafeString:
    return format_html('<a class="console-link" href="{}">{}</a>', url, text)


def links(rows: Iterable[Model]) -> SafeString:
    return format_html_join(", ", "{}", ((link(page_of(row), row),) for row in rows))


def page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
