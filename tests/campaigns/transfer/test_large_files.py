"""A campaign file is never in memory whole. `make memory` measures the whole process."""

import tracemalloc
from tempfile import TemporaryFile

import pytest

from campaigns.models import Picture
from campaigns.permissions import job_viewer
from campaigns.transfer.exporting import export_campaign
from campaigns.transfer.outline import check_outline
from campaigns.transfer.reading import read

pytestmark = pytest.mark.django_db


def test_a_file_is_written_and_read_in_a_fraction_of_its_size(club):
    photo = {"campaign": club.campaign, "gang": club.a, "width": 1, "height": 1}
    battle, data = club.report(club.a, club.b), bytes(150_000)
    Picture.objects.bulk_create(
        Picture(battle=battle, digest=f"{number:032x}", data=data, **photo) for number in range(200)
    )
    viewer = job_viewer(club.campaign)
    with TemporaryFile() as file, TemporaryFile() as spool:
        tracemalloc.start()
        try:
            export_campaign(viewer, file)
            size = file.tell()
            check_outline(file)
            rows = read(file, "", spool)
            held = sum(len(row.data) for chunk in rows["pictures"].chunks() for row in chunk)
            peak = tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
    assert held == 30_000_000
    assert peak < size / 2
