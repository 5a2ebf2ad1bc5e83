import os
import stat
from pathlib import Path

import pytest

from memories.embedders import DEFAULT_EMBEDDER
from memorysite import config
from memorysite.runtime.home import Home


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load(**variables):
        for name, value in {"MEMORYSITE_HOME": str(tmp_path / "home"), **variables}.items():
            monkeypatch.setenv(name, value)
        return config.load()

    return load


def test_defaults_listen_on_loopback_and_write_nothing(load, tmp_path):
    settings = load()
    assert settings.url == "http://127.0.0.1:8000"
    assert settings.secret_key == ""
    assert settings.embedder == DEFAULT_EMBEDDER
    assert settings.databases()["default"]["USER"] != settings.databases()["owner"]["USER"]
    assert list(tmp_path.iterdir()) == []


def test_an_empty_variable_counts_as_unset(load):
    assert load(MEMORYSITE_PORT="", DATABASE_URL="").port == 8000


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("MEMORYSITE_PORT", "hunter2"),
        ("MEMORYSITE_PORT", "70000"),
        ("MEMORYSITE_HOST", "hunter2.example"),
        ("MEMORYSITE_HOME", __file__),
        ("MEMORYSITE_WEB_WORKERS", "0"),
        ("MEMORYSITE_LOG_LEVEL", "hunter2"),
        ("MEMORYSITE_ALLOWED_HOSTS", "https://hunter2.example"),
        ("MEMORYSITE_TENANT_MODEL_ADDRESSES", "https://a.example/v1, https://u:hunter2@b.example"),
        ("MEMORYSITE_EMBEDDER", "best"),
        ("MEMORYSITE_PARSER", "hunter2"),
        ("MEMORYSITE_LLM_MODEL", "hunter2"),
        ("MEMORYSITE_LLM_BASE_URL", "https://ada:hunter2@models.example/v1"),
        ("MEMORYSITE_LLM_API_KEY", "hunter2"),
        ("MEMORYSITE_LLM_API_KEY", "hunter2\n"),
        ("MEMORYSITE_LLM_TIMEOUT", "0"),
        ("MEMORYSITE_PUBLIC_URL", "https://memory.example/hunter2"),
        ("MEMORYSITE_PUBLIC_URL", "hunter2.example"),
        ("MEMORYSITE_SMTP_URL", "smtps://ada:hunter2@localhost"),
        ("MEMORYSITE_SMTP_URL", "smtp://ada:hunter2@mail.example"),
        ("MEMORYSITE_SMTP_URL", "smtps://localhost:hunter2"),
        ("MEMORYSITE_MAIL_FROM", "hunter2"),
        ("MEMORYSITE_SIGN_UP", "true"),
        ("MEMORYSITE_QUOTA_REQUESTS_PER_MINUTE", "0"),
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://ada:hunter2@localhost/memories"),
        ("DATABASE_URL", "postgresql://ada:hunter2@localhost"),
        ("DATABASE_URL", "postgresql://ada:hunter2/x@localhost/memories"),
        ("MEMORYSITE_MIGRATION_DATABASE_URL", "postgresql://ada:hunter2@localhost/memories"),
        ("REDIS_URL", "amqp://ada:hunter2@localhost"),
        ("REDIS_URL", "redis://localhost:hunter2"),
        ("OPENSEARCH_URL", "ada:hunter2@localhost:9200"),
        ("NEO4J_URL", "http://ada:hunter2@localhost"),
        ("NEO4J_URL", "bolt://localhost/hunter2"),
    ],
)
def test_a_bad_value_is_named_but_not_repeated(load, variable, value):
    with pytest.raises(config.ConfigError, match=f"^{variable} ") as caught:
        load(**{variable: value})
    assert "hunter2" not in str(caught.value)


def test_the_secret_key_comes_from_the_environment_before_the_home(load, tmp_path):
    home = Home(tmp_path / "home")
    with home.claim():
        key = home.create_secret_key()
    assert stat.S_IMODE(home.secret_key.stat().st_mode) == 0o600
    assert load().secret_key == key
    assert key not in repr(load())
    assert load(MEMORYSITE_SECRET_KEY="given").secret_key == "given"


def test_migrations_use_the_database_url_unless_they_have_their_own(load):
    databases = load(DATABASE_URL="postgresql://app:p%40ss@localhost/m?sslmode=require").databases()
    assert databases["owner"] == databases["default"]
    assert databases["default"]["PASSWORD"] == "p@ss"
    assert databases["default"]["OPTIONS"]["sslmode"] == "require"

    databases = load(MEMORYSITE_MIGRATION_DATABASE_URL="postgresql://boss@localhost/m").databases()
    assert (databases["default"]["USER"], databases["owner"]["USER"]) == ("app", "boss")


@pytest.mark.parametrize(
    ("host", "url"), [("0.0.0.0", "http://127.0.0.1:8000"), ("::", "http://[::1]:8000")]
)
def test_listening_everywhere_does_not_allow_every_host_name(load, host, url):
    settings = load(MEMORYSITE_HOST=host, MEMORYSITE_ALLOWED_HOSTS="a.example, b.example")
    assert settings.url == url
    assert settings.allowed_hosts == ["a.example", "b.example", "localhost", "127.0.0.1", "[::1]"]


def test_the_public_address_is_an_allowed_host_and_the_base_of_links(load):
    assert load().link_base == "http://127.0.0.1:8000"
    settings = load(MEMORYSITE_PUBLIC_URL="https://Memory.example:8443/")
    assert settings.link_base == "https://memory.example:8443"
    assert "memory.example" in settings.allowed_hosts


def test_a_relative_home_is_made_absolute(load, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert load(MEMORYSITE_HOME="state").home == Path(os.getcwd(), "state")
