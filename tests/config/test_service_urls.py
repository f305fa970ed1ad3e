import traceback
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.service_urls import database_settings, mail_settings, service_url

PASSWORDS = ["ab#cd", "ab?cd", "ab[cd", "a]b/c@d:e", "12/ab", "a?b=c", "100%", "a b+c", "50%off"]


@pytest.mark.parametrize("password", PASSWORDS)
@pytest.mark.parametrize("written", [str, lambda text: quote(text, safe="")])
def test_a_password_may_be_pasted_or_encoded(monkeypatch, password, written):
    login = f"{written('me@example.org')}:{written(password)}"
    monkeypatch.setenv("EMAIL_URL", f"smtp+tls://{login}@mail.example.org:587")
    monkeypatch.setenv("DATABASE_URL", f"postgres://{login}@db:5433/turf?application_name=a@b")
    mail, database = mail_settings(), database_settings()
    names = ("HOST_USER", "HOST_PASSWORD", "HOST", "PORT", "USE_TLS")
    expected = ["me@example.org", password, "mail.example.org", 587, True]
    assert [mail[f"EMAIL_{name}"] for name in names] == expected
    assert [database[name] for name in ("PASSWORD", "HOST", "NAME")] == [password, "db", "turf"]


@pytest.mark.parametrize(
    "url", ["sqlite:////srv/a@b/db", "postgres://db:5432/turf?user=a@b", "smtp://[::1]:25", ""]
)
def test_a_url_with_no_login_is_unchanged(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    assert service_url("DATABASE_URL") == url


def test_an_encoded_percent_sign_is_one(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp://me:ab%2541@host")
    assert mail_settings()["EMAIL_HOST_PASSWORD"] == "ab%41"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("smtp://me:hush%41@host", "as %25"),
        ("smtp://me:hush%e9@host", "as %25"),
        ("smtp://me:hush", "must look like"),
        ("smtp://me:hush@host:port", "must look like"),
        ("smtp://me:hush@", "must look like"),
        ("me:hush@host", "must look like"),
    ],
)
def test_a_doubtful_url_is_refused_without_being_quoted(monkeypatch, url, cause):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        mail_settings()
    assert "hush" not in "".join(traceback.format_exception(refusal.value))
