"""Django's settings. What an operator may change comes from `memorysite.config`."""

import ssl
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path
from typing import Any

import django_stubs_ext
from django.conf import global_settings

from memorysite import config
from memorysite.handlers import (  # noqa: F401
    ERASURE_WAITS_WHILE,
    JOB_HANDLERS,
    JOB_QUEUES,
    ON_ANALYSED,
    ON_ERASURE,
    ON_HOUSEKEEPING,
    ON_TENANT_DELETED,
    ON_WITHDRAWN,
    PROJECTIONS,
    SEARCH_SIGNALS,
    SEARCH_SPREADERS,
)
from tenants import limits, queues, targets

# Lets annotations such as ModelAdmin[Agent] be evaluated.
django_stubs_ext.monkeypatch()

CONFIG = config.load()

SECRET_KEY = CONFIG.secret_key
SECRET_KEY_FALLBACKS = CONFIG.old_secret_keys
TENANT_MODEL_ADDRESSES = CONFIG.tenant_model_addresses
PRIVATE_TARGETS = targets.Allowed.of(CONFIG.private_targets)
ALLOWED_HOSTS = CONFIG.allowed_hosts
ROOT_URLCONF = "memorysite.urls"
WSGI_APPLICATION = "memorysite.wsgi.application"
TIME_ZONE = "UTC"
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES

INSTALLED_APPS = [
    "memorysite",
    "transfer",
    "reflection",
    "graph",
    "memories",
    "tenants",
    # These two neither make a default admin site nor look for models to put on one.
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_beat",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "ninja",  # as an app it serves Swagger from its own files
    "rest_framework",
]

MIDDLEWARE = [
    "memorysite.monitoring.measured",
    "django.middleware.security.SecurityMiddleware",
    "tenants.api.middleware.service_api",
    "tenants.rest.middleware.management_api",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tenants.admin.gate.ConsoleGate",
    "axes.middleware.AxesMiddleware",
]

# The routes of /v1 that usage counts as searches, by name.
SEARCH_ROUTES = {"search", "context"}

# Behind a proxy that ends TLS, a form's origin is the public address and not the request's own.
CSRF_TRUSTED_ORIGINS = [CONFIG.public_url] if CONFIG.public_url else []
if CONFIG.is_behind_tls:
    CSRF_TRUSTED_ORIGINS += [CONFIG.url, f"http://localhost:{CONFIG.port}"]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # A program's key has been sent by now, and a redirect would only lose the body.
    SECURE_REDIRECT_EXEMPT = [r"^(v1|mem0|api)/", r"^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Entering browsers' preload list binds a whole domain for years. Its owner decides that.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
    MIDDLEWARE.insert(1, "memorysite.proxy.behind_tls")

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries this folder inside the `memorysite` app.
        "DIRS": [Path(__file__).parent.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
STORAGES: dict[str, dict[str, Any]] = dict(global_settings.STORAGES)
if CONFIG.upload_storage:
    STORAGES["uploads"] = CONFIG.upload_storage.model_dump()

DATABASES = CONFIG.databases()
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
# Django turns prepared statements off. With this, `tenants.sql` may use them; the ORM still won't.
DATABASES["default"]["OPTIONS"]["prepare_threshold"] = 5 if CONFIG.prepared_statements else None

AUTH_USER_MODEL = "tenants.User"
AUTHENTICATION_BACKENDS = [
    "tenants.logins.LockoutBackend",
    "django.contrib.auth.backends.ModelBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
ANONYMOUS_USER_NAME = None
LOGIN_REDIRECT_URL = "admin:index"
LOGIN_URL = LOGOUT_REDIRECT_URL = "admin:login"
PASSWORD_RESET_TIMEOUT = 3600

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["ip_address", "username"]]
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_HANDLER = "tenants.logins.FailureCounter"
AXES_CLIENT_IP_CALLABLE = "tenants.logins.client_address"
AXES_USERNAME_CALLABLE = "tenants.logins.login_named"
AXES_LOCKOUT_CALLABLE = "tenants.logins.locked_out"
AXES_USERNAME_FORM_FIELD = "username"
# It stores a failed form's fields, less these and the password.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "again", "csrfmiddlewaretoken"]
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

# The views of /api/ name their own classes, in `tenants.rest.views`.
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Memorysite management",
    "DESCRIPTION": "What the console does, for a script. Get a token from POST /api/token/.",
    "VERSION": version("memorysite"),
    "OAS_VERSION": "3.1.0",  # as pydantic writes it
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Swagger would otherwise send the document's address to an outside validator.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

UNFOLD = {
    "SITE_TITLE": "Memorysite",
    "SITE_HEADER": "Memorysite",
    "SITE_URL": None,
    "SITE_ICON": f"{STATIC_URL}console/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}console/icon.svg"}],
    "STYLES": [f"{STATIC_URL}console/console.css"],
    "ACCOUNT": {
        "navigation": [
            {"title": "Change password", "link": "/admin/password_change/"},
            {"title": "Leave this tenant", "link": "/admin/leave/"},
        ]
    },
}

REDIS_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 5,
    "max_retries": 0,
    # An acknowledgement that the broker missed would hold one of a worker's places for good.
    # The sweep makes up for the wake-ups of a worker that died.
    "ack_emulation": False,
}
CELERY_BROKER_URL = CONFIG.redis_url or "filesystem://localhost"
if CELERY_BROKER_URL.lower().startswith("rediss:"):
    # Left alone, kombu would accept any certificate. Options in the URL replace this.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
CELERY_BROKER_TRANSPORT = None if CONFIG.redis_url else "memorysite.broker:Transport"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = (
    REDIS_TRANSPORT_OPTIONS
    if CONFIG.redis_url
    else {
        "data_folder_in": str(CONFIG.broker_folder),
        "data_folder_out": str(CONFIG.broker_folder),
        "control_folder": str(CONFIG.broker_folder / "control"),
        "polling_interval": 0.1,
    }
)
CELERY_TASK_DEFAULT_QUEUE = queues.QUICK
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in queues.ALL}
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"


def _every(seconds: int, task: str, *arguments: object) -> dict[str, Any]:
    # A run that no worker took before the next is due is dropped, so that none pile up.
    options = {"expire_seconds": seconds}
    return {"task": task, "schedule": seconds, "args": arguments, "options": options}


_HOUR = 3600
CELERY_BEAT_SCHEDULE = {
    "sweep": _every(10, "tenants.tasks.sweep"),
    "projections": _every(10, "tenants.tasks.tend_projections"),
    "vectors": _every(60, "memories.tasks.catch_up_on_vectors"),
    "learning": _every(60, "reflection.tasks.catch_up_on_learning"),
    "schedules": _every(60, "reflection.tasks.complete_schedules"),
    "housekeeping": _every(_HOUR, "tenants.tasks.schedule", "housekeeping", _HOUR),
    "expiry": _every(_HOUR, "tenants.tasks.schedule", "purge_expired", _HOUR),
    "retention": _every(_HOUR, "tenants.tasks.schedule", "purge_old", _HOUR),
    "deletions": _every(60, "tenants.tasks.finish_deletions"),
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "chosen": {
            "()": f"memorysite.logs.{CONFIG.log_format.title()}",
            "quotes_errors": CONFIG.log_level == "DEBUG",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["stderr"], "level": CONFIG.log_level},
    "loggers": {
        "django": {"handlers": [], "level": CONFIG.log_level},
        # Its warnings are callers' mistakes.
        "django.request": {"level": "ERROR"},
        "_granian": {"handlers": [], "propagate": True},
        # They log each address that they call, and a webhook's may hold a token.
        "httpx": {"level": "WARNING"},
        "httpcore": {"level": "WARNING"},
        # These log whole requests. `tenants.projections` logs their failures.
        "opensearch": {"level": "CRITICAL"},
        "neo4j": {"level": "CRITICAL"},
    },
}
