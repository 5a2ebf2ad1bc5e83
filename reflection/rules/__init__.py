"""Rules that find contradictions between statements, with no language model and without Django.

    judge(earlier: Claim, later: Claim) -> Verdict
    keys(claim: Claim) -> frozenset[str]

They read the text themselves and load no parser, so there is nothing to warm up or pass in.
Keys are at most 100 characters long, and hold words of the text: erase them with it.
"""

from reflection.rules.contract import Advice, Bearing, Claim, Verdict
from reflection.rules.judgement import judge
from reflection.rules.lookup import keys

__all__ = ["Advice", "Bearing", "Claim", "Verdict", "judge", "keys"]
