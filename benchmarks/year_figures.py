"""The arms of the simulated year, and what is measured in each."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

SWITCHES = ("learning", "consolidation", "decay")
# What each has switched off in the tenant's policy.
ARMS: dict[str, tuple[str, ...]] = {
    "all": (),
    **{f"no-{switch}": (switch,) for switch in SWITCHES},
    "none": SWITCHES,
}
# These go on after the year, since nothing is cleared within a year of its last use.
LONG_ARMS = ("all", "no-decay")


@dataclass(frozen=True)
class Cluster:
    accepted: bool
    rpr: float | None
    irs: float
    ter: float


@dataclass(frozen=True)
class Figures:
    """Of one conversation in one arm, at one time."""

    # Turn recall@10, for each question.
    asked: Sequence[float]
    unasked: Sequence[float]
    context_tokens: Sequence[int]
    states: Counter[str]
    # "rows" and "bytes" are those of memories' texts and search rows; "tokens", of their texts.
    stored: Counter[str]
    live_facts: int
    # As the product reports it.
    redundancy: float
    # By rule: the facts that were written again, and those that are live beside their original.
    planted: Counter[str]
    left: Counter[str]
    # Live facts that are either side of a pair that is left.
    doubled: int
    clusters: Sequence[Cluster]
    # The counts of all reports so far.
    done: Counter[str]


def pooled(parts: Sequence[Figures]) -> Figures:
    """Every question, fact and cluster has the same weight, whichever conversation it is from."""
    live_facts = sum(part.live_facts for part in parts)
    return Figures(
        asked=[recall for part in parts for recall in part.asked],
        unasked=[recall for part in parts for recall in part.unasked],
        context_tokens=[tokens for part in parts for tokens in part.context_tokens],
        states=sum((part.states for part in parts), Counter()),
        stored=sum((part.stored for part in parts), Counter()),
        live_facts=live_facts,
        redundancy=sum(part.redundancy * part.live_facts for part in parts) / max(live_facts, 1),
        planted=sum((part.planted for part in parts), Counter()),
        left=sum((part.left for part in parts), Counter()),
        doubled=sum(part.doubled for part in parts),
        clusters=[cluster for part in parts for cluster in part.clusters],
        done=sum((part.done for part in parts), Counter()),
    )
