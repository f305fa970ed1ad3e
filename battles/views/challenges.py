"""Challenges: making one, answering one, and seeing what is to be fought."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.forms.challenge import ChallengeForm, day_in
from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries import programmes
from battles.queries.fog import known, known_challenges
from battles.services import challenges
from campaigns.locating import fog_safe
from campaigns.permissions import Seat
from campaigns.queries import calendar, maps
from campaigns.queries.fog import seen
from campaigns.rendering import foreseen, recorded
from campaigns.web import action, seated, show
from rules.errors import Conflict, Invalid

SUGGESTED, ENDED = 3, 10
State = Challenge.State


@seated
@fog_safe
def challenge_list(request: HttpRequest, seat: Seat) -> HttpResponse:
    campaign = seat.campaign
    mine = campaign.gangs.filter(player=seat.user, retired=False).first() if seat.member else None
    mine = mine if campaign.play.draws.allows_challenges else None
    ended = queries.challenges_of(campaign).filter(table=None).exclude(state__in=Challenge.OPEN)
    suggests = campaign.is_under_way and not seat.in_fog
    return show(
        request,
        seat,
        "challenges/list.html",
        challenges=known(seat, queries.open_challenges(campaign)),
        ended=known_challenges(seat, ended).order_by("-pk")[:ENDED],
        rivals=queries.rivals(campaign, mine)[:SUGGESTED] if mine and suggests else [],
        places=maps.place_names(campaign),
    )


@seated
def new_challenge(request: HttpRequest, seat: Seat) -> HttpResponse:
    seat.require_member()
    campaign = seat.campaign
    if not campaign.play.draws.allows_challenges:
        return redirect("board", campaign.pk)
    if not campaign.is_under_way:
        raise Conflict(_("Challenges can be made while the campaign is under way."))
    if not any(map(seat.acts_for, campaign.gangs.filter(retired=False))):
        return redirect("found-gang", campaign.pk)
    data = request.POST if request.method == "POST" else request.GET
    form, sending = ChallengeForm(seat, data), request.POST.get("do") == "send"
    if sending and form.opponent:
        try:
            terms = data.get("stake", ""), day_in(data), form.scenario, data.get("message", "")
            token = sheet.sending_token(data)
            challenge = challenges.issue(seat, form.gang, form.opponent, *terms, token)
            messages.success(
                request, _("%(opponent)s are challenged.") % {"opponent": form.opponent}
            )
            return redirect(challenge)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    token = sheet.page_token(data)
    return show(request, seat, "challenges/new.html", form=form, refused=sending, token=token)


@seated
@fog_safe
def challenge_page(request: HttpRequest, seat: Seat, challenge: Challenge) -> HttpResponse:
    campaign, gangs, opponent = seat.campaign, challenge.gangs, challenge.opponent
    is_proposed = challenge.state == State.PROPOSED
    speaking = [gang for gang in gangs if seat.answers_for(gang, gangs) and challenge.is_open]
    answering = is_proposed and opponent in speaking
    how: queries.WalkOver = "declined" if is_proposed else "forfeited"
    yielding = [
        (
            gang,
            foreseen(campaign, gangs, seen(seat, queries.foresee_walk_over(challenge, gang, how))),
        )
        for gang in speaking
        if (gang == opponent or not is_proposed) and not challenge.others
    ]
    others = []
    if opponent and answering and challenge.stake:
        books = queries.books_for(campaign, gangs)
        if campaign.play.stakes.can_name_another(books, opponent.key):
            others = queries.stakes(campaign, books, gangs, challenge.scenario)
    place = campaign.holdings.filter(key=challenge.stake).select_related("gang").first()
    is_free = is_proposed or not challenge.stake or seat.arbitrates
    return show(
        request,
        seat,
        "challenges/challenge.html",
        challenge=challenge,
        brief=programmes.briefs(campaign, [challenge]).get(challenge.pk),
        known=seat.known(gangs),
        place=place,
        places=maps.place_names(campaign),
        boons=campaign.rules.describe_territory(place.slug) if place else [],
        scenario=campaign.rules.scenario.get(challenge.scenario),
        is_party=any(map(seat.acts_for, gangs)),
        answering=answering,
        other_stakes=[each for each in others if each.holder != challenge.challenger.key],
        yielding=yielding,
        may_withdraw=is_free and not challenge.is_drawn and seat.acts_for(challenge.challenger),
        outcome=recorded(seat, gangs, challenge.batch) if challenge.batch else None,
        today=calendar.today(campaign),
    )


@action
def accept(request: HttpRequest, seat: Seat, challenge: Challenge) -> str:
    challenges.accept(seat, challenge, day_in(request.POST), request.POST.get("stake", ""))
    return _("Accepted. After the battle, the report is ready filled in.")


@action
def decline(request: HttpRequest, seat: Seat, challenge: Challenge) -> str:
    challenges.decline(seat, challenge)
    return _("Declined.")


@action
@fog_safe
def forfeit(request: HttpRequest, seat: Seat, challenge: Challenge) -> str:
    named = [gang for gang in challenge.gangs if gang.key == request.POST.get("gang")]
    challenges.forfeit(seat, challenge, next(iter(named), None))
    return _("Forfeited.")


@action
@fog_safe
def reschedule(request: HttpRequest, seat: Seat, challenge: Challenge) -> str:
    seat.require_acting_for(*challenge.gangs)
    if (day := day_in(request.POST)) is None:
        raise Invalid(_("Choose a day."))
    challenges.reschedule(seat, challenge, day)
    return _("The battle is now on %(day)s.") % {"day": date_format(day, "l j F")}


@action
def withdraw(request: HttpRequest, seat: Seat, challenge: Challenge) -> str:
    challenges.withdraw(seat, challenge)
    return _("The challenge is withdrawn.")
