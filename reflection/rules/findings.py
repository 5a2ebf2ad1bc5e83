"""What a rule gives when two frames cannot both hold."""

from dataclasses import dataclass

OPPOSITE_ATTITUDES = "They give opposite attitudes to the same thing."


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    reason: str  # in our own words
    # Whether the later frame leaves nothing of the earlier one standing, and surely speaks of the
    # same thing. Only then may it supersede.
    replaces: bool = False
