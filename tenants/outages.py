"""Failures of what the service stands on, which pass without a change to our code."""

import errno
import logging

import psycopg.errors
from django.db import InterfaceError, OperationalError

from tenants.errors import Unavailable

logger = logging.getLogger(__name__)

_DISK_FULL = "The service's disk is full. Try again once its operator has made room."


def refusal(error: BaseException) -> Unavailable | None:
    """None for any other error. Only a class is logged, since a message may quote a row."""
    cause = error.__cause__ or error
    if isinstance(cause, psycopg.errors.DiskFull) or (
        isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    ):
        logger.warning("A disk is full.")
        return Unavailable(_DISK_FULL)
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database is unavailable (%s).", type(cause).__name__)
        return Unavailable("The database is unavailable. Try again shortly.")
    return None
