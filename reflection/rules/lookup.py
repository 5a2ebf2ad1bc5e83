"""Keys under which claims that could contradict each other meet."""

from reflection.rules.contract import Claim


def keys(claim: Claim) -> frozenset[str]:
    found = {f"{each.subject.name}:{each.object.name}" for each in claim.triples}
    if claim.slot:
        found.add(f"{claim.speaker}:{claim.slot}")
    return frozenset(key.lower()[:100] for key in found)
