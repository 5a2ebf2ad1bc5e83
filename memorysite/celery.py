import os
import threading
from typing import Any

from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memorysite.settings")

app = Celery("memorysite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Threads other than the one that made the app send tasks too.
app.set_default()


@signals.setup_logging.connect
def _leave_logging_to_django(**_: Any) -> None:
    """With no receiver, Celery would put its own level in place of MEMORYSITE_LOG_LEVEL."""


@signals.worker_ready.connect
def _fetch_the_reranker(**_: Any) -> None:
    from memories import rerankers

    # No job needs it, and a web process never downloads.
    if name := settings.CONFIG.reranker:
        threading.Thread(target=rerankers.fetch, args=[name], name="reranker", daemon=True).start()


@signals.worker_init.connect
def _refuse_a_role_that_bypasses_policies(**_: Any) -> None:
    from tenants.rls import require_ordinary_role

    try:
        require_ordinary_role()
    except ImproperlyConfigured as error:
        # Celery logs and ignores an ordinary exception from a signal.
        raise SystemExit(str(error)) from None
