"""The only settings: those of production. The HCOM_* variables change them; docs/operations.md lists those."""

from pathlib import Path

import django_stubs_ext
from django.utils.functional import SimpleLazyObject

from hcom_cli.shared import __version__
from hcomsite import environment

# Lets annotations such as ModelAdmin[Agent] be evaluated.
django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
_public_url = environment.public_url()

HCOM_DIR = environment.state_dir()
HCOM_WAKE_FILE = HCOM_DIR / "wake"
HCOM_PUBLIC_URL = _public_url.geturl() if _public_url else None
HCOM_RATE_LIMIT = environment.whole_number("HCOM_RATE_LIMIT", 600)
HCOM_MAX_HOPS = environment.whole_number("HCOM_MAX_HOPS", 30)

DEBUG = False
# Lazy, so that loading the settings writes nothing.
SECRET_KEY = SimpleLazyObject(environment.secret_key)
DATABASES = {"default": environment.database(HCOM_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "hcomsite.urls"
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "hcomsite",
    "messaging",
    "bundles",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "hcomsite.middleware.token_calls_skip_browser_middleware",
    "django.middleware.security.SecurityMiddleware",
    "hcomsite.pages.policy.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package when installed, beside it in a checkout.
        "DIRS": [next(filter(Path.is_dir, [_PACKAGE / "templates", _PACKAGE.parent / "templates"]))],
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
# Served from where the packages keep them, so that an installation needs no collectstatic.
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "/login/"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = LOGIN_URL
# Browsers share cookies between the ports of a host, where Django's usual names would clash with another project's.
SESSION_COOKIE_NAME = "hcom_session"
CSRF_COOKIE_NAME = "hcom_csrf"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
# A message of 1 MiB can take three times that as a form.
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024

ALLOWED_HOSTS = environment.allowed_hosts(_public_url)
if _public_url:
    CSRF_TRUSTED_ORIGINS = [_public_url.geturl()]
if _public_url and _public_url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public_url.netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "messaging.lib.api.auth.TokenAuthentication",
        "messaging.lib.api.auth.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["messaging.lib.api.auth.HasCredential"],
    "DEFAULT_PARSER_CLASSES": ["messaging.lib.api.wire.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["messaging.lib.api.wire.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "messaging.lib.api.wire.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "messaging.lib.api.errors.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "hcom-server",
    "DESCRIPTION": "A message bus and handoff store for coding agents.",
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["messaging.lib.api.auth.HasCredential"],
    "POSTPROCESSING_HOOKS": ["messaging.lib.api.schema.add_error_component"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None, "syntaxHighlight": False},
}

# Failures only, and no line for each request: addresses can hold search words and one-time codes.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "hcomsite.logs.Formatter", "format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain"},
        "discard": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # These quote the addresses that they call, and a notification's address is a credential.
        **{name: {"handlers": ["discard"], "propagate": False} for name in ("apprise", "urllib3")},
    },
}
