"""How a later claim bears on an earlier one."""

import re

from reflection.rules.contract import Bearing, Claim, Verdict

_CHANGE = re.compile(r"(?i)\b(?:moved|no longer|any ?more|switched|now)\b")


def judge(earlier: Claim, later: Claim) -> Verdict:
    bearing = Bearing.CHANGE if _CHANGE.search(later.text) else Bearing.CONFLICT
    for first in earlier.triples:
        for second in later.triples:
            if first.subject.name != second.subject.name:
                continue
            if first.object.name == second.object.name:
                if first.relation == second.relation and first.negated != second.negated:
                    return Verdict(bearing, "polarity", "One denies what the other states.")
            elif earlier.slot and earlier.slot == later.slot and first.negated == second.negated:
                return Verdict(bearing, "value", "They give two values where one can hold.")
    return Verdict(Bearing.COMPATIBLE)
