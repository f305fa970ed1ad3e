import pytest
import time_machine

from campaigns.queries.standings import ranked
from campaigns.services import cycles, founding, members, zones
from campaigns.tasks import tick
from gangs import clock
from rules.errors import Conflict, Forbidden, Invalid
from tests.support.club import Club, browser, person


def test_leaving_harms_no_history(club):
    battle, player = club.play(club.a, club.b), club.a.player
    members.leave(club.viewer(club.a))
    assert (ranked(club.campaign)[0], ranked(club.campaign)[0].player) == (club.a, None)
    assert browser(player).get(battle.get_absolute_url()).status_code == 404
    assert "Ash Rats beat Bone Dogs" in browser(club.host).get(battle.get_absolute_url()).text


def test_a_removed_member_stays_out_until_allowed_back(club):
    member, code = club.viewer(club.a).member, club.campaign.invite_code
    members.remove_member(club.arbitrator, member)
    with pytest.raises(Forbidden, match="removed"):
        members.join(member.user, code)
    members.readmit(club.arbitrator, member)
    assert members.join(member.user, code) == club.campaign


def test_a_right_lost_meanwhile_is_not_used(club):
    members.set_role(club.arbitrator, club.viewer(club.a).member, "arbitrator")
    stale = club.viewer(club.a)
    members.set_role(club.arbitrator, stale.member, "player")
    with pytest.raises(Forbidden):
        cycles.next_cycle(stale)


def test_a_member_steps_up_only_when_no_arbitrator_is_left(club):
    viewer = club.viewer(club.a)
    with pytest.raises(Forbidden):
        members.set_role(viewer, viewer.member, "arbitrator")
    members.leave(club.arbitrator)
    members.set_role(viewer, viewer.member, "arbitrator")
    assert club.viewer(club.a).arbitrates


def test_a_claim_link_joins_and_works_once(club):
    gang = founding.found_gang(club.arbitrator, "No Account", "delaque", mine=False)
    link, newcomer = f"/join/{gang.claim_code}/", person()
    assert browser(newcomer).post(link).url == gang.get_absolute_url()
    assert club.viewer(newcomer).plays(newcomer.gangs.get())
    assert browser(person()).post(link).status_code == 404


def test_one_gang_each_and_one_of_each_name(club):
    with pytest.raises(Conflict, match="One gang each"):
        founding.found_gang(club.viewer(club.a), "Second", "orlock")
    with pytest.raises(Invalid, match="already has a gang"):
        club.join("ash  RATS")
    founding.retire_gang(club.viewer(club.a), club.a, True)
    assert founding.found_gang(club.viewer(club.a), "Ash Rats", "cawdor").key == "g4"


def test_a_rich_founding_is_flagged(club):
    club.join("Nobles", rating=1500, credits=0)
    assert "the budget is 1,000" in club.campaign.batches.last().flags[0]


def test_a_new_link_retires_the_old(club):
    old = club.campaign.invite_code
    members.renew_invitation(club.arbitrator)
    with pytest.raises(Invalid):
        members.join(person(), old)


def test_invitations_are_mailed_once(club, mailoutbox):
    for _ in range(2):
        members.invite(club.arbitrator, ["friend@example.org"])
    tick()
    assert [f"/join/{club.campaign.invite_code}/" in mail.body for mail in mailoutbox] == [True]


def test_an_invitation_can_be_sent_again_that_day_until_it_is_refused_aloud(club, mailoutbox):
    host, page = browser(club.host), f"/campaigns/{club.pk}/members/"
    with time_machine.travel(clock.now(), tick=False):
        for sent in (1, 2, 3):
            assert "in the outbox" in host.post(page, {"emails": "a@example.org"}, follow=True).text
            tick()
            assert len(mailoutbox) == sent
        answer = host.post(page, {"emails": "A@example.org b@example.org"}, follow=True)
        tick()
    assert ("Leave out a@example.org," in answer.text, len(mailoutbox)) == (True, 3)


def test_the_start_draws_zones_and_they_can_be_rearranged(db):
    club = Club(zones=["North", "South"], start=False)
    twin = club.join("More Orlocks", "orlock")
    north, south = club.campaign.zones.all()
    zones.arrange_zones(club.arbitrator, {}, {g.pk: north.pk for g in (club.a, club.b, twin)})
    cycles.start(club.arbitrator)
    assert [zone.gangs.filter(house="orlock").count() for zone in (north, south)] == [1, 1]
    zones.arrange_zones(club.arbitrator, {north.pk: "", south.pk: "All"}, {})
    assert {gang.zone.name for gang in club.campaign.gangs.all()} == {"All"}
