"""How a later claim bears on an earlier one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache

from reflection.rules import (
    attributes,
    constraints,
    differences,
    measures,
    polarity,
    reading,
    rivals,
    stances,
    states,
    successors,
)
from reflection.rules.contract import Advice, Bearing, Claim, Verdict
from reflection.rules.findings import Finding
from reflection.rules.frames import Frame, tokens_of
from reflection.rules.lexicon import grammar

# "I moved last month" may be said some while after "I live here" was last recorded.
_LATE_NEWS = timedelta(days=62)
# A move that is this much older than the other statement is history, and contradicts nothing.
_HISTORY = timedelta(days=2 * 365)
_MIDYEAR = 6


@dataclass(frozen=True, slots=True)
class Reading:
    frame: Frame
    attributes: tuple[attributes.Attribute, ...]
    measures: tuple[measures.Measure, ...]
    constraints: tuple[constraints.Constraint, ...]


def readings(claim: Claim, speaker: str) -> tuple[Reading, ...]:
    return _readings(reading.dated(claim.text[: reading.LONGEST_TEXT], claim.said_at), speaker)


@lru_cache(maxsize=4096)
def _readings(text: str, speaker: str) -> tuple[Reading, ...]:
    return tuple(
        Reading(
            frame,
            tuple(attributes.of(frame)),
            tuple(measures.of(frame)),
            tuple(constraints.of(frame)),
        )
        for frame in reading.read(text, speaker)
    )


def judge(earlier: Claim, later: Claim) -> Verdict:
    speaker = earlier.speaker or later.speaker
    ours = readings(earlier, speaker)
    theirs = readings(later, speaker)
    if later.speaker and later.speaker != speaker:
        theirs = readings(_in_third_person(later), speaker)
    found = [
        (first, second, finding)
        for first in ours
        for second in theirs
        if "alias" not in first.frame.cues & second.frame.cues
        for finding in _findings(first, second, earlier.said_at, later.said_at)
        if not _is_history(second.frame, earlier.said_at)
    ]
    if not found:
        is_related = any(_are_related(a.frame, b.frame) for a in ours for b in theirs)
        return Verdict(Bearing.UNDECIDED if is_related else Bearing.COMPATIBLE)

    changes = [(a, f) for a, b, f in found if f.replaces and _is_news(b.frame, earlier.said_at)]
    stated = [each for each in ours if "implied" not in each.frame.cues]
    is_whole = all(any(each is first for first, _ in changes) for each in stated)
    is_plain = earlier.speaker == later.speaker and len(earlier.text) <= reading.LONGEST_TEXT
    is_tied = earlier.said_at == later.said_at and any(a.frame.tells_of_change for a in ours)
    if changes and is_whole and is_plain and not is_tied:
        finding = changes[0][1]
        reason = f"{finding.reason} The later one says that this has changed."
        return Verdict(Bearing.CHANGE, finding.rule, reason)
    first, second, finding = found[0]
    return Verdict(
        Bearing.CONFLICT,
        finding.rule,
        finding.reason,
        _advice(first, second, finding, earlier.said_at == later.said_at),
    )


def _in_third_person(claim: Claim) -> Claim:
    """So that its "I" is not taken for the other claim's speaker."""
    return replace(claim, text=reading.with_name(claim.text, claim.speaker))


def _findings(first: Reading, second: Reading, then: datetime, now: datetime) -> Iterator[Finding]:
    earlier, later = first.frame, second.frame
    found = [
        polarity.denial(earlier, later),
        states.opposition(earlier, later),
        rivals.two_values(earlier, first.attributes, second.attributes),
        constraints.breach(earlier, later, first.constraints),
    ]
    # What was eaten before a diet began does not break it.
    if earlier.tense == "present" or not (later.tells_of_change or later.tense == "past"):
        found.append(constraints.breach(later, earlier, second.constraints))
    if differing := differences.two_values(earlier, later, first.measures, second.measures):
        finding, old, new = differing
        if later.tells_of_change or not differences.is_passing_of_time(
            earlier, old, new, then, now
        ):
            found.append(finding)
    found += [stances.opposition(earlier, later), successors.succession(earlier, later)]
    return filter(None, found)


def _changed_by(frame: Frame, zone_of: datetime) -> datetime | None:
    """Roughly when the change that it tells of happened, if it says."""
    if not frame.cues & {"changed", "ended"}:
        return None
    for token in tokens_of(each for each in frame.rest if each.link == "since"):
        if token.value and isinstance(year := token.value.facet("year"), int) and year > 1:
            month = token.value.facet("month")
            month = month if isinstance(month, int) and 1 <= month <= 12 else _MIDYEAR
            return datetime(year, month, 28, tzinfo=zone_of.tzinfo)
    return None


def _is_history(frame: Frame, then: datetime) -> bool:
    changed = _changed_by(frame, then)
    return changed is not None and not frame.negated and then - changed > _HISTORY


def _is_news(frame: Frame, then: datetime) -> bool:
    changed = _changed_by(frame, then)
    return frame.tells_of_change and (changed is None or then - changed <= _LATE_NEWS)


def _advice(first: Reading, second: Reading, finding: Finding, is_tied: bool) -> Advice:
    if finding.rule == "constraint":  # forgetting an allergy does more harm than keeping one
        return Advice.KEEP_EARLIER if first.constraints else Advice.KEEP_LATER
    if is_tied and first.frame.tells_of_change and not second.frame.tells_of_change:
        return Advice.KEEP_EARLIER
    return Advice.KEEP_LATER


def _are_related(first: Frame, second: Frame) -> bool:
    """Whether a language model might find what the rules did not."""
    if first.subject_words != second.subject_words and not first.subject_words & second.words:
        return False
    shared = (first.words & second.words) - grammar.MANY
    return bool(shared) or not (first.subject or first.tense != second.tense)
