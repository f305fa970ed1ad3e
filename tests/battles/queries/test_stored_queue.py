"""What is stored for the queue stays true, and a backlog costs no more for each report."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from battles.models import StoredOutcome
from battles.queries.resolving import OUTGROWN
from battles.queries.stored_queue import store
from battles.services import approval
from battles.services.verifying import verify
from campaigns import tasks
from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.queries import house_rules as drafts
from campaigns.services import house_rules, setup
from rules.errors import Conflict
from tests.support.club import Club, api, browser


@pytest.fixture
def resolved(monkeypatch):
    """The keys of the reports that the rules have been run on, for the queue."""
    keys, work_out = [], store.work_out

    def counted(campaign, battle, before):
        keys.append(battle.key)
        return work_out(campaign, battle, before)

    monkeypatch.setattr(store, "work_out", counted)
    return keys


def backlog(club, count):
    return [club.confirm(club.report(club.a, club.b)) for _ in range(count)]


def queries(act):
    with CaptureQueriesContext(connection) as run:
        act()
    return len(run)


def test_only_what_a_write_changes_is_worked_out_again(club, resolved):
    first, second, third = backlog(club, 3)
    resolved.clear()
    for address in (club.a, first, club.campaign):
        assert browser(club.a.player).get(address.get_absolute_url()).status_code == 200
    club.adjust(club.c, credits=1)
    club.approve(first)
    assert resolved == []
    club.order(club.a, "accounts", spent=10)
    fourth = club.report(club.a, club.c)
    assert resolved == [third.key, fourth.key]
    resolved.clear()
    before = club.provisional(club.b)["credits"]
    club.adjust(club.b, credits=7)
    assert resolved == [second.key, third.key]
    assert club.provisional(club.b)["credits"] == before + 7


def test_every_table_that_an_outcome_is_made_from_is_watched(club):
    club.report(club.muster("Deep Moles", "orlock", "leader"), club.b)
    club.order(club.b, "accounts", spent=1)
    campaign = club.campaign
    store.forget(campaign)
    with CaptureQueriesContext(connection) as run:
        store.current(campaign)
    read = set(re.findall(r'(?:FROM|JOIN) "(\w+)"', " ".join(each["sql"] for each in run)))
    # A Cycle's number never changes.
    assert read - {"battles_storedoutcome", "campaigns_cycle"} == store.WATCHED


def test_a_statement_that_is_not_understood_counts_as_a_change(club):
    battle = club.report(club.a, club.b)

    @writes
    def turn_the_result_round(viewer):
        with connection.cursor() as cursor:
            cursor.execute(
                "update battles_side set result = case result when 'win' then 'loss' else 'win' end"
                " where battle_id = %s",
                [battle.pk],
            )

    turn_the_result_round(club.arbitrator)
    assert (club.provisional(club.a)["wins"], club.provisional(club.b)["wins"]) == (0, 1)


def test_approving_out_of_turn_keeps_the_others_true(club, resolved):
    first, second = club.report(club.a, club.b), club.report(club.c, club.join("Newts"))
    club.report(club.b, club.c)
    resolved.clear()
    for battle in (second, first):
        club.approve(club.confirm(battle))
        assert resolved == []
        assert verify(club.arbitrator) == []
        resolved.clear()


def test_rejecting_works_each_later_report_out_once(club, resolved):
    first = club.report(club.a, club.b)
    for _ in range(3):
        club.order(club.a, "accounts", spent=1)
    later = backlog(club, 3)
    resolved.clear()
    approval.reject_report(club.arbitrator, first, "Not played")
    assert resolved == [battle.key for battle in later]


def test_a_longer_queue_takes_no_more_queries(club):
    client = browser(club.a.player)

    def costs():
        return [
            queries(lambda: club.report(club.a, club.b)),
            queries(lambda: club.order(club.a, "accounts", spent=1)),
            queries(lambda: client.get(club.a.get_absolute_url())),
        ]

    costs()
    short = costs()
    backlog(club, 4)
    assert [max(pair) for pair in zip(costs(), short, strict=True)] == short


@pytest.mark.parametrize("loss", ["missing", "other code"])
def test_lost_outcomes_are_worked_out_for_pages_and_rebuilt_by_the_sweep(club, loss):
    battle = backlog(club, 2)[1]
    digest, rows = club.pending(battle).digest, StoredOutcome.objects.all()
    tasks.tick()
    rows.delete() if loss == "missing" else rows.update(code="old", summary="?", detail=b"?")
    assert (club.pending(battle).digest, verify(club.arbitrator)) == (digest, [])
    assert tasks.tick() == []
    assert rows.filter(code=store.code_version()).count() == 2
    assert club.pending(battle).digest == digest


@pytest.mark.parametrize("fault", ["wrong", "unreadable"])
def test_verify_names_a_bad_outcome_and_approval_never_enters_it(club, fault):
    battle = club.report(club.a, club.b)
    digest = club.pending(battle).digest
    if fault == "wrong":
        battle.sides.filter(gang=club.a).update(result="loss")
        battle.sides.filter(gang=club.b).update(result="win")
    else:
        StoredOutcome.objects.update(detail=b"?")
    assert "is not what the rules give" in verify(club.arbitrator)[0]
    if fault == "wrong":
        with pytest.raises(Conflict, match="has changed"):
            club.approve(battle, digest)
        assert verify(club.arbitrator) == []
    club.approve(battle)
    assert club.approved(club.b)["wins"] == (fault == "wrong")


def test_stopping_half_way_keeps_what_was_approved(club, monkeypatch):
    battles, enter = backlog(club, 3), approval._enter

    def killed(viewer, pending, action):
        enter(viewer, pending, action)
        if pending.battle == battles[1]:
            raise SystemExit

    monkeypatch.setattr(approval, "_enter", killed)
    with pytest.raises(SystemExit):
        list(approval.approve_in_turn(club.arbitrator))
    monkeypatch.setattr(approval, "_enter", enter)
    assert (club.approved(club.a)["wins"], club.provisional(club.a)["wins"]) == (1, 3)
    answer = api(club.host).post(f"/api/v1/campaigns/{club.pk}/approve-confirmed/")
    assert answer.json() == {"approved": [battle.pk for battle in battles[1:]]}


def test_the_sweep_finishes_a_long_run_of_agreed_reports(club, monkeypatch):
    monkeypatch.setattr(approval, "MOST_AT_ONCE", 2)
    backlog(club, 3)
    setup.change_settings(club.arbitrator, {"approval": "players"})
    approval.settle(club.arbitrator)
    assert club.approved(club.a)["wins"] == 2
    tasks.tick()
    assert (club.approved(club.a)["wins"], club.campaign.unsettled) == (3, False)


def test_the_dashboard_is_paged_and_approves_every_page_showing_progress(club, monkeypatch):
    monkeypatch.setattr("battles.queries.review.PAGE_SIZE", 2)
    monkeypatch.setattr("battles.web.views.dashboard.APPROVED_AT_A_TIME", 2)
    battles, client, home = backlog(club, 3), browser(club.host), club.campaign.get_absolute_url()
    first, last = (client.get(f"{home}dashboard/?page={n}").text for n in (1, 9))
    assert (first.count("<article"), last.count("<article")) == (2, 1)
    assert "3 reports waiting" in last
    assert "Approve 3 confirmed (2 flagged)" in first
    queue = api(club.host).get(f"/api/v1/campaigns/{club.pk}/dashboard/").json()["queue"]
    assert queue == [battle.pk for battle in battles]

    def send(page):
        shown = re.findall(r'name="shown"\s+value="(.*?)"', page)
        return client.post(f"{home}approve/", {"shown": shown}, follow=True).text

    progress = send(first)
    assert "2 of 3 approved." in progress
    assert "Approved 3 reports." in send(progress)


def test_the_gang_page_counts_every_waiting_order_and_lists_the_latest(club):
    for _ in range(3):
        club.report(club.a, club.b)
        club.order(club.a, "accounts", spent=1)
    page = browser(club.a.player).get(club.a.get_absolute_url())
    assert "3 orders wait for approval" in page.text
    assert "Earlier orders are listed" in page.text
    assert len(page.context["orders"]) == 2


def with_misfit_proposed():
    """Dominion's territories have no table. The old rules would gain one with a single row."""
    club = Club(format="dominion")
    first = club.campaign.rules.territories[0]
    new = first.model_dump(mode="json") | {"slug": "sump", "name": "Sump", "roll": "61-66"}
    layer = {"territories": [{"slug": first.slug, "roll": "11-56"}, new]}
    house_rules.propose(club.arbitrator, layer)
    challenge = club.challenge(club.a, club.b, club.places()[0].key)
    return club, club.report(club.a, club.b, stake=challenge.stake)


def test_rules_that_a_waiting_report_cannot_take_wait_for_it(db):
    club, battle = with_misfit_proposed()
    with pytest.raises(Conflict, match=r"waiting reports first.*no row for a roll of 11"):
        house_rules.enact(club.arbitrator)
    assert "sump" not in club.campaign.rules.territory
    club.approve(battle)
    house_rules.enact(club.arbitrator)
    assert "sump" in club.campaign.rules.territory
    assert browser(club.host).get(battle.get_absolute_url()).status_code == 200


def test_a_report_that_the_first_release_let_the_rules_outgrow_is_flagged(db):
    club, battle = with_misfit_proposed()
    Campaign.objects.update(snapshot=setup.pin(drafts.draft(club.campaign)))
    assert OUTGROWN in club.pending(battle).resolution.flags
    assert OUTGROWN in club.approve(battle).batch.flags
