"""What a run reports."""

from pydantic import BaseModel, Field


class Counts(BaseModel):
    """What was done since the report before, by this run or soon after a write."""

    checked: int = Field(0, description="Statements set against their subject's others")
    flagged: int = Field(0, description="Conflicts left to a person")
    superseded: int = 0
    merged: int = Field(0, description="Near-duplicates")
    consolidated: int = Field(0, description="Summaries accepted")
    summaries_dropped: int = 0
    recalls: int = Field(0, description="Searches learned from")
    potentiated: int = Field(0, description="Associations that no longer fade")
    pruned: int = Field(0, description="Associations that faded away")
    reinforced: int = Field(0, description="By value assessment")
    weakened: int = 0
    assessed: int = Field(0, description="Memories whose tier and state were worked out")
    promoted: int = 0
    demoted: int = 0
    dormant: int = Field(0, description="Memories that became dormant")
    decayed: int = 0
    woken: int = Field(0, description="Dormant or decayed memories that became active")
    cleared: int = 0


class Report(Counts):
    redundancy: float | None = Field(
        None, description="The share of live facts with a live near-duplicate; null for decay"
    )
    open_conflicts: int = 0
