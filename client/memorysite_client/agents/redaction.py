"""Whether the hooks take secrets out of what they send."""

import os

from memorysite_client.agents.credentials import MARK as MARK
from memorysite_client.agents.credentials import redact as redact

REDACT_VARIABLE = "MEMORYSITE_HOOK_REDACT"


def is_on() -> bool:
    return os.environ.get(REDACT_VARIABLE, "").strip().lower() not in ("0", "false", "no", "off")
