"""The web process's peak memory under the largest uploads. It needs Linux, and 6 GB of disk."""

import argparse
import json
import re
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil

from tests.benchmarks.memory_files import gang_workbook, picture, with_photos, with_rows
from tests.support.site import Site

SET_UP = """
import json, pathlib
from campaigns.services.users import issue_token
from tests.support.club import browser
from tests.support.transfer import export, full_campaign
club = full_campaign()
pathlib.Path("small.json").write_bytes(export(club.campaign))
session = browser(club.host).cookies["sessionid"].value
side = club.side(club.pending_report, club.a)
print(json.dumps([issue_token(club.host, ""), session, club.pk, side.pk]))
"""
REMOVE_PHOTOS = "from campaigns.models import Picture; Picture.objects.all().delete()"
PICTURES = {
    "JPEG, 12 megapixels": ("JPEG", (4032, 3024), "RGB", {}),
    "JPEG, 64 megapixels": ("JPEG", (8000, 8000), "RGB", {}),
    "Progressive CMYK JPEG, 25 megapixels": ("JPEG", (5000, 5000), "CMYK", {"progressive": True}),
    "PNG, 36 megapixels": ("PNG", (6000, 6000), "RGBA", {}),
    "WebP, 9 megapixels": ("WEBP", (3000, 3000), "RGBA", {"lossless": True, "method": 0}),
    "PNG, 64 megapixels": ("PNG", (8000, 8000), "RGB", {}),
    "WebP, 64 megapixels": ("WEBP", (8000, 8000), "RGB", {"method": 0}),
}


class Meter:
    def __init__(self, site, cap):
        output = site.run("shell", "--no-imports", "--command", SET_UP).stdout
        token, session, self.campaign, self.side = json.loads(output)
        self.site = site.serve("--no-jobs")
        csrf = "a" * 32
        self.client = httpx.Client(
            base_url=site.url,
            headers={"Authorization": f"Bearer {token}", "X-CSRFToken": csrf},
            cookies={"sessionid": session, "csrftoken": csrf},
            timeout=900,
            trust_env=False,
        )
        self.page = f"/campaigns/{self.campaign}/"
        self.client.get(self.page).raise_for_status()
        self.web = psutil.Process(site.processes[0].pid).children(recursive=True)[-1]
        if cap:
            self.web.rlimit(resource.RLIMIT_DATA, (cap * 2**20,) * 2)

    def measure(self, what, work, at_once=1):
        proc = Path(f"/proc/{self.web.pid}")
        (proc / "clear_refs").write_text("5")
        began, cpu = time.monotonic(), sum(self.web.cpu_times()[:2])
        with ThreadPoolExecutor(at_once) as pool:
            outcomes = set(pool.map(lambda _: work(), range(at_once)))
        peak = int(re.search(r"VmHWM:\s*(\d+)", (proc / "status").read_text())[1]) // 1024
        cpu = sum(self.web.cpu_times()[:2]) - cpu
        times = f"{cpu:.1f} s of CPU in {time.monotonic() - began:.1f} s"
        print(f"{what} × {at_once}: {peak} MB, {times}, {outcomes}", flush=True)

    def photo(self, content):
        answer = self.client.post(f"/sides/{self.side}/photos/", files={"file": content})
        page = self.client.get(self.page).text
        return answer.status_code, *re.findall(r'tabindex="-1"\s+role="alert">([^<]{0,60})', page)[
            :1
        ]

    def gang(self, content):
        address = f"/api/v1/campaigns/{self.campaign}/imports/"
        data = {"preview": "true", "name": "Big", "house": "orlock"}
        answer = self.client.post(address, data=data, files={"file": ("a.xlsx", content)})
        return answer.status_code, "" if answer.is_success else answer.text[:150]

    def import_campaign(self, path):
        with path.open("rb") as file:
            answer = self.client.post("/api/v1/campaigns/import/", files={"file": file})
        if not answer.is_success:
            return answer.status_code, answer.text[:200]
        self.imported = answer.json()["id"]
        return answer.status_code

    def export_campaign(self):
        with self.client.stream("GET", f"/api/v1/campaigns/{self.imported}/export/") as answer:
            # A reader that stalls must not make the server hold the file.
            time.sleep(5)
            return answer.status_code, f"{sum(map(len, answer.iter_bytes())) // 10**6} MB"


def pictures(meter, folder):
    for what, (kind, size, mode, options) in PICTURES.items():
        content = picture(kind, size, mode, **options)
        meter.site.run("shell", "--no-imports", "--command", REMOVE_PHOTOS)
        for at_once in (1, 4):
            meter.measure(what, lambda content=content: meter.photo(content), at_once)


def gangs(meter, folder):
    content = gang_workbook()
    for at_once in (1, 8):
        meter.measure(f"Workbook, {len(content):,} bytes", lambda: meter.gang(content), at_once)


def travel(meter, what, path, at_once=1):
    what = f"{what}, {path.stat().st_size // 10**6} MB"
    meter.measure(f"Import of {what}", lambda: meter.import_campaign(path), at_once)
    meter.measure(f"Export of {what}", meter.export_campaign, at_once)
    path.unlink()


def photos(meter, folder):
    small = (folder / "small.json").read_bytes()
    travel(meter, "photos", with_photos(folder / "large.json", small, 253))


def rows(meter, folder):
    small = (folder / "small.json").read_bytes()
    travel(meter, "rows", with_rows(folder / "large.json", small))


def largest(meter, folder):
    small = (folder / "small.json").read_bytes()
    travel(meter, "photos", with_photos(folder / "large.json", small, 253), at_once=3)
    travel(meter, "photos", with_photos(folder / "large.json", small, 999))


def main():
    parts = {part.__name__: part for part in (pictures, gangs, photos, rows, largest)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--cap", type=int, default=512, help="in MB, or 0 for none")
    options = parser.parse_args()
    root = str(Path(__file__).parents[2])
    with TemporaryDirectory() as name, Site(folder := Path(name), PYTHONPATH=root) as site:
        site.run("migrate")
        meter = Meter(site, options.cap)
        meter.measure("A campaign's page", lambda: meter.client.get(meter.page).status_code, 8)
        for part in options.parts:
            parts[part](meter, folder)


if __name__ == "__main__":
    main()
