import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.club import Club
from tests.support.pages import find_chromium
from tests.support.signing_in import sign_in_as
from tests.support.site import Site

PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=20_000)


@pytest.fixture
def chromium():
    path = find_chromium()
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium, and there is no `chromium` on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def phone(chromium):
    """Opens a new person's phone. A script error or a blocked resource fails the test."""
    complaints = []

    def open_phone(site, **options):
        page = chromium.new_context(base_url=site.url, **{"viewport": PHONE} | options).new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda m: "Security Policy" in m.text and complaints.append(m.text))
        return page

    yield open_phone
    assert complaints == []


@pytest.fixture
def demo(tmp_path):
    with Site(tmp_path) as site:
        yield site.serve("--demo")


@pytest.fixture
def club_on_the_web(live_server, monkeypatch, request):
    """A club that both the test and a browser can reach. Its settings are the test's parameter."""
    # Playwright keeps an event loop running in this thread, though the test never awaits.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    club = Club(**getattr(request, "param", {}))
    yield club
    assert club.faults() == []


@pytest.fixture
def signed_in(club_on_the_web, live_server, phone):
    def open_phone(user, **options):
        page = phone(live_server, **options)
        sign_in_as(page, live_server, user)
        return page

    return open_phone
