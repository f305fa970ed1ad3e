"""The backups that a site takes by itself: one a day, and one before each migration."""

import logging
import shutil
from datetime import date
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from campaigns.services import job_runs
from config.outages import explain
from config.storage import backups, schema
from rules.errors import Conflict

DAYS_KEPT, WEEKS_KEPT, MIGRATIONS_KEPT = 7, 4, 3
STAMP = "[0-9]" * 8 + "-" + "[0-9]" * 6

logger = logging.getLogger(__name__)


def daily_is_due() -> bool:
    """An empty site takes none, so that they cannot push out the backups of a lost site."""
    return settings.AUTOMATIC_BACKUPS and job_runs.backup_is_due() and schema.holds_data()


def take_daily() -> str:
    """Back up if that is due and no other process is doing so. Return any error."""
    if not (daily_is_due() and job_runs.claim_backup()):
        return ""
    try:
        path = _new_path("daily")
        backups.back_up(path)
        _leave_room(path)
        _remove_old_dailies(path)
    except Exception as error:  # Whatever went wrong, the site's owner is shown it.
        logger.exception("The daily backup failed")
        job_runs.record_backup_failure(cause := explain(error))
        return cause
    job_runs.record_backup(is_daily=True)
    logger.info("Backed up to %s", path)
    return ""


def take_before_migration() -> Path:
    try:
        path = _new_path("before-migration")
        backups.back_up_before_change(path)
    except OSError as error:
        raise Conflict(
            f"Nothing was migrated, since the backup before it failed: {error}. Make room, set "
            "TURFBOOK_BACKUP_DIR, or back up elsewhere and run `turfbook migrate --no-backup`."
        ) from error
    for old in _up_to(path, "before-migration")[:-MIGRATIONS_KEPT]:
        old.unlink()
    return path


def _new_path(kind: str) -> Path:
    folder: Path = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / f"{kind}-{timezone.now():%Y%m%d-%H%M%S}.backup"


def _up_to(newest: Path, kind: str) -> list[Path]:
    """Oldest first. Any that a wrong clock dated later must not push the newest out."""
    return sorted(path for path in newest.parent.glob(f"{kind}-{STAMP}.backup") if path <= newest)


def _remove_old_dailies(newest: Path) -> None:
    """It counts days that have a backup, so a site that was off for months loses none by that."""
    days = {path: date.fromisoformat(path.name.split("-")[1]) for path in _up_to(newest, "daily")}
    recent = sorted(set(days.values()))[-DAYS_KEPT:]
    older = [path for path, day in days.items() if day not in recent]
    first_of_week: dict[tuple[int, int], Path] = {}
    for path in older:
        year, week, _ = days[path].isocalendar()
        first_of_week.setdefault((year, week), path)
    for path in set(older) - set(list(first_of_week.values())[-WEEKS_KEPT:]):
        path.unlink()


def _leave_room(path: Path) -> None:
    """The disk is usually the site's own, and a backup must not be what fills it."""
    if shutil.disk_usage(path).free < path.stat().st_size:
        path.unlink()
        raise Conflict(f"There is too little room in {path.parent}.")
