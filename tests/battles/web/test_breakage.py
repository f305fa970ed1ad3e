"""Every way of changing the books by hand first names the waiting reports that it would break."""

import pytest

from tests.careless.pages import Page
from tests.support.club import browser
from tests.support.dice import rolling
from tests.support.forms import agree

pytestmark = pytest.mark.django_db

WARNING = "A waiting report would no longer work: "


def test_an_adjustment_asks_only_if_it_takes_what_a_waiting_order_spends(club):
    battle = club.report(club.a, club.b)
    club.order(club.a, "accounts", spent=club.provisional(club.a)["credits"] - 10)
    host, url = browser(club.host), f"/gangs/{club.a.pk}/adjust/"
    form = {"do": "figure", "figure-counter": "credits", "figure-reason": "A fine"}
    assert host.post(url, form | {"figure-amount": -10}).status_code == 302
    page = host.post(url, form | {"figure-amount": -1})
    assert f"{WARNING}Ash Rats beat Bone Dogs." in page.text
    assert (club.approved(club.a)["credits"], club.pending(battle).obstacle) == (90, "")
    agree(host, page)
    assert club.approved(club.a)["credits"] == 89
    assert "cannot spend" in club.pending(battle).obstacle


def test_a_correction_names_the_report_that_spends_the_winnings(club):
    with rolling(6, 1):
        battle = club.play(club.a, club.b)
    later = club.report(club.a, club.c)
    club.order(club.a, "accounts", spent=club.provisional(club.a)["credits"])
    host, url = browser(club.host), f"/battles/{battle.pk}/correct/"
    [send] = [
        b for b in Page(url, 200, host.get(url).text).buttons if b.node.get("value") == "send"
    ]
    unchanged = send.sends({}) | {"do": "preview"}
    assert WARNING not in host.post(url, unchanged).text
    page = host.post(url, unchanged | {"result": "loss"})
    assert f"{WARNING}Ash Rats beat Cold Eels." in page.text
    assert club.pending(later).obstacle == ""


def test_correcting_a_fighter_names_the_report_in_which_they_fell(club):
    moles = club.muster("Moles", "orlock")
    fallen = moles.crew[2]
    with rolling(1, 2, rest=1):
        club.report(moles, club.a, answers={f"out.{moles.key}": [fallen]})
    host, url = browser(club.host), f"{moles.get_absolute_url()}orders/correct/?subject={fallen}"
    form = {f"own.{moles.key}.reason": "A mistake"}
    assert WARNING not in host.post(url, form | {f"own.{moles.key}.xp": "3"}).text
    page = host.post(url, form | {f"own.{moles.key}.state": "suffer:memorable-death"})
    assert f"{WARNING}Moles beat Ash Rats." in page.text
    club.order(moles, "correct", fallen, club.host, state="suffer:memorable-death", reason="Oh")
    assert "Moles beat Ash Rats no longer works" in browser(moles.player).get("/inbox/").text


def test_cancelling_an_order_asks_only_if_others_rest_on_it_and_names_each(club):
    moles = club.muster("Moles", "orlock")
    battle = club.report(moles, club.a)
    juve = club.add(moles, "hire", "orlock-juve")
    club.order(moles, "buy", juve, item="stub-gun")
    club.order(moles, "rename", juve, name="Nipper")
    hire, buy, rename = (each.order for each in club.pending(battle).orders)
    player = browser(moles.player)
    page = player.post(f"/orders/{hire.pk}/cancel/").text
    assert all(f"{text}" in page for text in (WARNING, buy, rename))
    assert player.post(f"/orders/{rename.pk}/cancel/").status_code == 302
    assert [each.order for each in club.pending(battle).orders] == [hire, buy]
