"""A worker's hold on the job that it runs."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import DatabaseError, connection

from tenants import clock
from tenants.models import Job, JobStatus
from tenants.rls import tenant_transaction

logger = logging.getLogger(__name__)

# How long the job of a killed worker waits. A live worker renews its lease.
LEASE = timedelta(seconds=30)


class Lease:
    def __init__(self, job: Job) -> None:
        self.job = job
        # These tell our claim from a later one: a pause or a retry sets `attempts` back.
        # All are kept, since a renewal may commit and lose only its answer.
        self._ends = [job.due_at]

    def update(self, **changes: object) -> None:
        """Change the row, unless the lease ran out and another worker has claimed it since."""
        ours = Job.objects.filter(id=self.job.id, status=JobStatus.RUNNING, due_at__in=self._ends)
        with tenant_transaction(self.job.tenant_id):
            ours.filter(attempts=self.job.attempts).update(**changes)

    @contextmanager
    def renewed(self) -> Iterator[None]:
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=[done], name="lease", daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            renewer.join()

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(LEASE.total_seconds() / 3):
            self._ends.append(clock.now() + LEASE)
            try:
                self.update(due_at=self._ends[-1])
            except DatabaseError as error:
                logger.warning("Could not renew the lease of job %s: %s", self.job.id, error)
            finally:
                connection.close()
