"""What a tenant may use. Free of Django, so that the configuration can name the defaults."""

from dataclasses import dataclass

# Fits a bigint with room for sums, and any client's JSON numbers.
LARGEST = 10**15


@dataclass(frozen=True, slots=True)
class Quotas:
    """The defaults stop a runaway program, and leave room for a bulk import."""

    memories: int = 10_000_000
    requests_per_minute: int = 600_000
    # Input and output together, in a calendar month of the tenant's zone.
    model_tokens: int = 1_000_000_000


DEFAULT = Quotas()
