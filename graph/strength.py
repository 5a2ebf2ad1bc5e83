"""How an association grows with each co-recall, and fades between them."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

LEARNING_RATE = 0.1
POTENTIATING_CO_RECALLS = 10
POTENTIATION = 0.2
# Consolidation looks at potentiated associations that are stronger than this.
CLUSTERING = 0.7
# By judgement: a pair that comes up once is gone after a season, and one that comes up every
# month reaches its tenth co-recall with enough left to be clustered soon after.
HALF_LIFE = timedelta(days=90)
FAINTEST = 0.05


@dataclass(frozen=True, slots=True)
class Bond:
    """An association as it was when last strengthened."""

    strength: float
    strengthened_at: datetime
    co_recalls: int = 0
    potentiated: bool = False

    @property
    def can_cluster(self) -> bool:
        return self.potentiated and self.strength > CLUSTERING

    def strength_at(self, moment: datetime) -> float:
        if self.potentiated:
            return self.strength
        return self.strength * math.pow(0.5, max((moment - self.strengthened_at) / HALF_LIFE, 0))

    def gone_at(self) -> datetime:
        """When it will be too faint to keep, unless it is potentiated."""
        return self.strengthened_at + HALF_LIFE * math.log2(max(self.strength / FAINTEST, 1))

    def strengthened(self, moment: datetime) -> "Bond":
        strength = self.strength_at(moment)
        strength += LEARNING_RATE * (1 - strength)
        count = self.co_recalls + 1
        potentiates = count >= POTENTIATING_CO_RECALLS and not self.potentiated
        return Bond(
            min(strength + POTENTIATION * potentiates, 1.0),
            max(moment, self.strengthened_at),
            count,
            self.potentiated or potentiates,
        )

    def taken_back(self) -> "Bond":
        """Less one co-recall. Potentiation happens once, and stays."""
        strength = max((self.strength - LEARNING_RATE) / (1 - LEARNING_RATE), 0.0)
        return replace(self, strength=min(strength, 1.0), co_recalls=max(self.co_recalls - 1, 0))
