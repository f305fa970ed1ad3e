"""What is waiting on one person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.models import Battle, Challenge, Side
from battles.queries import queue, silence
from battles.queries.corrections.casualties import is_asked, owing
from battles.queries.corrections.planning import requests
from battles.queries.holdups import held_up
from battles.queries.orders import unless_too_early, waiting_with
from battles.queries.preparation import preparing
from battles.queries.queue import PendingReport, Queue
from battles.queries.stored_queue.outcomes import WaitingOrder
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import ActiveEvent, new_resolution
from campaigns.queries.lineage import heir_of
from campaigns.services.founding import require_may_found
from gangs.models import Gang
from gangs.routes import path_to
from rules.engine.order_handling import AvailableOrder
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER
from rules.errors import why_not
from rules.imports import linked
from rules.retelling.sentences import retell

FINISHED = Campaign.Status.FINISHED


@dataclass(frozen=True)
class Todo:
    text: str
    action: str
    url: str
    side: Side | None = None
    """Set when it is this side's confirmation, which can be given on the spot."""
    facts: Sequence[str] = ()
    available: AvailableOrder | None = None
    matter: str = ""
    """Tells apart the things that one report can ask of a side."""


def answerable(viewer: Viewer, battle: Battle) -> list[Side]:
    """The sides for which this person may confirm or dispute: their own, if it is to answer."""
    sides = [
        side
        for side in battle.sides.all()
        if side.word != Side.Word.REPORTED and viewer.answers_for(side.gang, battle.gangs)
    ]
    return [side for side in sides if viewer.plays(side.gang)] or sides


def todos(
    viewer: Viewer,
    mine: Gang | None,
    battles: Sequence[Battle],
    events: Sequence[ActiveEvent],
    challenges: Sequence[Challenge],
) -> Iterator[Todo]:
    """`battles` holds the whole queue and any recent others, newest first."""
    campaign = viewer.campaign
    waiting = [battle for battle in reversed(battles) if battle.is_waiting]
    if viewer.arbitrates and (count := sum(b.stage == Battle.Stage.PENDING for b in waiting)):
        text = ngettext(
            "%(count)s report is waiting for an arbitrator.",
            "%(count)s reports are waiting for an arbitrator.",
            count,
        ) % {"count": count}
        yield Todo(text, _("Open the dashboard"), path_to("dashboard", campaign.pk))
    if viewer.member and not viewer.in_fog and (held := held_up(campaign, waiting)):
        yield Todo(held[0], _("See the report"), held[1].get_absolute_url())
    if viewer.arbitrates:
        yield from map(for_request, requests(campaign))
    if mine is None:
        if viewer.member and not viewer.arbitrates and not why_not(require_may_found, viewer, True):
            url = path_to("found-gang", campaign.pk)
            action = _("Register your gang") if campaign.previous_id else _("Found your gang")
            yield Todo(_("You have no gang here yet."), action, url)
        return
    if heir_of(campaign, mine):
        return
    resolved = queue.resolve_queue(campaign, [mine], [b for b in waiting if mine in b.gangs])
    sides = [side for battle in battles for side in battle.all_sides if side.gang == mine]
    # A roster gang that has answered a sound report is asked nothing that needs its detail.
    wanted = [
        side.battle_id
        for side in sides
        if (outcome := resolved.outcomes.get(side.battle_id))
        if side.word == Side.Word.NONE or outcome.summary.brief.problems or not mine.has_roster
    ]
    pending = {each.battle.pk: each for each in resolved.load(wanted)}
    for side in sides:
        yield from for_battle(side, pending.get(side.battle_id), resolved, side is sides[0])
    if getattr(mine, "may_owe", True):
        yield from map(for_owing, owing(campaign, [mine]))
    yield from (for_challenge(each, mine) for each in challenges if _is_for(each, mine))
    yield from _for_gang(mine, resolved, new_resolution(campaign, resolved.world_for(mine), events))
    for preparation in preparing(campaign, mine) if campaign.status != FINISHED else ():
        yield Todo(
            _("You have a battle in preparation."), _("Open it"), preparation.get_absolute_url()
        )


def for_request(side: Side) -> Todo:
    text = _("%(gang)s ask you to correct a battle: %(why)s")
    words = {"gang": side.gang, "why": side.correction_asked}
    return Todo(text % words, _("See the battle"), side.battle.get_absolute_url())


def for_owing(side: Side) -> Todo:
    if side.owes == Side.Owes.CASUALTIES:
        text, page = _("%(battle)s. Add your casualties, and tell the story."), "casualties"
    elif owes_figures(side, None):
        text, page = _("%(battle)s. Add your figures, and tell the story."), "aftermath"
    else:
        text, page = _("%(battle)s. Tell the story."), "aftermath"
    return Todo(text % {"battle": side.battle}, _("Add your part"), path_to(page, side.pk))


def _is_for(challenge: Challenge, gang: Gang) -> bool:
    is_accepted = challenge.state == Challenge.State.ACCEPTED
    return gang == challenge.opponent or (is_accepted and gang in challenge.gangs)


def for_challenge(challenge: Challenge, gang: Gang) -> Todo:
    if challenge.state == Challenge.State.PROPOSED:
        return Todo(
            _("%(challenger)s challenge you.") % {"challenger": challenge.challenger},
            _("Answer"),
            challenge.get_absolute_url(),
        )
    foes = [each for each in challenge.gangs if each != gang]
    foe = get_text_list([each.name for each in foes], _("and"))
    if all(each.retired for each in foes):
        text = _(
            "%(foe)s have dropped out. If you have played them, report it. Otherwise you win by "
            "forfeit, unless you are drawn again."
        ) % {"foe": foe}
        return Todo(text, _("See it"), challenge.get_absolute_url())
    at_table = challenge.is_drawn and gang.campaign.game_format.draws.every_cycle
    day = date_format(challenge.play_on, "l j F") if challenge.play_on else ""
    if at_table and day:
        text = _("You fight %(foe)s at table %(table)s on %(day)s.")
    elif at_table:
        text = _("You fight %(foe)s at table %(table)s.")
    else:
        text = _("You fight %(foe)s on %(day)s.") if day else _("You fight %(foe)s.")
    url = f"{path_to('report', challenge.campaign_id)}?challenge={challenge.pk}"
    return Todo(text % {"foe": foe, "table": challenge.table, "day": day}, _("Report it"), url)


def states_figures(side: Side, pending: PendingReport | None) -> bool:
    """The rules ask a summary gang for its own figures after this battle."""
    if side.gang.has_roster:
        return False
    if pending is None:
        return bool(side.left_open)
    questions = (asked.question for asked in pending.resolution.asked)
    return any(each.gang == side.gang.key and each.can_wait for each in questions)


def owes_figures(side: Side, pending: PendingReport | None) -> bool:
    return not side.aftermath_given and states_figures(side, pending)


def for_battle(
    side: Side, pending: PendingReport | None, resolved: Queue, latest: bool
) -> Iterator[Todo]:
    battle, gang = side.battle, side.gang
    url, own_page = battle.get_absolute_url(), path_to("aftermath", side.pk)
    problems = (
        [p.message for p in pending.resolution.problems if p.gang == gang.key] if pending else []
    )
    failed = [each for each in waiting_with(pending, gang) if each.failure] if pending else []
    if battle.stage == Battle.Stage.RETURNED:
        yield Todo(
            _("Sent back by the arbitrator: %(battle)s.") % {"battle": battle},
            _("Correct it"),
            url,
            matter="correct",
        )
    elif pending and side.word == Side.Word.NONE:
        text = _("%(battle)s, in the %(scenario)s. Is that right?") % {
            "battle": battle,
            "scenario": battle.scenario_rules.name,
        }
        facts = [*_facts(pending, gang), *_later_losses(resolved, side)]
        facts += filter(None, [silence.warning(side)])
        yield Todo(text, _("See it all"), url, side, facts, matter="confirm")
    elif battle.status == "disputed" and side.word != Side.Word.DISPUTED:
        yield Todo(
            _("Disputed: %(battle)s.") % {"battle": battle}, _("See why"), url, matter="dispute"
        )
    elif problems:
        yield Todo(problems[0], _("Mend it"), own_page, matter="aftermath")
    elif pending and any(each.gang is None for each in pending.resolution.problems):
        text = _("%(battle)s no longer works, after a change to its gangs.") % {"battle": battle}
        yield Todo(text, _("Correct it"), url, matter="broken")
    elif failed:
        text = " ".join([_no_longer_works(failed[0]), *_later_losses(resolved, side)])
        there = f"{url}#order-{failed[0].order.pk}"
        yield Todo(text, _("See it, or cancel it"), there, matter="order")
    elif side.owes and is_asked(battle):
        return
    elif latest and battle.stage in Battle.COUNTED and owes_figures(side, pending):
        text = _("After the %(scenario)s: your earnings, spending and rating.") % {
            "scenario": battle.scenario_rules.name
        }
        yield Todo(text, _("Finish your books"), own_page)


def _later_losses(resolved: Queue, side: Side) -> list[str]:
    lost = " ".join(resolved.losses_after(side.battle_id, side.gang))
    return [_("As things stand, a later report has this loss. %s") % lost] if lost else []


def _no_longer_works(failed: WaitingOrder) -> str:
    words = {"title": failed.order.title, "why": failed.failure}
    return _("An order no longer works: %(title)s. %(why)s") % words


def _facts(pending: PendingReport, gang: Gang) -> list[str]:
    """All that a confirmation vouches for, with whatever was entered on this gang's behalf."""
    sides = pending.battle.sides.all()
    facts = [_("%(gang)s attacked.") % {"gang": side.gang} for side in sides if side.attacker]
    facts += [_("%(gang)s bottled out.") % {"gang": side.gang} for side in sides if side.bottled]
    answers = []
    for asked in pending.resolution.asked:
        question = asked.question
        is_notable = question.gang is None and question.kind == "choice" and asked.answer != NOBODY
        if is_notable or (question.gang in (None, gang.key) and asked.answer != question.default):
            answers.append(f"{question.label} {asked.words}")
    account = retell(answers, in_full=True)
    facts += account.course + account.claims + account.casualties
    if any(roll.gang == gang.key for roll in pending.resolution.needed):
        facts.append(_("Confirming rolls your dice. To type real ones, open the report first."))
    facts += pending.brief.losses.get(gang.key, ())
    for each in waiting_with(pending, gang):
        if each.failure:
            facts.append(_no_longer_works(each))
        elif each.order.by_id != gang.player_id:
            entered = _("Entered for you: %(title)s.") % {"title": each.order.title}
            facts.append(f"{entered} {each.gist}".rstrip())
    return facts


def _for_gang(gang: Gang, resolved: Queue, resolution: Resolution) -> Iterator[Todo]:
    url, game_format = gang.get_absolute_url(), gang.campaign.game_format
    is_over = gang.campaign.status == FINISHED
    if gang.has_roster and not (is_over or resolution.world.held(gang.key, FIGHTER)):
        yield Todo(_("Your gang has no fighters yet."), _("Build it"), url)
        return
    link = linked.link_of(resolution.world, gang.key)
    if link and (owed := str(linked.to_enter(resolution[gang.key], resolution.rules.money))):
        text = _("Enter in %(tool)s: %(list)s.") % {"tool": link.name, "list": owed}
        yield Todo(text, _("Tick it off"), f"{url}#link")
    if is_over or not gang.campaign.takes_orders:
        return
    for reminder in game_format.reminders(resolution, gang.key):
        yield Todo(reminder, _("Spend them"), url)
    available_orders = [
        unless_too_early(resolved, resolution, gang, each)
        for each in game_format.orders_in_brief(resolution, gang.key)
    ]
    for available in (each for each in available_orders if each.pressing):
        if available.blocked_reason:
            yield Todo(f"{available.detail} {available.blocked_reason}", _("Open your gang"), url)
        else:
            yield Todo(available.detail, available.label, url, available=available)
    optional = [
        available
        for available in available_orders
        if not (available.pressing or available.blocked_reason)
    ]
    if sections := dict.fromkeys(available.section.lower() for available in optional):
        label = _("Open your gang")
        if gang.has_roster and gang.state.battles and not game_format.turns:
            label, url = _("See its next steps"), path_to("post-battle", gang.pk)
        elif any(each.pressing for each in available_orders):
            return  # That one already leads to the same page.
        text = _("Your gang has things to do (%(names)s).") % {"names": ", ".join(sections)}
        yield Todo(text, label, url)
