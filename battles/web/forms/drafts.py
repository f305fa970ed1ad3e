"""Keeping a live form as it was last typed."""

from django.http import HttpRequest, QueryDict
from django.shortcuts import redirect

from battles.services.reporting import keep_draft
from campaigns.permissions import Viewer
from campaigns.web.pages import Interrupted


def sent_or_draft(request: HttpRequest, viewer: Viewer, page: str) -> tuple[QueryDict, bool]:
    """What was sent, which is kept as the draft, or else the draft. True means the latter."""
    if request.method != "POST":
        draft = viewer.campaign.drafts.filter(user=viewer.user, page=page).first()
        return QueryDict(draft.form if draft else "", mutable=True), draft is not None
    if request.POST.get("do") == "discard":
        keep_draft(viewer, page, "")
        raise Interrupted(redirect(request.path))
    data = request.POST.copy()
    for name in ("csrfmiddlewaretoken", "do"):
        data.pop(name, None)
    keep_draft(viewer, page, data.urlencode())
    return data, False
