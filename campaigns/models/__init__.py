from campaigns.models.access import ApiReceipt, ApiToken, OldAddress, SignInLink, Tally
from campaigns.models.arrival import Arrival, Placeholder
from campaigns.models.byline import Byline
from campaigns.models.campaign import Campaign, Member, RulesSnapshot, Zone
from campaigns.models.cycle import Cycle, CycleEvent
from campaigns.models.imports import Import
from campaigns.models.links import Sync
from campaigns.models.lore import LorePage
from campaigns.models.mail import Message, Webhook
from campaigns.models.map import Landmark, MapPicture
from campaigns.models.newsletter import Issue, PressDay
from campaigns.models.notices import Notice, Preferences, Watch
from campaigns.models.pictures import Picture
from campaigns.models.secrets import Secret
from campaigns.models.site import JobRun, OwnerLogEntry, SiteOwner, SiteSettings

__all__ = [
    "ApiReceipt",
    "ApiToken",
    "Arrival",
    "Byline",
    "Campaign",
    "Cycle",
    "CycleEvent",
    "Import",
    "Issue",
    "JobRun",
    "Landmark",
    "LorePage",
    "MapPicture",
    "Member",
    "Message",
    "Notice",
    "OldAddress",
    "OwnerLogEntry",
    "Picture",
    "Placeholder",
    "Preferences",
    "PressDay",
    "RulesSnapshot",
    "Secret",
    "SignInLink",
    "SiteOwner",
    "SiteSettings",
    "Sync",
    "Tally",
    "Watch",
    "Webhook",
    "Zone",
]
