"""The page that comes between a grave button and its act."""

import hashlib
from collections.abc import Iterable

from django.http import HttpRequest

from battles.services.rehearsal import Act, perform, rehearse
from campaigns.permissions import Viewer
from campaigns.web.pages import CAME_FROM, Interrupted, came_from, show
from campaigns.web.rendering import rehearsed

AGREED = "agreed"


def confirm_then(
    request: HttpRequest, viewer: Viewer, act: Act, title: str, *warnings: str, undoing: str
) -> None:
    """Do the act if this request agrees to just what it would do. Otherwise show that, and ask.

    `warnings` say what the ledger does not record, and `undoing` how to take the act back.
    """
    rehearsal = rehearse(viewer, act)
    if rehearsal.does_nothing:
        return
    entries = rehearsed(viewer.campaign, rehearsal)
    said = [title, *warnings, *map(str, rehearsal.lapsed)]
    for heading, outcome in entries:
        said += [heading, *(changes.gist for _gang, changes in outcome.changes)]
    digest = _digest(said)
    if request.POST.get(AGREED) == digest:
        perform(viewer, act)
        return
    own = ("csrfmiddlewaretoken", AGREED, CAME_FROM)
    page = show(
        request,
        viewer,
        "campaigns/confirm.html",
        title=title,
        warnings=[*filter(None, warnings)],
        undoing=undoing,
        entries=entries,
        lapsed=rehearsal.lapsed,
        unrolled=list(dict.fromkeys(note.reason for note in rehearsal.unrolled)),
        has_changed=AGREED in request.POST,
        digest=digest,
        carried=[(k, v) for k, values in request.POST.lists() if k not in own for v in values],
        back=came_from(request) or viewer.campaign.get_absolute_url(),
    )
    raise Interrupted(page)


def _digest(said: Iterable[str]) -> str:
    return hashlib.sha256(repr(list(said)).encode()).hexdigest()[:24]
