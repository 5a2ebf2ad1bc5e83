"""Claims for the rules' tests. The later one is said three weeks after the earlier."""

from datetime import UTC, datetime, timedelta

from reflection.rules import Claim, judge

THEN = datetime(2025, 2, 3, 10, tzinfo=UTC)
NOW = THEN + timedelta(weeks=3)


def claim(text, said_at=THEN, speaker=""):
    return Claim(text, said_at, speaker)


def verdict(earlier, later):
    return judge(claim(earlier), claim(later, NOW))


def table(rows):
    return [[cell.strip() for cell in row.split("|")] for row in rows.strip().splitlines()]
