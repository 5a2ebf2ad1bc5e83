import os
from typing import Any

from celery import Celery, signals
from django.core.exceptions import ImproperlyConfigured

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memorysite.settings")

app = Celery("memorysite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Threads other than the one that made the app send tasks too.
app.set_default()


@signals.worker_init.connect
def _refuse_a_role_that_bypasses_policies(**_: Any) -> None:
    from tenants.rls import require_ordinary_role

    try:
        require_ordinary_role()
    except ImproperlyConfigured as error:
        # Celery logs and ignores an ordinary exception from a signal.
        raise SystemExit(str(error)) from None
