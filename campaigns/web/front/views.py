"""Writing the front page, and reading and writing the pages of lore."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from campaigns.locating import fog_safe
from campaigns.markdown import as_html
from campaigns.models.lore import LONGEST_PAGE
from campaigns.permissions import Viewer
from campaigns.services import pictures
from campaigns.services.front import lore, writing
from campaigns.web.confirming import confirm_then
from campaigns.web.front.forms import FrontForm, PageForm
from campaigns.web.pages import (
    action,
    campaign_view,
    number,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from campaigns.web.views.pictures import upload
from gangs.text import prose
from rules.errors import why_not


@campaign_view
def edit_front(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    written = {"introduction": campaign.introduction, "notice": campaign.notice}
    form = FrontForm(posted(request), initial=written)
    if form.is_valid():
        with refusals_on(form):
            writing.write_front(viewer, **form.cleaned_data)
            return redirect_saying(request, gettext("The front page is saved."), campaign)
    full = why_not(lore.require_room, campaign)
    return show(request, viewer, "front/edit.html", form=form, full=full)


@action
def set_banner(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    if "remove" not in request.POST:
        pictures.set_banner(viewer, upload(request))
        return gettext("The banner is up.")
    act, undoing = partial(pictures.set_banner, upload=None), gettext("You can upload it again.")
    confirm_then(request, viewer, act, gettext("Remove the banner"), undoing=undoing)
    return gettext("The banner is gone.")


@campaign_view
@fog_safe
def read_page(request: HttpRequest, viewer: Viewer, slug: str) -> HttpResponse:
    page = get_object_or_404(viewer.campaign.pages, slug=slug)
    return show(request, viewer, "front/page.html", lore=page)


@campaign_view
def write_page(request: HttpRequest, viewer: Viewer, slug: str = "") -> HttpResponse:
    viewer.require_arbitrator()
    pages = viewer.campaign.pages
    if request.method == "POST":
        # If another arbitrator has deleted it meanwhile, what was typed becomes a new page.
        page = pages.filter(slug=slug).first()
    else:
        page = get_object_or_404(pages, slug=slug) if slug else None
    form, preview = PageForm(posted(request), initial=vars(page) if page else {}), ""
    if form.is_valid():
        with refusals_on(form):
            if "preview" in request.POST:
                preview = as_html(prose(form.cleaned_data["text"], "text", LONGEST_PAGE))
            elif page:
                return redirect(lore.edit_page(viewer, slug, **form.cleaned_data))
            else:
                return redirect(lore.add_page(viewer, **form.cleaned_data))
    return show(request, viewer, "front/write.html", form=form, written=page, preview=preview)


@action
def move_page(request: HttpRequest, viewer: Viewer, slug: str) -> str:
    lore.edit_page(viewer, slug, position=number(request, "position"))
    return ""


@require_POST
@campaign_view
def delete_page(request: HttpRequest, viewer: Viewer, slug: str) -> HttpResponse:
    viewer.require_arbitrator()
    if page := viewer.campaign.pages.filter(slug=slug).first():
        confirm_then(
            request,
            viewer,
            partial(lore.delete_page, slug=slug),
            gettext("Delete “%(page)s”") % {"page": page},
            gettext("Its text is lost, and links to it stop working."),
            undoing=gettext("It cannot be undone."),
        )
    return redirect_saying(
        request, gettext("The page is deleted."), "edit-front", viewer.campaign.pk
    )
