"""What the pages say of a battle."""

from tests.support.club import browser


def test_a_summary_gangs_tally_is_among_the_casualties(club):
    battle = club.report(club.a, club.b, aftermath={"takedowns": 5})
    page, tally = browser(club.c.player), "Ash Rats took out 5 enemies."
    assert tally in page.get(battle.get_absolute_url()).text
    club.approve(battle)
    shown = page.get(battle.get_absolute_url()).text
    assert (tally in shown, "Bone Dogs took out" in shown) == (True, False)


def test_emblems_follow_the_order_of_the_names(club):
    battle = club.report(club.a, club.b, "loss")
    assert (str(battle), battle.gangs_as_named) == ("Bone Dogs beat Ash Rats", [club.b, club.a])
