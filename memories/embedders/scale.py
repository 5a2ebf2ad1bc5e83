"""Measuring what a model's cosines mean.

One model gives unrelated texts 0.05 and another 0.75, and an English model finds all Chinese
alike. So each model is shown a few questions and answers in each script, and its cosines are
read against what it gave those.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memories.embedders.probes import PROBES
from memories.text import Script

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# How far answers stand above other texts, in standard deviations of the latter. The default
# model gets over 4 in English and under 2 in scripts that it was not trained on.
BLIND_SEPARATION = 1.5
FLUENT_SEPARATION = 3.5
# A model that tells nothing apart still needs a range that can be divided by.
NARROWEST_RANGE = 0.02


@dataclass(frozen=True, slots=True)
class CosineRange:
    unrelated: float  # the usual cosine of a question and a text on another subject
    related: float  # that of a question and its answer
    noise: float  # the standard deviation of the unrelated ones
    trust: float = 1.0  # from 0, where the model cannot tell the two apart, to 1

    @property
    def width(self) -> float:
        return self.related - self.unrelated


@dataclass(frozen=True, slots=True)
class CosineScale:
    ranges: Mapping[Script, CosineRange]

    def of(self, script: Script) -> CosineRange:
        """The range for a query in this script. One that was not measured is not trusted."""
        if script in self.ranges:
            return self.ranges[script]
        english = self.ranges[Script.ENGLISH]
        return CosineRange(english.unrelated, english.related, english.noise, trust=0.0)


def measure_scale(embed_queries: Embed, embed_texts: Embed) -> CosineScale:
    pairs = [pair for script_pairs in PROBES.values() for pair in script_pairs]
    cosines = embed_queries([q for q, _ in pairs]) @ embed_texts([a for _, a in pairs]).T
    ranges = {}
    narrowest = NARROWEST_RANGE
    start = 0
    for script, script_pairs in PROBES.items():
        block = slice(start, start + len(script_pairs))
        ranges[script] = _range(cosines[block, block], narrowest)
        if script is Script.ENGLISH:
            # It comes first and has the most probes. A narrower range would magnify noise.
            narrowest = ranges[script].width
        start = block.stop
    return CosineScale(ranges)


def _range(cosines: NDArray[np.float32], narrowest: float) -> CosineRange:
    others = cosines[~np.eye(len(cosines), dtype=bool)]
    unrelated = float(others.mean())
    gap = float(cosines.diagonal().mean()) - unrelated
    noise = float(others.std())
    separation = gap / max(noise, 1e-6)
    trust = float(np.interp(separation, (BLIND_SEPARATION, FLUENT_SEPARATION), (0, 1)))
    return CosineRange(unrelated, unrelated + max(gap, narrowest), noise, trust)
