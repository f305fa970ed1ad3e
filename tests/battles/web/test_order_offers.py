"""A gang's pages offer only the orders and imports that will work."""

from uuid import UUID

import pytest

from campaigns.links import linking
from campaigns.services import adjustments
from tests.careless.pages import Page
from tests.support.club import Club, api, browser
from tests.support.dice import rolling

pytestmark = pytest.mark.django_db

SEND, TOO_EARLY = 'value="send"', "This must wait until a report is approved."


def test_an_order_that_no_answer_can_mend_is_neither_linked_nor_sent():
    club = Club(format="classic")
    client, page = browser(club.a.player), club.a.get_absolute_url()
    form = f"{page}orders/change-territory/"
    assert form not in client.get(page).text
    refused = client.get(form).text
    assert "The gang holds no territory." in refused
    assert SEND not in refused
    club.order(club.a, "add-territory", name="Slag")
    assert form in client.get(page).text
    assert SEND in client.get(form).text


def test_an_order_that_an_answer_can_mend_keeps_its_button(club):
    url = f"{club.a.get_absolute_url()}orders/accounts/"
    page = browser(club.a.player).post(url, {f"own.{club.a.key}.spent": "5000"})
    assert page.context["form"]["errors"]
    assert SEND in page.text


def test_the_end_of_a_cycle_is_not_planned_once_the_campaign_is_over():
    club = Club(format="campaign-2026")
    client, page = browser(club.a.player), club.a.get_absolute_url()
    assert "Plan the end of the Cycle" in client.get(page).text
    club.finish()
    assert "Plan the end of the Cycle" not in client.get(page).text


def test_a_toll_waits_for_the_report_that_posts_it():
    club = Club(format="dominion")
    adjustments.grant_territory(club.arbitrator, club.c, "toll-crossing", "For the test")
    place = club.campaign.holdings.get(slug="toll-crossing", gang=club.c, in_play=True)
    adjustments.move_territory(club.arbitrator, place, None, "For the test")
    battle = club.report(club.a, club.b, stake=place.key)
    client, page = browser(club.c.player), club.c.get_absolute_url()
    assert TOO_EARLY in client.get(page).text
    assert 'value="toll?' not in client.get(page).text
    club.approve(battle)
    assert 'value="toll?' in client.get(page).text


def test_terms_wait_for_the_capture_to_be_approved(club):
    moles, brutes = club.muster("Moles", "orlock"), club.muster("Brutes", "goliath")
    with rolling(1, 2, 6, 6):  # Out Cold, and captured.
        answers = {f"out.{brutes.key}": [brutes.crew[2]], f"by.{brutes.crew[2]}": moles.crew[0]}
        battle = club.report(moles, brutes, scenario="ambush", answers=answers)
    pages = moles.get_absolute_url(), f"/campaigns/{club.pk}/captives/"

    def offered():
        listed = api(moles.player).get(f"/api/v1/gangs/{moles.pk}/chores/").json()["results"]
        [terms] = [each for each in listed if each["verb"] == "offer"]
        texts = [browser(moles.player).get(page).text for page in pages]
        return [not terms["bar"], *("Offer terms" in text for text in texts)]

    assert offered() == [False] * 3
    club.approve(battle)
    assert offered() == [True] * 3


def test_a_roster_is_not_archived_while_its_report_waits(club):
    moles = club.muster("Moles", "orlock")
    client, page = browser(moles.player), f"{moles.get_absolute_url()}edit/"
    battle = club.report(moles, club.a)
    assert "Keep only its figures" not in client.get(page).text
    assert "A report must be settled first" in client.get(page).text
    club.approve(battle)
    assert "Keep only its figures" in client.get(page).text


def test_a_finished_campaign_offers_no_import(club):
    home, host = club.campaign.get_absolute_url(), browser(club.host)
    offers = {
        f"{home}members/": "Import gangs or prices",
        f"{home}import/": 'type="file"',
        f"{club.a.get_absolute_url()}edit/": "Enter the fighters",
    }
    assert all(offer in host.get(page).text for page, offer in offers.items())
    club.finish()
    assert not any(offer in host.get(page).text for page, offer in offers.items())


def overrulable(club, url):
    page = Page(url, 200, browser(club.host).get(url).text)
    return {each.node.text for each in page.buttons if each.node.text.startswith("Overrule")}


def test_a_rule_can_be_overruled_and_an_empty_purse_cannot(club):
    moles = club.muster("Moles", "orlock")
    url = f"{moles.get_absolute_url()}hire/"
    assert "Overrule Leader" in overrulable(club, url)
    assert "Overrule" not in browser(moles.player).get(url).text
    club.adjust(moles, credits=-club.approved(moles)["credits"])
    assert "credits short" in browser(club.host).get(url).text
    assert overrulable(club, url) == set()


def test_a_fighter_is_corrected_only_once_their_hire_is_in_the_books(club):
    moles = club.muster("Moles", "orlock")
    battle = club.report(moles, club.a)
    url = f"{moles.get_absolute_url()}fighters/{club.add(moles, 'hire', 'orlock-juve')}/"
    host, form = browser(club.host), "/orders/correct/"
    assert (TOO_EARLY in host.get(url).text, form in host.get(url).text) == (True, False)
    club.approve(battle)
    assert (TOO_EARLY in host.get(url).text, form in host.get(url).text) == (False, True)


def test_a_finished_campaign_offers_no_link_to_a_roster_tool():
    club = Club(format="campaign-2026")
    linking.link_gang(
        club.viewer(club.a), club.a, f"https://www.mundamanager.com/gang/{UUID(int=1)}"
    )
    home, host = club.campaign.get_absolute_url(), browser(club.host)
    offers = {
        f"{home}fetch/": "Bring it in",
        f"{home}dashboard/": "Read them all now",
        f"{club.a.get_absolute_url()}link/": "Link the gang",
    }
    assert all(offer in host.get(page).text for page, offer in offers.items())
    club.finish()
    assert not any(offer in host.get(page, follow=True).text for page, offer in offers.items())
