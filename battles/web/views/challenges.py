"""Challenges: making one, answering one, and seeing what is to be fought."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries import programmes
from battles.queries.fog import known, known_challenges
from battles.services import challenges
from battles.web.forms import questions
from battles.web.forms.challenge import ChallengeForm, day_in
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from campaigns.queries.fog import seen
from campaigns.web.pages import action, campaign_view, show
from campaigns.web.rendering import previewed, recorded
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
    ended = queries.challenges_of(campaign).filter(table=None).exclude(state__in=Challenge.OPEN)
    suggests = campaign.is_under_way and not viewer.in_fog
    return show(
        request,
        viewer,
        "challenges/list.html",
        challenges=known(viewer, queries.open_challenges(campaign)),
        ended=known_challenges(viewer, ended).order_by("-pk")[:MOST_ENDED],
        order=queries.challenge_order(campaign),
        rivals=queries.rivals(campaign, mine)[:MOST_RIVALS] if mine and suggests else [],
        places=maps.place_names(campaign),
    )


@campaign_view
def new_challenge(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_member()
    campaign = viewer.campaign
    if not campaign.game_format.draws.allows_challenges:
        return redirect("board", campaign.pk)
    if not campaign.is_under_way:
        raise Conflict(_("Challenges can be made while the campaign is under way."))
    if not any(map(viewer.acts_for, campaign.gangs.filter(retired=False))):
        return redirect("found-gang", campaign.pk)
    data = request.POST if request.method == "POST" else request.GET
    form, sending = ChallengeForm(viewer, data), request.POST.get("do") == "send"
    if sending and form.opponent:
        try:
            terms = data.get("stake", ""), day_in(data), form.scenario, data.get("message", "")
            token = questions.sending_token(data)
            challenge = challenges.issue(viewer, form.gang, form.opponent, *terms, token)
            messages.success(
                request, _("%(opponent)s are challenged.") % {"opponent": form.opponent}
            )
            return redirect(challenge)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    token = questions.page_token(data)
    return show(request, viewer, "challenges/new.html", form=form, refused=sending, token=token)


@campaign_view
@fog_safe
def challenge_page(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> HttpResponse:
    campaign, gangs, opponent = viewer.campaign, challenge.gangs, challenge.opponent
    is_proposed = challenge.state == State.PROPOSED
    answered_for = [gang for gang in gangs if viewer.answers_for(gang, gangs) and challenge.is_open]
    answering = is_proposed and opponent in answered_for
    how: queries.WalkOver = "declined" if is_proposed else "forfeited"
    yielding = [
        (
            gang,
            previewed(
                campaign, gangs, seen(viewer, queries.preview_walk_over(challenge, gang, how))
            ),
        )
        for gang in answered_for
        if (gang == opponent or not is_proposed) and not challenge.others
    ]
    others = []
    if opponent and answering and challenge.stake:
        resolution = queries.resolution_for(campaign, gangs)
        if campaign.game_format.stakes.can_name_another(resolution, opponent.key):
            others = queries.stakes(campaign, resolution, gangs, challenge.scenario)
    place = campaign.holdings.filter(key=challenge.stake).select_related("gang").first()
    is_free = is_proposed or not challenge.stake or viewer.arbitrates
    return show(
        request,
        viewer,
        "challenges/challenge.html",
        challenge=challenge,
        brief=programmes.briefs(campaign, [challenge]).get(challenge.pk),
        known=viewer.known(gangs),
        place=place,
        places=maps.place_names(campaign),
        boons=campaign.rules.describe_territory(place.slug) if place else [],
        scenario=campaign.rules.scenario.get(challenge.scenario),
        is_party=any(map(viewer.acts_for, gangs)),
        is_unreported=opponent and not challenge.battle,
        can_be_reported=challenge.state == State.ACCEPTED
        or (challenge.is_drawn and challenge.state == State.LAPSED),
        answering=answering,
        other_stakes=[each for each in others if each.holder != challenge.challenger.key],
        yielding=yielding,
        may_withdraw=is_free and not challenge.is_drawn and viewer.acts_for(challenge.challenger),
        outcome=recorded(viewer, gangs, challenge.batch) if challenge.batch else None,
        today=calendar.today(campaign),
    )


@action
def accept(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    challenges.accept(viewer, challenge, day_in(request.POST), request.POST.get("stake", ""))
    return _("Accepted. After the battle, the report is ready filled in.")


@action
def decline(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    challenges.decline(viewer, challenge)
    return _("Declined.")


@action
@fog_safe
def forfeit(request: HttpRequest, viewer: Viewer, challenge: Challenge) -> str:
    named = [gang for gang in challenge.gangs if gang.key == request.POST.get("gang")]
    challenges.forfeit(viewer, challenge, next(iter(named), None))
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
    challenges.withdraw(viewer, challenge)
    return _("The challenge is withdrawn.")
