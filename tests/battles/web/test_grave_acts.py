"""Nothing grave happens in one tap, and what was shown is what is done."""

import pytest
from django.urls import reverse

from battles.services import rehearsal, reporting
from campaigns.queries import maps
from campaigns.services import adjustments, cycles, members
from gangs.models import Roll
from rules.errors import Conflict, Forbidden
from rules.games.catalogue import FORMATS
from tests.support.benches.city import CityClub
from tests.support.club import HOUSES, Club, api, browser
from tests.support.dice import rolling
from tests.support.forms import agree

pytestmark = pytest.mark.django_db


def state_of(club):
    campaign = club.campaign
    return [
        list(rows.order_by("pk").values())
        for rows in (
            type(campaign).objects.all(),
            campaign.batches,
            campaign.gangs,
            campaign.members,
            campaign.battles,
            campaign.challenges,
            campaign.messages,
            Roll.objects.all(),
        )
    ]


def asked(club, user, url, form=None):
    """The page that a button leads to, which must have changed nothing."""
    client = browser(user)
    before = state_of(club)
    page = client.post(url, form or {})
    assert "Nothing is done yet" in page.text, url
    assert state_of(club) == before, url
    return client, page


def test_each_grave_button_asks_first_and_then_acts(club):
    home, host = f"/campaigns/{club.pk}/", club.host
    moles, member = club.muster("Moles", "orlock"), club.viewer(club.c).member
    first, second = club.report(club.a, club.b), club.report(club.b, club.c)
    agreed = club.challenge(club.a, club.c)
    for user, url, form, done in [
        (club.a.player, f"/battles/{first.pk}/withdraw/", {}, "Withdrawn."),
        (host, f"/battles/{second.pk}/turn-down/", {"reject": "", "reason": "No"}, "Rejected:"),
        (club.a.player, f"/challenges/{agreed.pk}/withdraw/", {}, "is withdrawn"),
        (moles.player, reverse("keep-summary", args=[moles.pk]), {}, "only the figures"),
        (moles.player, f"/gangs/{moles.pk}/retire/", {}, "Moles have retired"),
        (host, f"/gangs/{club.b.pk}/hand-over/", {}, "Nobody now runs"),
        (host, f"{home}events/", {"roll": "11"}, "is in force"),
        (host, f"{home}next-cycle/", {"cycle": "1"}, "is closed"),
        (host, f"/members/{member.pk}/", {"do": "remove"}, "was removed"),
        (club.a.player, f"{home}leave/", {}, "You have left"),
    ]:
        client, page = asked(club, user, url, form)
        before = state_of(club)
        assert done in agree(client, page).text
        assert state_of(club) != before, url


def test_the_only_arbitrator_is_told_what_stepping_down_approves(club):
    battle = club.confirm(club.report(club.a, club.b))
    url = f"/members/{club.arbitrator.member.pk}/"
    client, page = asked(club, club.host, url, {"do": "player"})
    assert "No arbitrator will be left" in page.text
    assert f"Stand-Off: {battle}".lower() in page.text.lower()
    agree(client, page)
    assert club.fresh(battle).stage == "approved"


def test_a_yes_to_something_else_does_nothing_and_a_second_yes_is_harmless(club):
    client, page = asked(club, club.a.player, f"/gangs/{club.a.pk}/retire/")
    challenge = club.challenge(club.b, club.a)
    again = agree(client, page)
    assert "Things have changed" in again.text
    assert f"{challenge}: this battle lapses" in again.text
    assert not club.campaign.gangs.get(pk=club.a.pk).retired
    for _ in range(2):
        assert "Ash Rats have retired" in agree(client, again).text
    assert club.campaign.batches.filter(title="Ash Rats retired").count() == 1


def test_zones_are_drawn_only_before_the_start():
    club = Club(zones=("North", "South"), start=False)
    home, north = f"/campaigns/{club.pk}/", club.campaign.zones.first()
    assert (
        "Remove North?" in asked(club, club.host, f"{home}zones/", {f"zone-{north.pk}": ""})[1].text
    )
    host, page = asked(club, club.host, f"{home}zones/", {"draw": ""})
    assert "The Zones are drawn." in agree(host, page).text
    assert "Draw them now" in host.get(f"{home}members/").text
    club.start()
    before = state_of(club)
    assert "Draw them now" not in host.get(f"{home}members/").text
    assert "only before the start" in agree(host, page).text
    assert api(club.host).post(f"/api/v1{home}zones/draw/").status_code == 409
    assert state_of(club) == before


def test_the_city_is_not_laid_out_again_in_one_tap():
    club = Club(format="city-blocks", houses=(), start=False)
    url = f"/campaigns/{club.pk}/board/edit/"
    browser(club.host).post(url, {"q.rows": 3, "q.columns": 4})
    host, page = asked(club, club.host, url, {"q.rows": 3, "q.columns": 3})
    agree(host, page)
    assert len(club.places()) == 9


def test_cutting_a_link_names_the_attack_that_it_ends():
    club = Club(format="hive-empires")
    links, own = maps.links(club.campaign), {place.key for place in club.places(club.a)}
    theirs = [*club.places(club.b), *club.places(club.c)]
    target = next(place for place in theirs if own & set(links.get(place.key, ())))
    bridge = next(p.key for p in club.places(target.gang) if p != target and p.key in links)
    challenge = club.challenge(club.a, target.gang, target.key)
    *others, last = ends = sorted(own & set(links[target.key]))
    url, host = f"/campaigns/{club.pk}/map/edit/?place=", browser(club.host)
    for end in (target.key, *ends):
        host.post(url + bridge, {"link": end})
    for end in others:
        assert host.post(url + target.key, {"unlink": end}).status_code == 302
    _, page = asked(club, club.host, url + target.key, {"unlink": last})
    assert f"{challenge}: this battle lapses" in page.text


def test_a_redraw_names_the_tables_that_it_breaks_up():
    club = Club(format="tournament")
    _, page = asked(club, club.host, f"/campaigns/{club.pk}/draw/change/", {"do": "redraw"})
    assert all(f"Broken up: {table}" in page.text for table in club.draw())


def test_a_place_is_destroyed_by_hand_only_after_a_question(club):
    adjustments.grant_territory(club.arbitrator, club.a, "mine-workings", "For the test")
    place = club.places(club.a)[-1]
    form = {"do": "move", "move-territory": place.pk, "move-fate": "destroy", "move-reason": "Fire"}
    host, page = asked(club, club.host, f"/gangs/{club.a.pk}/adjust/", form)
    assert "Mine Workings" in page.text
    assert "It is in the books" in agree(host, page).text
    assert place not in club.places(club.a)


def test_dismissing_a_fighter_from_their_page_leads_to_the_gangs(club):
    gang = club.muster("Moles", "orlock")
    key, home, player = gang.crew[-1], gang.get_absolute_url(), browser(gang.player)
    form = f"{home}orders/dismiss/?subject={key}&next={home}fighters/{key}/"
    warned = player.get(form).context["form"]["warnings"]
    assert player.post(form, {"do": "send", "warned": warned}).url == home


def test_a_campaign_is_not_deleted_in_one_tap():
    club = Club(houses=(), start=False)
    host, page = asked(club, club.host, f"/campaigns/{club.pk}/settings/delete/")
    assert "Test War is deleted" in agree(host, page).text


def test_what_would_be_refused_is_not_offered(club):
    members.remove_member(club.arbitrator, club.viewer(club.c).member)
    invitation = browser(club.c.player).get(f"/join/{club.campaign.invite_code}/").text
    assert "You were removed" in invitation
    assert "Join the campaign" not in invitation
    host, counters = browser(club.host), f"/campaigns/{club.pk}/rules/edit/"
    assert "Hide it" not in host.get(f"{counters}counters/credits/").text
    assert "Hide it" in host.get(f"{counters}scenarios/ambush/").text


def test_the_city_offers_no_shopping_after_the_deadline_and_no_moving_of_places():
    club = CityClub(stages="arbitrator")
    player, hiring = browser(club.a.player), f"/gangs/{club.a.pk}/hire/"
    assert 'name="chore"' in player.get(hiring).text
    cycles.next_cycle(club.arbitrator)
    assert 'name="chore"' not in player.get(hiring).text
    assert "Move it" not in browser(club.host).get(f"/gangs/{club.a.pk}/adjust/").text


@pytest.mark.parametrize("slug", FORMATS)
def test_closing_a_cycle_enters_what_its_rehearsal_showed(slug):
    club = Club(format=slug, houses=HOUSES[: FORMATS[slug].most_gangs])
    for _ in range(min(3, len(club.campaign.schedule))):
        if not club.campaign.takes_orders:
            break
        before, last = state_of(club), club.campaign.batches.latest("pk").pk
        shown = rehearsal.rehearse(club.arbitrator, cycles.next_cycle)
        assert state_of(club) == before
        rehearsal.perform(club.arbitrator, cycles.next_cycle)
        entered = {b.title: b.lines for b in club.campaign.batches.filter(pk__gt=last)}
        for batch, read in shown.entries:
            assert shown.unrolled or entered[batch.title] == read.lines


@pytest.fixture
def wounded(club):
    """A Leader and a Champion have an action each, and a Ganger is critical."""
    gang = club.muster("Moles", "orlock")
    victim = gang.crew[2]
    with rolling(6, 2, 1, 1):
        gang.battle = club.report(
            club.a, gang, scenario="ambush", answers={f"out.{gang.key}": [victim]}
        )
    gang.patient = club.card(gang, victim).name
    gang.work = next(
        each.subject
        for each in club.campaign.game_format.available_orders(club.look(gang), gang.key)
        if each.verb == "work"
    )
    return gang


def test_the_post_battle_page_puts_the_doc_first(club, wounded):
    mine, url = browser(wounded.player), f"/gangs/{wounded.pk}/post-battle/"
    assert url in mine.get(wounded.battle.get_absolute_url()).text
    page = mine.get(url)
    assert [*page.context["steps"]][:3] == ["The Doc", "Post-battle actions", "Hire and buy"]
    assert f"{wounded.patient} will die without the Doc" in page.text
    assert [*browser(club.a.player).get(url).context["steps"]] == ["Post-battle actions"]


def test_work_keeps_an_escort_back(club, wounded):
    order, _ = club.order(wounded, "work", wounded.work)
    assert order.answers["hands"] == wounded.crew[0]
    with pytest.raises(Conflict, match="See to that first"):
        club.order(wounded, "work", wounded.work)
    club.order(wounded, "escort", wounded.crew[2])


def test_spending_the_last_escort_and_the_death_are_each_warned_of(club, wounded):
    mine, orders = browser(wounded.player), f"/gangs/{wounded.pk}/orders/"
    url = f"{orders}work/?subject={wounded.work}"
    form = {"do": "send", f"own.{wounded.key}.hands": ["none", *wounded.crew[:2]]}
    warnings = mine.post(url, form).context["form"]["warnings"]
    assert f"{wounded.patient} will die without the Doc" in warnings[0]
    assert not club.campaign.orders.filter(verb="work").exists()
    assert mine.post(url, form | {"warned": warnings}).status_code == 302

    url = mine.post(orders, {"chore": f"escort?subject={wounded.crew[2]}"}).url
    assert not club.campaign.orders.filter(verb="escort").exists()
    death = f"{wounded.patient}: died untreated."
    assert mine.get(url).context["form"]["warnings"] == [death]
    body = {"verb": "escort", "subject": wounded.crew[2]}
    assert api(wounded.player).post(f"/api/v1{orders}preview/", body).json()["warnings"] == [death]
    assert death in mine.post(url, {"do": "send", "warned": death}, follow=True).text


def test_spending_the_docs_fee_is_no_longer_one_tap(club, wounded):
    club.order(wounded, "accounts", spent=club.provisional(wounded)["credits"] - 120)
    mine = browser(wounded.player)
    buying = {"chore": f"buy?subject={wounded.crew[3]}&own.{wounded.key}.item=autogun"}
    page = mine.post(f"/gangs/{wounded.pk}/orders/", buying, follow=True)
    assert "It may cost 120, and this leaves 105 credits" in page.text
    assert club.provisional(wounded)["credits"] == 120


def test_an_opponent_cannot_let_a_fighter_die(club, wounded):
    with pytest.raises(Forbidden):
        club.order(wounded, "escort", wounded.crew[2], by=club.a, escort="none")
    club.order(wounded, "work", wounded.work, by=club.a)
    with pytest.raises(Conflict, match="Only their own player can choose that"):
        club.order(wounded, "work", wounded.work, by=club.a, hands=wounded.crew[1])


def test_the_confirm_card_says_what_was_done_for_you(club, wounded):
    club.order(wounded, "escort", wounded.crew[2], by=club.host, escort="none")
    card = browser(wounded.player).get(f"/campaigns/{club.pk}/").text
    assert f"Entered for you: Medical Escort. {wounded.patient}: died untreated" in card


def test_an_adjustment_of_a_place_that_has_moved_or_would_not_move_says_so(club):
    adjustments.grant_territory(club.arbitrator, club.a, "mine-workings", "For the test")
    place, url = club.places(club.a)[-1], f"/gangs/{club.a.pk}/adjust/"
    form = {"do": "move", "move-territory": place.pk, "move-reason": "A trade"}
    adjustments.move_territory(club.arbitrator, place, None, "For the test")
    page = browser(club.host).post(url, form | {"move-fate": "neutral"})
    assert "where it is already" in page.text
    adjustments.move_territory(club.arbitrator, place, club.b, "For the test")
    page = browser(club.host).post(url, form | {"move-fate": "destroy"})
    assert all(text in page.text for text in ("has moved or gone", 'value="A trade"'))


def test_a_player_hears_of_an_arbitrators_changes_to_their_gang(club):
    def inbox(gang):
        return browser(gang.player).get("/inbox/").text

    battle, news = club.report(club.a, club.b), "Changes were made"
    order, _ = club.order(club.a, "accounts", spent=10)
    assert news not in inbox(club.a)
    host, page = asked(club, club.host, f"/orders/{order.pk}/cancel/")
    agree(host, page)
    assert club.pending(battle).orders == []
    assert all("It would have been: Credits" in text for text in (page.text, inbox(club.a)))
    assert f"{order}, cancelled" in inbox(club.a)
    club.adjust(club.c, credits=-5)
    assert (news in inbox(club.b), "Cold Eels adjusted" in inbox(club.c)) == (False, True)
    assert all(text in inbox(club.c) for text in ("100 → 95", "“For the test”"))


def test_the_other_side_hears_of_a_withdrawal_and_of_the_orders_that_went_with_it(club):
    with rolling(rest=1):
        battle = club.report(club.a, club.b, "loss")
    club.order(club.b, "accounts", spent=club.provisional(club.b)["credits"])
    reporting.withdraw_report(club.viewer(club.a), battle)
    inbox = browser(club.b.player).get("/inbox/").text
    assert all(text in inbox for text in ("Withdrawn by whoever", "dropped with its report"))
    assert "Withdrawn by" not in browser(club.a.player).get("/inbox/").text
