"""A club makes the game its own, and then plays it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import check_page, pick, tap

pytestmark = pytest.mark.browser

SAVE = "Save, and see the change"


def add(page, section, what, name):
    page.get_by_role("navigation", name="Add, change or hide").get_by_text(section).click()
    tap(page, f"Add {what}")
    page.get_by_label("Name", exact=True).fill(name)


def add_reward(page, reason, when, amount, counter):
    tap(page, "Add a reward")
    row = page.get_by_role("group", name="Reward", exact=True)
    row.get_by_label("Reason").fill(reason)
    for label, choice in (("When", when), ("Amount", amount), ("Of", counter)):
        row.get_by_label(label, exact=True).select_option(label=choice)


def test_a_new_gang_type_fights_a_new_scenario_under_a_new_event(club_on_the_web, signed_in):
    club = club_on_the_web
    host = signed_in(club.host, viewport={"width": 360, "height": 740})
    host.goto(f"/campaigns/{club.pk}/dashboard/")
    tap(host, "House rules")
    add(host, "Gang types", "a gang type", "Corpse Grinders")
    host.get_by_label("Copy the fighters").select_option(label="Goliath")
    tap(host, SAVE)
    add(host, "Counters", "a counter", "Meat")
    host.get_by_label("Starts at").fill("2")
    tap(host, SAVE)
    add(host, "Scenarios and rewards", "a scenario", "Meat Run")
    add_reward(host, "the haul", "When the gang won", "5", "Meat")
    add_reward(host, "ran off", "When it bottled out", "10", "Credits")
    check_page(host)
    tap(host, SAVE)
    add(host, "Events", "an event", "Lean Times")
    add_reward(host, "rations", "Always", "1", "Meat")
    host.get_by_label("The gang", exact=True).select_option(label="Loses")
    host.get_by_label("Roll", exact=True).first.fill("12")
    tap(host, SAVE)
    expect(host.get_by_role("alert")).to_contain_text("Rising Sump (12) and Lean Times (12)")
    host.get_by_label("Roll", exact=True).first.fill("")
    tap(host, SAVE)
    expect(host.get_by_role("region", name="Waiting for you")).to_contain_text("Meat Run")
    check_page(host)
    tap(host, "Put them all in force")
    tap(host, "Dashboard")
    host.get_by_text("Choose an event").click()
    host.get_by_label("Event", exact=True).select_option(label="Lean Times")
    tap(host, "Put it in force")
    tap(host, "Yes, go ahead")

    host.goto(f"/campaigns/{club.pk}/found/")
    host.get_by_label("Gang name").fill("Bone Saws")
    pick(host, "House", "Corpse Grinders")
    tap(host, "Found the gang")
    expect(host.get_by_role("heading", name="Bone Saws", exact=True)).to_be_visible()
    grinders = club.campaign.gangs.get(house="corpse-grinders")
    host.goto(f"/gangs/{grinders.pk}/hire/")
    expect(host.get_by_role("main")).to_contain_text("Leader")
    club.order(grinders, "hire", "corpse-grinders-leader")

    player = signed_in(club.a.player, color_scheme="dark")
    player.goto(club.campaign.get_absolute_url())
    tap(player, "House rules")
    expect(player.get_by_role("main")).to_contain_text("the haul (When: When the gang won")
    check_page(player)
    tap(player, "Standings")
    tap(player, "Report a battle")
    pick(player, "Who did Ash Rats fight?", "Bone Saws")
    player.get_by_label("Scenario").select_option(label="Meat Run")
    expect(player.locator("#preview")).to_contain_text("Meat 2 → 6: the haul +5, rations −1")
    tap(player, "Send the report")
    expect(player.get_by_text("Awaits confirmation")).to_be_visible()
    host.goto(player.url)
    tap(host, "Confirm: that is what happened")
    host.get_by_role("button", name="Approve").first.click()
    expect(host.get_by_role("status")).to_contain_text("pproved")
    host.goto(grinders.get_absolute_url())
    expect(host.locator(".figures.own")).to_have_text("Meat 1")
    assert club.approved(club.a)["meat"] == 6
