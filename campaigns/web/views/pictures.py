"""Pictures, which are as private as their campaign, and their battle or fighter."""

from functools import partial

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext

from battles.models import Battle, Side
from battles.queries.fog import known_battles
from campaigns.locating import fog_safe, shows_strangers
from campaigns.models import Picture
from campaigns.permissions import Viewer
from campaigns.services import images, pictures
from campaigns.web.confirming import confirm_then
from campaigns.web.drawing.link_preview import battle_card, card, gang_card
from campaigns.web.pages import action, campaign_view
from gangs.models import Gang
from rules.errors import Invalid


@campaign_view
@fog_safe
def picture(request: HttpRequest, viewer: Viewer, digest: str) -> HttpResponse:
    rows = viewer.campaign.pictures.filter(digest=digest)
    if viewer.in_fog:
        own = known_battles(viewer, viewer.campaign.battles.all())
        rows = rows.filter(Q(battle=None) | Q(battle__in=own))
        rows = rows.filter(Q(fighter="") | Q(gang__in=viewer.own_gangs))
    if (found := rows.first()) is None:
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(found.data), "image/jpeg", headers=headers)


@campaign_view
@fog_safe
def link_preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _preview(card(viewer.campaign))


@campaign_view
@shows_strangers
def gang_preview(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    return _preview(gang_card(viewer.campaign, gang))


@campaign_view
def battle_preview(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    return _preview(battle_card(viewer.campaign, battle))


def _preview(png: bytes) -> HttpResponse:
    return HttpResponse(png, "image/png", headers={"Cache-Control": "private, max-age=600"})


def upload(request: HttpRequest) -> bytes:
    if (file := request.FILES.get("file")) is None:
        raise Invalid(gettext("Choose a picture."), "file")
    data: bytes = file.read(images.LARGEST_FILE + 1)
    return data


@action
@fog_safe
def add_photo(request: HttpRequest, viewer: Viewer, side: Side) -> str:
    viewer.require_acting_for(side.gang)
    caption = request.POST.get("caption", "")
    pictures.add_photo(viewer, side.gang, side.battle_id, upload(request), caption)
    return gettext("The photo is up.")


@action
@fog_safe
def remove_photo(request: HttpRequest, viewer: Viewer, photo: Picture) -> str:
    confirm_then(
        request,
        viewer,
        partial(pictures.remove_photo, photo=photo),
        gettext("Remove this photo"),
        str(photo),
        undoing=gettext("It would have to be uploaded again."),
    )
    return gettext("The photo is gone.")


@action
@fog_safe
def set_badge(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    viewer.require_acting_for(gang)
    pictures.set_badge(viewer, gang, None if "remove" in request.POST else upload(request))
    return gettext("The emblem is saved.")
