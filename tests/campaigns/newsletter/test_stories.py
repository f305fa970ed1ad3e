"""Each kind of story, traced to the ledger entries behind it."""

import re
from string import Formatter

import pytest

from battles.queries.preview import ReportInput, SideInput
from battles.services import reporting, voiding
from battles.simulator.season import Season
from campaigns import teams
from campaigns.captives import captivities
from campaigns.newsletter import issues, stories
from campaigns.newsletter.pieces import VOICES
from campaigns.newsletter.wording import MEMORY, PARTS, REMARK, RESULT, StoryWriter, templates
from campaigns.services import adjustments
from campaigns.services.offers import posting
from tests.support.club import Club
from tests.support.dice import rolling
from tests.support.newsletter import draft, pieces, send

DEATH, OUT_COLD, NO_CAPTURE, CAPTURE = (6, 6), (1, 2), (1, 1), (6, 6)


def found(club, kind):
    return [story for story in stories.find(draft(club).chronicle) if story.kind == kind]


def trace(club, kind, battles, /, **words):
    """There is one such story. It rests on just these battles, and every template fits it."""
    (story,) = found(club, kind)
    ledger = list(club.campaign.batches.order_by("pk"))
    assert [ledger[entry - 1] for entry in story.facts] == [battle.batch for battle in battles]
    assert {name: story.words[name] for name in words} == words
    writer = StoryWriter([], "")
    written = [writer.write(story) for _ in range(MEMORY + 1)]
    assert len({piece.title for piece in written}) == MEMORY + 1
    for gang in story.approved.sides if story.approved else ():
        assert all(gang.name in piece.text for piece in written)


def felling(club, winner, loser, victims, *faces):
    out = [loser.crew[n] for n in victims]
    answers = {f"out.{loser.key}": out} | {f"by.{each}": winner.crew[0] for each in out}
    with rolling(*faces):
        return club.play(winner, loser, scenario="ambush", answers=answers)


def test_plain_results(club):
    trace(club, "victory", [club.play(club.a, club.b)], winner=club.a, loser=club.b)
    trace(club, "rout", [club.play(club.b, club.c, bottled=True)], winner=club.b, loser=club.c)
    trace(club, "draw", [club.play(club.a, club.c, "draw")], one=club.a, other=club.c)
    sides = [SideInput(club.a, "win"), SideInput(club.b, "loss"), SideInput(club.c, "loss")]
    brawl = club.approve(
        reporting.submit_report(club.viewer(club.a), ReportInput("stand-off", sides))
    )
    trace(club, "brawl", [brawl], count=3, result="Ash Rats beat Bone Dogs and Cold Eels")


def test_an_upset_goes_by_the_ratings_before_the_battle(club):
    club.adjust(club.b, rating=300)
    club.adjust(club.c, rating=50)
    battle = club.play(club.a, club.b)
    club.play(club.b, club.c)
    club.play(club.a, club.c)
    club.adjust(club.a, rating=900)
    trace(club, "upset", [battle], winner=club.a, loser=club.b, low=900, high=1200, gap=300)


def test_a_streak_and_its_end(club):
    wins = [club.play(club.a, foe) for foe in (club.b, club.c)]
    assert found(club, "streak") == []
    wins.append(club.play(club.a, club.b))
    trace(club, "streak", wins, gang=club.a, count=3)
    send(club)
    assert found(club, "streak") == []
    defeat = club.play(club.b, club.a)
    trace(club, "streak-ended", [*wins, defeat], gang=club.a, foe="Bone Dogs", count=3)
    trace(club, "drought-ended", [wins[0], wins[2], defeat], gang=club.b, count=2)
    trace(club, "revenge", [wins[2], defeat], winner=club.b, loser=club.a)


def stories_in(content):
    return {key.partition(":")[0]: p for key, p in pieces(content).items() if p["wording"]}


def test_the_end_of_a_run_outranks_any_upset_and_is_told_after_a_draw_too(club):
    for _ in range(3):
        club.play(club.a, club.b)
        club.play(club.c, club.b)
    club.adjust(club.a, rating=5000)
    send(club)
    club.play(club.b, club.a)
    club.play(club.b, club.c, "draw")
    told = stories_in(send(club))
    assert ("streak-ended" in told, "upset" in told) == (True, False)
    assert re.search("run of three wins for Cold Eels|Cold Eels, after three", told["draw"]["text"])


def test_a_story_of_any_kind_says_that_a_territory_changed_hands(db):
    club = Club(format="dominion")
    place = club.places()[0]
    club.play(club.a, club.b, stake=place.key)
    while club.campaign.phase.slug != "takeover":
        club.next_cycle()
    send(club)
    club.play(club.b, club.a, stake=place.key)
    assert stories_in(send(club))["revenge"]["text"].count(place.name) == 1
    club.play(club.c, club.b, stake=place.key)
    assert stories_in(send(club))["contested"]["text"].count(place.name) == 1


def test_a_bounty_names_a_fighter_who_is_on_no_roster(club):
    key = posting.post_bounty(club.arbitrator, club.b, {"credits": 50}, "Mad Meg")
    battle = club.play(club.a, club.b, answers={f"claim.{key}": club.a.key})
    trace(club, "bounty", [battle], mark="Mad Meg of Bone Dogs")


def test_an_award_leads_until_a_battle_comes_and_stays_if_it_was_edited(club):
    key = posting.give_award(club.arbitrator, club.b, "Best painted")
    assert draft(club).pieces[0].key == f"award:{key}"
    issues.edit_piece(club.arbitrator, f"award:{key}", "Lovely", "Very")
    club.play(club.a, club.b)
    assert list(stories_in(draft(club).content)) == ["front-runner", "victory", "award"]


def test_gangs_that_share_second_place_are_all_named(club):
    club.adjust(club.a, reputation=9)
    club.play(club.b, club.c, "draw")
    for foe in (club.b, club.c):
        club.play(club.a, foe, "draw")
    (story,) = found(club, "front-runner")
    assert story.words["second"] == "Bone Dogs and Cold Eels"


def test_campaigns_begin_with_different_words():
    story = stories.Story("quiet", "week", 1, [], [])
    assert len({StoryWriter([], seed).write(story).title for seed in "ABCDEF"}) > 2


def test_the_yearbook_echoes_no_headline_that_it_lists(club):
    club.play(club.a, club.b, "draw")
    first = send(club)["pieces"][0]
    for _ in range(MEMORY):
        send(club)
    club.play(club.a, club.b, "draw")
    club.finish()
    assert not set(first["wording"]) & set(stories_in(send(club))["draw"]["wording"])


def test_a_draw_between_two_meetings_leaves_nothing_to_avenge(club):
    club.play(club.a, club.b)
    club.play(club.a, club.b, "draw")
    club.play(club.b, club.a)
    assert found(club, "revenge") == []


def test_a_bounty_claimed_from_an_ally(club):
    teams.set_team(club.arbitrator, "Pact", [club.a.pk, club.b.pk])
    key = posting.post_bounty(club.arbitrator, club.b, {"credits": 50})
    battle = club.play(club.a, club.b, answers={f"claim.{key}": club.a.key})
    trace(club, "bounty", [battle], gang=club.a, mark=club.b, reward="50 credits")
    club.play(club.a, club.c)
    trace(club, "allies", [battle], winner=club.a, loser=club.b)


def test_a_nemesis(club):
    trace(club, "nemesis", [club.play(club.a, club.b) for _ in range(3)], winner=club.a, count=3)


def test_voided_and_waiting_battles_make_no_story(club):
    club.play(club.a, club.b)
    club.play(club.a, club.c)
    voiding.void_battle(club.arbitrator, club.play(club.a, club.b), "Void")
    club.report(club.b, club.a)
    kinds = [story.kind for story in stories.find(draft(club).chronicle)]
    assert kinds == ["front-runner", "victory", "victory"]


def test_a_new_top_dog(club):
    trace(club, "front-runner", [club.play(club.a, club.b)], gang=club.a)
    send(club)
    club.adjust(club.c, reputation=20)
    assert found(club, "top-dog") == []
    trace(club, "top-dog", [club.play(club.c, club.b)], gang=club.c, foe=club.a)
    send(club)
    club.play(club.c, club.b)
    assert found(club, "top-dog") + found(club, "front-runner") == []


def test_a_territory_that_keeps_changing_hands(db):
    club = Club(format="dominion")
    place = club.places()[0]
    claim = club.play(club.a, club.b, stake=place.key)
    trace(club, "claimed", [claim], gang=club.a, place=place.name)
    while club.campaign.phase.slug != "takeover":
        club.next_cycle()
    first = club.play(club.b, club.a, stake=place.key)
    trace(club, "seized", [first], gang=club.b, foe=club.a)
    send(club)
    second = club.play(club.c, club.b, stake=place.key)
    trace(club, "contested", [first, second], gang=club.c, foe=club.b, count=2)
    send(club)
    adjustments.move_territory(club.arbitrator, place, club.a, "A ruling")
    assert stories.find(draft(club).chronicle) == []


def test_only_a_leaders_death_is_a_story_and_it_leads(club):
    moles, brutes = club.muster("Deep Moles", "orlock"), club.muster("Vat Brutes", "goliath")
    name = club.card(brutes, brutes.crew[0]).name
    battle = felling(club, moles, brutes, [0, 2], *DEATH, *DEATH, *NO_CAPTURE)
    trace(club, "leader-dead", [battle], fighter=name, gang=brutes, battles="1 battle")
    paper = list(pieces(draft(club).content))
    assert paper[0] == f"leader-dead:{brutes.crew[0]}"
    assert {f"death:{brutes.crew[n]}" for n in (0, 2)} < set(paper)
    voiding.void_battle(club.arbitrator, battle, "Void")
    assert list(pieces(draft(club).content)) == ["quiet:week", "board:"]


def test_a_capture_and_a_rescue(club):
    moles, brutes = club.muster("Deep Moles", "orlock"), club.muster("Vat Brutes", "goliath")
    who = {"fighter": club.card(brutes, brutes.crew[2]).name, "gang": brutes, "foe": moles}
    trace(club, "capture", [felling(club, moles, brutes, [2], *OUT_COLD, *CAPTURE)], **who)
    (held,) = pieces(draft(club).content)["captives"]["lines"]
    assert held["title"] == f"{who['fighter']}, of Vat Brutes"
    assert held["text"].startswith("Held by Deep Moles since")
    assert found(club, "rescue") == []
    trace(club, "rescue", [club.play(brutes, moles, scenario="rescue-mission")], **who)
    assert fates(send(club)) == [(held["title"], "Was held by Deep Moles. Rescued.")]
    assert fates(send(club)) == []


def fates(content):
    lines = pieces(content).get("fates", {"lines": []})["lines"]
    return [(line["title"], line["text"]) for line in lines]


def test_a_captive_who_is_sold_is_not_forgotten(club):
    moles, brutes = club.muster("Deep Moles", "orlock"), club.muster("Vat Brutes", "goliath")
    name = club.card(brutes, brutes.crew[2]).name
    felling(club, moles, brutes, [2], *OUT_COLD, *CAPTURE)
    club.play(moles, brutes, scenario="rescue-mission")
    club.order(moles, "sell-captives")
    assert fates(send(club)) == [(f"{name}, of Vat Brutes", "Sold to the Guilders by Deep Moles.")]


def test_the_fate_of_a_captive_who_is_on_no_roster_here(db):
    club = Club(format="dominion-2023")
    club.play(club.a, club.b, scenario="the-trap", answers={f"captured.{club.b.key}": 2})
    first, _ = captivities(club.arbitrator)
    club.order(club.b, "end-captivity", first.captive.key, ending="rescued")
    fate = "Was held by Ash Rats. They were rescued."
    assert fates(send(club)) == [("A fighter, of Bone Dogs", fate)]


def test_takedowns_by_a_fighter_and_by_a_summary_gang(club):
    moles, brutes = club.muster("Deep Moles", "orlock"), club.muster("Vat Brutes", "goliath")
    battle = felling(club, moles, brutes, [2, 3, 4], *OUT_COLD * 3, *NO_CAPTURE)
    trace(club, "spree", [battle], fighter=club.card(moles, moles.crew[0]).name, count=3)
    battle = club.play(club.a, club.b, "loss", aftermath={"takedowns": 6})
    trace(club, "bloodbath", [battle], gang=club.a, count=6)


def test_a_battle_makes_one_story_and_the_best_leads(club):
    club.adjust(club.b, rating=600)
    club.play(club.a, club.b, aftermath={"takedowns": 6})
    told = [piece.key.partition(":")[0] for piece in draft(club).pieces if piece.wording]
    assert told == ["upset", "front-runner"]
    assert draft(club).content == draft(club).content


def test_quiet_weeks_never_repeat_a_headline(club):
    assert len({send(club)["headline"] for _ in range(MEMORY + 1)}) == MEMORY + 1


@pytest.mark.parametrize("kind", [kind for kind in templates() if kind not in (RESULT, REMARK)])
def test_every_kind_has_enough_headlines_and_its_asides_name_nobody(kind):
    headlines, reports, asides = (templates()[kind][part] for part in PARTS)
    assert (len(set(headlines)) > MEMORY, len(reports) > 1) == (True, True)
    assert not any(name for aside in asides for _, name, _, _ in Formatter().parse(aside))


def test_six_simulated_weeks_give_six_lead_headlines(db):
    campaign = Season(3, lambda line: None).play("turf-war", 3, 6, None)
    headlines = [issue.content["headline"] for issue in campaign.issues.all()]
    assert len(headlines) == len(set(headlines)) == 6
    printed = [piece for issue in campaign.issues.all() for piece in issue.content["pieces"]]
    asides = [name for piece in printed for name in piece["wording"] if ".asides." in name]
    assert len(asides) == len(set(asides)) > 6
    writings = [piece["text"] for piece in printed if piece["section"] == VOICES]
    assert len(writings) == len(set(writings)) > 1
