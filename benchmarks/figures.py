"""Retrieval figures for one question. A ranking is a list of ids, best first."""

from collections.abc import Mapping, Sequence, Set

CUTOFF = 10


def turn_recall(ranking: Sequence[str], evidence: Set[str], k: int = CUTOFF) -> float:
    """The share of the evidence among the first `k` results."""
    return len(evidence & set(ranking[:k])) / len(evidence)


def session_any_hit(
    ranking: Sequence[str], evidence: Set[str], session_of: Mapping[str, str], k: int = CUTOFF
) -> float:
    """1 if any of the first `k` results is from a session that holds evidence."""
    wanted = {session_of[turn] for turn in evidence}
    return float(any(session_of[turn] in wanted for turn in ranking[:k]))


def session_recall(
    ranking: Sequence[str], evidence: Set[str], session_of: Mapping[str, str], k: int = CUTOFF
) -> float:
    """The share of the evidence's sessions among the ranking's first `k` distinct sessions."""
    sessions = list(dict.fromkeys(session_of[turn] for turn in ranking))
    return turn_recall(sessions, {session_of[turn] for turn in evidence}, k)


def top_one(ranking: Sequence[str], evidence: Set[str]) -> float:
    """1 if the first result is evidence."""
    return float(bool(ranking) and ranking[0] in evidence)


def reciprocal_rank(ranking: Sequence[str], evidence: Set[str]) -> float:
    """One over the rank of the best-placed evidence, or 0 if none was returned."""
    return next((1 / rank for rank, found in enumerate(ranking, 1) if found in evidence), 0.0)
