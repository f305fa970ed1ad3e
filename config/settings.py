"""Everything that differs between sites comes from the environment: see docs/hosting.md."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
import font_fjallaone
from django.core.exceptions import ImproperlyConfigured

from config import logs
from config.service_urls import database_settings, mail_settings, service_url
from config.storage.data_folder import DATABASE_FILE, LOOPBACK, data_folder, secret_key, site_url

django_stubs_ext.monkeypatch()
env = environ.Env()

# A wheel carries templates and static files inside this package.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_DIR = data_folder()
SECRET_KEY = secret_key()
DEBUG = env.bool("TURFBOOK_DEBUG", default=False)
DEMO = env.bool("TURFBOOK_DEMO", default=False)

SITE_URL = site_url()
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured(
        "TURFBOOK_URL must look like https://turf.example.org, with no path."
    )
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if not DEMO:
    ALLOWED_HOSTS.append(f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname)
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_AGE = 90 * 24 * 3600
PROXIES = ALLAUTH_TRUSTED_PROXY_COUNT = env.int("TURFBOOK_PROXIES", default=0)
# The web server speaks no TLS, so an HTTPS site has a proxy whether or not it is counted.
if PROXIES or _site.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if _site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|statusz)$"]
    # Less than the year that browsers' preload list asks for, so nobody else can enter the site.
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

_limits = os.environ.get("TURFBOOK_LIMITS") or "1"
if _limits != "off" and not (_limits.isdecimal() and len(_limits) < 7):
    raise ImproperlyConfigured("TURFBOOK_LIMITS must be off, or a whole number to multiply by.")
LIMITS = 0 if _limits == "off" else int(_limits)
READS_ROSTERS = env.bool("TURFBOOK_READ_ROSTERS", default=True)
SIGN_UP = os.environ.get("TURFBOOK_SIGN_UP") or "open"
if SIGN_UP not in ("open", "invited", "closed"):
    raise ImproperlyConfigured("TURFBOOK_SIGN_UP must be open, invited or closed.")

# Compose's mail catcher suits a trial. On a real site it would swallow everybody's sign-in codes.
if _site.hostname in LOOPBACK and not os.environ.get("EMAIL_URL"):
    os.environ["EMAIL_URL"] = os.environ.get("TURFBOOK_TRIAL_EMAIL_URL", "")

BACKUP_DIR = Path(os.environ.get("TURFBOOK_BACKUP_DIR") or DATA_DIR / "backups").expanduser()
_backups = os.environ.get("TURFBOOK_BACKUPS") or "on"
if _backups not in ("on", "off"):
    raise ImproperlyConfigured("TURFBOOK_BACKUPS must be on or off.")
AUTOMATIC_BACKUPS = _backups == "on"

INSTALLED_APPS = [
    "config",
    "gangs",
    "campaigns",
    "battles",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "django_htmx",
    "drf_spectacular",
    "rest_framework",
    "template_partials.apps.SimpleAppConfig",
]

MIDDLEWARE = [
    "config.logs.note_slow_requests",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "config.server.static_files.StaticFiles",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "campaigns.web.middleware.LimitsMiddleware",
    "campaigns.web.wrong_method.explain",
]

CONTENT_SECURITY_POLICY: dict[str, dict[str, list[str]]] = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

ROOT_URLCONF = "config.urls"
# A table of house rules is one form.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
FORM_RENDERER = "campaigns.web.rendering.FormRenderer"
_prepared = (
    "config.templating.loader.Loader",
    [f"django.template.loaders.{name}.Loader" for name in ("filesystem", "app_directories")],
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [("template_partials.loader.Loader", [_prepared])],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "campaigns.web.templatetags.accounts",
                "campaigns.web.templatetags.battle_pages",
                "campaigns.web.templatetags.club_night",
                "campaigns.web.templatetags.front",
                "campaigns.web.templatetags.offers",
                "campaigns.web.templatetags.sentences",
                "django.contrib.humanize.templatetags.humanize",
                "campaigns.web.templatetags.turfbook",
                "django.templatetags.i18n",
                "template_partials.templatetags.partials",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static", ("fonts", font_fjallaone.font_directory)]
WHITENOISE_USE_FINDERS = True

_database = database_settings()
EMBEDDED = not os.environ.get("DATABASE_URL")
if EMBEDDED:
    _database["NAME"] = DATA_DIR / DATABASE_FILE
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    # SQLite ignores row locks. Taking the write lock as a transaction begins does their job.
    _database["CONN_MAX_AGE"] = None
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
elif _database.get("ENGINE") == "django.db.backends.postgresql":
    # Web processes use a pool instead: see config/storage/database_pool.py.
    _database["CONN_MAX_AGE"] = 600
    _database["CONN_HEALTH_CHECKS"] = True
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite://.")
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

LANGUAGE_CODE = os.environ.get("TURFBOOK_LANGUAGE") or "en-gb"
LOCALE_PATHS = [DATA_DIR / "locale"]
TIME_ZONE = "UTC"

MAIL_IS_SENT = bool(os.environ.get("EMAIL_URL"))
if MAIL_IS_SENT:
    vars().update(mail_settings())
else:
    EMAIL_BACKEND = "config.mail.files.EmailBackend"
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or (
    f"Turfbook <turfbook@{_site.hostname if _site.hostname[-1].isalpha() else 'localhost'}>"
)

AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "campaigns.accounts.backends.OldAddressBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "campaigns.accounts.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "campaigns.web.forms.common.NameForm"
ACCOUNT_FORMS = {
    "signup": "campaigns.web.forms.accounts.SignupForm",
    "add_email": "campaigns.web.forms.accounts.ChangeAddressForm",
    "confirm_email_verification_code": "campaigns.web.forms.accounts.ConfirmAddressForm",
}
# Ours stand in for them: see campaigns/rate_limits.py.
ACCOUNT_RATE_LIMITS = False
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_USER_DISPLAY = "campaigns.accounts.adapters.display_name"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Turfbook: "
ACCOUNT_DEFAULT_HTTP_PROTOCOL = _site.scheme
# With no mail server a code cannot arrive, so a password is the only way in.
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1" if MAIL_IS_SENT else "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if MAIL_IS_SENT else "none"
ACCOUNT_EMAIL_VERIFICATION_BY_CODE_ENABLED = ACCOUNT_LOGIN_BY_CODE_ENABLED = MAIL_IS_SENT
ACCOUNT_EMAIL_VERIFICATION_SUPPORTS_RESEND = True
ACCOUNT_PASSWORD_RESET_BY_CODE_ENABLED = True
ACCOUNT_LOGIN_BY_CODE_TIMEOUT = ACCOUNT_PASSWORD_RESET_BY_CODE_TIMEOUT = 15 * 60

_discord = {
    "client_id": os.environ.get("DISCORD_CLIENT_ID"),
    "secret": os.environ.get("DISCORD_CLIENT_SECRET"),
}
DISCORD_SIGNS_IN = all(_discord.values())
if any(_discord.values()) and not DISCORD_SIGNS_IN:
    raise ImproperlyConfigured("Set both DISCORD_CLIENT_ID and DISCORD_CLIENT_SECRET, or neither.")
SOCIALACCOUNT_PROVIDERS = {"discord": {"APPS": [_discord]}} if DISCORD_SIGNS_IN else {}
SOCIALACCOUNT_ADAPTER = "campaigns.accounts.adapters.DiscordAdapter"
SOCIALACCOUNT_FORMS = {"signup": "campaigns.web.forms.accounts.DiscordSignupForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False
if DISCORD_SIGNS_IN:
    # Browsers apply this to the redirect that follows the sign-in button.
    CONTENT_SECURITY_POLICY["DIRECTIVES"]["form-action"].append(
        "https://discord.com/api/oauth2/authorize"
    )

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["campaigns.web.api.tokens.BearerToken"],
    "DEFAULT_PARSER_CLASSES": [
        "campaigns.web.api.parsing.StorableJSON",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "campaigns.web.api.errors.explain",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Turfbook",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
}

SWEEP_SECONDS = 3
CELERY_BROKER_URL = service_url("REDIS_URL") or "memory://localhost/"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # A lost task needs no putting back: the next sweep finds its work again.
    "ack_emulation": False,
    # Without these, a Redis that vanishes and closes nothing is waited for for ever.
    "socket_timeout": 15,
    "socket_connect_timeout": 15,
}
# Named after the database, so that sites can share one Redis.
CELERY_TASK_DEFAULT_QUEUE = f"turfbook.{Path(_database['NAME']).name}"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# The schedule holds nothing worth keeping: the database says what is due.
CELERY_BEAT_SCHEDULER = "config.server.beat:SteadyScheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "campaigns.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": SWEEP_SECONDS * 2},
    }
}

LOGGING = logs.config()
