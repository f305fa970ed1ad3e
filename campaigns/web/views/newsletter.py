from collections.abc import Iterator
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt

from campaigns.locating import fog_safe
from campaigns.models import Issue, Member
from campaigns.newsletter import issues, map_picture
from campaigns.newsletter.composing import Draft, compose
from campaigns.newsletter.mailing import photo_addresses
from campaigns.newsletter.markdown import as_markdown
from campaigns.newsletter.personal import Boxes
from campaigns.newsletter.pieces import Json, laid_out, map_in
from campaigns.permissions import Viewer
from campaigns.queries.newsletter import next_issue, press_day, sent_issues
from campaigns.services import members
from campaigns.web.confirming import confirm_then
from campaigns.web.forms.newsletter import EditorialForm, PieceForm, PressDayForm
from campaigns.web.pages import (
    action,
    campaign_view,
    number,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from rules.errors import Invalid

USUAL_HOUR = 18


def _paper(viewer: Viewer, content: Json) -> dict[str, Any]:
    photos = photo_addresses(viewer.campaign)
    map_url = reverse("issue-map", args=[viewer.campaign.pk, content["number"]])
    return {
        "map_url": map_url,
        "paper": laid_out(content, photos),
        "markdown": as_markdown(content, photos),
    }


@campaign_view
@fog_safe
def archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return show(request, viewer, "newsletter/archive.html", issues=sent_issues(viewer.campaign))


@campaign_view
@fog_safe
def issue(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    sent = get_object_or_404(sent_issues(viewer.campaign), number=number)
    is_latest = next_issue(viewer.campaign).number == number + 1
    box = Boxes(viewer.campaign).of(viewer.member) if viewer.member and is_latest else None
    context = _paper(viewer, sent.content)
    return show(request, viewer, "newsletter/issue.html", box=box, is_latest=is_latest, **context)


@campaign_view
def issue_map(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """As it stood when the issue went. The next issue's is for its arbitrators."""
    campaign = viewer.campaign
    if sent := sent_issues(campaign).filter(number=number).first():
        plan = map_in(sent.content)
    elif viewer.arbitrates and (coming := next_issue(campaign)).number == number:
        plan = map_in(compose(coming).content)
    else:
        plan = None
    if plan is None:
        raise Http404
    response = HttpResponse(*map_picture.picture(campaign, plan))
    response["Cache-Control"] = "private, max-age=3600" if sent else "no-store"
    return response


def _running_order(coming: Issue, draft: Draft) -> Iterator[dict[str, Any]]:
    """Moving a piece steps over the dropped ones, so that every move shows in the paper."""
    live = [n for n, piece in enumerate(draft.pieces, 1) if piece.key not in coming.dropped]
    for position, piece in enumerate(draft.pieces, 1):
        yield {
            "piece": piece,
            "is_dropped": position not in live,
            "is_edited": piece.key in coming.edits and piece.key not in draft.pulled,
            "up": max((n for n in live if n < position), default=None),
            "down": min((n for n in live if n > position), default=None),
        }


def _handle_button(request: HttpRequest, viewer: Viewer, button: str, key: str) -> str:
    """Carry out a desk's button, and return what to say."""
    if button == "test":
        issues.send_test(viewer, request.POST.get("token", ""))
        return gettext("A test is on its way to %(email)s.") % {
            "email": viewer.require_member().user.email
        }
    if button in ("drop", "restore"):
        issues.drop_piece(viewer, key, button == "drop")
    elif button == "discard":
        confirm_then(
            request,
            viewer,
            partial(issues.discard_edit, key=key),
            gettext("Discard your words for this piece"),
            gettext("It goes back to how it was first written."),
            undoing=gettext("They would have to be typed again."),
        )
    elif button.isascii() and button.isdigit() and len(button) < 6:
        issues.move_piece(viewer, key, int(button))
    else:
        return gettext("Held until you release it.") if button == "hold" else gettext("Saved.")
    return ""


@campaign_view
def desk(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The next issue as it stands. Every button here also saves the editorial."""
    viewer.require_arbitrator()
    campaign, (button, _, key) = viewer.campaign, request.POST.get("do", "").partition(" ")
    coming = next_issue(campaign)
    form = EditorialForm(posted(request), initial={"editorial": coming.editorial})
    if form.is_valid():
        issue_number = number(request, "number")
        if button == "send" and (
            sent := sent_issues(campaign).filter(number=issue_number or 0).first()
        ):
            return redirect(sent)
        with refusals_on(form):
            held = {"hold": True, "release": False}.get(button)
            issues.edit_issue(viewer, form.cleaned_data["editorial"], held, issue_number)
            if button == "send":
                issues.send_issue(viewer, coming.number)
                return redirect_saying(
                    request, gettext("%(coming)s is on its way.") % {"coming": coming}, coming
                )
            if button == "edit":
                return redirect(reverse("newsletter-piece", args=[campaign.pk], query={"key": key}))
            if done := _handle_button(request, viewer, button, key):
                messages.success(request, done)
            return redirect(f"{request.path}#running-order" if key else request.path)
    draft, chosen = compose(coming), press_day(campaign)
    days = {"weekday": chosen.weekday, "hour": chosen.hour} if chosen else {"hour": USUAL_HOUR}
    return show(
        request,
        viewer,
        "newsletter/desk.html",
        form=form,
        issue=coming,
        order=list(_running_order(coming, draft)),
        pulled=draft.pulled,
        press_day=chosen,
        press_form=PressDayForm(initial=days),
        **_paper(viewer, draft.content),
    )


@campaign_view
def piece(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    key, coming = request.GET.get("key", ""), next_issue(viewer.campaign)
    to_desk = redirect(reverse("newsletter-desk", args=[viewer.campaign.pk]) + "#running-order")
    draft = compose(coming)
    found = next((each for each in draft.pieces if each.key == key), None)
    if found is None and request.method != "POST":
        messages.error(request, gettext("That piece is not in the next issue."))
        return to_desk
    words = draft.pulled.get(key) or (vars(found) if found else {})
    form = PieceForm(posted(request), initial=words)
    if form.is_valid():
        with refusals_on(form):
            issue_number = number(request, "number")
            issues.edit_piece(viewer, key, number=issue_number, **form.cleaned_data)
            messages.success(request, gettext("Saved."))
            return to_desk
    facts = [draft.chronicle.titles.get(entry) for entry in found.facts] if found else []
    context = {"piece": found, "facts": facts, "is_pulled": key in draft.pulled}
    return show(request, viewer, "newsletter/piece.html", form=form, issue=coming, **context)


@action
def set_press_day(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    form = PressDayForm(request.POST)
    if not form.is_valid():
        raise Invalid(gettext("Choose a day and an hour from the lists."))
    issues.set_press_day(viewer, **form.cleaned_data)
    chosen = press_day(viewer.campaign)
    return (
        gettext("Issues go on %(chosen)s.") % {"chosen": chosen}
        if chosen
        else gettext("Issues go every seven days from the start.")
    )


@action
@fog_safe
def subscribe(request: HttpRequest, viewer: Viewer) -> str:
    wanted = "on" in request.POST
    members.subscribe(viewer.require_member(), wanted)
    return (
        gettext("The newsletter will come by email.")
        if wanted
        else gettext("No more newsletters by email.")
    )


@csrf_exempt
def unsubscribe(request: HttpRequest, code: str) -> HttpResponse:
    """RFC 8058: a mail client posts here with no cookie. Fetching the page changes nothing."""
    member = get_object_or_404(Member.objects.select_related("campaign"), unsubscribe_code=code)
    if request.method == "POST":
        members.subscribe(member, "again" in request.POST)
        member.refresh_from_db()
    return render(request, "newsletter/unsubscribe.html", {"member": member})
