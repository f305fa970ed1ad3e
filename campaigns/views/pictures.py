"""Photos and emblems, which are as private as their campaign."""

from django.http import Http404, HttpRequest, HttpResponse

from campaigns.permissions import Seat
from campaigns.web import seated


@seated
def picture(request: HttpRequest, seat: Seat, digest: str) -> HttpResponse:
    if (found := seat.campaign.pictures.filter(digest=digest).first()) is None:
        raise Http404
    headers = {"Cache-Control": "private, max-age=3600"}
    return HttpResponse(bytes(found.data), "image/jpeg", headers=headers)
