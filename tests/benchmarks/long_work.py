"""Starting, and the longest transaction of each long job. `make bench` runs it too."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

import django
import httpx
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection

from tests.support.processes import PATIENCE, Process, clean_environment
from tests.support.site import BIN, free_port

LONGEST = 0.5


def _cpu_until_it_answers(folder, *options):
    port, env = free_port(), clean_environment(TURFBOOK_DATA_DIR=folder)
    command = [BIN / "turfbook", "serve", f"--port={port}", *options]
    client = httpx.Client(trust_env=False)
    with client, Process("serve", command, Path(folder), env) as serve:
        for _ in range(PATIENCE * 4):
            serve.require_alive()
            with suppress(httpx.TransportError):
                client.get(f"http://127.0.0.1:{port}/healthz").raise_for_status()
                return sum(sum(process.cpu_times()[:4]) for process in serve.family())
            time.sleep(0.25)
    raise TimeoutError(command)


def starting():
    print("\nStarting: seconds of CPU, in all processes")
    with tempfile.TemporaryDirectory() as folder:
        print(f"{'A first serve':<28}{_cpu_until_it_answers(folder):>6.1f}", flush=True)
        before, env = sum(os.times()[2:4]), clean_environment(TURFBOOK_DATA_DIR=folder)
        command = [BIN / "turfbook", "token", "a@example.org"]
        subprocess.run(command, env=env, check=True, capture_output=True)
        print(f"{'token':<28}{sum(os.times()[2:4]) - before:>6.1f}", flush=True)
        print(f"{'A first serve --demo':<28}{_cpu_until_it_answers(folder, '--demo'):>6.1f}")


@contextmanager
def transactions(what):
    spent, began, start = [], [], time.process_time()
    switch = connection.set_autocommit

    def timed(on, **options):
        if on:
            caller = sys._getframe(2)
            name = getattr(caller.f_locals.get("service"), "__name__", caller.f_code.co_name)
            spent.append((time.process_time() - began.pop(), name))
        else:
            began.append(time.process_time())
        switch(on, **options)

    with patch.object(connection, "set_autocommit", timed):
        yield
    longest, name = max(spent)
    print(
        f"{what:<36}{time.process_time() - start:>5.1f} s in {len(spent):>3} transactions, the"
        f" longest {longest:.2f} s ({name})   {'met' if longest <= LONGEST else 'MISSED'}",
        flush=True,
    )


def catching_up():
    from campaigns import tasks
    from gangs import clock
    from tests.support.club import Club

    club = Club(cycles=104, events="roll")
    with clock.at(clock.now() + timedelta(weeks=105)), transactions("Catching up 104 Cycles"):
        assert tasks.advance(club.pk)
    assert club.campaign.status == "finished"


def many_gangs():
    from campaigns import tasks
    from campaigns.models import Message
    from gangs import clock
    from tests.support.club import Club, browser

    club = Club(start=False)
    for number in range(197):
        club.join(f"Gang {number}")
    with transactions("Starting 200 gangs"):
        club.start()
    club.play(club.a, club.b)
    with clock.at(clock.now() + timedelta(days=8)), transactions("Turning and mailing 200 gangs"):
        assert tasks.advance(club.pk)
    assert Message.objects.filter(key=f"issue:{club.pk}:1").count() == 201
    page = browser(club.host).get(f"/campaigns/{club.pk}/charts/", HTTP_HOST="localhost")
    assert page.status_code == 200
    print(f"{'Charts of 200 gangs':<36}{len(page.content) / 1000:>5.0f} KB", flush=True)


def importing(waiting=100):
    from campaigns.transfer.importing import import_campaign
    from tests.support.club import Club
    from tests.support.transfer import export

    club = Club()
    gangs = [club.a, club.b, club.c, *(club.join(f"Gang {n}") for n in range(13))]
    for number in range(waiting):
        club.report(gangs[number % 16], gangs[(number + 1 + number // 16) % 16])
    with transactions("Exporting it"):
        content = export(club.campaign)
    with transactions(f"Importing {waiting} waiting reports"):
        import_campaign(club.host, content)


def gang_list(gangs=100, format="turf-war"):
    from tests.support.club import Club, api

    club = Club(format=format, start=False)
    rows = "".join(f"Gang {number},Orlock,900,100\n" for number in range(gangs))
    file = SimpleUploadedFile("gangs.csv", f"Gang,House,Rating,Credits\n{rows}".encode())
    client, address = api(club.host), f"/api/v1/campaigns/{club.pk}/imports/"
    with transactions(f"Importing a list of {gangs} gangs"):
        answer = client.post(address, {"file": file}, "multipart", HTTP_HOST="localhost")
    assert club.campaign.gangs.count() == gangs + 3, answer.text


PARTS = {part.__name__: part for part in (catching_up, many_gangs, importing, gang_list, starting)}


def run(names=PARTS):
    print(f"\nLong work: no transaction over {LONGEST} s of CPU")
    for name in names:
        PARTS[name]()


def main():
    with tempfile.TemporaryDirectory(prefix="turfbook-bench-") as folder:
        for setting in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "TURFBOOK_URL"):
            os.environ.pop(setting, None)
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", TURFBOOK_DATA_DIR=folder)
        django.setup()
        call_command("migrate", verbosity=0)
        run(sys.argv[1:] or PARTS)


if __name__ == "__main__":
    main()
