"""What became of one batch of a file, whether of rows or of our own export's lines."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from memories.models import Memory
from tenants.errors import Forbidden, Invalid, NotFound, TooLarge
from transfer.formats.contract import BadRow, Place


@dataclass
class Outcome:
    imported: int = 0
    skipped: int = 0
    errors: list[BadRow] = field(default_factory=list)
    to_analyse: list[Memory] = field(default_factory=list)

    @contextmanager
    def row(self, place: Place) -> Iterator[None]:
        """Report a refusal against one row, and go on. For work that has written nothing yet."""
        try:
            yield
        except (Forbidden, Invalid, NotFound, TooLarge) as problem:
            self.errors.append(BadRow(place, str(problem)))
