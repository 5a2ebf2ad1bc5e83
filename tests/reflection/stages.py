"""Running one stage of reflection to its end."""

from collections import Counter

from reflection.models import Tally
from tenants import authentication


def finish(cast, *stages):
    """Run the cast's jobs, then each stage, and give what the stages counted."""
    cast.run_jobs()
    before = {tally.id for tally in cast.rows(Tally)}
    for stage in stages:
        while stage.advance(authentication.system(cast.tenant_id)):
            pass
    return sum((Counter(t.counts) for t in cast.rows(Tally) if t.id not in before), Counter())
