"""Issues, and the desk at which the next one is prepared."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext
from rest_framework import serializers as s

from campaigns.locating import fog_safe
from campaigns.models import Issue
from campaigns.newsletter import issues
from campaigns.newsletter.composing import compose
from campaigns.newsletter.mailing import photo_addresses
from campaigns.newsletter.markdown import as_markdown
from campaigns.queries.newsletter import next_issue, press_day, sent_issues
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import page_url
from rules.errors import Invalid

route = Router()

ISSUES = "campaigns/<int:campaign>/newsletters/"


class Editing(Fields):
    editorial = s.CharField(allow_blank=True)
    held = s.BooleanField()


class NewsletterPiece(Fields):
    key = s.CharField()
    section = s.CharField()
    title = s.CharField()
    text = s.CharField()
    dropped = s.BooleanField()


class Newsletter(Editing):
    number = s.IntegerField()
    url = s.URLField()
    sent_at = s.DateTimeField(allow_null=True)
    headline = s.CharField()
    markdown = s.CharField()
    pieces = NewsletterPiece(many=True)
    pulled = s.ListField(child=s.CharField(), help_text="Keys of edits whose facts have changed.")

    @staticmethod
    def present(call: Call, rows: list[Issue]) -> list[dict[str, Any]]:
        photos = photo_addresses(call.viewer.campaign)

        def shown(row: Issue) -> dict[str, Any]:
            draft = None if row.sent_at else compose(row)
            content = draft.content if draft else row.content
            pieces = [*map(vars, draft.pieces)] if draft else content["pieces"]
            return vars(row) | {
                "url": page_url(row),
                "headline": content["headline"],
                "markdown": as_markdown(content, photos),
                "pieces": [each | {"dropped": each["key"] in row.dropped} for each in pieces],
                "pulled": list(draft.pulled) if draft else [],
            }

        return [*map(shown, rows)]


class PieceChange(Fields):
    key = s.CharField()
    title = s.CharField(required=False, help_text="Given together with `text`.")
    text = s.CharField(required=False, allow_blank=True)
    discard = s.BooleanField(default=False, help_text="Go back to the paper's own words.")
    dropped = s.BooleanField(default=None, allow_null=True)
    position = s.IntegerField(required=False, help_text="1 is the lead.")


class Sending(Fields):
    number = s.IntegerField(help_text="Of the issue to send, so that a repeat is harmless.")


class PressDay(Fields):
    weekday = s.IntegerField(default=None, allow_null=True, help_text="Monday is 0.")
    hour = s.IntegerField(default=None, allow_null=True)


@route("GET", ISSUES, gives=Newsletter, many=True)
@fog_safe
def list_newsletters(call: Call) -> Any:
    return sent_issues(call.viewer.campaign)


@route("GET", f"{ISSUES}next/", gives=Newsletter)
def get_next_newsletter(call: Call) -> Issue:
    call.viewer.require_arbitrator()
    return next_issue(call.viewer.campaign)


@route("PATCH", f"{ISSUES}next/", Editing, Newsletter)
def edit_next_newsletter(call: Call) -> Issue:
    issues.edit_issue(call.viewer, **call.body)
    return next_issue(call.viewer.campaign)


@route("POST", f"{ISSUES}next/pieces/", PieceChange, Newsletter)
@transaction.atomic
def change_newsletter_piece(call: Call) -> Issue:
    """Edit, move, drop or restore one piece."""
    viewer, body, key = call.viewer, call.body, call.body["key"]
    viewer.require_arbitrator()
    if ("title" in body) != ("text" in body):
        raise Invalid(
            gettext("Give both the title and the text."), "text" if "title" in body else "title"
        )
    if body["discard"]:
        issues.discard_edit(viewer, key)
    if "title" in body:
        issues.edit_piece(viewer, key, body["title"], body["text"])
    if body["dropped"] is not None:
        issues.drop_piece(viewer, key, body["dropped"])
    if "position" in body:
        issues.move_piece(viewer, key, body["position"])
    return next_issue(viewer.campaign)


@route("POST", f"{ISSUES}next/test/")
def send_test_newsletter(call: Call) -> None:
    """Mail the next issue to the caller alone."""
    issues.send_test(call.viewer, call.request.headers.get("Idempotency-Key", ""))


@route("GET", f"{ISSUES}press-day/", gives=PressDay)
def get_press_day(call: Call) -> Any:
    call.viewer.require_arbitrator()
    return press_day(call.viewer.campaign) or {"weekday": None, "hour": None}


@route("PUT", f"{ISSUES}press-day/", PressDay, PressDay)
def set_press_day(call: Call) -> Any:
    """With no weekday, issues go every seven days from the start."""
    issues.set_press_day(call.viewer, **call.body)
    return get_press_day(call)


@route("POST", f"{ISSUES}send/", Sending, Newsletter)
def send_newsletter(call: Call) -> Issue:
    number = max(1, call.body["number"])
    issues.send_issue(call.viewer, number)
    return call.viewer.campaign.issues.get(number=number)
