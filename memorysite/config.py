"""Settings from the environment. Loading them imports no Django and writes nothing."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from memories import embedders, rerankers
from memories.extraction import parser as parsers
from memorysite.runtime.home import APPLICATION_ROLE, DATABASE_NAME, OWNER_ROLE, SOCKET_PORT, Home
from tenants import mail_server, model_choice, quotas, targets

PREFIX = "MEMORYSITE_"
POSTGRESQL_ENGINE = "django.db.backends.postgresql"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
# libpq would wait for minutes on a host that drops packets.
CONNECT_TIMEOUT_SECONDS = 5
_FOLDER_STORAGE = "django.core.files.storage.FileSystemStorage"
_PUBLIC_URL = re.compile(r"https?://(?P<host>[a-z0-9.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
# The schemes and the paths that each may have, and an example.
_SERVERS = {
    "redis_url": ("rediss?", ".*", "redis://HOST:6379/0"),
    "opensearch_url": ("https?", ".*", "https://USER:PASSWORD@HOST:9200"),
    "neo4j_url": (r"(bolt|neo4j)(\+s|\+ssc)?", "/?", "bolt://USER:PASSWORD@HOST:7687"),
}
# Each setting, and the one without which it would do nothing.
_NEEDS = {
    "llm_base_url": "llm_model",
    "llm_api_key": "llm_model",
    "llm_instructions": "llm_model",
    "smtp_url": "mail_from",
    "mail_from": "smtp_url",
    "sign_up": "smtp_url",
}


class ConfigError(Exception):
    """A setting is wrong. The message names the variable and never repeats a secret."""


def _default_home() -> Path:
    if os.geteuid() == 0:
        return Path("/var/lib/memorysite")
    return platformdirs.user_data_path("memorysite")


def _listed(given: str | list[str]) -> list[str]:
    return given.replace(",", " ").split() if isinstance(given, str) else given


class UploadStorage(BaseModel, extra="forbid"):
    """An entry of Django's STORAGES."""

    BACKEND: str
    OPTIONS: dict[str, Any] = {}


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, hide_input_in_errors=True
    )

    home: Path = Field(default_factory=_default_home)
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65535)
    mcp_port: int | None = Field(default=None, ge=1, le=65535)
    secret_key: str = Field(default="", repr=False)
    old_secret_keys: Annotated[list[str], NoDecode] = Field(default=[], repr=False)
    allowed_hosts: Annotated[list[str], NoDecode] = []
    database_url: str | None = Field(default=None, validation_alias="DATABASE_URL", repr=False)
    migration_database_url: str | None = Field(default=None, repr=False)
    prepared_statements: bool = True
    redis_url: str | None = Field(default=None, validation_alias="REDIS_URL", repr=False)
    opensearch_url: str | None = Field(default=None, validation_alias="OPENSEARCH_URL", repr=False)
    neo4j_url: str | None = Field(default=None, validation_alias="NEO4J_URL", repr=False)
    upload_storage: Annotated[UploadStorage | None, NoDecode] = Field(default=None, repr=False)
    embedder: Annotated[str, AfterValidator(embedders.canonical_name)] = embedders.DEFAULT_EMBEDDER
    reranker: Annotated[str, AfterValidator(rerankers.canonical_name)] | None = None
    rerank_seconds: float = Field(default=1, gt=0, le=30)
    parser: Annotated[str, AfterValidator(parsers.canonical_name)] = parsers.DEFAULT_PARSER
    session_tokens: int = Field(default=2000, ge=100)
    llm_model: Annotated[str, AfterValidator(model_choice.check_model)] | None = None
    llm_base_url: Annotated[str, AfterValidator(model_choice.check_base_url)] = ""
    llm_api_key: Annotated[str, AfterValidator(model_choice.check_api_key), Field(repr=False)] = ""
    llm_instructions: Annotated[str, AfterValidator(model_choice.check_instructions)] = ""
    llm_timeout: float = Field(default=120, gt=0, le=3600)
    tenant_model_addresses: Annotated[list[str], NoDecode] = []
    private_targets: Annotated[list[str], NoDecode] = []
    public_url: str | None = None
    proxies: int = Field(default=0, ge=0, le=8)
    smtp_url: Annotated[str, AfterValidator(mail_server.check_url)] | None = Field(None, repr=False)
    mail_from: Annotated[str, AfterValidator(mail_server.check_sender)] | None = None
    sign_up: bool = False
    quota_memories: int = Field(quotas.DEFAULT.memories, ge=0, le=quotas.LARGEST)
    quota_requests_per_minute: int = Field(
        quotas.DEFAULT.requests_per_minute, ge=1, le=quotas.LARGEST
    )
    quota_model_tokens: int = Field(quotas.DEFAULT.model_tokens, ge=0, le=quotas.LARGEST)
    web_workers: int = Field(default=1, ge=1, le=64)
    web_threads: int = Field(default=12, ge=1, le=64)
    stream_share: float = Field(default=0.7, gt=0, lt=1)
    worker_threads: int = Field(default=3, ge=1, le=64)
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "WARNING"
    log_format: Literal["text", "json"] = "text"
    metrics_token: str = Field(default="", repr=False)

    @field_validator("home")
    @classmethod
    def _resolve_home(cls, home: Path) -> Path:
        path = os.path.realpath(os.path.expanduser(home))
        if os.path.exists(path) and not os.path.isdir(path):
            raise ValueError("it must be a folder")
        return Path(path)

    @field_validator("host")
    @classmethod
    def _check_host(cls, host: str) -> str:
        try:
            return str(ipaddress.ip_address("127.0.0.1" if host == "localhost" else host))
        except ValueError:
            raise ValueError("it must be an IP address, such as 127.0.0.1 or 0.0.0.0") from None

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: str | list[str]) -> list[str]:
        names = _listed(hosts)
        if not all(re.fullmatch(r"\*|[\w.-]+|\[[0-9a-fA-F:.]+\]", name) for name in names):
            raise ValueError("it must be host names with commas between, without scheme or port")
        return names

    @field_validator("old_secret_keys", mode="before")
    @classmethod
    def _split_keys(cls, given: str | list[str]) -> list[str]:
        return given.split() if isinstance(given, str) else given

    @field_validator("upload_storage", mode="before")
    @classmethod
    def _read_storage(cls, given: str | None) -> UploadStorage | None:
        if given is None:
            return None
        if os.path.isabs(given):
            private = {"file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
            return UploadStorage(BACKEND=_FOLDER_STORAGE, OPTIONS={"location": given, **private})
        try:
            return UploadStorage.model_validate_json(given)
        except ValidationError:
            raise ValueError(
                'it must be a folder\'s full path, or JSON: {"BACKEND": "…", "OPTIONS": {…}}'
            ) from None

    @field_validator("tenant_model_addresses", mode="before")
    @classmethod
    def _split_addresses(cls, given: str | list[str]) -> list[str]:
        addresses = _listed(given)
        return [
            each if each == model_choice.ANY_ADDRESS else model_choice.check_base_url(each)
            for each in addresses
        ]

    @field_validator("private_targets", mode="before")
    @classmethod
    def _split_targets(cls, given: str | list[str]) -> list[str]:
        entries = _listed(given)
        targets.Allowed.of(entries)
        return entries

    @field_validator("database_url", "migration_database_url")
    @classmethod
    def _check_database_url(cls, url: str | None) -> str | None:
        if url is not None:
            _parse_database_url(url)
        return url

    @field_validator(*_SERVERS)
    @classmethod
    def _check_server_url(cls, url: str | None, field: ValidationInfo) -> str | None:
        if url is None:
            return None
        schemes, path, example = _SERVERS[str(field.field_name)]
        try:
            parts = urlsplit(url)
            is_place = parts.hostname and parts.port != 0 and re.fullmatch(path, parts.path)
            valid = is_place and re.fullmatch(schemes, parts.scheme)
        except ValueError:
            valid = False
        if not valid:
            raise ValueError(f"it must look like {example}")
        return url

    @field_validator("public_url")
    @classmethod
    def _check_public_url(cls, url: str | None) -> str | None:
        if url is not None and not _PUBLIC_URL.fullmatch(url := url.lower().removesuffix("/")):
            raise ValueError("it must look like https://memory.example.com, with no path")
        return url

    @field_validator("log_level", mode="before")
    @classmethod
    def _fold_log_level(cls, level: str) -> str:
        return level.upper()

    @field_validator("metrics_token")
    @classmethod
    def _check_metrics_token(cls, token: str) -> str:
        if token and not re.fullmatch(r"[!-~]{16,}", token):
            raise ValueError("it must be 16 or more ASCII characters, without spaces")
        return token

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.migration_database_url and not self.database_url:
            raise ConfigError(f"{PREFIX}MIGRATION_DATABASE_URL is set, so DATABASE_URL must be.")
        for field, needed in _NEEDS.items():
            if getattr(self, field) and not getattr(self, needed):
                raise ConfigError(f"{_variable(field)} is set, so {_variable(needed)} must be.")
        try:
            self.secret_key = self.secret_key or Home(self.home).read_secret_key()
            self.old_secret_keys = self.old_secret_keys or Home(self.home).read_old_secret_keys()
        except OSError as error:
            raise ConfigError(f"{PREFIX}HOME cannot be read: {error}.") from None
        names = [*self.allowed_hosts, *LOOPBACK_NAMES, self._local_host]
        if public := _PUBLIC_URL.fullmatch(self.public_url or ""):
            names.append(public["host"])
        self.allowed_hosts = list(dict.fromkeys(names))
        return self

    @property
    def _local_host(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"[{host}]" if ":" in host else host

    @property
    def url(self) -> str:
        """Where a program on this machine finds the service."""
        return f"http://{self._local_host}:{self.port}"

    @property
    def link_base(self) -> str:
        """Where a person who follows a link in an e-mail finds the service."""
        return self.public_url or self.url

    @property
    def is_behind_tls(self) -> bool:
        """What other machines can reach is taken to be, unless its public address says not."""
        if self.public_url:
            return self.public_url.startswith("https:")
        return not ipaddress.ip_address(self.host).is_loopback

    @property
    def quotas_of_new_tenants(self) -> quotas.Quotas:
        return quotas.Quotas(
            self.quota_memories, self.quota_requests_per_minute, self.quota_model_tokens
        )

    @property
    def language_model(self) -> model_choice.ModelChoice | None:
        """For every tenant that has none of its own."""
        if self.llm_model is None:
            return None
        return model_choice.ModelChoice(
            self.llm_model, self.llm_base_url, self.llm_api_key, self.llm_instructions
        )

    @property
    def broker_folder(self) -> Path:
        return Home(self.home).broker

    def databases(self) -> dict[str, dict[str, Any]]:
        """Django's DATABASES: "default" serves requests and jobs, and "owner" migrates."""
        if self.database_url:
            return {
                "default": _parse_database_url(self.database_url),
                "owner": _parse_database_url(self.migration_database_url or self.database_url),
            }
        return {
            "default": self._private_database(APPLICATION_ROLE),
            "owner": self._private_database(OWNER_ROLE),
        }

    def _private_database(self, role: str) -> dict[str, Any]:
        return {
            "ENGINE": POSTGRESQL_ENGINE,
            "NAME": DATABASE_NAME,
            "USER": role,
            "HOST": str(Home(self.home).socket),
            "PORT": SOCKET_PORT,
            "OPTIONS": {"connect_timeout": CONNECT_TIMEOUT_SECONDS},
        }


def _parse_database_url(url: str) -> dict[str, Any]:
    try:
        database: dict[str, Any] = dict(dj_database_url.parse(url))
    except ValueError:
        database = {}
    if database.get("ENGINE") != POSTGRESQL_ENGINE or not database.get("NAME"):
        raise ValueError(
            "it must look like postgresql://USER:PASSWORD@HOST:5432/NAME, "
            "with special characters percent-encoded"
        )
    database.setdefault("OPTIONS", {}).setdefault("connect_timeout", CONNECT_TIMEOUT_SECONDS)
    return database


def variables() -> list[str]:
    """The names of the environment variables that `load` reads."""
    return [_variable(field) for field in Config.model_fields]


def _variable(field: str) -> str:
    if field not in Config.model_fields:
        return field  # pydantic has already given the alias
    return str(Config.model_fields[field].validation_alias or PREFIX + field.upper())


def load() -> Config:
    try:
        return Config()
    except ValidationError as error:
        faults = [
            f"{_variable(str(fault['loc'][0]))} is not valid: "
            + fault["msg"]
            .removeprefix("Value error, ")
            .rstrip(".")
            .replace("Input should", "it must")
            for fault in error.errors()
        ]
        raise ConfigError("; ".join(faults) + ".") from None
