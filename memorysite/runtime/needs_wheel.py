"""For the Makefile: exit with 0 if PostgreSQL can come only from the pgserver extra.

With --for-tests, the configured home and database are left out of the question.
"""

import sys

from memorysite import config
from memorysite.runtime import binaries, postgres
from memorysite.runtime.account import Account
from memorysite.runtime.errors import StartError
from memorysite.runtime.home import Home


def needs_wheel(*, for_tests: bool) -> bool:
    try:
        account, origin = Account.for_postgres(), None
        if not for_tests:
            settings = config.load()
            if settings.database_url:
                return False
            origin = postgres.origin_of(Home(settings.home))
    except (config.ConfigError, StartError):
        return False  # `up` is about to report it
    try:
        binaries.find(account, origin)
    except StartError:
        return origin is None or origin.source is binaries.Source.WHEEL
    return False


if __name__ == "__main__":
    sys.exit(0 if needs_wheel(for_tests="--for-tests" in sys.argv) else 1)
