from campaigns.captives import captivities
from tests.support.club import Club, api, browser
from tests.support.dice import rolling


def labels(club, who):
    [held] = captivities(club.viewer(who))
    return [available.label for _gang, available in held.orders]


def test_a_captive_is_listed_with_the_offer_and_what_each_gang_can_do(club):
    moles = club.muster("Moles", "orlock", "leader", "ganger")
    key = moles.crew[1]
    club.order(moles, "correct", key, by=club.host, state=f"captor:{club.a.key}", reason="Taken")
    assert (labels(club, club.a), labels(club, club.b)) == (["Offer terms", "Release"], [])
    club.order(club.a, "offer", key, credits=40)
    assert labels(club, moles) == ["Answer", "Offer terms"]
    url = f"/campaigns/{club.pk}/captives/"
    [row] = api(club.b.player).get(f"/api/v1{url}").json()["results"]
    assert (row["gang"], row["captor"], bool(row["since"])) == (moles.pk, club.a.pk, True)
    assert "for 40 credits" in browser(moles.player).get(url).text
    club.order(club.a, "release", key)
    assert captivities(club.arbitrator) == []


def test_a_2026_ransom_is_listed_from_its_report_until_the_cycle_closes(db):
    with rolling(rest=2):
        club = Club(format="campaign-2026")
        answers = {f"captured.{club.b.key}": 1}
        battle = club.report(club.a, club.b, scenario="turf-war", answers=answers)
        assert [each.since for each in captivities(club.arbitrator)] == [None]
        club.approve(battle)
        [held] = captivities(club.viewer(club.b))
        assert (held.gang, held.captor, held.battle) == (club.b, club.a, battle)
        assert held.captive.ransom == "The ransom is 20 Credits."
        assert (labels(club, club.b), labels(club, club.a)) == (["Fill in the form"], [])
        club.next_cycle()
    assert captivities(club.arbitrator) == []


def test_a_2023_captive_is_held_until_their_gang_says_how_it_ended(db):
    club = Club(format="dominion-2023")
    club.play(club.a, club.b, scenario="the-trap", answers={f"captured.{club.b.key}": 2})
    club.next_cycle()
    first, second = captivities(club.arbitrator)
    assert (first.gang, first.captor) == (club.b, club.a)
    club.order(club.b, "end-captivity", first.captive.key, ending="rescued")
    assert [each.captive for each in captivities(club.arbitrator)] == [second.captive]
    assert club.faults() == []
