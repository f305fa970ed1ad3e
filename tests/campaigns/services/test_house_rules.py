"""House rules, from the draft to the table."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from battles.simulator.season import Season
from campaigns.models import Campaign
from campaigns.queries import house_rules as queries
from campaigns.services import adjustments, events, house_rules, sequels, setup
from gangs.replay import discrepancies
from rules.errors import Conflict, Invalid
from rules.games import catalogue
from tests.support.club import Club, api, browser
from tests.support.forms import agree
from tests.support.paths import ROOT

pytestmark = pytest.mark.django_db

PACK = (ROOT / "tests/support/club_rules.toml").read_bytes()
MEAT = {"counters": [{"slug": "meat", "name": "Meat", "start": 3}]}
CHEAP = {"trading_post": [{"item": "boltgun", "cost": 5}]}


def enact(club, layer=None):
    if layer:
        house_rules.propose(club.arbitrator, layer)
    else:
        house_rules.propose_pack(club.arbitrator, PACK)
    house_rules.enact(club.arbitrator)


def page(club, user, path="rules/"):
    return browser(user).get(f"/campaigns/{club.pk}/{path}").text


def price(rules, item):
    return next(offer.cost for offer in rules.trading_post if offer.item == item)


def test_a_change_waits_unseen_and_is_then_logged_and_shown(club):
    before = price(club.campaign.rules, "boltgun")
    house_rules.propose(club.arbitrator, CHEAP)
    assert price(club.campaign.rules, "boltgun") == before
    assert f"Price: {before} → 5" in page(club, club.host)
    assert "Boltgun" not in page(club, club.a.player)
    for _ in range(2):
        house_rules.enact(club.arbitrator)
    assert f"Price: {before} → 5" in page(club, club.a.player)
    logged = club.campaign.batches.get(title__startswith="The house rules changed")
    assert logged.reason == f"Changed: Boltgun (Price: {before} → 5)."
    assert club.campaign.proposed_rules == {}


def test_changes_are_taken_singly_with_all_that_they_need(club):
    reward = {"why": "fed", "counter": "meat"}
    feast = {"events": [{"slug": "feast", "name": "Feast", "rewards": [reward]}]}
    swap = {"events": [{"slug": "ash-storm", "roll": "12"}, {"slug": "rising-sump", "roll": "13"}]}
    for layer in (MEAT | feast, CHEAP, swap):
        house_rules.propose(club.arbitrator, layer)
    waiting = queries.waiting(club.campaign)
    titles = [[entry.title for entry in change.entries] for change in waiting]
    assert titles == [["Boltgun"], ["Rising Sump", "Ash Storm"], ["Feast", "Meat"]]
    house_rules.enact(club.arbitrator, waiting[2].id)
    house_rules.discard(club.arbitrator, waiting[1].id)
    with pytest.raises(Conflict, match="not as you saw them"):
        house_rules.enact(club.arbitrator, queries.digest(waiting))
    assert "feast" in club.campaign.rules.event
    assert club.campaign.proposed_rules == CHEAP


def test_going_back_to_the_book_restores_what_changed_and_hides_what_was_added(club):
    enact(club, MEAT | CHEAP)
    for change in queries.in_force(club.campaign):
        house_rules.propose_base_rules(club.arbitrator, change.id)
    house_rules.enact(club.arbitrator)
    assert club.campaign.rules.trading_post == club.campaign.base_rules.trading_post
    assert club.campaign.rules.counter["meat"].hidden
    assert "played by the book" in page(club, club.a.player)
    assert "Meat" in browser(club.a.player).get(club.a.get_absolute_url()).text


def test_a_counter_reaches_every_gang_and_is_paid_by_rewards_and_territories(club):
    enact(club)
    late = club.join("Late Comers", "grinders")
    assert [club.approved(gang)["meat"] for gang in (club.a, late)] == [3, 3]
    club.adjust(club.a, meat=10)
    adjustments.grant_territory(club.arbitrator, club.a, "abattoir", "A gift")
    club.next_cycle()
    events.choose_event(club.arbitrator, "famine")
    club.play(club.a, late, scenario="meat-run", answers={f"crates.{late.key}": 5})
    assert club.approved(club.a)["meat"] == 13 + 4 + 2 - 1
    assert club.approved(late)["meat"] == 3 + 5 - 1


def test_a_boon_pays_a_counter():
    club = Club(format="dominion")
    enact(
        club,
        MEAT
        | {
            "territories": [
                {
                    "slug": "pens",
                    "name": "Pens",
                    "boons": [{"kind": "supply", "counter": "meat", "amount": 4}],
                }
            ]
        },
    )
    adjustments.grant_territory(club.arbitrator, club.a, "pens", "A gift")
    stake = next(place for place in club.places() if place.slug != "pens")
    club.play(club.a, club.b, "loss", stake=stake.key)
    assert club.approved(club.a)["meat"] == 7


def test_a_pending_report_keeps_its_rules_and_copes_with_what_came_since(club):
    club.next_cycle()
    gang = club.muster("Deep Moles", "orlock")
    battle = club.report(gang, club.b, bottled=True)
    _, resolution = club.order(gang, "rename", gang.crew[0], name="Dig")
    assert resolution.problems == []
    enact(club)
    adjustments.grant_territory(club.arbitrator, gang, "abattoir", "A gift")
    club.approve(battle)
    state = club.approved(gang)
    # The Abattoir pays no Meat, of which the report's rules know nothing.
    assert (state["reputation"], state["meat"]) == (1 + 2 + 1, 3)
    assert club.card(gang, gang.crew[0]).name == "Dig"


def test_what_is_hidden_is_offered_nowhere_and_kept_by_its_owner(club):
    gang = club.muster("Deep Moles", "orlock", "leader")
    club.order(gang, "buy", gang.crew[0], item="autogun")
    agreed = club.challenge(club.a, club.b, scenario="ambush")
    enact(club)
    card = club.card(gang, gang.crew[0])
    assert [gear.name for gear in card.gear] == ["Mesh armour", "Autogun"]
    assert [(s.short, s.value) for s in card.stats][-1] == ("Dr", "2")
    assert "Int" not in [stat.short for stat in card.stats]
    shelves = club.campaign.game_format.rosters.wares(club.look(gang), gang.key, gang.crew[0])
    assert "Autogun" not in [ware.label for shelf in shelves.values() for ware in shelf]
    for path, name in [
        ("found/", "Cawdor"),
        ("report/", "Stand-off"),
        ("challenges/new/", "Stand-off"),
        ("dashboard/", "Ash Storm"),
    ]:
        assert name not in page(club, club.host, path)
    assert "Mine Workings" not in browser(club.host).get(f"/gangs/{gang.pk}/adjust/").text
    founded = api(club.host).post(
        f"/api/v1/campaigns/{club.pk}/gangs/", {"name": "X", "house": "cawdor"}
    )
    assert founded.status_code == 400
    for refused in (
        lambda: club.report(club.a, club.c),
        lambda: events.choose_event(club.arbitrator, 13),
    ):
        with pytest.raises(Invalid):
            refused()
    assert club.play(club.a, club.b, scenario=agreed.scenario).stage == "approved"


def test_an_event_with_no_roll_is_chosen_by_name(club):
    enact(club)
    host = browser(club.host)
    agree(host, host.post(f"/campaigns/{club.pk}/events/", {"event": "rising-sump"}))
    state = api(club.host).get(f"/api/v1/campaigns/{club.pk}/").json()
    assert [(event["roll"], event["name"]) for event in state["events"]] == [(None, "Rising Sump")]


def newer_book(monkeypatch, change):
    data = catalogue.rules_for(catalogue.FORMATS["turf-war"]).model_dump(mode="json")
    change(data)
    monkeypatch.setattr(catalogue, "rules_for", lambda game_format: catalogue.parse(data))


def test_an_upgrade_keeps_house_rules_and_whatever_the_book_has_dropped(club, monkeypatch):
    enact(club, MEAT | CHEAP)
    assert not setup.rules_are_outdated(club.campaign)

    def change(data):
        data["budget"] = 1100
        data["scenarios"] = [each for each in data["scenarios"] if each["slug"] != "looters"]

    newer_book(monkeypatch, change)
    setup.upgrade_rules(club.arbitrator)
    rules = club.campaign.rules
    assert (rules.budget, price(rules, "boltgun")) == (1100, 5)
    assert (rules.counter["meat"].hidden, rules.scenario["looters"].hidden) == (False, True)
    assert club.approved(club.a)["meat"] == 3
    assert not setup.rules_are_outdated(club.campaign)


def test_an_upgrade_that_does_not_fit_says_why(club, monkeypatch):
    enact(club)

    def swap(data):
        data["events"][1]["roll"], data["events"][3]["roll"] = "14", "12"

    newer_book(monkeypatch, swap)
    before = club.campaign.snapshot_id
    with pytest.raises(Conflict, match=r"Worker Uprising \(12\) and Famine \(12\) both cover"):
        setup.upgrade_rules(club.arbitrator)
    assert club.campaign.snapshot_id == before


def test_options_sequels_and_copies_keep_the_house_rules():
    club = Club(zones=["Irontree", "Sump"], cycles=1, cycle_days=3)
    enact(club, MEAT)
    setup.change_settings(club.arbitrator, {"across_zones": "full"})
    assert "Counts in full" in page(club, club.a.player)
    for _ in range(2):
        browser(club.host).post(f"/campaigns/{club.pk}/copy/", {"name": "Again", "token": "t"})
    copy = Campaign.objects.get(name="Again")
    assert (copy.members.count(), copy.gangs.count(), copy.cycle_days) == (1, 0, 3)
    assert [zone.name for zone in copy.zones.all()] == ["Irontree", "Sump"]
    club.finish()
    for other in (copy, sequels.open_sequel(club.arbitrator, "Next")):
        assert other.rules.options.across_zones == "full"
        assert [c.entries[0].title for c in queries.in_force(other)] == ["Meat"]


def test_a_pack_goes_from_one_campaign_to_another(club):
    enact(club)
    file, other = page(club, club.a.player, "rules/pack.toml").encode(), Club()
    upload = {"file": SimpleUploadedFile("rules.toml", file)}
    browser(other.host).post(f"/campaigns/{other.pk}/rules/upload/", upload)
    assert other.campaign.snapshot_id == other.campaign.book_id
    house_rules.enact(other.arbitrator)
    assert other.campaign.snapshot_id == club.campaign.snapshot_id


def test_the_api_proposes_enacts_and_reads(club):
    host, at = api(club.host), f"/api/v1/campaigns/{club.pk}/rules/"
    broken = host.post(f"{at}propose/", {"pack": PACK.decode().replace('"21-26"', '"22-26"')})
    assert broken.status_code == 400
    assert "no row for a roll of 21, after Out Cold (12-16)" in broken.text
    assert club.campaign.proposed_rules == {}
    waiting = host.post(f"{at}propose/", {"pack": PACK.decode()}).json()
    assert host.post(f"{at}enact/", {"change": "stale"}).status_code == 409
    assert host.post(f"{at}enact/", {"change": waiting["digest"]}).json()["changes"] == []
    assert 'slug = "meat-run"' in api(club.a.player).get(at).json()["pack"]


def test_a_counter_of_the_standings_stays_on_show(club):
    with pytest.raises(Invalid, match="Reputation is in the standings"):
        house_rules.propose(club.arbitrator, {"counters": [{"slug": "reputation", "hidden": True}]})


def test_a_draft_that_no_longer_fits_can_be_discarded(club):
    Campaign.objects.update(proposed_rules={"items": [{"slug": "gone", "hidden": True}]})
    assert "no longer fit" in page(club, club.host)
    host = browser(club.host)
    agree(host, host.post(f"/campaigns/{club.pk}/rules/decide/", {"discard": ""}))
    assert club.campaign.proposed_rules == {}


@pytest.mark.parametrize("format", ["turf-war", "dominion"])
def test_bots_play_a_campaign_with_the_whole_pack(format, monkeypatch):
    found = Season._found

    def with_house_rules(season, count):
        house_rules.propose_pack(season.viewer, PACK)
        others = ("goliath", "orlock", "van-saar", "chaos-cult", "genestealer-cult")
        hidden = [{"slug": slug, "hidden": True} for slug in others]
        house_rules.propose(season.viewer, {"houses": hidden})
        house_rules.enact(season.viewer)
        season.viewer.campaign.refresh_from_db()
        found(season, count)

    monkeypatch.setattr(Season, "_found", with_house_rules)
    campaign = Season(1, lambda line: None).play(format, 3, 2, None)
    assert campaign.status == "finished"
    assert {gang.house for gang in campaign.gangs.all()} == {"escher", "venators", "grinders"}
    assert campaign.battles.filter(stage="approved").exists()
    assert list(discrepancies(campaign.pk)) == []
