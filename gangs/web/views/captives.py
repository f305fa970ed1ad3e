from django.http import HttpRequest, HttpResponse

from campaigns.captives import captivities
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, show


@campaign_view
def captives_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "gangs/captives.html", held=captivities(viewer))
