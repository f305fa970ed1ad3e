from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt

from campaigns.forms import EditorialForm
from campaigns.models import Member
from campaigns.newsletter.composing import compose
from campaigns.newsletter.mailing import write_issue
from campaigns.permissions import Seat
from campaigns.queries.newsletter import next_issue
from campaigns.services import issues, members
from campaigns.web import action, number, posted, refusals_on, seated, show


@seated
def archive(request: HttpRequest, seat: Seat) -> HttpResponse:
    sent = seat.campaign.issues.exclude(sent_at=None).order_by("-number")
    return show(request, seat, "newsletter/archive.html", issues=sent)


@seated
def issue(request: HttpRequest, seat: Seat, number: int) -> HttpResponse:
    sent = get_object_or_404(seat.campaign.issues.exclude(sent_at=None), number=number)
    return show(request, seat, "newsletter/issue.html", paper=sent.content)


@seated
def desk(request: HttpRequest, seat: Seat) -> HttpResponse:
    """The next issue as it stands. Every button here also saves the editorial."""
    seat.require_arbitrator()
    campaign, doing = seat.campaign, request.POST.get("do", "")
    coming = next_issue(campaign)
    form = EditorialForm(posted(request), initial={"editorial": coming.editorial})
    if form.is_valid():
        sent = campaign.issues.exclude(sent_at=None).filter(number=number(request, "number") or 0)
        if doing == "send" and sent.exists():
            return redirect(sent.get())
        with refusals_on(form):
            held = {"hold": True, "release": False}.get(doing)
            issues.edit_issue(seat, form.cleaned_data["editorial"], held)
            if doing == "send":
                issues.send_issue(seat, write_issue, coming.number)
                messages.success(request, f"{coming} is on its way.")
                return redirect(coming)
            messages.success(request, "Held until you release it." if held else "Saved.")
            return redirect("newsletter-desk", campaign.pk)
    paper = compose(coming).content
    return show(request, seat, "newsletter/desk.html", form=form, issue=coming, paper=paper)


@action
def subscribe(request: HttpRequest, seat: Seat) -> str:
    wanted = "on" in request.POST
    members.subscribe(seat.require_member(), wanted)
    return "The newsletter will come by email." if wanted else "No more newsletters by email."


@csrf_exempt
def unsubscribe(request: HttpRequest, code: str) -> HttpResponse:
    """RFC 8058: a mail client posts here with no cookie. Fetching the page changes nothing."""
    member = get_object_or_404(Member.objects.select_related("campaign"), unsubscribe_code=code)
    if request.method == "POST":
        members.subscribe(member, "again" in request.POST)
        member.refresh_from_db()
    return render(request, "newsletter/unsubscribe.html", {"member": member})
