"""Issuing a challenge, and answering it."""

import uuid
from datetime import date, timedelta

from django.utils.translation import gettext as _

from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries.battles import pairing
from battles.queries.challenges import State
from battles.services import fixtures
from battles.services.approval import settle
from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.services import bylines, cycles, phases
from gangs import text
from gangs.models import Gang
from rules.data.tables import require_on_offer
from rules.engine.contest import WalkOver
from rules.errors import Conflict, Forbidden, Invalid

FURTHEST = timedelta(days=366)
LONGEST_MESSAGE = 300


@writes
def issue(
    viewer: Viewer,
    challenger: Gang,
    opponent: Gang,
    stake: str = "",
    play_on: date | None = None,
    scenario: str = "",
    message: str = "",
    token: str = "",
) -> Challenge:
    campaign, gangs = viewer.campaign, [challenger, opponent]
    for gang in gangs:
        gang.refresh_from_db()
    viewer.require_acting_for(challenger)
    if token and (earlier := campaign.challenges.filter(token=token).first()):
        return earlier
    cycles.catch_up(viewer)
    if why := queries.why_closed(campaign):
        raise Conflict(why)
    if refusal := queries.refusal_of(campaign, challenger, opponent, queries.arranged(campaign)):
        raise refusal
    if scenario:
        require_on_offer(campaign.rules.scenarios, scenario, "scenario")
    if why := queries.why_barred(viewer, challenger):
        raise Conflict(why)
    challenge = Challenge(
        campaign=campaign,
        token=token or uuid.uuid4().hex,
        cycle=campaign.cycle,
        challenger=challenger,
        opponent=opponent,
        pairing=pairing(gangs),
        scenario=scenario,
        play_on=_checked_day(campaign, play_on),
        message=text.one_line(message, "message", LONGEST_MESSAGE),
    )
    if scenario:
        resolution = queries.resolution_for(campaign, gangs)
        if objection := campaign.game_format.scenario_objection(resolution, challenge.terms):
            raise Invalid(objection, "scenario")
    _set_stake(campaign, challenge, stake)
    challenge.save()
    if challenge.message:
        bylines.sign(viewer, bylines.key(bylines.CHALLENGE, challenge.token))
    return challenge


def _checked_day(campaign: Campaign, day: date | None) -> date | None:
    today = calendar.today(campaign)
    if day and not today <= day <= today + FURTHEST:
        raise Invalid(_("Choose today or a later day, within a year."), "play_on")
    return day


def _set_stake(campaign: Campaign, challenge: Challenge, stake: str) -> None:
    challenge.stake, gangs = stake, challenge.gangs
    resolution = queries.resolution_for(campaign, gangs)
    queries.require_stake(campaign, resolution, challenge.terms)
    own = challenge.challenger.key
    if stake and resolution.world.holdings[stake].gang == own:
        raise Invalid(
            _("A challenger names something to win, not something they hold."), "territory"
        )
    scenario = challenge.scenario
    is_missing = not stake and campaign.game_format.stakes.is_expected(resolution, scenario)
    if is_missing and queries.stakes(campaign, resolution, gangs, scenario, challenger=own):
        raise Invalid(_("Name what is at stake."), "territory")


def _reread(viewer: Viewer, challenge: Challenge) -> Challenge:
    cycles.catch_up(viewer)
    fixtures.lapse_impossible_challenges(viewer.campaign)
    return queries.challenges_of(viewer.campaign).get(pk=challenge.pk)


def _require_may_answer(viewer: Viewer, challenge: Challenge, gang: Gang | None) -> Gang:
    if gang is None:
        raise Forbidden(_("Only the player of a gang in it can do that."))
    if not viewer.answers_for(gang, challenge.gangs):
        raise Forbidden(_("Only the player of %(gang)s can do that.") % {"gang": gang})
    return gang


def _require_state(challenge: Challenge, *states: str) -> None:
    if challenge.state not in states:
        raise Conflict(
            _("This challenge is already %(state)s.")
            % {"state": challenge.get_state_display().lower()}
        )


@writes
def accept(
    viewer: Viewer, challenge: Challenge, play_on: date | None = None, stake: str = ""
) -> None:
    """The gang may name another day, and another stake if the rules let it."""
    campaign, challenge = viewer.campaign, _reread(viewer, challenge)
    opponent = _require_may_answer(viewer, challenge, challenge.opponent)
    if challenge.state == State.ACCEPTED:
        return
    _require_state(challenge, State.PROPOSED)
    if stake and stake != challenge.stake:
        if not campaign.game_format.stakes.can_name_another(
            queries.resolution_for(campaign, [opponent]), opponent.key
        ):
            raise Invalid(_("The challenger names the stake."), "territory")
        _set_stake(campaign, challenge, stake)
    if play_on not in (None, challenge.play_on):
        challenge.play_on = _checked_day(campaign, play_on)
    challenge.state = State.ACCEPTED
    challenge.save()
    if challenge.stake:
        phases.reveal(viewer, challenge.stake)


@writes
def reschedule(viewer: Viewer, challenge: Challenge, play_on: date) -> None:
    challenge = _reread(viewer, challenge)
    viewer.require_acting_for(*challenge.gangs)
    _require_state(challenge, *Challenge.OPEN)
    challenge.play_on = _checked_day(viewer.campaign, play_on)
    challenge.save()


@writes
def withdraw(viewer: Viewer, challenge: Challenge) -> None:
    """Once something is agreed to be at stake, only an arbitrator can call the battle off."""
    challenge = _reread(viewer, challenge)
    viewer.require_acting_for(challenge.challenger)
    if challenge.state == State.WITHDRAWN:
        return
    _require_state(challenge, *Challenge.OPEN)
    if challenge.is_drawn:
        raise Conflict(_("A drawn battle is fought or forfeited, and cannot be withdrawn."))
    if challenge.is_paired or (challenge.stake and challenge.state == State.ACCEPTED):
        viewer.require_arbitrator()
    challenge.state = State.WITHDRAWN
    challenge.save()


@writes
def decline(viewer: Viewer, challenge: Challenge) -> None:
    challenge = _reread(viewer, challenge)
    _concede(viewer, challenge, challenge.opponent, "declined", State.PROPOSED)


@writes
def forfeit(viewer: Viewer, challenge: Challenge, gang: Gang | None = None) -> None:
    """The gang did not turn up. With none named, it is the caller's own."""
    challenge = _reread(viewer, challenge)
    viewer.require_acting_for(*challenge.gangs)
    found = [each for each in challenge.gangs if (each == gang if gang else viewer.plays(each))]
    if not found:
        raise Invalid(_("Name the gang in this battle that forfeits."), "gang")
    _concede(viewer, challenge, found[0], "forfeited", State.ACCEPTED)


def _concede(
    viewer: Viewer, challenge: Challenge, gang: Gang | None, how: WalkOver, was: str
) -> None:
    loser = _require_may_answer(viewer, challenge, gang)
    if (challenge.state, challenge.conceded_by) == (how, loser):
        return
    if challenge.state == State.PROPOSED and was != State.PROPOSED:
        raise Conflict(_("This challenge has not been accepted yet."))
    _require_state(challenge, was)
    if why := queries.why_not_conceded(viewer.campaign, challenge):
        raise Conflict(why)
    fixtures.walk_over(viewer, challenge, loser, how)
    settle(viewer)
