"""Django's settings. docs/running.md lists the environment variables that they come from."""

import ssl
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from arena_site import environment

django_stubs_ext.monkeypatch()

_PACKAGE = Path(__file__).resolve().parent
_IN_CHECKOUT = (_PACKAGE.parent / "manage.py").exists()
_ASSETS = _PACKAGE.parent if _IN_CHECKOUT else _PACKAGE

ARENA_DATA_DIR = environment.data_dir(_ASSETS / "data" if _IN_CHECKOUT else Path("~/.arena"))
ARENA_TURN_SECONDS = environment.seconds("ARENA_TURN_SECONDS", 180, 1, 1800)
ARENA_BOT_WAIT_SECONDS = environment.seconds("ARENA_BOT_WAIT_SECONDS", 10, 0, 10**9)
ARENA_PUBLIC_URL = environment.url("ARENA_PUBLIC_URL", "https")
ARENA_ALLOW_PRIVATE_ENDPOINTS = environment.switch("ARENA_ALLOW_PRIVATE_ENDPOINTS", default=False)
ARENA_API_REGISTRATION = environment.switch("ARENA_API_REGISTRATION", default=True)
ARENA_RATE_LIMITS = environment.switch("ARENA_RATE_LIMITS", default=True)
ARENA_PRELOAD_GAMES = environment.switch("ARENA_PRELOAD_GAMES", default=True)
ARENA_MAX_MATCHES = environment.count("ARENA_MAX_MATCHES", 5_000)
ARENA_METRICS_TOKEN = environment.text("ARENA_METRICS_TOKEN")
ARENA_DEMO = False  # `arena serve --demo` sets it.
ARENA_TLS_PORT = 8443  # `arena serve` sets the one that it listens on.
REDIS_URL = environment.url("REDIS_URL", "redis", "rediss")

DEBUG = False
SECRET_KEY = environment.secret_key(ARENA_DATA_DIR)
ALLOWED_HOSTS = ["127.0.0.1", "[::1]", "localhost"]
if ARENA_PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(ARENA_PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [ARENA_PUBLIC_URL]
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    ALLAUTH_TRUSTED_PROXY_COUNT = 1
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # Probes do not come through the proxy.
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would affect other hosts, so they are left off.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "arena_site",
    "competitions",
    "tournaments",
    "matches",
    "leaderboard",
    "agents",
    "allauth",
    "allauth.account",
    "django_htmx",
    "servestatic",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "arena_site.server.health.for_any_host",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "arena_site.api.keys.sign_in_by_key",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "matches.pages.signing_in.carry_guest_over",
    "arena_site.pages.content_security.content_security_policy",
]
ARENA_LADDER_MANAGER = "competitions.matchmaking.manager"
ARENA_RUN_PAIRING = "tournaments.playing.remote_seats"
ROOT_URLCONF = "arena_site.urls"
ASGI_APPLICATION = "arena_site.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "arena_site.pages.announcements.current",
                "agents.renaming.announce",
                "matches.pages.unseen_losses.announce",
            ],
            "builtins": ["matches.templatetags.wording"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True

DATABASES = {"default": environment.database(ARENA_DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
SESSION_COOKIE_AGE = 365 * 24 * 3600  # A guest's cookie is all that ties them to their rating.
TIME_ZONE = "UTC"
USE_I18N = False

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "models"
ACCOUNT_ADAPTER = "agents.accounts.Adapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_PREVENT_ENUMERATION = "strict"  # Several accounts may give one unconfirmed address.
ACCOUNT_FORMS = {"reset_password": "agents.account_mail.ConfirmedResetForm"}
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Arena] "
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS: object = {"confirm_email": "5/10m/key"} if ARENA_RATE_LIMITS else False
if REDIS_URL:  # Throttling counts in the cache, so processes must share it.
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_connect_timeout": 0.5, "socket_timeout": 0.5},
        }
    }

EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
DEFAULT_FROM_EMAIL = environment.text("ARENA_MAIL_FROM") or f"arena@{ALLOWED_HOSTS[-1]}"
if _smtp := environment.mail_server():
    if not ARENA_PUBLIC_URL:
        raise ImproperlyConfigured("ARENA_SMTP_URL needs ARENA_PUBLIC_URL, for the links in mail.")
    EMAIL_BACKEND = "arena_site.operations.mail.EmailBackend"
    EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
    EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp.tls, _smtp.starttls
    EMAIL_TIMEOUT = 20

# Of the two Redis layers, only pub/sub survives idle sockets, bursts and a Redis restart.
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

# Turns are leased in the database, so a task may be lost, and we never wait for the broker.
ARENA_OWN_BROKER = "embedded://localhost/"  # `celery.py` names this transport.
CELERY_BROKER_URL = REDIS_URL or ARENA_OWN_BROKER
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5, "ack_emulation": False}
    if REDIS_URL
    else {}
)
if REDIS_URL.startswith("rediss:"):  # Or Celery would check no certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"()": "arena_site.operations.logs.JsonLines"}
        if environment.switch("ARENA_JSON_LOGS", default=bool(ARENA_PUBLIC_URL))
        else {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
