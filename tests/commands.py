"""Management commands, run in this process."""

import json
from io import StringIO

from django.core.management import call_command


def printed(*arguments):
    output = StringIO()
    call_command(*arguments, stdout=output)
    return output.getvalue()


def run(*arguments):
    """What it prints with --json, and its `status` unless that is 0."""
    output = StringIO()
    try:
        call_command(*arguments, "--json", stdout=output)
    except SystemExit as ending:
        return json.loads(output.getvalue()) | {"status": ending.code}
    return json.loads(output.getvalue())
