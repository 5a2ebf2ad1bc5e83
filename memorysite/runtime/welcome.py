"""The first tenant's credentials, which wait in the home until they have been shown."""

import json
import shlex
from dataclasses import asdict

from django.db import transaction

from memorysite import onboarding
from memorysite.runtime.home import Home, write_private

EXAMPLE_MEMORY = {"content": "Ada prefers aisle seats on long flights", "user_id": "ada"}
EXAMPLE_SEARCH = {"query": "Which seats does Ada prefer?", "user_id": "ada"}


def prepare(home: Home) -> bool:
    """Make the first tenant if there is none, and say whether there was none."""
    # The file is written before the commit, so no tenant exists without it.
    with transaction.atomic():
        welcome = onboarding.first_start()
        if welcome:
            write_private(home.welcome, json.dumps(asdict(welcome)))
    return welcome is not None


def show(home: Home, url: str) -> None:
    """Print the credentials that are waiting, if any, and forget them."""
    if not home.welcome.exists():
        return
    welcome = onboarding.Welcome(**json.loads(home.welcome.read_text()))
    store = _curl(f"{url}/v1/memories", welcome.key, EXAMPLE_MEMORY)
    search = _curl(f"{url}/v1/search", welcome.key, EXAMPLE_SEARCH)
    print(
        f"""
Your first tenant is "{welcome.tenant}". Keep these now: they are not shown again.

  Console:   {url}/admin/
  Login:     {welcome.email}
  Password:  {welcome.password}
  API key:   {welcome.key}

Paste this into another terminal to store a memory and find it:

{store} && {search}
""",
        flush=True,
    )
    home.welcome.unlink()


def _curl(url: str, key: str, body: dict[str, str]) -> str:
    headers = ["-H", f"Authorization: Bearer {key}", "-H", "Content-Type: application/json"]
    return shlex.join(["curl", "-sS", url, *headers, "-d", json.dumps(body), "-w", r"\n"])
