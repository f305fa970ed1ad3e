"""The page that comes between a grave button and its act."""

import hashlib
from typing import Any

from django.http import HttpRequest
from django.shortcuts import render

from battles.services.rehearsal import Act, Rehearsal, perform, rehearse
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.web.pages import CAME_FROM, Interrupted, came_from
from campaigns.web.rendering import rehearsed

AGREED = "agreed"


def confirm_then(
    request: HttpRequest,
    viewer: Viewer,
    act: Act,
    title: str,
    *warnings: str,
    undoing: str,
    only_if_grave: bool = False,
) -> None:
    """Do the act if this request agrees to just what it would do. Otherwise show that, and ask.

    `warnings` say what the ledger does not record, and `undoing` how to take the act back.
    """
    rehearsal = rehearse(viewer, act)
    if rehearsal.does_nothing:
        return
    if only_if_grave and not (rehearsal.is_grave or any(warnings)):
        perform(viewer, act)
        return
    warnings = (*warnings, *rehearsal.broken)
    entries = rehearsed(viewer.campaign, rehearsal)
    said = [title, str(_times_done(viewer, rehearsal)), *warnings, *map(str, rehearsal.lapsed)]
    for heading, outcome in entries:
        said += [heading, *(changes.gist for _gang, changes in outcome.changes)]
    _require_agreement(
        request,
        said,
        viewer.campaign.get_absolute_url(),
        viewer=viewer,
        campaign=viewer.campaign,
        title=title,
        warnings=[*filter(None, warnings)],
        undoing=undoing,
        entries=entries,
        lapsed=rehearsal.lapsed,
        unrolled=list(dict.fromkeys(note.reason for note in rehearsal.unrolled)),
    )
    perform(viewer, act)


def _times_done(viewer: Viewer, rehearsal: Rehearsal) -> int:
    """A repeat may read just the same. Doing the act raises this count, so one Yes serves once."""
    titles = [batch.title for batch, _record in rehearsal.entries]
    return fog.known_batches(viewer, viewer.campaign.batches.filter(title__in=titles)).count()


def ask_first(request: HttpRequest, title: str, warning: str, undoing: str) -> None:
    """For an act that cannot be rehearsed in a campaign. It returns once the request agrees."""
    _require_agreement(
        request, [title, warning], "/", title=title, warnings=[warning], undoing=undoing
    )


def _require_agreement(request: HttpRequest, said: list[str], home: str, **context: Any) -> None:
    digest = hashlib.sha256(repr(said).encode()).hexdigest()[:24]
    if request.POST.get(AGREED) == digest:
        return
    own = ("csrfmiddlewaretoken", AGREED, CAME_FROM)
    context |= {
        "has_changed": AGREED in request.POST,
        "digest": digest,
        "carried": [(k, v) for k, values in request.POST.lists() if k not in own for v in values],
        "back": came_from(request) or home,
    }
    raise Interrupted(render(request, "campaigns/confirm.html", context))
