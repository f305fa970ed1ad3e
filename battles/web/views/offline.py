"""What a phone needs to work without a signal: its worker, and the pages that it keeps."""

import hashlib
import json
from functools import cache
from itertools import groupby
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from battles.queries.challenges import arranged
from battles.web.forms.offline import kit
from campaigns.locating import fog_safe
from campaigns.models import Campaign, Member
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, show
from gangs.models import Gang

MOST_CAMPAIGNS = 5
KEPT_FILES = (".css", ".js", ".svg", ".ttf", ".woff2")
WORKER_SCRIPTS = ("offline/store.js", "offline/outbox.js", "offline/worker.js")


@cache
def release() -> tuple[str, list[str]]:
    """The files that pages use, and a digest that changes whenever one of them does."""
    names = [
        Path(getattr(storage, "prefix", None) or "", name).as_posix()
        for name, storage in finders.FileSystemFinder().list([])
        if name.endswith(KEPT_FILES)
    ]
    digest = hashlib.sha256(render_to_string("offline/no_signal.html").encode())
    for name in sorted(names):
        digest.update(Path(str(finders.find(name))).read_bytes())
    return digest.hexdigest()[:16], [*sorted(map(static, names)), reverse("words")]


@require_safe
@never_cache
def worker(request: HttpRequest) -> HttpResponse:
    """It is served from the root, since a worker only sees the pages beneath its own address."""
    version, files = release()
    site = {"release": version, "files": files}
    site |= {name: reverse(name) for name in ("phone", "healthz")}
    site["noSignal"] = reverse("no-signal")
    scripts = [f"{url}?{version}" for url in (reverse("words"), *map(static, WORKER_SCRIPTS))]
    source = f"const SITE = {json.dumps(site)};\nimportScripts(...{json.dumps(scripts)});\n"
    return HttpResponse(source, "text/javascript")


@require_safe
def no_signal(request: HttpRequest) -> HttpResponse:
    """The phone keeps this page after a sign-out, so it is rendered without a user."""
    return HttpResponse(render_to_string("offline/no_signal.html"))


@require_safe
@never_cache
def phone(request: HttpRequest) -> HttpResponse:
    """Who is signed in, a fresh CSRF token, and the pages to keep for them."""
    if not request.user.is_authenticated:
        return JsonResponse({"user": ""})
    members = Member.objects.active().filter(user=request.user)
    members = members.exclude(campaign__status=Campaign.Status.FINISHED).select_related("campaign")
    gangs = list(Gang.objects.filter(player=request.user, retired=False).order_by("pk"))
    kept = []
    for campaign in (each.campaign for each in members.order_by("-campaign")[:MOST_CAMPAIGNS]):
        own = [gang for gang in gangs if gang.campaign_id == campaign.pk]
        found = [{"title": _("Standings"), "url": campaign.get_absolute_url()}]
        found += [{"title": gang.name, "url": gang.get_absolute_url()} for gang in own]
        if own and campaign.cycle:
            url, source = (reverse(n, args=[campaign.pk]) for n in ("report", "offline-report"))
            found.append({"title": _("Report a battle"), "url": url, "source": source})
        kept += [{"campaign": campaign.name, "source": page["url"]} | page for page in found]
    return JsonResponse({"user": str(request.user.pk), "csrf": get_token(request), "pages": kept})


@require_safe
@campaign_view
@fog_safe
def offline_report(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_member()
    campaign = viewer.campaign
    gangs = list(campaign.gangs.filter(retired=False).order_by("name"))
    gang = next(filter(viewer.plays, gangs), None)
    if gang is None or not campaign.cycle:
        return redirect("report", campaign.pk)
    rivals = [rival for rival in gangs if rival != gang]
    agreed = {each.scenario for each in arranged(campaign) if gang in each.gangs}
    scenarios = [s for s in campaign.rules.scenarios if not s.hidden or s.slug in agreed]
    groups = [(group, list(run)) for group, run in groupby(scenarios, lambda s: s.group)]
    context = {"gang": gang, "rivals": rivals, "groups": groups, "kit": kit(viewer, gang, rivals)}
    return show(request, viewer, "offline/report.html", **context)


# Our scripts' translations are in LOCALE_PATHS, so Django's own apps are left out.
words = cache_control(max_age=3600)(require_safe(JavaScriptCatalog.as_view(packages=["battles"])))
