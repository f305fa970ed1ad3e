import gzip

import pytest
from django.conf import settings


@pytest.mark.django_db
def test_a_stylesheet_is_compressed_and_then_not_sent_again(client):
    asked = {"Accept-Encoding": "gzip"}
    first = client.get("/static/turfbook.css", headers=asked)
    stylesheet = (settings.ASSETS / "static/turfbook.css").read_bytes()
    assert gzip.decompress(b"".join(first.streaming_content)) == stylesheet
    again = client.get("/static/turfbook.css", headers=asked | {"If-None-Match": first["ETag"]})
    assert again.status_code == 304
