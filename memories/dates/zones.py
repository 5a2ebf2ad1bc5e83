"""Which time zones lie south of the equator, where the seasons are the other way round."""

from datetime import tzinfo
from functools import cache
from importlib.resources import files

# Older names, which the table of places leaves out.
_SOUTHERN_ALIASES = ("Australia/", "Brazil/", "Chile/", "NZ", "America/Buenos_Aires")


def is_southern(zone: tzinfo | None) -> bool:
    """A bare offset names no place, and counts as northern."""
    name = getattr(zone, "key", None) or ""
    return name.startswith(_SOUTHERN_ALIASES) or name in _southern_zones()


@cache
def _southern_zones() -> frozenset[str]:
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return frozenset(name for _, coordinates, name, *_ in rows if coordinates.startswith("-"))
