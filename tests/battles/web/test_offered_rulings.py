"""What an arbitrator or a newcomer is offered works, and one Yes does it once."""

import pytest

from battles.services import turn_rulings, voiding
from campaigns.services import adjustments, founding
from gangs.models import Roll
from rules.errors import Conflict
from tests.careless.pages import Page
from tests.support.benches.city import CityClub, block
from tests.support.club import Club, api, browser, person
from tests.support.dice import rolling
from tests.support.forms import agree

pytestmark = pytest.mark.django_db


def read(response):
    return Page(response.request["PATH_INFO"], response.status_code, response.text)


def button(response, text):
    return next(each for each in read(response).buttons if each.node.text == text)


def test_one_yes_serves_once_though_a_repeat_would_read_the_same():
    club = Club(format="tournament", houses=("orlock", "goliath"))
    host = browser(club.host)
    page = host.post(f"/campaigns/{club.pk}/draw/change/", {"do": "redraw"})
    agree(host, page)
    assert "Things have changed" in agree(host, page).text
    assert club.campaign.batches.filter(title__endswith="was drawn again").count() == 1


def test_a_draw_is_changed_only_while_something_is_left_to_draw():
    club = Club(format="tournament")
    host, url = browser(club.host), f"/campaigns/{club.pk}/draw/"

    def offered():
        texts = {each.node.text for each in read(host.get(url)).buttons}
        return texts & {"Set it", "Swap them", "Draw again"}

    assert offered() == {"Set it", "Swap them", "Draw again"}
    club.report(*club.draw()[0].gangs)
    assert offered() == set()
    stale = host.post(f"{url}change/", {"do": "redraw"}, follow=True)
    assert "there is nothing to draw" in stale.text
    assert api(club.host).post(f"/api/v1/campaigns/{club.pk}/draw/again/").status_code < 300
    assert not club.campaign.batches.filter(title__endswith="was drawn again")
    club.join("Late Comers")
    assert offered() == {"Draw again"}


def test_reopening_is_offered_only_once_the_battle_that_ended_it_is_void():
    club = Club(cycles=1)
    club.adjust(club.a, reputation=9)
    club.adjust(club.b, reputation=4)
    club.next_cycle()
    battle = club.play(club.a, club.b)
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    page = host.get(f"{home}settings/").text
    assert ("First void the battle" in page, f"{home}reopen/" in page) == (True, False)
    voiding.void_battle(club.arbitrator, battle, "Never played")
    agree(host, host.post(button(host.get(f"{home}settings/"), "Reopen Showdown").action))
    assert club.campaign.is_under_way


def test_a_war_that_ran_all_its_turns_is_not_offered_reopening():
    club = CityClub(cycles=3)
    club.finish()
    page = browser(club.host).get(f"/campaigns/{club.pk}/settings/").text
    assert ("Undo its last stage" in page, "/reopen/" in page) == (True, False)


def test_a_closing_that_later_play_rests_on_is_named_instead_of_reopening():
    club = Club(format="campaign-2026")
    club.finish()
    club.order(club.a, "accounts", spent=club.approved(club.a)["credits"])
    page = browser(club.host).get(f"/campaigns/{club.pk}/settings/").text
    assert ("In the way: “Ash Rats: update" in page, "/reopen/" in page) == (True, False)


def test_a_report_can_be_approved_as_shown_after_a_grant_gives_it_a_die_to_roll():
    club = Club(format="dominion")
    battle = club.report(club.a, club.b, stake=club.places()[0].key)
    rolled = Roll.objects.filter(scope=battle.key).count()
    adjustments.grant_territory(club.arbitrator, club.a, "mine-workings", "For the test")
    assert Roll.objects.filter(scope=battle.key).count() > rolled
    club.approve(battle, club.pending(battle).digest)


def test_figures_that_have_moved_since_the_page_was_shown_are_shown_again(club):
    battle = club.report(club.a, club.b)
    shown = club.pending(battle).digest
    club.adjust(club.a, credits=5)
    with pytest.raises(Conflict, match="Check it again"):
        club.approve(battle, shown)


def test_a_challenge_is_refused_in_the_words_that_its_preview_used():
    club = Club(format="dominion")
    form = {"opponent": club.b.key, "stake": club.places(club.c)[0].key, "do": "send"}
    page = read(browser(club.a.player).post(f"/campaigns/{club.pk}/challenges/new/", form))
    assert "cannot be won from Bone Dogs" in page.refusals[0]
    assert not club.campaign.challenges.exists()


def test_whoever_joins_a_full_campaign_is_told_so_and_not_sent_to_found_a_gang():
    club = Club(format="cod-learn-to-play", houses=(), start=False)
    for name in ("One", "Two"):
        founding.found_gang(club.arbitrator, name, club.campaign.rules.houses[0].slug, mine=False)
    client, link = browser(person("Late")), f"/join/{club.campaign.invite_code}/"
    assert "is for 2 gangs" in client.get(link).text
    assert client.post(link).url == club.campaign.get_absolute_url()
    assert club.campaign.members.count() == 2


def test_a_player_cannot_untick_their_own_gang_when_preparing(club):
    player, url = browser(club.a.player), f"/campaigns/{club.pk}/prepare/"
    player.post(url, button(player.get(url), "Begin").sends({"gangs": [club.b.key]}))
    assert club.campaign.preparations.count() == 1


def test_a_lone_gang_is_not_offered_a_battle_to_prepare(club):
    for gang in (club.b, club.c):
        founding.retire_gang(club.arbitrator, gang, True)
    page = browser(club.a.player).get(f"/campaigns/{club.pk}/prepare/")
    assert "needs two gangs" in page.text
    assert "Begin" not in [each.node.text for each in read(page).buttons]


def correcting(club, battle, **typed):
    host, url = browser(club.host), f"/battles/{battle.pk}/correct/"
    sent = button(host.get(url), "Enter the correction").sends({})
    return read(host.post(url, sent | typed | {"do": "preview"})).objections


def test_a_corrections_preview_asks_what_becomes_of_later_entries(club):
    with rolling(6, 1):
        battle = club.play(club.a, club.b)
    club.order(club.a, "accounts", spent=150)
    question = "Say whether to keep what was done since, or to undo it."
    assert question in correcting(club, battle, result="loss")
    assert question not in correcting(club, battle, result="loss", later="keep")


def test_a_corrections_preview_warns_of_spending_that_rests_on_the_dice(club):
    battle = club.play(club.a, club.b)
    typed = {"scenario": "forgotten-riches", f"q.caskets.{club.a.key}": "3"}
    typed[f"own.{club.a.key}.spent"] = "5000"
    assert "can spend 5,000 only if the dice" in " ".join(correcting(club, battle, **typed))


def test_an_amendments_preview_objects_to_a_mistyped_die(club):
    moles = club.muster("Moles", "orlock")
    battle, fallen = club.report(club.a, moles), moles.crew[2]
    player, url = browser(club.a.player), f"/battles/{battle.pk}/amend/"
    sent = button(player.get(url), "Send the correction").sends({})
    sent |= {f"q.out.{moles.key}": fallen, f"d.{moles.key}/injury.{fallen}/1": "9", "do": "preview"}
    assert "Type what the dice showed" in " ".join(read(player.post(url, sent)).objections)


def test_a_stage_is_not_offered_while_a_report_waits():
    club = CityClub(stages="arbitrator")
    club.order(club.a, "attack", block("b1"))
    for stage in ("spending", "movement"):
        turn_rulings.run_stage(club.arbitrator, 1, stage)
    battle = club.report_table(club.draw()[0])
    host, url = browser(club.host), f"/campaigns/{club.pk}/stage/"
    page = host.get(url).text
    assert ("A report must be settled first" in page, "Run income" in page) == (True, False)
    club.approve(battle)
    assert "Run income" in host.get(url).text
