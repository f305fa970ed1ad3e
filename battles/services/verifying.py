from battles.queries.stored_queue import store
from campaigns.locking import writes
from campaigns.permissions import Viewer
from gangs.replay import discrepancies


@writes
def verify(viewer: Viewer) -> list[str]:
    """Writes nothing. The lock only keeps the ledger and the rows still while they are read."""
    campaign = viewer.campaign
    return list(discrepancies(campaign.pk)) or list(store.discrepancies(campaign))
