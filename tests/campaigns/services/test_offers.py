"""Bounties, missions, scheduled events and awards."""

import html
import io
import re

import pytest
from django.urls import reverse

from battles.services import approval, correcting, reporting, voiding
from campaigns.accounts import own_writing
from campaigns.notices.inbox import inbox
from campaigns.queries import offers as queries
from campaigns.queries.seals import seal_of
from campaigns.services.offers import posting, scheduled_events
from campaigns.transfer.importing import import_campaign
from gangs.models import Batch
from gangs.services.undo import UndoBlocked
from rules import offers
from rules.engine.effects import Adjust
from rules.errors import Conflict, Invalid
from tests.support.benches.city import CityClub, block
from tests.support.club import Club, api, browser, person
from tests.support.forms import agree
from tests.support.newsletter import pieces, send
from tests.support.transfer import export

pytestmark = pytest.mark.django_db

PRICE = 7000
"""Far more than any battle pays, so that the thousands in a purse count the payments."""


def bounty(club, on, **more):
    return posting.post_bounty(club.arbitrator, on, {"credits": PRICE}, **more)


def claim(key, gang):
    return {f"claim.{key}": gang.key}


def times_paid(club):
    return [club.approved(gang)["credits"] // PRICE for gang in (club.a, club.b, club.c)]


def state(club, key):
    return next(each.state for each in queries.posted(club.arbitrator) if each.offer.key == key)


def correct(club, battle, answers):
    report = club.report_input(*battle.gangs, answers=answers)
    correcting.correct_battle(club.arbitrator, club.fresh(battle), report, "A slip")


def test_a_bounty_is_previewed_paid_once_and_put_back_by_a_void(club):
    key, since = bounty(club, club.c), Batch.objects.latest("pk")
    form = {"foes": club.c.key, "scenario": "stand-off", f"q.claim.{key}": club.a.key}
    page = browser(club.a.player).post(f"/campaigns/{club.pk}/report/", form).text
    assert "Bounty on Cold Eels: who claims it?" in page
    assert "claimed by Ash Rats" in page
    assert [need.text for need in inbox(club.b.player)] == ["Bounty on Cold Eels."]

    battle = club.report(club.a, club.c, answers=claim(key, club.a))
    desk = browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    assert "Bounty on Cold Eels: claimed by Ash Rats." in desk
    battle = club.approve(battle)
    assert times_paid(club) == [1, 0, 0]
    [news] = queries.claimed_since(club.campaign, since.pk)
    assert (news.claimed_by, news.reward) == (club.a, "7,000 credits")
    assert queries.claimed_since(club.campaign, battle.batch_id) == []
    assert queries.open_offers(club.campaign) == []
    with pytest.raises(Conflict):
        posting.pay_by_hand(club.arbitrator, key, club.b)
    with pytest.raises(UndoBlocked):
        voiding.undo_entry(club.arbitrator, since, "Too dear")

    voiding.void_battle(club.arbitrator, battle, "Never played")
    assert (times_paid(club), state(club, key)) == ([0, 0, 0], "open")
    voiding.undo_entry(club.arbitrator, since, "Too dear")
    assert queries.posted(club.arbitrator) == []


@pytest.mark.parametrize(("first_stands", "paid"), [(True, [1, 0, 0]), (False, [0, 1, 0])])
def test_of_two_waiting_claims_the_first_that_stands_is_paid(club, first_stands, paid):
    key = bounty(club, club.c)
    first = club.report(club.a, club.c)
    second = club.report(club.b, club.c, answers=claim(key, club.b))
    amended = club.report_input(club.a, club.c, answers=claim(key, club.a))
    reporting.amend_report(club.viewer(club.a), first, amended)
    assert "already been claimed" in str(club.pending(second).resolution.effects)
    if first_stands:
        club.approve(first)
    else:
        approval.reject_report(club.arbitrator, first, "Never played")
    club.approve(second)
    assert times_paid(club) == paid


def test_corrections_move_a_bounty_and_never_pay_it_twice(club):
    key = bounty(club, club.c)
    first = club.play(club.a, club.c)
    second = club.play(club.b, club.c, answers=claim(key, club.b))
    correct(club, first, claim(key, club.a))
    assert times_paid(club) == [0, 1, 0]
    correct(club, second, {})
    assert (times_paid(club), state(club, key)) == ([0, 0, 0], "open")
    # Its answer is the same as before, but it is now there to be had.
    correct(club, first, claim(key, club.a))
    assert (times_paid(club), state(club, key)) == ([1, 0, 0], "claimed")
    correct(club, second, claim(key, club.b))
    assert times_paid(club) == [1, 0, 0]
    voiding.void_battle(club.arbitrator, first, "Never played")
    assert (times_paid(club), state(club, key)) == ([0, 0, 0], "open")


@pytest.mark.parametrize("since", ["withdrawn", "claimed"])
def test_a_battle_whose_claim_was_corrected_away_can_be_voided_alone(club, since):
    key, posted = bounty(club, club.c), Batch.objects.latest("pk")
    battle = club.play(club.a, club.c, answers=claim(key, club.a))
    correct(club, battle, {})
    if since == "withdrawn":
        voiding.undo_entry(club.arbitrator, posted, "Called off")
    else:
        posting.pay_by_hand(club.arbitrator, key, club.b)
    voiding.void_battle(club.arbitrator, battle, "Never played")
    left = [each.state for each in queries.posted(club.arbitrator)]
    expected = ([0, 0, 0], []) if since == "withdrawn" else ([0, 1, 0], ["claimed"])
    assert (times_paid(club), left) == expected
    assert (club.approved(club.a)["wins"], club.faults()) == (0, [])


def test_an_erased_arbitrators_unpublished_words_go(club):
    posting.set_mission(club.arbitrator, club.a, "Spy", "My own words", secret=True)
    scheduled_events.schedule_event(club.arbitrator, 2, name="Flood", text="More of them")
    written = own_writing.written_by(club.campaign, club.host)
    assert {"My own words", "More of them"} <= {text.words for text in written}
    own_writing.remove(club.campaign, club.a.player)
    assert club.campaign.secrets.exclude(text="").count() == 2
    own_writing.remove(club.campaign, club.host)
    assert list(club.campaign.secrets.values_list("name", "text")) == [("Spy", ""), ("Flood", "")]


def test_a_bounty_is_claimed_in_cities_of_death():
    club = Club(format="cod-league")
    table = next(each for each in club.draw() if each.opponent)
    one, other = table.gangs
    counter = offers.payable(club.campaign.rules)[0].slug
    key = posting.post_bounty(club.arbitrator, other, {counter: PRICE})
    scenario = table.scenario or club.campaign.rules.scenarios[0].slug
    form = {"foes": other.key, "scenario": scenario}
    page = browser(one.player).post(f"/campaigns/{club.pk}/report/", form).text
    assert f"Bounty on {other}: who claims it?" in page
    club.play(one, other, scenario=scenario, answers=claim(key, one))
    assert (state(club, key), club.approved(one)[counter] // PRICE) == ("claimed", 1)
    assert club.faults() == []


def test_a_doubtful_claim_is_flagged_and_a_lapsed_bounty_is_not_asked(club):
    moles = club.muster("Deep Moles", "orlock", "leader", "ganger")
    with pytest.raises(Invalid):
        bounty(club, moles, fighter="Nobody of that name")
    head, gang = bounty(club, moles, fighter=moles.crew[0]), bounty(club, moles, until=1)
    battle = club.report(club.a, moles, "loss", answers=claim(head, club.a) | claim(gang, club.a))
    flags = " ".join(club.pending(battle).resolution.flags)
    assert "was not taken out" in flags
    assert "who did not beat them" in flags
    approval.reject_report(club.arbitrator, battle, "No")
    club.next_cycle()
    assert (state(club, head), state(club, gang)) == ("open", "lapsed")
    with pytest.raises(Invalid, match="no question"):
        club.report(club.b, moles, answers=claim(gang, club.b))
    with pytest.raises(Invalid, match="not possible"):
        club.report(club.b, moles, answers=claim(head, moles))


def test_a_secret_mission_is_revealed_by_its_player_and_then_claimed(club):
    page, host = f"/campaigns/{club.pk}/offers/", browser(club.host)
    form = {"do": "mission", "gang": club.a.key, "secret": "yes", "name": "Pinch the mace"}
    form |= {"reward": PRICE, "counter": "reputation", "amount": 2, "token": "once"}
    entries = Batch.objects.count()
    assert [host.post(page, form).status_code for _ in range(2)] == [302, 302]
    key = club.campaign.secrets.get().key
    assert Batch.objects.count() == entries
    assert browser(club.b.player).post(f"{page}{key}/reveal/").status_code == 404

    player = browser(club.a.player)
    agree(player, player.post(f"{page}{key}/reveal/"))
    assert host.post(page, form).status_code == 302
    assert not club.campaign.secrets.exists()
    assert "have revealed their mission" in inbox(club.host)[0].text
    battle = club.play(club.b, club.a, answers=claim(key, club.a))
    paid = [line.effect for line in battle.batch.lines if "Pinch" in line.effect.reason]
    assert [(e.counter, e.amount) for e in paid] == [("credits", PRICE), ("reputation", 2)]
    # Gone back to and changed, the form is another mission.
    host.post(page, form | {"name": "Put it back"})
    assert club.campaign.secrets.get().name == "Put it back"


def test_the_api_posts_pays_and_undoes(club):
    host, url = api(club.host), f"/api/v1/campaigns/{club.pk}/"
    body = {"gang": club.a.pk, "name": "Hold out", "secret": True, "reward": {"credits": PRICE}}
    for reward in ({"wins": 1}, {"credits": -5}, {"credits": 10**9}):
        assert "reward" in host.post(f"{url}missions/", body | {"reward": reward}).json()
    key = host.post(f"{url}missions/", body).json()["key"]
    for _ in range(2):
        paid = host.post(f"{url}offers/{key}/pay/", {}).json()
    assert (paid["claimed_by"], times_paid(club)) == (club.a.pk, [1, 0, 0])
    host.post(f"/api/v1/log/{paid['entries'][-1]}/undo/", {"reason": "Too soon"})
    [shown] = api(club.b.player).get(f"{url}offers/").json()["results"]
    assert (shown["state"], times_paid(club)) == ("open", [0, 0, 0])


def test_scheduled_events_come_with_their_cycle_and_travel_in_the_file():
    club = Club(events="roll")
    host = club.arbitrator
    with pytest.raises(Invalid):
        scheduled_events.schedule_event(host, 1, name="Too late")
    scheduled_events.schedule_event(host, 2, event="ash-storm")
    scheduled_events.schedule_event(host, 2, name="Founders' day", reward={"credits": PRICE})
    posting.drop_secret(host, scheduled_events.schedule_event(host, 2, name="Second thoughts"))
    bounty(club, club.c)
    copy = import_campaign(person(), io.BytesIO(export(club.campaign)))
    assert (copy.secrets.count(), len(queries.open_offers(copy))) == (2, 1)

    club.next_cycle()
    begun = club.campaign.batches.filter(kind="event", cycle=2).order_by("pk")
    assert [*map(str, begun)] == ["Event chosen: Ash Storm", "Event: Founders' day"]
    assert times_paid(club) == [1, 1, 1]
    assert "Founders&#x27; day" in browser(club.a.player).get(f"/campaigns/{club.pk}/").text
    voiding.undo_entry(host, begun[1], "Rained off")
    assert times_paid(club) == [0, 0, 0]
    assert club.faults() == []


def test_an_award_after_the_end_joins_the_honours_and_leaves_the_seal(club):
    club.play(club.a, club.b)
    club.finish()
    seal, winners = seal_of(club.campaign), club.honours()
    posting.give_award(club.arbitrator, club.c, "Best painted", reward={"reputation": 90})
    assert club.honours() == winners | {"Best painted": [club.c]}
    assert seal_of(club.campaign) == seal
    with pytest.raises(Conflict):
        bounty(club, club.a)
    voiding.undo_entry(club.arbitrator, Batch.objects.get(kind="award"), "Bought painted")
    assert (club.honours(), seal_of(club.campaign)) == (winners, seal)


def test_the_fog_hides_who_claimed_a_bounty():
    club = CityClub()
    key = bounty(club, club.b)
    crew = [each.key for each in club.a.holdings.filter(kind="fighter")]
    club.order(club.a, "attack", block("b1"), figures=crew)
    club.deadline()
    [table] = club.draw()
    terms = {"scenario": table.scenario, "stake": table.stake}
    club.play(club.a, club.b, answers=claim(key, club.a), **terms)
    home = f"/campaigns/{club.pk}/"

    def claimant(gang):
        return api(gang.player).get(f"/api/v1{home}offers/").json()["results"][0]["claimed_by"]

    assert (claimant(club.a), claimant(club.c)) == (club.a.pk, None)
    assert queries.claimed_since(club.campaign, 0)[0].claimed_by is None
    log = browser(club.c.player).get(f"{home}log/").text
    assert "Bounty on Bone Dogs" in log
    assert "claimed by" not in log
    (printed,) = pieces(send(club))["paid"]["lines"]
    assert (printed["title"], "Ash Rats" in str(printed)) == ("Bounty on Bone Dogs", False)
    assert club.faults() == []


@pytest.mark.parametrize(("levy", "taken"), [(900, 410), (30, 30)])
def test_a_levy_leaves_what_waiting_reports_and_orders_spend(club, levy, taken):
    for gang in (club.a, club.c):
        club.adjust(gang, credits=500 - club.approved(gang)["credits"])
    battle = club.report(club.a, club.b)
    winnings = club.provisional(club.a)["credits"] - 500
    club.order(club.a, "accounts", spent=winnings + 90)
    scheduled_events.schedule_event(club.arbitrator, 2, name="Levy", reward={"credits": -levy})
    club.next_cycle()
    assert club.approved(club.a)["credits"] == 500 - taken
    assert club.approved(club.c)["credits"] == max(0, 500 - levy)
    club.approve(battle)
    assert club.faults() == []


def test_winnings_do_not_pay_for_what_was_spent_before_them():
    waiting = [Adjust("a", "credits", amount, "") for amount in (20, -90, 500, -100)]
    assert offers.reserved_by(waiting) == {("a", "credits"): 70}


def test_the_page_before_an_act_names_the_waiting_report_that_it_breaks(club):
    key = bounty(club, club.c)
    first, second = (
        club.report(club.a, club.c, answers=claim(key, club.a)),
        club.report(club.a, club.b),
    )
    club.order(club.a, "accounts", spent=PRICE)
    host, warning = browser(club.host), "would no longer work: Ash Rats beat Bone Dogs."
    form = {"reject": "1", "reason": "Never fought"}
    assert warning in host.post(reverse("turn-down", args=[first.pk]), form).text
    page = host.post(reverse("turn-down", args=[second.pk]), form).text
    assert ("Yes, go ahead" in page, "no longer work" in page) == (True, False)


def test_a_claim_is_told_once_and_an_undo_tells_all_that_it_took(club):
    key = posting.set_mission(club.arbitrator, club.a, "Spy", reward={"credits": PRICE})
    setting, host = Batch.objects.latest("pk"), browser(club.host)
    battle = club.play(club.a, club.b, answers=claim(key, club.a))
    club.adjust(club.a, credits=-PRICE)
    spending, url = Batch.objects.latest("pk"), reverse("undo", args=[setting.pk])

    def facts():
        return host.get(battle.get_absolute_url()).text.split('"facts"')[1].split("</div>")[0]

    assert (facts().count("Spy"), "Spy: completed by Ash Rats." in facts()) == (1, True)
    page = host.get(url).text
    assert "Spy has since been completed." in page
    assert re.search(r"Ash Rats can no longer spare the [\d,]+ credits", page)
    form = {"reason": "A slip", "also": [battle.batch_id, spending.pk]}
    page = html.unescape(host.post(url, form, follow=True).text)
    assert f"Undone: {setting}. Voided with it: {battle.batch}. Undone with it: {spending}." in page
    assert "undone: <" not in host.get(f"/campaigns/{club.pk}/log/").text
    assert "Ash Rats completed their mission, “Spy”." in facts()
