"""A page offers only what will work, and says only what happens."""

from itertools import permutations

import pytest
from django.db import transaction

from battles.queries.challenges import open_challenges
from battles.services import preparing, reporting
from campaigns.queries import maps
from campaigns.services import adjustments, founding, members
from rules.errors import Invalid, Refusal
from tests.support.club import HOUSES, Club, browser, person

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("slug", ["dominion", "hive-empires", "nomads", "campaign-2026"])
def test_the_map_offers_just_the_challenges_that_work(slug):
    club = Club(format=slug)
    home, offers = f"/campaigns/{club.pk}/", 0
    places = [*club.places()[:2], *club.places(club.a)[:1], *club.places(club.b)[:2]]
    for gang in (club.a, club.c):
        client = browser(gang.player)
        for place in places:
            is_offered = "Challenge for it" in client.get(f"{home}map/?place={place.key}").text
            page = client.get(f"{home}challenges/new/?stake={place.key}")
            form = page.context["form"]
            assert f'value="{place.key}" selected' in page.text
            assert is_offered != bool(form.notice)
            sent = {"do": "send", "stake": place.key}
            sent |= {"opponent": form.opponent.key} if form.opponent else {}
            with transaction.atomic():
                client.post(f"{home}challenges/new/", sent)
                made = [each.stake for each in open_challenges(club.campaign).filter(table=None)]
                transaction.set_rollback(True)
            assert made == [place.key] * is_offered
            offers += is_offered
    assert offers or slug == "campaign-2026"


def test_the_challenge_form_lists_only_zones_linked_to_the_challengers_own():
    club = Club(format="hive-empires")
    for place in club.places(club.c):
        adjustments.move_territory(club.arbitrator, place, None, "Abandoned")
    links, left_out = maps.links(club.campaign), set()
    for gang, opponent in permutations((club.a, club.b)):
        url = f"/campaigns/{club.pk}/challenges/new/?opponent={opponent.key}"
        listed = {each.key for each in browser(gang.player).get(url).context["form"].stakes}
        mine, theirs = (
            {key for place in club.places(each) for key in links.get(place.key, ())}
            for each in (gang, opponent)
        )
        assert listed
        assert listed <= mine
        left_out |= (theirs - mine) & {place.key for place in club.places()}
    assert left_out


def test_an_arbitrator_cannot_send_a_challenge_for_a_gang_with_no_rival_left(club):
    club.challenge(club.a, club.b)
    club.challenge(club.a, club.c)
    url, host = f"/campaigns/{club.pk}/challenges/new/", browser(club.host)
    pages = [host.post(url, {"gang": gang.key}) for gang in (club.a, club.b)]
    assert ["Send the challenge" in page.text for page in pages] == [False, True]


def test_the_challenge_form_never_swaps_the_opponent(club):
    club.challenge(club.a, club.b)
    url, mine = f"/campaigns/{club.pk}/challenges/new/", browser(club.a.player)
    assert [each.gang for each in mine.get(url).context["form"].rivals] == [club.c]
    page = mine.post(url, {"do": "send", "opponent": club.b.key})
    assert "have a battle to fight first" in page.text
    assert club.campaign.challenges.count() == 1


def test_a_forfeit_is_not_offered_while_a_report_stands_in_its_way(club):
    club.report(club.a, club.b)
    challenge = club.challenge(club.a, club.b, scenario="ambush")
    page = browser(club.b.player).get(challenge.get_absolute_url()).text
    assert "A report must be settled first" in page
    assert "/forfeit/" not in page


def test_a_wiped_out_gang_is_nobodys_opponent():
    club = Club(format="last-gang-standing")
    club.play(club.a, club.b, answers={f"wiped.{club.b.key}": 1})
    home, mine = f"/campaigns/{club.pk}/", browser(club.a.player)
    for page in ("report/", "prepare/", "challenges/new/"):
        text = mine.get(home + page).text
        assert (f'value="{club.c.key}"' in text, f'value="{club.b.key}"' in text) == (True, False)
    with pytest.raises(Invalid, match="wiped out"):
        preparing.begin(club.arbitrator, list(club.campaign.gangs.all()))
    theirs = browser(club.b.player).get(home).text
    assert not any(home + page in theirs for page in ("report/", "prepare/", "challenges/new/"))


@pytest.mark.parametrize(("slug", "is_asked"), [("tournament", False), ("turf-war", True)])
def test_earnings_are_asked_for_only_where_there_are_any(slug, is_asked):
    club = Club(format=slug)
    battle, mine = club.report(club.a, club.b), browser(club.a.player)
    for _ in ("waiting", "approved"):
        for url in (f"/campaigns/{club.pk}/", battle.get_absolute_url()):
            assert ("earnings" in mine.get(url).text) == is_asked
        club.approve(battle)


def test_the_sequel_page_names_those_whom_no_email_reaches(club, settings):
    settings.MAIL_IS_SENT = True
    club.finish()
    host, url = browser(club.host), f"/campaigns/{club.pk}/sequel/"
    assert "Each member is told by email" in host.get(url).text
    members.subscribe(club.viewer(club.b).member, False)
    assert "No email about it will reach Bone Dogs player," in host.get(url).text


def test_a_void_names_the_later_battle_that_goes_with_it():
    club = Club(format="dominion")
    place = club.places()[0].key
    first = club.play(club.a, club.b, stake=place)
    for _ in range(len(club.campaign.schedule) // 2 + 1):
        club.next_cycle()
    second = club.play(club.c, club.a, stake=place)
    page = browser(club.host).get(f"/log/{first.batch_id}/undo/")
    assert f"This also voids a battle: {second}" in page.text
    assert "Later battles stay" not in page.text
    assert club.places(club.c)[-1].name in page.context["plan"].reasons[second.batch]


def test_an_order_that_changes_only_another_gang_says_so(club):
    captor, moles = club.muster("Cats", "escher"), club.muster("Moles", "orlock")
    victim = moles.crew[2]
    club.order(moles, "correct", victim, by=club.host, state=f"captor:{captor.key}", reason="x")
    mine, url = browser(captor.player), f"/gangs/{captor.pk}/orders/offer/?subject={victim}"
    form = {f"own.{captor.key}.credits": "40"}
    assert "for 40 credits" in mine.post(url, form).text
    page = mine.post(url, form | {"do": "send"}, follow=True)
    assert "Moles: An offer" in page.text
    assert "Nothing changed" not in page.text


def test_a_full_campaign_offers_no_founding_and_no_return():
    club = Club(format="cod-tug-of-war", houses=HOUSES[:2], start=False)
    founding.retire_gang(club.arbitrator, club.b, True)
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    pages = f"{home}members/", f"{home}dashboard/", f"/gangs/{club.b.pk}/edit/"
    offers = "Found your own gang", "Add a gang", "Bring the gang back", "Found your gang"

    def offered():
        text = (
            "".join(host.get(page).text for page in pages) + browser(club.b.player).get(home).text
        )
        return [each in text for each in offers]

    assert offered() == [True] * 4
    club.join("Late Lads", club.a.house)
    assert offered() == [False] * 4
    assert "is for 2 gangs" in host.get(f"{home}found/", follow=True).text


def test_deleting_and_handing_over_are_offered_only_where_they_work(club):
    host = browser(club.host)
    assert "Delete the campaign" not in host.get(f"/campaigns/{club.pk}/settings/").text
    takers = host.get(f"/gangs/{club.a.pk}/edit/").context["members"]
    assert {member.user for member in takers} == {club.host, club.a.player}


def test_the_sequel_and_reopening_are_each_offered_only_in_their_time():
    club = Club(cycles=1)
    battle = club.report(club.a, club.b)
    club.finish()
    host, home = browser(club.host), f"/campaigns/{club.pk}/"
    assert not any(f"{home}sequel/" in host.get(home + page).text for page in ("", "dashboard/"))
    club.approve(battle)
    assert f"{home}sequel/" in host.get(f"{home}dashboard/").text
    assert f"{home}reopen/" in host.get(f"{home}settings/").text
    host.post(f"{home}sequel/", {"name": "Again"})
    assert f"{home}reopen/" not in host.get(f"{home}settings/").text


@pytest.mark.parametrize("page", ["", "battles/"])
def test_only_those_with_a_gang_to_report_for_are_offered_the_form(club, page):
    watcher, home = person(), f"/campaigns/{club.pk}/"
    members.join(watcher, club.campaign.invite_code)
    founding.retire_gang(club.viewer(club.c), club.c, True)
    people = (club.host, club.a.player, club.c.player, watcher)
    offered = [f'href="{home}report/"' in browser(each).get(home + page).text for each in people]
    assert offered == [True, True, False, False]


def test_a_face_down_stake_is_turned_over_before_approval_is_offered():
    club = Club(format="into-the-unknown")
    battle = club.report(club.a, club.b, stake=club.places()[0].key)
    host, url = browser(club.host), battle.get_absolute_url()
    assert "Turn the stake face up" in host.get(url).text
    assert browser(club.a.player).post(f"{url}approve/", {"reveal": ""}).status_code == 403
    page = host.post(f"{url}approve/", {"reveal": ""}, follow=True)
    assert "Turn the stake face up" not in page.text
    assert club.fresh(battle).stage == "pending"
    host.post(f"{url}approve/", {"digest": page.context["review"].pending.digest})
    assert club.fresh(battle).stage == "approved"


def test_a_battles_answers_are_listed_as_they_were_asked(club):
    ours = club.muster("Ours", "orlock")
    answers = {f"kills.{ours.key}": ours.crew[0]}
    battle, mine = club.report(ours, club.b, answers=answers), browser(ours.player)
    page = mine.get(battle.get_absolute_url()).text
    name = club.card(ours, ours.crew[0]).name
    told = (f"{name} of Ours took out 1 enemy.", "What follows")
    casualties, books = map(page.index, told)
    assert casualties < books
    assert "how many" not in page


def test_a_report_whose_answers_are_stored_in_another_order_is_unchanged(club):
    ours = club.muster("Ours", "orlock")
    battle = club.report(ours, club.b)
    step = battle.steps.get()
    battle.steps.update(result=[*step.result[:3], *reversed(step.result[3:])])
    assert battle.steps.get().result != step.result
    reporting.amend_report(club.viewer(ours), battle, club.report_input(ours, club.b))
    assert club.fresh(battle).version == 1


def test_the_button_to_the_post_battle_page_names_it(club):
    ours = club.muster("Ours", "orlock")
    club.play(ours, club.b)
    page = browser(ours.player).get(f"/campaigns/{club.pk}/").text
    assert "things to do (post-battle actions" in page
    assert "See its next steps" in page


def test_an_arbitrator_who_steps_down_is_spoken_to(club):
    member = club.arbitrator.member
    client = browser(member.user)
    assert "Step down" in client.get(f"/campaigns/{club.pk}/members/").text
    page = client.post(f"/members/{member.pk}/", {"do": "player"}).text
    assert "Step down as arbitrator?" in page
    assert "You can then no longer approve" in page


def test_a_stake_that_another_opponent_rules_out_stays_chosen_and_the_preview_objects(db):
    club = Club(format="dominion")
    stake = club.places()[0].key
    club.challenge(club.a, club.b, stake)
    sent = {"foes": club.c.key, "scenario": "stand-off", "stake": stake}
    page = browser(club.a.player).post(f"/campaigns/{club.pk}/report/", sent)
    assert f'<option value="{stake}" selected>' in page.text
    with pytest.raises(Refusal) as refused:
        club.report(club.a, club.c, stake=stake)
    assert page.context["form"].errors == [refused.value.message]
