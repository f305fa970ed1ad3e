"""Backing a site up and restoring it, on whichever database the tests use."""

import gzip

import pytest
from django.apps import apps
from django.core.management import call_command

from campaigns.models import Campaign
from campaigns.models.pictures import Picture
from campaigns.services import pictures
from config import backups
from rules.errors import Conflict, Invalid
from tests.support.club import Club, browser
from tests.support.photos import snapshot
from tests.support.site import Site


def everything():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


def photographed(club, **report):
    battle, seat = club.play(club.a, club.b, **report), club.seat(club.a)
    pictures.set_badge(seat, club.a, snapshot((60, 60)))
    return pictures.add_photo(seat, club.a, battle.pk, snapshot((80, 60), "blue"), "Ours")


@pytest.mark.django_db(transaction=True)
def test_a_restore_puts_everything_back_and_can_be_taken_back(tmp_path, settings):
    settings.DATA_DIR, file, club = tmp_path, tmp_path / "site.backup", Club()
    photo = photographed(club, writings={"story": "Zoë's 🔥"})
    before = everything()
    call_command("backup", file)
    assert file.stat().st_mode & 0o077 == 0
    club.play(club.b, club.c)
    Picture.objects.all().delete()
    after, whole = everything(), file.read_bytes()

    lines = gzip.decompress(whole).splitlines(keepends=True)
    for content, cause in [
        (b"SQLite format 3", "not a Turfbook backup"),
        (whole[:-200], "damaged or cut short"),
        (gzip.compress(b"".join(lines[:-1])), "damaged or cut short"),
        (
            gzip.compress(b"".join(lines).replace(b"0001_initial", b"0999_initial")),
            "newer Turfbook",
        ),
        (gzip.compress(b"".join(lines).replace(b'"battles_side"', b'"x"')), "does not fit"),
    ]:
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(Invalid, match=cause):
            backups.restore(tmp_path / "bad")
        assert everything() == after

    kept = backups.restore(file)
    assert everything() == before
    assert browser(club.host).get(photo.get_absolute_url()).content == photo.data
    club.play(club.a, club.c)
    assert club.faults() == []
    backups.restore(kept)
    assert everything() == after
    assert Club(start=False).pk == Campaign.objects.latest("pk").pk != club.pk


def test_a_backup_overwrites_only_another_backup(tmp_path):
    (file := tmp_path / "turfbook.sqlite3").write_text("precious")
    with pytest.raises(Conflict, match="left alone"):
        backups.back_up(file)
    assert file.read_text() == "precious"


@pytest.mark.processes
@pytest.mark.django_db(transaction=True)
def test_a_site_moves_to_an_empty_sqlite_one_and_back_and_is_upgraded(tmp_path, settings):
    """With DATABASE_URL set, the way back is the way from SQLite to PostgreSQL."""
    settings.DATA_DIR, club = tmp_path, Club()
    photographed(club)
    before, latest = everything(), backups.applied()
    call_command("migrate", "account", "0008", verbosity=0)
    backups.back_up(tmp_path / "older")
    call_command("migrate", verbosity=0)
    with pytest.raises(Conflict, match="into an empty database"):
        backups.restore(tmp_path / "older")

    sqlite = Site(tmp_path, DATABASE_URL="")
    assert sqlite.run("restore", "older").stdout == "Restored older.\n"
    sqlite.run("backup", "upgraded")
    club.play(club.b, club.c)
    backups.restore(tmp_path / "upgraded")
    assert (everything(), backups.applied()) == (before, latest)
