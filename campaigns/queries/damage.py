"""Where several campaigns are shown together, a damaged one must not take the others with it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError

from campaigns.models import Campaign

logger = logging.getLogger(__name__)


@contextmanager
def skipping_damage(campaign: Campaign) -> Iterator[None]:
    """Like `suppress`, for whatever goes wrong in reading one campaign. It logs the cause."""
    try:
        yield
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Campaign %s cannot be read", campaign.pk)


def is_readable(campaign: Campaign) -> bool:
    """Whether its format and rules can be read, which even a list of campaigns needs."""
    with skipping_damage(campaign):
        return bool(campaign.game_format and campaign.rules and campaign.stage and campaign.tzinfo)
    return False
