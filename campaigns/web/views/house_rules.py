"""What differs from the book, the arbitrator's editor, and the rules pack."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.http import require_POST

from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.queries import house_rules as queries
from campaigns.services import house_rules, sequels
from campaigns.web.campaign_files import attachment
from campaigns.web.confirming import confirm_then
from campaigns.web.editor import forms
from campaigns.web.editor.nodes import article
from campaigns.web.forms.encoding import ask_encoding, carried_file
from campaigns.web.pages import action, campaign_view, posted, redirect_saying, show
from rules.data.layers import Data
from rules.decoding import WrongEncoding
from rules.editing import counters, pack
from rules.editing.glossary import Glossary
from rules.editing.shapes import Section, sections
from rules.errors import Conflict, Invalid, why_not

NOT_YET_IN_FORCE = gettext_lazy("It takes effect once you put it in force.")


@campaign_view
@fog_safe
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    context: dict[str, Any] = {
        "in_force": [
            change
            for change in queries.in_force(campaign)
            if not (change.is_unseen or queries.is_dropped_placeholder(campaign, change.entries[0]))
        ],
        "options": queries.options(campaign),
    }
    if viewer.arbitrates:
        context["sections"] = sections(type(campaign.rules)).values()
        clashing = counters.clashing(campaign.rules, campaign.base_rules)
        context["clashing"] = [campaign.rules.counter[slug].name for slug in clashing]
        try:
            waiting = queries.waiting(campaign)
            context |= {"waiting": waiting, "digest": queries.digest(waiting)}
        except Conflict as misfit:
            context["misfit"] = misfit.message
    return show(request, viewer, "house_rules/overview.html", **context)


def _section(viewer: Viewer, slug: str) -> Section:
    viewer.require_arbitrator()
    if (section := sections(type(viewer.campaign.rules)).get(slug)) is None:
        raise Http404
    return section


def _after_editing(viewer: Viewer, section: Section) -> HttpResponse:
    """A campaign of the club's own differs from no book, so it is read as a whole."""
    campaign = viewer.campaign
    if campaign.game_format.starting_points:
        return redirect(f"{reverse('outline', args=[campaign.pk])}#{section.slug}")
    return redirect("house-rules", campaign.pk)


@campaign_view
def section_page(request: HttpRequest, viewer: Viewer, section: str) -> HttpResponse:
    found, campaign = _section(viewer, section), viewer.campaign
    if not forms.has_pages(found):
        return _table(request, viewer, found)
    glossary, rows = Glossary(queries.draft(campaign)), found.shape
    marks = {
        entry.key: mark
        for mark, changes in (
            (gettext("House rule"), queries.in_force(campaign)),
            (gettext("Waiting"), queries.waiting(campaign)),
        )
        for change in changes
        for entry in change.entries
        if entry.section is found
    }
    detail, listed = rows.item.fields.get(rows.wording.get("detail", "")), []
    dropped = {
        entry.key
        for change in queries.in_force(campaign)
        for entry in change.entries
        if entry.section is found and queries.is_dropped_placeholder(campaign, entry)
    }
    for record in (each for each in found.within(glossary.data) if each[rows.key] not in dropped):
        value = glossary.words(detail, record[detail.name]) if detail else "none"
        listed.append(
            {
                "key": record[rows.key],
                "title": glossary.title(rows, record),
                "detail": f"{detail.label}: {value}" if detail and value != "none" else "",
                "hidden": record.get("hidden"),
                "mark": marks.get(record[rows.key], ""),
                "words": glossary.row(rows, record) if request.GET.get("q") else "",
            }
        )
    listed.sort(key=lambda row: (not row["mark"], row["title"].casefold()))
    words = request.GET.get("q", "").casefold().split()
    matches = [
        r for r in listed if all(w in f"{r['title']} {r['detail']}".casefold() for w in words)
    ]
    return show(
        request,
        viewer,
        "house_rules/section.html",
        section=found,
        records=matches or [r for r in listed if all(w in r["words"].casefold() for w in words)],
        is_long=len(listed) > 12,
        one=article(rows.one),
        has_rolls=forms.has_rolls(found, campaign.base_rules),
        can_hide="hidden" in rows.item.fields,
    )


@campaign_view
def table_page(request: HttpRequest, viewer: Viewer, section: str) -> HttpResponse:
    found = _section(viewer, section)
    if not (forms.has_pages(found) and forms.has_rolls(found, viewer.campaign.base_rules)):
        raise Http404
    return _table(request, viewer, found)


def _table(request: HttpRequest, viewer: Viewer, section: Section) -> HttpResponse:
    campaign = viewer.campaign
    form = forms.TableForm(posted(request), campaign.base_rules, queries.draft(campaign), section)
    return _edit(request, viewer, form, section.shape.label, is_table=True)


@campaign_view
def record_page(
    request: HttpRequest, viewer: Viewer, section: str, record: str = ""
) -> HttpResponse:
    """With no record named, it makes a new record, which `?copy=` starts as a copy of another."""
    found, campaign, key = _section(viewer, section), viewer.campaign, record
    if not forms.has_pages(found) or (not key and found.shape.wording.get("closed")):
        raise Http404
    draft, rows = queries.draft(campaign), found.shape
    glossary = Glossary(draft)
    records: dict[str, Data] = {each[rows.key]: each for each in found.within(glossary.data)}
    source = records.get(key or request.GET.get("copy", ""))
    if key and source is None:
        raise Http404
    form = forms.RecordForm(
        posted(request), campaign.base_rules, draft, found, source, not key, campaign.rules
    )
    hidden = rows.item.fields.get("hidden")
    can_hide = bool(key and hidden and not hidden.wording.get("fixed"))
    if can_hide and "hide" in request.POST:
        layer = found.layer([{rows.key: key, "hidden": request.POST["hide"] == "yes"}])
        house_rules.propose(viewer, layer)
        messages.success(request, gettext("That is noted. %(waits)s") % {"waits": NOT_YET_IN_FORCE})
        return _after_editing(viewer, found)
    if can_hide and source:
        switched = found.layer([{rows.key: key, "hidden": not source.get("hidden")}])
        can_hide = not why_not(house_rules.draft_with, campaign, switched)
    titles = {slug: glossary.title(rows, each) for slug, each in records.items()}
    return _edit(
        request,
        viewer,
        form,
        titles[key] if key else gettext("A new %(thing)s") % {"thing": rows.one},
        source=source,
        is_new=not key,
        can_hide=can_hide,
        originals=sorted(titles.items(), key=lambda pair: pair[1])
        if not (rows.wording.get("closed") or rows.wording.get("uncopied"))
        else [],
    )


def _edit(
    request: HttpRequest, viewer: Viewer, form: forms.RulesForm, title: str, **context: Any
) -> HttpResponse:
    if form.is_sent:
        before = viewer.campaign.proposed_rules
        try:
            house_rules.propose(viewer, form.layer())
        except (Invalid, Conflict) as refusal:
            form.refuse(refusal)
        else:
            viewer.campaign.refresh_from_db()
            now, is_new = viewer.campaign.proposed_rules, context.get("is_new")
            done = (
                gettext("Saved. %(waits)s") % {"waits": NOT_YET_IN_FORCE}
                if now and (is_new or now != before)
                else gettext("Nothing is changed.")
            )
            messages.success(request, done)
            return _after_editing(viewer, form.section)
    listing = reverse("rules-section", args=[viewer.campaign.pk, form.section.slug])
    up = listing if forms.has_pages(form.section) else ""
    return show(request, viewer, "house_rules/edit.html", form=form, title=title, up=up, **context)


@action
def decide(request: HttpRequest, viewer: Viewer) -> str:
    viewer.require_arbitrator()
    if "enact" in request.POST:
        house_rules.enact(viewer, request.POST["enact"])
        return gettext("That is in force, for battles reported from now on.")
    if "separate" in request.POST:
        confirm_then(
            request,
            viewer,
            house_rules.separate_counters,
            gettext("Keep your counters apart"),
            gettext(
                "Each keeps its name and what every gang has now. Voiding or correcting an "
                "earlier battle will no longer change them, so do that first."
            ),
            undoing=gettext("This cannot be undone, but you can adjust each gang's figures."),
        )
        return gettext("Your counters are kept apart now.")
    if (seen := request.POST.get("discard")) is not None:
        lost = house_rules.picked(queries.waiting(viewer.campaign), seen) if seen else []
        confirm_then(
            request,
            viewer,
            partial(house_rules.discard, seen=seen),
            gettext("Discard what you changed"),
            *(gettext("Discarded: %(change)s.") % {"change": c.entries[0].title} for c in lost),
            gettext("The rules in force stay as they are."),
            undoing=gettext("It would have to be entered again."),
        )
        return gettext("That is discarded.")
    if not request.POST.get("revert"):
        raise Invalid(gettext("Choose a change."))
    house_rules.propose_base_rules(viewer, request.POST["revert"])
    return gettext("That is noted. %(waits)s") % {"waits": NOT_YET_IN_FORCE}


@campaign_view
@fog_safe
def download(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    content, name = queries.rules_pack(viewer.campaign), slugify(viewer.campaign.name) or "campaign"
    return attachment(content.encode(), "application/toml; charset=utf-8", f"{name}-rules", "toml")


@require_POST
@campaign_view
def upload(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, file = viewer.campaign, request.FILES.get("file")
    content = file.read(pack.LARGEST + 1) if file else carried_file(request.POST)
    if content is None:
        raise Invalid(gettext("Choose a rules pack to upload."))
    before = campaign.proposed_rules
    try:
        house_rules.propose_pack(viewer, content, request.POST.get("encoding", ""))
    except WrongEncoding as refusal:
        return ask_encoding(request, viewer, refusal, reverse("house-rules", args=[campaign.pk]))
    campaign.refresh_from_db()
    is_same = campaign.proposed_rules == before
    return redirect_saying(
        request,
        gettext("The pack changes nothing.")
        if is_same
        else gettext("Read. %(waits)s") % {"waits": NOT_YET_IN_FORCE},
        "house-rules",
        campaign.pk,
    )


@require_POST
@campaign_view
def copy_campaign(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    copy = sequels.copy_campaign(
        viewer, request.POST.get("name", ""), request.POST.get("token", "")
    )
    return redirect_saying(
        request,
        gettext("%(copy)s has the settings and rules of %(campaign)s.")
        % {"copy": copy, "campaign": viewer.campaign},
        "members",
        copy.pk,
    )
