"""Say in one sentence what a failure means for whoever runs the service."""

import psycopg
from django import db
from django.core.exceptions import ImproperlyConfigured

from memorysite import config
from memorysite.runtime.errors import StartError

NOT_MIGRATED = (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn)


def explain(error: BaseException) -> str | None:
    """None for a fault in our own code, which deserves its traceback."""
    if isinstance(error, ImproperlyConfigured) and "SECRET_KEY setting" in str(error):
        return (
            f"There is no secret key in {config.load().home}: run `memorysite up` first, "
            "or set MEMORYSITE_HOME or MEMORYSITE_SECRET_KEY as the service has them."
        )
    if isinstance(error, config.ConfigError | StartError | ImproperlyConfigured):
        return str(error)
    cause = error.__cause__ if isinstance(error, db.Error) else error
    if isinstance(cause, NOT_MIGRATED):
        return "The database is not migrated: run `memorysite migrate`."
    # A failure to connect has no SQLSTATE, unlike one that a working server reports.
    if isinstance(cause, psycopg.OperationalError) and cause.sqlstate is None:
        return _unreachable(cause)
    return None


def _unreachable(error: psycopg.OperationalError) -> str:
    settings = config.load()
    if not settings.database_url:
        return (
            f"The database of {settings.home} is not running: start it with `memorysite up`, "
            "or set MEMORYSITE_HOME or DATABASE_URL as the service has them."
        )
    variables = "DATABASE_URL"
    if settings.migration_database_url:
        variables += " or MEMORYSITE_MIGRATION_DATABASE_URL"
    reason = " ".join(str(error).partition("\n")[0].split())
    return f"Cannot connect to the database of {variables} ({reason})."
