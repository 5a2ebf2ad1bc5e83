from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from memorysite import config
from memorysite.runtime import signals, stack


class Command(BaseCommand):
    help = "Run the database, migrations, web server, worker and Beat until Ctrl-C."
    # Checks may need the secret key, which a first start has yet to make.
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        with suppress(KeyboardInterrupt):
            signals.interrupt_once()
            stack.run(config.load())
        # After a hang-up there is no terminal to tell.
        with suppress(OSError):
            print("Memorysite has stopped.", flush=True)
