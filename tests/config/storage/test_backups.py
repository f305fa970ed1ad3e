"""Backing a site up and restoring it, on whichever database the tests use."""

import gzip

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from campaigns.models import Campaign, JobRun
from campaigns.models.access import SignInLink
from campaigns.models.pictures import Picture
from campaigns.services import pictures
from config.storage import backups, schema
from config.storage.partial_files import replacing
from rules.errors import Conflict, Invalid
from tests.support.club import Club, browser, person
from tests.support.photos import phone_photo
from tests.support.site import Site


def everything():
    kept = [model for model in apps.get_models() if model not in (Session, JobRun)]
    return {model: list(model.objects.order_by("pk").values()) for model in kept}


def photographed(club, **report):
    battle, viewer = club.play(club.a, club.b, **report), club.viewer(club.a)
    pictures.set_badge(viewer, club.a, phone_photo((60, 60)))
    return pictures.add_photo(viewer, club.a, battle.pk, phone_photo((80, 60), "blue"), "Ours")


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
    before, latest = everything(), schema.applied()
    call_command("migrate", "sessions", "zero", verbosity=0)
    backups.back_up(tmp_path / "older")
    call_command("migrate", verbosity=0)
    with pytest.raises(Conflict, match="into an empty database"):
        backups.restore(tmp_path / "older")

    sqlite = Site(tmp_path, DATABASE_URL="")
    assert sqlite.run("restore", "older").stdout == f"Restored older into {tmp_path / 'data'}.\n"
    sqlite.run("backup", "upgraded")
    club.play(club.b, club.c)
    backups.restore(tmp_path / "upgraded")
    assert (everything(), schema.applied()) == (before, latest)


@pytest.mark.django_db(transaction=True)
def test_a_backup_holds_no_session_and_a_restore_ends_them_all(tmp_path, settings, monkeypatch):
    settings.DATA_DIR, file = tmp_path, tmp_path / "site.backup"
    key = browser(user := person()).session.session_key.encode()
    SignInLink.objects.create(user=user, digest="one-time", expires_at=timezone.now())
    backups.back_up(file)
    assert b"one-time" not in gzip.decompress(file.read_bytes())
    assert key not in gzip.decompress(file.read_bytes())
    with monkeypatch.context() as first_release:
        first_release.setattr(backups, "LEFT_OUT", set())
        backups.back_up(file)
    assert key in gzip.decompress(file.read_bytes())
    backups.restore(file)
    assert (Session.objects.count(), User.objects.count()) == (0, 1)


@pytest.mark.django_db(transaction=True)
def test_no_id_is_given_out_twice_after_a_restore(tmp_path, settings):
    settings.DATA_DIR, file = tmp_path, tmp_path / "site.backup"
    person()
    backups.back_up(file)
    for _ in range(2):
        lost = person().pk
        backups.restore(file)
        assert person().pk > lost


@pytest.mark.django_db(transaction=True)
def test_an_empty_site_does_not_replace_a_backup_that_has_accounts(tmp_path):
    backups.back_up(file := tmp_path / "site.backup")
    backups.back_up(file)
    person()
    backups.back_up(file)
    good = file.read_bytes()
    User.objects.all().delete()
    with pytest.raises(Conflict, match="This site is empty"):
        backups.back_up(file)
    assert file.read_bytes() == good


def test_a_killed_backups_partial_is_removed_and_a_running_ones_is_not(tmp_path):
    for name in (".backup-killed/backup", ".backup-mine/backup", ".backup-mine/notes"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("half")
    with replacing(tmp_path / "slow") as slow:
        slow.write_text("whole")
        with replacing(tmp_path / "quick"):
            pass
    assert {path.name for path in tmp_path.iterdir()} == {".backup-mine", "quick", "slow"}
    assert (tmp_path / "slow").read_text() == "whole"
