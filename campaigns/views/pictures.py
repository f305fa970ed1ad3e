"""Photos and emblems, which are as private as their campaign and their battle."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext

from battles.models import Side
from battles.queries.fog import known_battles
from campaigns.link_preview import card
from campaigns.locating import fog_safe
from campaigns.models import Picture
from campaigns.permissions import Seat
from campaigns.services import images, pictures
from campaigns.web import action, seated
from gangs.models import Gang
from rules.errors import Invalid


@seated
@fog_safe
def picture(request: HttpRequest, seat: Seat, digest: str) -> HttpResponse:
    rows = seat.campaign.pictures.filter(digest=digest)
    if seat.in_fog:
        own = known_battles(seat, seat.campaign.battles.all())
        rows = rows.filter(Q(battle=None) | Q(battle__in=own))
    if (found := rows.first()) is None:
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(found.data), "image/jpeg", headers=headers)


@seated
@fog_safe
def link_preview(request: HttpRequest, seat: Seat) -> HttpResponse:
    headers = {"Cache-Control": "private, max-age=600"}
    return HttpResponse(card(seat.campaign), "image/png", headers=headers)


def _upload(request: HttpRequest) -> bytes:
    if (file := request.FILES.get("file")) is None:
        raise Invalid(gettext("Choose a picture."), "file")
    data: bytes = file.read(images.LARGEST_FILE + 1)
    return data


@action
@fog_safe
def add_photo(request: HttpRequest, seat: Seat, side: Side) -> str:
    seat.require_acting_for(side.gang)
    caption = request.POST.get("caption", "")
    pictures.add_photo(seat, side.gang, side.battle_id, _upload(request), caption)
    return gettext("The photo is up.")


@action
@fog_safe
def remove_photo(request: HttpRequest, seat: Seat, photo: Picture) -> str:
    pictures.remove_photo(seat, photo)
    return gettext("The photo is gone.")


@action
@fog_safe
def set_badge(request: HttpRequest, seat: Seat, gang: Gang) -> str:
    seat.require_acting_for(gang)
    pictures.set_badge(seat, gang, None if "remove" in request.POST else _upload(request))
    return gettext("The emblem is saved.")
