"""Connecting a campaign to Discord. `discord_posts` writes what is posted."""

import heapq

from django.db.models import Max, Q
from django.utils.translation import gettext, gettext_lazy

from campaigns import rate_limits
from campaigns.delivery import outbox, webhook
from campaigns.locking import writes
from campaigns.models import Campaign, Issue, Message, Webhook
from campaigns.notices.discord_posts import write_posts
from campaigns.permissions import Viewer
from campaigns.queries.seals import ENDINGS
from campaigns.services.bookkeeping import source_from_token
from gangs import clock
from gangs.models import Batch
from rules.errors import Conflict, Invalid

POSTED = (
    Batch.Kind.BATTLE,
    Batch.Kind.CORRECTION,
    Batch.Kind.WALK_OVER,
    Batch.Kind.EVENT,
    Batch.Kind.STAGE,
    Batch.Kind.OFFER,
    Batch.Kind.AWARD,
)


TEST_TEXT = gettext_lazy(
    "Turfbook is connected. Results, events and the newsletter will be posted here."
)


def webhook_of(campaign: Campaign) -> Webhook | None:
    return Webhook.objects.filter(campaign=campaign).first()


def _mark_all_posted(hook: Webhook, campaign: Campaign) -> None:
    sent = campaign.issues.exclude(sent_at=None)
    hook.last_batch = campaign.batches.aggregate(last=Max("pk"))["last"] or 0
    hook.last_issue = sent.aggregate(last=Max("number"))["last"] or 0


def test_and_connect(viewer: Viewer, address: str) -> tuple[Webhook, str]:
    """Connect a webhook unless Discord refuses a test post. Call it outside any transaction.

    If Discord cannot take the post just now, it waits in the outbox, and the reason is returned.
    """
    viewer.require_arbitrator()
    address = webhook.checked(address)
    rate_limits.WEBHOOKS.spend(viewer.require_member().user_id)
    answer = webhook.send(address, str(TEST_TEXT))
    if answer.is_final:
        refusal = gettext("The test post was refused, so nothing has changed. %(reason)s")
        raise Invalid(refusal % {"reason": answer.error}, "address")
    return _keep_tested(viewer, answer.new_address or address, answer), answer.error


@writes
def _keep_tested(viewer: Viewer, address: str, answer: webhook.Answer) -> Webhook:
    hook = connect(viewer, address)
    hook.rests_until = clock.now() + answer.pause if answer.pause else None
    hook.save(update_fields=["rests_until"])
    if answer.error:
        send_test(viewer)
    return hook


@writes
def connect(viewer: Viewer, address: str) -> Webhook:
    """News starts from now. Replacing a webhook that works loses nothing that was on its way."""
    viewer.require_arbitrator()
    address = webhook.checked(address)
    hook = webhook_of(viewer.campaign)
    if hook is None or not hook.is_on:
        disconnect(viewer)
        hook = Webhook(campaign=viewer.campaign)
        _mark_all_posted(hook, viewer.campaign)
    hook.address = address
    hook.save()
    return hook


@writes
def disconnect(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    Webhook.objects.filter(campaign=viewer.campaign).delete()


def _post(hook: Webhook, key: str, subject: str, text: str) -> Message:
    return Message(
        campaign_id=hook.campaign_id,
        webhook=hook,
        key=f"discord:{hook.pk}:{key}",
        recipient="Discord",
        subject=subject,
        text=text,
    )


@writes
def send_test(viewer: Viewer, token: str = "") -> None:
    viewer.require_arbitrator()
    hook = webhook_of(viewer.campaign)
    if hook is None or not hook.is_on:
        raise Conflict(gettext("Connect a webhook first."))
    outbox.post(
        [_post(hook, source_from_token("test", token), gettext("A test post"), str(TEST_TEXT))]
    )


@writes
def announce(viewer: Viewer) -> None:
    """Put all that has happened since the last time in the outbox, oldest first."""
    campaign, hook = viewer.campaign, webhook_of(viewer.campaign)
    if hook is None or not hook.is_on:
        return
    wanted = Q(kind__in=POSTED) | Q(undoes__kind__in=POSTED) | ENDINGS
    batches = campaign.batches.filter(wanted, pk__gt=hook.last_batch).order_by("pk")
    issues = campaign.issues.filter(number__gt=hook.last_issue).exclude(sent_at=None)
    news: list[list[Batch | Issue]] = [list(batches), list(issues.order_by("number"))]
    in_order = heapq.merge(*news, key=lambda n: n.at if isinstance(n, Batch) else n.sent_at or 0)
    outbox.post(
        _post(hook, f"{type(each).__name__}:{each.pk}:{part}", str(each), text)
        for each in in_order
        for part, text in enumerate(write_posts(campaign, each))
    )
    _mark_all_posted(hook, campaign)
    hook.save(update_fields=["last_batch", "last_issue"])
