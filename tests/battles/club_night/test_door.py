"""The list at the door, on a page that has been open for a while."""

from tests.support.club import browser
from tests.support.club_night import hold_night, night_tables, pair_night
from tests.support.forms import Fields


def test_an_old_page_changes_only_the_ticks_that_were_changed_on_it(club):
    late = club.join("Dust Kings")
    hold_night(club)
    pair_night(club, club.a, club.b, club.c)
    host, address = browser(club.host), f"/campaigns/{club.pk}/night/"
    old = dict(Fields(host.get(address).text, "card").sent) | {"do": "pair"}

    def send(**changed):
        page = host.post(f"{address}tables/", old | changed, follow=True, HTTP_REFERER=address)
        return page.text, {gang for table in night_tables(club) for gang in table.challenge.gangs}

    said, seated = send(gangs=[*old["gangs"], late.key])
    assert "The old slip of table 1 no longer works." in said
    assert seated == {club.a, club.b, club.c, late}
    said, seated = send()
    assert "old slip" not in said
    assert seated == {club.a, club.b, club.c, late}
    assert send(gangs=[club.a.key, club.b.key])[1] == {club.a, club.b, late}
    assert send()[1] == {club.a, club.b, late}
