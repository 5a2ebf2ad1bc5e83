"""kombu's filesystem transport, with messages that appear whole.

Its own writes a message under its final name, and a worker that finds the file still empty dies.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class WholeMessageChannel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:  # type: ignore[override]
        # Readers take names in order, and only those that end in `.QUEUE.msg`.
        name = f"{time.time_ns()}_{uuid.uuid4()}"
        draft = Path(self.data_folder_out, f"{name}.draft")
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_name(f"{name}.{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)


class Transport(filesystem.Transport):
    Channel = WholeMessageChannel
