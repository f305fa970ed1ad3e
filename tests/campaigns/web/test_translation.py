import re
import struct

import pytest
from django.template.autoreload import reset_loaders

from campaigns.services import setup
from tests.support.club import Club, browser

pytestmark = pytest.mark.django_db

# A NUL parts the singular from the plural.
GERMAN = {
    "": "Content-Type: text/plain; charset=UTF-8\n",
    "Invite players": "Spieler einladen",
    "%(counter)s gang is founded.\0%(counter)s gangs are founded.": (
        "%(counter)s Gang ist gegründet.\0%(counter)s Gangs sind gegründet."
    ),
    "Campaign name": "Name der Kampagne",
    "Delete %(campaign)s": "%(campaign)s löschen",
    "The campaign has begun.": "Die Kampagne hat begonnen.",
}


def compiled(catalogue):
    """What `msgfmt` would write, so that the suite does without GNU gettext."""
    texts = [text.encode() for text in (*catalogue, *catalogue.values())]
    index = struct.pack("<7I", 0x950412DE, 0, len(catalogue), 28, 28 + 4 * len(texts), 0, 0)
    offset = len(index) + 8 * len(texts)
    for text in texts:
        index += struct.pack("<2I", len(text), offset)
        offset += len(text) + 1
    return index + b"\0".join(texts) + b"\0"


@pytest.fixture(autouse=True)
def german_site(settings, tmp_path):
    folder = tmp_path / "de" / "LC_MESSAGES"
    folder.mkdir(parents=True)
    (folder / "django.mo").write_bytes(compiled(GERMAN))
    (folder / "djangojs.mo").write_bytes(compiled({"": GERMAN[""], "Send now": "Jetzt senden"}))
    settings.LOCALE_PATHS, settings.LANGUAGE_CODE = [tmp_path], "de"
    # A real site restarts to change its language, and its templates keep their words until then.
    reset_loaders()
    yield
    reset_loaders()


def test_a_catalogue_reaches_templates_labels_and_messages():
    club = Club(start=False, name="<War>")
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    dashboard, form = host.get(f"{home}dashboard/").text, host.get(f"{home}settings/").text
    assert "Spieler einladen" in dashboard
    assert "3 Gangs sind gegründet." in dashboard
    assert "Before the start" in dashboard
    assert "Name der Kampagne" in form
    empty = setup.create_campaign(club.host, "turf-war", {"name": "<War>"})
    assert "&lt;War&gt; löschen" in host.get(f"/campaigns/{empty.pk}/settings/").text
    assert "Die Kampagne hat begonnen." in host.post(f"{home}start/", follow=True).text


def test_a_catalogue_reaches_the_scripts(client):
    assert '"Send now": "Jetzt senden"' in client.get("/words.js").text


@pytest.mark.parametrize("page", ["map", "charts"])
def test_drawings_take_no_decimal_comma(page):
    club = Club()
    club.play(club.a, club.b)
    text = browser(club.host).get(f"/campaigns/{club.pk}/{page}/").text
    measures = re.findall(r' (?:c?[xy]|r|width|height|transform|viewBox)="([^"]*)"', text)
    assert measures
    assert [measure for measure in measures if "," in measure] == []
