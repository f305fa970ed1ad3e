"""Challenges: making one, answering one, and seeing what is to be fought."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries import programmes
from battles.queries.fog import known, known_challenges
from battles.services import challenges
from battles.services.rehearsal import Act
from battles.web.forms import questions
from battles.web.forms.challenge import ChallengeForm, day_in
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action, campaign_view, redirect_saying, refusals_in, show
from campaigns.web.rendering import recorded
from rules.errors import Conflict, Invalid

MOST_RIVALS, MOST_ENDED = 3, 10
State = Challenge.State


@campaign_view
@fog_safe
def challenge_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    mine = (
        campaign.gangs.filter(player=viewer.user, retired=False).first() if viewer.member else None
    )
    mine = mine if campaign.game_format.draws.allows_challenges else None
    ended = queries.challenges_of(campaign).filter(table=None, is_paired=False)
    ended = ended.exclude(state__in=Challenge.OPEN)
    barred = queries.why_barred(viewer, mine) if mine and campaign.is_under_way else ""
    suggests = campaign.is_under_way and not (viewer.in_fog or barred)
    return show(
        request,
        viewer,
        "challenges/list.html",
        challenges=known(viewer, queries.open_challenges(campaign)),
        ended=known_challenges(viewer, ended).order_by("-pk")[:MOST_ENDED],
        order=queries.challenge_order(campaign),
        rivals=queries.rivals(campaign, mine)[:MOST_RIVALS] if mine and suggests else [],
        places=maps.place_names(campaign),
        barred=barred,
        can_challenge=queries.can_challenge(viewer, mine),
    )


@campaign_view
def new_challenge(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_member()
    campaign = viewer.campaign
    if not campaign.game_format.draws.allows_challenges:
        return redirect("board", campaign.pk)
    if why := queries.why_closed(campaign):
        raise Conflict(why)
    if not any(map(viewer.acts_for, campaign.gangs.filter(retired=False))):
        return redirect("found-gang", campaign.pk)
    data = request.POST if request.method == "POST" else request.GET
    form, sending = ChallengeForm(viewer, data), request.POST.get("do") == "send"
    if sending and (form.notice or not form.opponent):
        form.errors.append(form.notice or _("Choose whom to challenge."))
    elif sending and form.opponent:
        with refusals_in(form.errors):
            terms = data.get("stake", ""), day_in(data), form.scenario, data.get("message", "")
            token = questions.sending_token(data)
            challenge = challenges.issue(viewer, form.gang, form.opponent, *terms, token)
            return redirect_saying(
                request, _("%(opponent)s are challenged.") % {"opponent": form.opponent}, challenge
            )
    token = questions.page_token(data)
    return show(request, viewer, "challenges/new.html", form=form, refused=sending, token=token)


@campaign_view
@fog_safe
def challenge_page(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> HttpResponse:
    campaign, gangs, opponent = viewer.campaign, challenge.gangs, challenge.opponent
    is_proposed = challenge.state == State.PROPOSED
    answered_for = [gang for gang in gangs if viewer.answers_for(gang, gangs) and challenge.is_open]
    answering = is_proposed and opponent in answered_for
    yielding = [gang for gang in answered_for if gang == opponent or not is_proposed]
    others = []
    if opponent and answering and challenge.stake:
        resolution = queries.resolution_for(campaign, gangs)
        if campaign.game_format.stakes.can_name_another(resolution, opponent.key):
            others = queries.stakes(
                campaign, resolution, gangs, challenge.scenario, challenger=challenge.challenger.key
            )
    place = campaign.holdings.filter(key=challenge.stake).select_related("gang").first()
    is_free = is_proposed or not (challenge.stake or challenge.is_paired) or viewer.arbitrates
    places, batch = maps.place_names(campaign), challenge.batch
    return show(
        request,
        viewer,
        "challenges/challenge.html",
        challenge=challenge,
        brief=programmes.briefs(campaign, [challenge]).get(challenge.pk),
        known=viewer.known(gangs),
        place=place,
        places=places,
        boons=campaign.rules.describe_territory(place.slug) if place else [],
        scenario=campaign.rules.scenario.get(challenge.scenario),
        is_party=any(map(viewer.acts_for, gangs)),
        is_unreported=opponent and not challenge.battle,
        can_be_reported=challenge.can_be_reported and not is_proposed,
        answering=answering,
        other_stakes=others,
        yielding=yielding,
        why_not_yield=queries.why_not_conceded(campaign, challenge) if yielding else "",
        may_withdraw=is_free and not challenge.is_drawn and viewer.acts_for(challenge.challenger),
        outcome=recorded(viewer, gangs, batch, places=places) if batch else None,
        today=calendar.today(campaign),
    )


@action
def accept(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    challenges.accept(viewer, challenge, day_in(request.POST), request.POST.get("stake", ""))
    return _("Accepted. After the battle, the report is ready filled in.")


def _give_way(
    request: HttpRequest, viewer: Viewer, challenge: Challenge, act: Act, title: str
) -> None:
    confirm_then(
        request,
        viewer,
        act,
        title,
        _("%(challenge)s: it will not be fought.") % {"challenge": challenge},
        viewer.campaign.game_format.labels.on_forfeit,
        undoing=_("It would take a new challenge. Only an arbitrator can undo any cost."),
    )


@action
def decline(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    act = partial(challenges.decline, challenge=challenge)
    _give_way(request, viewer, challenge, act, _("Decline the challenge"))
    return _("Declined.")


@action
@fog_safe
def forfeit(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    named = [gang for gang in challenge.gangs if gang.key == request.POST.get("gang")]
    act = partial(challenges.forfeit, challenge=challenge, gang=next(iter(named), None))
    title = _("Forfeit for %(gang)s") % {"gang": named[0]} if named else _("Forfeit")
    _give_way(request, viewer, challenge, act, title)
    return _("Forfeited.")


@action
@fog_safe
def reschedule(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    viewer.require_acting_for(*challenge.gangs)
    if (day := day_in(request.POST)) is None:
        raise Invalid(_("Choose a day."))
    challenges.reschedule(viewer, challenge, day)
    return _("The battle is now on %(day)s.") % {"day": date_format(day, "l j F")}


@action
def withdraw(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    act = partial(challenges.withdraw, challenge=challenge)
    if challenge.state == State.ACCEPTED:
        confirm_then(
            request,
            viewer,
            act,
            _("Call off this battle"),
            _("%(challenge)s: it will not be fought.") % {"challenge": challenge},
            undoing=_("It would take a new challenge, and a new answer."),
        )
    else:
        act(viewer)
    return _("The challenge is withdrawn.")
