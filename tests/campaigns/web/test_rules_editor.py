"""The editor's forms, sent as a browser with no scripts sends them.

EVERY_RECORD=1 opens and saves every record, and not just the fullest of each section.
"""

import json
import os

import pytest

from campaigns.queries import house_rules as queries
from campaigns.services import house_rules
from campaigns.web.editor.forms import has_pages
from rules.editing.shapes import sections
from tests.support.club import Club, browser
from tests.support.forms import Editor

pytestmark = pytest.mark.django_db


def editor(club, path):
    return Editor(browser(club.host), f"/campaigns/{club.pk}/rules/{path}")


def draft(club):
    return queries.draft(club.campaign)


@pytest.mark.parametrize(
    ("format", "only"),
    [
        ("turf-war", ""),
        ("dominion", "territories tables"),
        ("classic", ""),
        ("city-blocks", ""),
    ],
)
def test_saving_an_untouched_form_changes_nothing(format, only):
    club = Club(format=format, start=False)
    rules, paths = club.campaign.rules, ["rolls/events/"] * bool(club.campaign.rules.events)
    for slug, section in sections(type(rules)).items():
        if only and slug not in only.split():
            continue
        if not has_pages(section):
            paths.append(f"edit/{slug}/")
            continue
        assert "Open one" in editor(club, f"edit/{slug}/").page.text
        records = section.within(rules.model_dump(mode="json"))
        records.sort(key=lambda record: -len(json.dumps(record)))
        for record in records if os.environ.get("EVERY_RECORD") else records[:1]:
            paths.append(f"edit/{slug}/{record[section.shape.key]}/")
    for path in paths:
        editor(club, path).save()
        assert club.campaign.proposed_rules == {}, path


def test_a_new_gang_type_is_one_step_however_often_it_is_sent(club):
    for _ in range(2):
        editor(club, "new/houses/").save({"f.name": "Slave Ogryns", "beside.house": "goliath"})
    (change,) = queries.waiting(club.campaign)
    house_rules.enact(club.arbitrator, change.id)
    rules = club.campaign.rules
    own = rules.gang_list["slave-ogryns"]
    assert own.equipment == rules.gang_list["goliath"].equipment
    assert (own.leader, own.counts_as) == ("slave-ogryns-leader", ("slave-ogryns",))
    editor(club, "edit/fighter-types/slave-ogryns-leader/").save({"f.cost": "200"})
    house_rules.enact(club.arbitrator)
    assert club.approved(club.muster("Big Lads", "slave-ogryns", "leader")).rating == 200
    assert (
        club.campaign.rules.fighter_type["goliath-leader"] == rules.fighter_type["goliath-leader"]
    )
    assert "already there" in editor(club, "new/houses/").refused({"f.name": "orlock"})


def test_a_copied_item_goes_on_sale_in_the_same_form(club):
    typed = {"f.name": "Long Gun", "beside.price": "40", "beside.rarity": "9"}
    typed |= {f"beside.lists.{house}": "" for house in club.campaign.rules.house}
    editor(club, "new/items/?copy=autogun").save(typed | {"beside.lists.escher": "25"})
    rules = draft(club)
    assert rules.item["long-gun"].profiles == rules.item["autogun"].profiles
    posted, listed = rules.trading_post[-1], rules.gang_list["escher"].equipment[-1]
    assert (posted.item, posted.cost, posted.rarity) == ("long-gun", 40, 9)
    assert (listed.item, listed.cost, listed.section) == ("long-gun", 25, "Basic weapons")
    assert len(queries.waiting(club.campaign)) == 1
    editor(club, "edit/items/long-gun/").save({"beside.price": ""})
    assert draft(club).trading_post[-1].hidden


def test_rows_come_and_go_and_a_question_becomes_a_condition(club):
    form = editor(club, "new/scenarios/").send({"f.name": "Vault"}, add="f.questions")
    asked = {"f.questions.n1.label": "Was the vault opened?", "f.questions.n1.kind": "flag"}
    form.send(asked, add="f.rewards").send(add="f.rewards")
    assert "When yes to “Was the vault opened?”" in form.page.text
    key = "asked_was_the_vault_opened"
    form.send({"f.rewards.n2.why": "loot", "f.rewards.n2.when": key}, remove="f.rewards.n1")
    assert club.campaign.proposed_rules == {}
    form.save({"f.rewards.n2.amount": "…", "f.rewards.n2.amount.other": "4D6x5"})
    (reward,) = draft(club).scenario["vault"].rewards
    assert (reward.why, reward.when, reward.amount) == ("loot", key, "4D6x5")


@pytest.mark.parametrize(
    ("path", "typed", "complaint"),
    [
        ("rolls/events/", {"f.s0.roll": "12"}, "no row for a roll of 11, before"),
        ("rolls/events/", {"f.s0.roll": "11-12"}, "Hive Quake (11-12) and Rising Sump (12) both"),
        ("edit/careers-injuries/", {"f.s3.hidden": "on"}, "46, where you hid Humiliated"),
        ("edit/careers-favours/", {"f.s1.roll": "3-4"}, "roll of 5, after No Effect (3-4)"),
        ("edit/careers-favours/", {"f.s1.roll": "5-3"}, "No Effect, Roll: “5-3” is not a roll"),
        ("new/events/", {"f.name": "Fog", "f.roll": "17"}, "Fog: a D66 never gives 17"),
        ("new/counters/", {"f.name": ""}, "Name: This is needed"),
        ("new/houses/", {"f.name": "Orlock"}, "Orlock is already there"),
        ("new/counters/", {"f.name": "Credits"}, "Credits is already there"),
        ("new/counters/", {"f.name": "Wealth"}, "Choose another name"),
        ("new/counters/", {"f.name": "Debt", "f.start": "-5"}, "Debt: It cannot start at -5"),
        ("edit/counters/reputation/", {"f.floor": "2"}, "never falls below 2"),
        ("edit/items/autogun/", {"beside.price": "-1"}, "Trading Post: Enter 0 or more"),
        (
            "edit/fighter-types/orlock-juve/",
            {"f.cost": "ten"},
            "Fighters, Juve (Orlock), Cost: Enter a whole number",
        ),
        (
            "edit/scenarios/stand-off/",
            {"f.rewards.s0.amount": "…", "f.rewards.s0.amount.other": "lots"},
            "Stand-off, Rewards, most points, Amount: “lots” is not a dice roll",
        ),
    ],
)
def test_a_refusal_names_the_place_and_keeps_what_was_typed(club, path, typed, complaint):
    form = editor(club, path)
    assert complaint in form.refused(typed)
    assert {name: form.fields[name][0] for name in typed} == typed
    assert club.campaign.proposed_rules == {}


def test_an_injury_is_added_by_editing_the_table_whole(club):
    form = editor(club, "edit/careers-injuries/").send(add="f")
    typed = {"f.s1.roll": "12–25", "f.n12.roll": "26", "f.n12.name": "Shaken"}
    form.save(typed | {"f.n12.lowers": ["cl"]})
    assert draft(club).careers.injury["shaken"].lowers == ("cl",)
    assert len(queries.waiting(club.campaign)) == 1


def test_a_record_is_found_and_hidden(club):
    found = editor(club, "edit/items/?q=PLASMA+pistol").page.context["records"]
    assert "Plasma pistol" in [record["title"] for record in found]
    assert all("lasma" in record["title"] for record in found)
    browser(club.host).post(f"/campaigns/{club.pk}/rules/edit/items/autogun/", {"hide": "yes"})
    assert club.campaign.proposed_rules == {"items": [{"slug": "autogun", "hidden": True}]}


def test_it_says_saved_only_when_something_was(club):
    def told(path, typed=None):
        form = editor(club, path)
        form.save(typed)
        return form.client.get(form.page.url).text

    debt = {"f.name": "Debt", "f.start": "-5", "f.floor": ""}
    assert "Saved." in told("new/counters/", debt)
    assert "Nothing is changed." in told("edit/counters/credits/")
    house_rules.enact(club.arbitrator)
    assert club.approved(club.a)["debt"] == -5
    assert "already there" in editor(club, "new/counters/").refused(debt)
