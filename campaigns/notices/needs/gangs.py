"""What a gang must confirm, answer or decide."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.models import Challenge, Side
from battles.queries import queue
from battles.queries.challenges import State
from battles.queries.corrections.casualties import owing
from battles.queries.todo import for_battle, for_challenge, for_owing
from campaigns.models import Campaign, Member
from campaigns.notices.needs.survey import CALLED_OFF, NEWS_LASTS, Kind, Need, Survey
from campaigns.queries import calendar
from campaigns.queries.events import ActiveEvent, active_events, new_resolution
from gangs.models import Gang
from rules.engine.state import World


def for_gangs(survey: Survey) -> Iterator[Need]:
    campaign, gangs = survey.campaign, survey.gangs
    resolved, events = queue.resolve_queue(campaign, gangs, survey.waiting), active_events(campaign)
    for gang in gangs:
        member = survey.player_of(gang)
        for pending in resolved.of(gang):
            yield from _for_report(survey, member, gang, resolved, pending)
        for challenge in (each for each in survey.challenges if gang in each.gangs):
            if need := _for_challenge(survey, member, gang, challenge):
                yield need
        if campaign.status != Campaign.Status.FINISHED and campaign.takes_orders:
            yield from _decisions(member, gang, resolved.world_for(gang), events)
    for side in owing(campaign, gangs):
        todo, member = for_owing(side), survey.player_of(side.gang)
        need = Need(member, Kind.REPORT, f"owes:{side.pk}", "", todo.text, todo.action, todo.url)
        yield replace(need, is_news=side.owes == Side.Owes.STORY)


def _decisions(
    member: Member, gang: Gang, world: World, events: list[ActiveEvent]
) -> Iterator[Need]:
    game_format, url = gang.campaign.game_format, gang.get_absolute_url()
    resolution = new_resolution(gang.campaign, world, events)
    began = {each.state.slug: each.batch for each in events}
    for order in game_format.pressing_orders(resolution, gang.key):
        key, event = f"chore:{gang.key}:{order.verb}:{order.subject}", began.get(order.subject)
        need = Need(member, Kind.DECISION, key, "", order.detail, order.label, url)
        yield replace(need, kind=Kind.EVENT, stamp=str(event.pk), since=event.at) if event else need
    for number, text in enumerate(game_format.reminders(resolution, gang.key)):
        key, stamp = f"unspent:{gang.key}:{number}", resolution.phase
        yield Need(member, Kind.DECISION, key, stamp, text, _("Spend them"), url, is_news=True)


def _for_report(
    survey: Survey, member: Member, gang: Gang, resolved: queue.Queue, pending: queue.PendingReport
) -> Iterator[Need]:
    battle = pending.battle
    side = next(side for side in battle.sides.all() if side.gang == gang)
    for todo in for_battle(side, pending, resolved, latest=False):
        key, stamp = f"{todo.matter}:{side.pk}", str(battle.version)
        need = Need(member, Kind.REPORT, key, stamp, todo.text, todo.action, todo.url)
        if todo.side:
            played = _("Played on %(day)s.") % {"day": date_format(battle.played_on, "l j F")}
            facts = [played, *survey.at_stake(battle.stake), *todo.facts]
            need = replace(need, facts=facts, tap=side, since=survey.sent_at.get(battle.pk))
        yield need


def _for_challenge(survey: Survey, member: Member, gang: Gang, challenge: Challenge) -> Need | None:
    key, url = f"challenge:{challenge.pk}", challenge.get_absolute_url()
    earlier = survey.notices.get((member.pk, key))
    was = earlier.stamp.partition(":")[0] if earlier else ""
    terms = challenge.pairing, challenge.stake, challenge.scenario, challenge.play_on
    stamp = f"{challenge.state}:{hashlib.sha256(repr(terms).encode()).hexdigest()[:12]}"
    kind = Kind.DRAW if challenge.is_drawn else Kind.CHALLENGE
    need = Need(member, kind, key, stamp, "", _("See it"), url)
    foe = next((each for each in challenge.gangs if each != gang), None)
    if challenge.is_paired and challenge.state in (State.WITHDRAWN, State.LAPSED):
        return None
    if challenge.state in CALLED_OFF:
        text = _why_off(challenge, gang, foe, was) % {"foe": foe}
        began = earlier.raised_at if earlier and earlier.stamp == stamp else survey.now
        is_fresh = text and not survey.has_come(began + NEWS_LASTS)
        return replace(need, text=text, is_news=True) if is_fresh else None
    # With no clock, a round is played as soon as it is drawn.
    need = replace(
        need, is_urgent=challenge.is_drawn and not survey.campaign.game_format.calendar.is_timed
    )
    if foe is None:
        text = _("You have a bye in %(cycle)s.") % {
            "cycle": survey.campaign.cycle_name(challenge.cycle)
        }
        return replace(need, text=text, is_news=True)
    if challenge.state == State.PROPOSED and gang == challenge.challenger:
        # Remembered, so that the answer is news in whichever Cycle it comes.
        return replace(need, is_listed=False, is_mailed=False)
    todo = for_challenge(challenge, gang)
    need = replace(need, text=todo.text, facts=_terms(survey, challenge))
    if challenge.state == State.PROPOSED:
        return replace(need, tap=challenge, action=_("See it all"))
    if challenge.is_paired:
        # Those who are paired on the night are in the room.
        is_ahead = challenge.play_on and challenge.play_on > calendar.today(survey.campaign)
        return replace(need, kind=Kind.DRAW, is_mailed=bool(is_ahead))
    if earlier and was == State.ACCEPTED and earlier.stamp != stamp:
        # Nothing records who moved it, so both sides are told.
        changed = _("The draw has changed.") if challenge.is_drawn else _("The day has changed.")
        return replace(need, stamp=f"{stamp}:changed", facts=[changed, *need.facts])
    if challenge.is_drawn:
        return need
    if gang == challenge.opponent:
        # Their own acceptance is no news to them.
        return replace(need, is_mailed=False)
    return replace(
        need, facts=[_("%(foe)s have accepted your challenge.") % {"foe": foe}, *need.facts]
    )


def _why_off(challenge: Challenge, gang: Gang, foe: Gang | None, was: str) -> str:
    """Empty if it is no news to this gang. `was` is the state that they last heard of."""
    if challenge.state == State.LAPSED:
        if challenge.is_drawn:
            return _("Your battle with %(foe)s has lapsed. You can still report it.")
        return _("Your challenge with %(foe)s has lapsed, and is off.")
    if challenge.state == State.WITHDRAWN:
        had_accepted = gang == challenge.opponent and was in (State.ACCEPTED, State.WITHDRAWN)
        return _("Your battle with %(foe)s is called off.") if had_accepted else ""
    if challenge.conceded_by != foe:
        return ""
    if challenge.state == State.DECLINED:
        return _("%(foe)s declined your challenge.")
    return _("%(foe)s forfeited to you.")


def _terms(survey: Survey, challenge: Challenge) -> list[str]:
    facts = survey.at_stake(challenge.stake)
    if scenario := survey.campaign.rules.scenario.get(challenge.scenario):
        facts.append(_("Scenario: %(name)s.") % {"name": scenario.name})
    if challenge.state == State.PROPOSED:
        if challenge.play_on:
            facts.insert(0, _("On %(day)s.") % {"day": date_format(challenge.play_on, "l j F")})
        if challenge.message:
            facts.append(f"“{challenge.message}”")
    return facts
