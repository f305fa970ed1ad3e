"""What was entered with a waiting report survives a change to it, or its people are told."""

import pytest

from battles.models import Order
from battles.services import aftermath, orders, reporting
from tests.support.club import Club, browser
from tests.support.dice import rolling
from tests.support.forms import Fields

pytestmark = pytest.mark.django_db

FEE, FULL_RECOVERY = (4, 5), 6


def casualty(club, moles, fighter):
    return club.report_input(
        club.a, moles, scenario="ambush", answers={f"out.{moles.key}": fighter}
    )


@pytest.fixture
def moles(club):
    """A waiting report leaves their first Ganger critical."""
    gang = club.muster("Moles", "orlock")
    gang.patient = gang.crew[2]
    with rolling(6, 2, rest=1):
        gang.battle = reporting.submit_report(
            club.viewer(club.a), casualty(club, gang, gang.patient)
        )
    return gang


def see_the_doc(club, moles):
    with rolling(*FEE, FULL_RECOVERY):
        return club.order(moles, "escort", moles.patient)[0]


def leave(club, gang, credits):
    club.adjust(gang, credits=credits - club.provisional(gang)["credits"])


def fine(club, gang, credits):
    form = {"do": "figure", "figure-counter": "credits", "figure-reason": "A fine"}
    return browser(club.host).post(f"/gangs/{gang.pk}/adjust/", form | {"figure-amount": -credits})


def fate(club, gang):
    return club.look(gang).world.holdings[gang.patient].text("fate")


def test_a_fee_that_can_no_longer_be_paid_stops_the_visit_and_kills_nobody(club, moles):
    leave(club, moles, 100)
    see_the_doc(club, moles)
    why = "Moles cannot spend 90 credits: they have 80."
    assert why in fine(club, moles, 20).text
    club.adjust(moles, credits=-20)
    assert (fate(club, moles), club.pending(moles.battle).orders[0].failure) == ("", why)
    assert why in browser(moles.player).get("/inbox/").text
    club.adjust(moles, credits=10)
    assert club.card(moles, moles.patient).status == "recovery"


def test_offering_the_doc_more_than_the_gang_has_saves_nobody(club, moles):
    leave(club, moles, 80)
    with rolling(*FEE):
        club.order(moles, "escort", moles.patient, limit=999)
    assert (fate(club, moles), club.pending(moles.battle).brief.problems) == ("dead", [])


def test_a_change_that_would_cost_a_life_in_a_waiting_report_says_so_first(club, moles):
    leave(club, moles, 100)
    with rolling(*FEE, FULL_RECOVERY, rest=1):
        club.report(club.b, moles, scenario="ambush")
    page = fine(club, moles, 20)
    assert "A waiting report would bring a new loss" in page.text
    assert "fee of 90 unpaid" in page.text
    assert fate(club, moles) == ""


def test_correcting_a_fighter_says_that_a_waiting_injury_stays(club, moles):
    def warnings(fighter):
        form = {f"own.{moles.key}.reason": "A slip", f"own.{moles.key}.xp": 1}
        page = browser(club.host).post(f"/gangs/{moles.pk}/orders/correct/?subject={fighter}", form)
        return " ".join(page.context["form"]["warnings"])

    assert "A waiting report also changes" in warnings(moles.patient)
    club.approve(moles.battle)
    assert warnings(moles.patient) == ""


def test_the_docs_dice_stay_in_sight_when_the_casualty_is_corrected(club, moles):
    order, reporter = see_the_doc(club, moles), browser(club.a.player)
    url = f"/battles/{moles.battle.pk}/"
    form = Fields(reporter.get(f"{url}amend/").text, "").sent
    page = reporter.post(f"{url}amend/", form | {f"q.out.{moles.key}": moles.crew[3]})
    assert "This order will no longer work." in page.text
    reporting.amend_report(club.viewer(club.a), moles.battle, casualty(club, moles, moles.crew[3]))
    orders.cancel_order(club.viewer(moles), order)
    aside = reporter.get(url).context["set_aside"]
    assert [tuple(roll["faces"]) for roll in aside] == [FEE, (FULL_RECOVERY,)]
    dashboard = browser(club.host).get(f"/campaigns/{club.pk}/dashboard/").text
    assert "Its dice were set aside." in dashboard


def test_a_player_hears_of_a_death_that_a_failed_visit_brings_to_a_later_report(club, moles):
    leave(club, moles, 100)
    see_the_doc(club, moles)
    with rolling(rest=6):
        club.confirm(club.report(club.b, moles, scenario="ambush"))
        club.adjust(moles, credits=-20)
    death = f"{club.card(moles, moles.patient).name}: died, with the Doc"
    assert death in browser(moles.player).get("/inbox/").text
    club.confirm(moles.battle)
    assert death in browser(moles.player).get(f"/campaigns/{club.pk}/").text


def test_a_second_visit_replaces_one_that_no_longer_works(club, moles):
    leave(club, moles, 100)
    see_the_doc(club, moles)
    club.adjust(moles, credits=-20)
    page = browser(moles.player).get(f"/gangs/{moles.pk}/orders/escort/?subject={moles.patient}")
    [warning] = page.context["form"]["warnings"]
    assert "cancels an earlier try" in warning
    with rolling(1, 1, FULL_RECOVERY):
        second, _ = club.order(moles, "escort", moles.patient)
    assert [each.order for each in club.pending(moles.battle).orders] == [second]


def test_a_withdrawn_report_shows_the_dice_of_its_dropped_orders(club, moles):
    see_the_doc(club, moles)
    reporting.withdraw_report(club.viewer(club.a), moles.battle)
    aside = browser(club.a.player).get(moles.battle.get_absolute_url()).context["set_aside"]
    assert [tuple(roll["faces"]) for roll in aside[-2:]] == [FEE, (FULL_RECOVERY,)]


def test_a_dispute_that_comes_too_late_is_offered_as_a_request(club):
    battle = club.approve(club.report(club.a, club.b))
    url = f"{battle.get_absolute_url()}dispute/"
    page = browser(club.b.player).post(url, {"reason": "We drew"}, follow=True)
    assert "already approved. Your words are under “Ask for a correction”" in page.text
    assert 'value="We drew"' in page.text


def test_a_failed_order_says_what_it_was(club, moles):
    leave(club, moles, 20)
    club.order(moles, "buy", moles.crew[3], item="autogun")
    club.adjust(moles, credits=-20)
    [failed] = club.pending(moles.battle).orders
    assert failed.terms.startswith(f"{club.card(moles, moles.crew[3]).name}, Autogun")
    assert failed.terms in browser(moles.player).get(moles.get_absolute_url()).text


def test_a_dropped_order_comes_back_only_if_it_rolled_and_still_works(club, moles):
    def again(fighter):
        reporting.withdraw_report(club.viewer(club.a), moles.battle)
        with rolling(rest=1):
            reporting.submit_report(club.viewer(club.a), casualty(club, moles, fighter))
        return [each.order for each in club.pending(moles.battle).orders]

    leave(club, moles, 100)
    visit = see_the_doc(club, moles)
    assert again(moles.patient) == [visit]
    assert club.campaign.batches.filter(reason__contains="Its dice are kept")
    assert again(moles.crew[3]) == []
    assert Order.objects.get(pk=visit.pk).cancelled


def test_a_purchase_that_was_dropped_is_not_made_twice(club):
    with rolling(rest=6):
        battle = club.report(club.a, club.b)
    club.order(club.a, "accounts", spent=150)
    reporting.withdraw_report(club.viewer(club.a), battle)
    club.report(club.a, club.b)
    assert (club.pending(battle).orders, club.provisional(club.a)["credits"]) == ([], 160)


@pytest.fixture
def withdrawn():
    club = Club(format="campaign-2026")
    scenario = club.campaign.rules.scenarios[0].slug
    battle = club.report(
        club.a, club.b, scenario=scenario, aftermath={"spent": 15}, writings={"story": "Ours."}
    )
    theirs = club.side(battle, club.b)
    aftermath.give_aftermath(club.viewer(club.b), theirs, {"spent": 10, "rating": 910})
    aftermath.write_up(club.viewer(club.b), theirs, {"story": "Theirs."})
    reporting.withdraw_report(club.viewer(club.a), battle)
    club.battle = battle
    club.form = {"foes": club.b.key, "scenario": scenario, "stake": "none"}
    return club


def report_again(club, **typed):
    client, url = browser(club.a.player), f"/campaigns/{club.pk}/report/"
    page = client.post(url, club.form)
    form = Fields(page.text, "").sent | typed | {"do": "send"}
    assert client.post(url, form).status_code == 302
    return [club.side(club.fresh(club.battle), gang) for gang in (club.a, club.b)]


def test_each_sides_figures_and_story_return_with_a_withdrawn_report(withdrawn):
    ours, theirs = report_again(withdrawn)
    assert (ours.story, ours.aftermath["spent"]) == ("Ours.", 15)
    assert (theirs.story, theirs.aftermath["spent"]) == ("Theirs.", 10)
    assert (theirs.aftermath_given, withdrawn.provisional(withdrawn.b).rating) == (True, 910)


def test_a_figure_that_is_cleared_does_not_return(withdrawn):
    ours, _theirs = report_again(withdrawn, **{f"own.{withdrawn.a.key}.spent": "0"}, story="Anew.")
    assert (ours.story, ours.aftermath.get("spent", 0)) == ("Anew.", 0)


def test_an_earlier_figure_that_no_longer_works_is_asked_for_again(withdrawn):
    club = withdrawn
    side = club.side(club.battle, club.b)
    side.aftermath["spent"] = 5000
    side.save()
    club.report(club.a, club.b, scenario=club.form["scenario"])
    side.refresh_from_db()
    assert (side.aftermath, side.aftermath_given) == ({}, False)
