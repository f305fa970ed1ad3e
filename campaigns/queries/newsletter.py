from campaigns.models import Campaign, Issue


def next_issue(campaign: Campaign) -> Issue:
    """The issue that goes next. It has no row until somebody edits or sends it."""
    latest = campaign.issues.defer("content").order_by("-number").first()
    if latest and latest.sent_at is None:
        return latest
    return Issue(campaign=campaign, number=latest.number + 1 if latest else 1)
