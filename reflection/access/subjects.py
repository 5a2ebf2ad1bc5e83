"""An erasure hides all that is about its subject at once, before the rows are deleted."""

from django.db.models import Q


def not_being_erased(prefix: str = "") -> Q:
    """Matches the rows that are about nobody, or about a subject that still has its name."""
    return Q(**{f"{prefix}subject": None}) | Q(**{f"{prefix}subject__name__isnull": False})
