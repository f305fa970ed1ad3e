"""The main pages on the narrowest phone, with the longest names, and with text at 200%."""

import pytest

from campaigns.newsletter import issues
from campaigns.services import founding, setup
from campaigns.services.front import lore, writing
from tests.support.pages import layout_faults, set_text_size

pytestmark = pytest.mark.browser

WORD, WORDS = "W" * 60, "The Most Worshipful Company of Sump Dredgers and Pipewrights"


def test_nothing_scrolls_sideways_or_collides(club_on_the_web, signed_in):
    club, host = club_on_the_web, club_on_the_web.arbitrator
    setup.change_settings(host, {"name": "M" * 80})
    founding.restyle_gang(host, club.a, WORDS, "rust", "skull")
    gang = club.muster(WORD, "orlock", "leader")
    club.order(gang, "rename", gang.crew[0], name=WORD[:40])
    club.order(gang, "buy", gang.crew[0], item="shotgun")
    club.adjust(gang, credits=999_000)
    writing.write_front(host, WORD, WORD)
    writing.describe_gang(host, gang, WORD, WORD)
    lore.add_page(host, WORD, f"|{WORD}|b|\n|-|-|\n|1|2|\n\n    {WORD}")
    played = club.play(gang, club.a)
    issues.send_issue(host)
    waiting, challenge = club.report(club.a, gang), club.challenge(club.b, gang, accept=False)
    founding.hand_over(host, gang, host.member)

    urls = [each.get_absolute_url() for each in (played, waiting, challenge)]
    urls += [
        f"/gangs/{gang.pk}/{page}"
        for page in ("", "edit/", f"fighters/{gang.crew[0]}/", f"shop/?for={gang.crew[0]}")
    ]
    urls += [
        f"/campaigns/{club.pk}/{page}"
        for page in (
            *("", "dashboard/", "report/", "battles/", "log/", "members/", "map/", "honours/"),
            *("results/", "newsletter/1/", f"pages/{'w' * 40}/"),
        )
    ]
    page, faults = signed_in(club.host, viewport={"width": 320, "height": 640}), {}
    for url in urls:
        assert page.goto(url).ok, url
        for percent in (100, 200):
            set_text_size(page, percent)
            faults[url, percent] = layout_faults(page)
    assert {where: found for where, found in faults.items() if found} == {}
