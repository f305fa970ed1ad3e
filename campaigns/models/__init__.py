from campaigns.models.access import ApiReceipt, ApiToken
from campaigns.models.campaign import Campaign, Member, RulesSnapshot, Zone
from campaigns.models.cycle import Cycle, CycleEvent
from campaigns.models.imports import Import
from campaigns.models.mail import Issue, Message
from campaigns.models.map import Landmark
from campaigns.models.pictures import Picture

__all__ = [
    "ApiReceipt",
    "ApiToken",
    "Campaign",
    "Cycle",
    "CycleEvent",
    "Import",
    "Issue",
    "Landmark",
    "Member",
    "Message",
    "Picture",
    "RulesSnapshot",
    "Zone",
]
