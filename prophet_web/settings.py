"""Settings, all from `PROPHET_*` variables (docs/operating.md). With none set, this is the embedded mode."""

from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.utils.csp import CSP

from prophet_web.secret import stored_secret

env = environ.Env()
env.prefix = "PROPHET_"

DATA_DIR = Path(env.str("DATA_DIR", "") or platformdirs.user_data_path("prophet", appauthor=False)).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
MEDIA_ROOT = DATA_DIR / "jobs"
INCOMING_DIR = DATA_DIR / "incoming"  # uploads on their way in
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(DATA_DIR / "secret-key")
DEBUG = False

# Limits and timing
MAX_ACTIVE_JOBS = env.int("MAX_ACTIVE_JOBS", 100)
MAX_DISK_MB = env.int("MAX_DISK_MB", 50_000)
MIN_FREE_MB = env.int("MIN_FREE_MB", 16)
MAX_EMAILS_PER_RECIPIENT = env.int("MAX_EMAILS_PER_RECIPIENT", 10)
MAX_EMAILS_PER_CLIENT = env.int("MAX_EMAILS_PER_CLIENT", 30)
RETENTION_DAYS = env.float("RETENTION_DAYS", 0)
LEASE_SECONDS = env.float("LEASE_SECONDS", 30)

# The address
PUBLIC_URL = env.str("PUBLIC_URL", "").rstrip("/")
PROXIES = env.int("PROXIES", 0)
_public = urlsplit(PUBLIC_URL)
HTTPS = _public.scheme == "https"
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if _public.hostname else []
CSRF_COOKIE_NAME = "prophet_csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "jobs.views.errors.csrf_failure"
CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_REFERRER_POLICY = "same-origin"
SECURE_CSP = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}
# HSTS for subdomains and browser preloading bind a whole domain, which is for its owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
if not PUBLIC_URL:
    # The site then answers to loopback names only, where there is no TLS to insist on.
    SILENCED_SYSTEM_CHECKS += ["security.W004", "security.W008", "security.W016"]

# Database, broker and mail
if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "prophet.sqlite3"}
if "sqlite" in _database["ENGINE"]:
    _options = {
        # A transaction that starts as a reader cannot wait to become the writer: it fails at once.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
else:
    _options = {"connect_timeout": 5}
_database["OPTIONS"] = _options | _database.get("OPTIONS", {})
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

BROKER_URL = env.str("BROKER_URL", "")
BROKER_DIR = DATA_DIR / "broker"

EMAIL_ENABLED = bool(env.str("EMAIL_URL", ""))
if EMAIL_ENABLED:
    _mail = env.email_url("EMAIL_URL")
    _smtp = {
        "host": _mail["EMAIL_HOST"],
        "port": _mail["EMAIL_PORT"],
        "username": _mail["EMAIL_HOST_USER"],
        "password": _mail["EMAIL_HOST_PASSWORD"],
        "use_tls": _mail.get("EMAIL_USE_TLS"),
        "use_ssl": _mail.get("EMAIL_USE_SSL"),
        "timeout": 600,  # RFC 5321: a server may take this long to acknowledge, and giving up sooner sends copies
    }
    _backend = _mail["EMAIL_BACKEND"]
    MAILERS = {"default": {"BACKEND": _backend, "OPTIONS": _smtp if ".smtp." in _backend else {}}}
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"Prophet <prophet@{_public.hostname or 'localhost'}>"

# Django
INSTALLED_APPS = ["prophet_web.apps.SiteConfig", "jobs", "ninja", "django.contrib.staticfiles"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "prophet_web.middleware.private_responses",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "jobs.views.errors.RefusalMiddleware",
    "prophet_web.middleware.DatabaseOutageMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]
ROOT_URLCONF = "prophet_web.urls"
USE_I18N = False
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_NUMBER_FILES = 10
NINJA_NUM_PROXIES = PROXIES

# A wheel has templates/ and static/ inside this package, and a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": ["django.template.context_processors.request", "jobs.views.context.site"],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static", ("report", _package.parent / "predictor" / "report" / "assets")]
WHITENOISE_USE_FINDERS = True  # so that nobody has to run collectstatic
WHITENOISE_ALLOW_ALL_ORIGINS = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"class": "prophet_web.logs.RedactingFormatter", "format": "%(asctime)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "jobs": {"level": "INFO"},
        "psycopg": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
