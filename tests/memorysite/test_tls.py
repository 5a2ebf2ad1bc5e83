"""The service as it is set up when other machines can reach it."""

import json
import secrets
import subprocess
import sys

import pytest

from tests.service import Installation

PUBLIC = {"MEMORYSITE_PUBLIC_URL": "https://memory.example.com"}
EVERYWHERE = {"MEMORYSITE_HOST": "0.0.0.0", "MEMORYSITE_ALLOWED_HOSTS": "memory.example.com"}
# In a process of its own, since the settings are read once. Nothing listens.
VISITS = """
import django, json
django.setup()
from django.core.management import call_command
from django.test import Client

call_command("check", "--deploy", "--fail-level", "WARNING", verbosity=0)

def visit(path, host="memory.example.com", **headers):
    response = Client(HTTP_HOST=host).get(path, **headers)
    is_secure = [cookie["secure"] for cookie in response.cookies.values()]
    return [response.status_code, response.has_header("Strict-Transport-Security"), *is_secure]

print(json.dumps([
    visit("/admin/login/", HTTP_X_FORWARDED_PROTO="https"),
    visit("/admin/login/", HTTP_X_FORWARDED_PROTO="http"),
    visit("/v1/memories", HTTP_X_FORWARDED_PROTO="http"),
    visit("/healthz", "127.0.0.1")[0],
    visit("/admin/login/", "localhost")[0],
    visit("/admin/login/")[0],
]))
"""


def visits(folder, variables):
    environment = Installation(folder, MEMORYSITE_SECRET_KEY=secrets.token_urlsafe(48)).environment
    environment |= variables | {"DJANGO_SETTINGS_MODULE": "memorysite.settings"}
    command = [sys.executable, "-c", VISITS]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(("variables", "when_untold"), [(PUBLIC, 200), (EVERYWHERE, 403)])
def test_it_passes_djangos_checks_and_redirects_only_browsers(tmp_path, variables, when_untold):
    result = visits(tmp_path, variables)
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout.splitlines()[-1]) == [
        *([200, True, True], [301, False], [401, False]),
        *(200, 200, when_untold),
    ]


def test_a_public_address_without_tls_fails_them(tmp_path):
    result = visits(tmp_path, EVERYWHERE | {"MEMORYSITE_PUBLIC_URL": "http://memory.example.com"})
    assert "security.W012" in result.stderr
