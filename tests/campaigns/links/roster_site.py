"""A stand-in for Munda Manager and YakTribe on loopback, and gangs in their shapes."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from django.db import connection

from campaigns.links import fetching, reading
from campaigns.models import Sync, Tally
from gangs import clock


def uuid(number):
    return f"aaaaaaaa-0000-4000-8000-{number:012}"


def gang_url(number=1):
    return f"https://www.mundamanager.com/gang/{uuid(number)}"


def gang_route(number=1):
    return f"/api/gangs/{uuid(number)}/data"


CAMPAIGN_URL = f"https://www.mundamanager.com/campaigns/{uuid(900)}"
CAMPAIGN_ROUTE = f"/api/campaigns/{uuid(900)}/data"


def fighter(number, name, cost=100, **flags):
    return {"id": uuid(100 + number), "name": name, "type": "Hand", "cost": cost} | flags


def figures(number=1, name="Ash Rats", rating=900, credits=100, stash=0, **more):
    stated = {"id": uuid(number), "name": name, "type": "House Orlock", "reputation": 1}
    return (
        stated | {"rating": rating, "credits": credits, "wealth": rating + credits + stash} | more
    )


def munda_gang(fighters=(), **stated):
    return {"gang": figures(**stated), "fighters": list(fighters), "stash_items": []}


def munda_campaign(*gangs, **more):
    members = [{"user_info": {"username": "someone"}, "gangs": [gang]} for gang in gangs]
    return {"campaign": {"id": uuid(900)}, "members": members} | more


class RosterSite:
    """`answers` has a body for each path, or a status with headers and a body, or a function."""

    def __init__(self, monkeypatch):
        self.answers, self.asked, self.depth, site = {}, [], 1, self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append(self.path)
                answer = site.answers.get(self.path, (404, {}, {"error": "Gang not found"}))
                if callable(answer):
                    answer()
                    return
                status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

            def log_message(self, *args):
                pass

        def origin(tool):
            # Only the test itself may be in a transaction.
            assert len(connection.atomic_blocks) <= self.depth
            return f"http://127.0.0.1:{self.server.server_port}"

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetching, "origin", origin)

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()

    def later(self):
        """Run the job as it would a few minutes on."""
        Tally.objects.all().delete()
        Sync.objects.exclude(due_at=None).update(due_at=clock.now())
        reading.read_due()
