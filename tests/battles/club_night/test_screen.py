from tests.support.club import Club, browser


def test_the_figures_shown_are_those_that_decide_the_ranks(db):
    club = Club(format="campaign-2026")
    shown = browser(club.host).get(f"/campaigns/{club.pk}/screen/").context["counters"]
    assert [each.slug for each in shown] == ["territories", "reputation", "wealth"]
