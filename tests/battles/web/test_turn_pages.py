"""A refereed game's pages, as a browser with no scripts uses them."""

import html
import re
from datetime import timedelta

import pytest
from django.core import mail

from battles.queries.boards import BoardView
from battles.queries.turn_progress import last_stage
from battles.services import turn_rulings
from campaigns import tasks
from campaigns.models import Campaign
from campaigns.notices.inbox import inbox
from campaigns.services import members
from gangs import clock
from tests.support.benches.city import CityClub, block
from tests.support.club import Club, browser, person
from tests.support.dice import rolling


@pytest.fixture
def city(db, request):
    club = CityClub(**getattr(request, "param", {}))
    club.home = f"/campaigns/{club.pk}/"
    yield club
    assert club.faults() == []


held = pytest.mark.parametrize("city", [{"stages": "arbitrator"}], indirect=True)


def planned(club, gang):
    return [plan.text for plan in BoardView(club.arbitrator, gang).planned]


def squares(page):
    """What a screen reader is told of each square, by its name."""
    said = map(html.unescape, re.findall(r'#square"\s+aria-label="([^"]*)"', page.text))
    return {words[:2]: words for words in said}


def field(page, name):
    return html.unescape(re.search(rf'name="{name}"\s+value="([^"]*)"', page.text)[1])


def texts(user):
    return [need.text for need in inbox(user)]


def test_each_viewer_gets_the_board_that_they_know(city):
    city.order(city.b, "move", block("b3"))
    url, player = f"{city.home}board/", browser(city.a.player)
    own, whole = player.get(url), browser(city.host).get(url)
    assert squares(own)["A1"] == "A1. 2 of Ash Rats, not all with orders. Home of Ash Rats"
    assert (squares(own)["B1"], squares(own)["C3"]) == ("B1", "C3. Fixer")
    assert squares(whole)["B1"] == "B1. 2 of Bone Dogs. Home of Bone Dogs"
    assert ("Move to B3" in own.text, "Move to B3" in whole.text) == (False, True)
    assert (len(own.context["drawing"].arrows), len(whole.context["drawing"].arrows)) == (0, 1)
    assert player.get(url, {"gang": city.b.pk}).status_code == 404
    assert squares(player.get(url, {"gang": "all", "square": "nowhere"}))["B1"] == "B1"

    Campaign.objects.filter(pk=city.pk).update(schedule=["campaign"])
    city.deadline()
    after = player.get(url, {"gang": "all"})
    assert "2 of Bone Dogs" in squares(after)["B3"]
    assert "board/edit" not in after.text


def test_orders_are_given_changed_and_cancelled_from_the_board(city):
    player, url = browser(city.a.player), f"{city.home}board/"
    available_orders = f"/gangs/{city.a.pk}/orders/"
    page = player.get(url, {"square": block("a1")})
    assert "These will patrol" in page.text
    offer = html.unescape(re.search(r'value="(build\?[^"]*drinking-den)"', page.text)[1])
    page = player.post(available_orders, {"chore": offer, "next": field(page, "next")}, follow=True)
    assert "$950</b> left" in page.text
    assert "These will patrol" not in page.text
    assert "Dollars <b>950</b>" in player.get(f"/gangs/{city.a.pk}/hire/").text

    city.order(city.a, "deposit", amount=900)
    change = html.unescape(re.search(r'href="([^"]*/deposit/[^"]*)"', player.get(url).text)[1])
    form, own = player.get(change), f"own.{city.a.key}."
    assert field(form, f"{own}amount") == "900"
    sent = {"do": "send", f"{own}instead": field(form, f"{own}instead")}
    assert player.post(change, sent | {f"{own}amount": "951"}).context["form"]["errors"]
    assert "Deposit $900 with the fixer" in planned(city, city.a)
    page = player.post(change, sent | {f"{own}amount": "950"}, follow=True)
    assert [text for text in planned(city, city.a) if "Deposit" in text] == [
        "Deposit $950 with the fixer"
    ]
    assert "$0</b> left" in page.text
    assert "no longer there" in player.post(change, sent | {f"{own}amount": "1"}).text

    for cancel in re.findall(r'value="(cancel\?[^"]*)"', page.text):
        player.post(available_orders, {"chore": cancel})
    assert planned(city, city.a) == []


@held
def test_after_the_deadline_only_an_arbitrator_is_offered_orders(city):
    city.order(city.a, "move", block("a2"))
    city.deadline()
    url = f"{city.home}board/?gang={city.a.pk}&square={block('a2')}"
    late, acting = browser(city.a.player).get(url).text, browser(city.host).get(url).text
    assert "Orders have closed" in late
    assert "Move to A2" in late
    assert 'name="chore"' not in late
    assert "You are acting for Ash Rats" in acting
    assert 'value="cancel?' in acting
    turn_rulings.run_stage(city.arbitrator, 1, "spending")
    assert 'name="chore"' not in browser(city.host).get(url).text


@held
def test_a_gangs_page_asks_for_no_order_that_is_too_late(city):
    def page():
        return browser(city.a.player).get(city.a.get_absolute_url()).text

    def play_the_turn():
        for stage in ("spending", "movement", "income"):
            turn_rulings.run_stage(city.arbitrator, city.campaign.cycle, stage)

    city.order(city.a, "build", block("a1"), business="drinking-den")
    city.deadline()
    play_the_turn()
    assert "Run them" in page()
    Campaign.objects.filter(pk=city.pk).update(schedule=["campaign"] * 2)
    city.deadline()
    assert "Run them" not in page()
    assert "/hire/" in page()
    play_the_turn()
    assert not any(link in page() for link in ("/hire/", "Report the first"))


@held
def test_a_stage_is_previewed_overruled_run_and_undone(city):
    host, url, desk = browser(city.host), f"{city.home}stage/", f"{city.home}dashboard/"
    key = city.add(city.a, "deposit", amount=100)
    city.order(city.c, "steal-car", block("d5"))
    assert "Orders from 2 of 3 gangs" in host.get(desk).text
    sent = {"turn": 1, "stage": "spending", "do": "send", f"q.aside.{city.a.key}": key}

    # The ruling changes what the stage does, so it is shown again.
    page = host.post(url, sent | {"digest": field(host.get(url), "digest")})
    assert "Check it again" in page.text
    sent["digest"] = field(page, "digest")
    assert "reason" in host.post(url, sent).context["form"]["errors"][0]
    assert city.progress.takes_orders
    page = host.post(url, sent | {"reason": "Sent by mistake"}, follow=True)
    assert "Movement waits for you" in page.text
    assert city.approved(city.a)["credits"] == 1100
    assert "moved on" in host.post(url, sent | {"reason": "Again"}, follow=True).text
    assert texts(city.host) == ["Turn 1 waits for you to run its next stage: movement."]

    (die, *_) = host.get(url).context["form"]["dice"]
    assert die.roll.stored
    sent = {"turn": 1, "stage": "movement", "reason": "Seen", die.name: "6 " * die.roll.dice.count}
    shown = host.post(url, sent | {"do": "roll"})
    host.post(url, sent | {"do": "send", "digest": field(shown, "digest")})
    batch = city.progress.done[1][1]
    assert f"Overruled. Car theft in D5: {6 * die.roll.dice.count}" in batch.flags

    assert f"/log/{batch.pk}/undo/" in host.get(desk).text
    assert host.post(f"/log/{batch.pk}/undo/", {"reason": "Too kind"}).url == desk
    assert city.progress.coming.slug == "movement"


def test_the_arbitrator_states_what_a_looted_business_pays(city):
    host, url = browser(city.host), f"{city.home}stage/"
    city.order(city.b, "build", block("b1"), business="drinking-den")
    city.deadline()
    city.order(city.b, "move", block("b3"))
    city.order(city.a, "attack", block("b1"))
    with rolling(rest=6):
        city.deadline()
    turn_rulings.undo_stage(city.arbitrator, last_stage(city.campaign), "To say what they took")
    page = host.get(url)
    assert "take nothing" not in page.text
    (name,) = re.findall(r'<input id="(q\.loot[^"]*amount)"', page.text)
    sent = {"turn": 2, "stage": "income", "reason": "The till", name: 40}
    host.post(url, sent | {"do": "send", "digest": field(host.post(url, sent), "digest")})
    assert city.approved(city.a)["credits"] == 1100 + 950 + 40

    turn_rulings.undo_stage(city.arbitrator, last_stage(city.campaign), "To look again")
    assert "Before it was undone" in host.get(url).text


def test_the_city_is_laid_out_and_edited(db):
    club = Club(format="city-blocks", houses=(), start=False)
    host, url = browser(club.host), f"/campaigns/{club.pk}/board/edit/"
    assert "laid out when the campaign starts" in host.get(f"/campaigns/{club.pk}/board/").text
    assert "from 3 to 26" in host.post(url, {"q.rows": 2, "q.columns": 4}).text
    assert len(squares(host.post(url, {"q.rows": 3, "q.columns": 4}, follow=True))) == 12

    url += f"?square={block('b2')}"
    typed = {"q.title": "<b>Docks", "q.landmark": "street", "q.plots": 99}
    assert field(host.post(url, typed), "q.title") == "<b>Docks"
    page = host.post(url, typed | {"q.plots": 7}, follow=True)
    assert (squares(page)["B2"], page.context["square"].plots) == ("B2. <b>Docks", 7)
    assert "<b>Docks" not in page.text
    assert "no such block" in host.post(f"{url}9", {"q.rows": 5}, follow=True).text
    assert len(club.places()) == 12


def test_a_battle_is_set_up_for_its_gangs_and_the_controls_of_other_formats_are_gone(city):
    city.order(city.a, "attack", block("b1"))
    city.deadline()
    player, (table,) = browser(city.a.player), city.draw()
    assert "Ash Rats attack with 2 of the 2" in player.get(table.get_absolute_url()).text
    assert player.get(f"{city.home}report/").context["form"].is_set_up
    assert "Battles to settle" in player.get(f"{city.home}board/").text
    assert "Battles to settle" not in browser(city.c.player).get(f"{city.home}board/").text
    for page in ("", "battles/", "challenges/"):
        assert "challenges/new" not in player.get(city.home + page).text

    members.join(newcomer := person(), city.campaign.invite_code)
    client, sent = browser(newcomer), {"name": "Dead Ends", "colour": "moss", "emblem": "skull"}
    assert client.get(f"{city.home}found/").context["form"].fields["tracking"].disabled
    client.post(f"{city.home}found/", sent | {"house": "street"})
    assert "2 of Dead Ends" in " ".join(squares(client.get(f"{city.home}board/")).values())


def test_the_inbox_asks_for_orders_and_brings_the_turn_report(city):
    city.order(city.a, "deposit", amount=100)
    assert texts(city.b.player) == []
    closes = city.campaign.turns_at
    with clock.at(closes - timedelta(days=1)):
        assert texts(city.a.player) == []
        assert texts(city.b.player)[0].endswith("and Bone Dogs have given none.")
    for hours in (0, 7):
        with clock.at(closes + timedelta(hours=hours)):
            assert tasks.tick() == []
    (need,) = inbox(city.a.player)
    assert need.text == "Turn 1 is over, and the report for Ash Rats is ready."
    assert [
        need.text in each.body for each in mail.outbox if each.to == [city.a.player.email]
    ].count(True) == 1

    player = browser(city.a.player)
    assert "A deposit" in player.get(need.url).text
    assert need.url in player.get(city.home).text
    assert "not over" in player.get(f"/gangs/{city.a.pk}/turns/2/").text
    assert player.get(f"/gangs/{city.a.pk}/turns/3/").status_code == 404
    city.order(city.a, "patrol", block("a1"))
    assert texts(city.a.player) == texts(city.join("Late Ones").player) == []


def test_the_board_asks_for_what_cannot_wait(city):
    city.order(city.a, "borrow", block("c3"), amount=100)
    city.deadline()
    assert "is due to the fixer" in browser(city.a.player).get(f"{city.home}board/").text


def test_a_ganger_with_orders_is_not_offered_for_dismissal(city):
    def reasons():
        rosters, now = city.campaign.game_format.rosters, city.look(city.a)
        cards = rosters.roster(now, city.a.key).fighters
        found = (each for card in cards for each in rosters.fighter_orders(now, card.key))
        return [each.blocked_reason for each in found if each.verb == "dismiss"]

    assert reasons()
    assert not any(reasons())
    city.order(city.a, "move", block("a2"))
    assert any(each.startswith("First cancel the orders of") for each in reasons())
