"""The people of the faults run. They use only the API, and note each write it acknowledges."""

import time
import uuid
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from random import Random
from threading import Event, Lock

import httpx

from tests.support.processes import PATIENCE

HOUSES = ("orlock", "goliath", "escher")
ARBITRATORS = 2
LOST_ANSWERS = 0.2
"""The share of keyed writes sent again, as if the answer had been lost on its way back."""


@dataclass
class Record:
    reports: dict = field(default_factory=dict)
    """Each battle's story."""
    purchases: dict = field(default_factory=dict)
    """Each order's gang."""
    confirmed: set = field(default_factory=set)
    approved: set = field(default_factory=set)
    mail: set = field(default_factory=set)
    """The recipient, and how the subject starts."""
    last_report_sent: float = 0
    seconds: list = field(default_factory=list)
    retries: Counter = field(default_factory=Counter)
    refusals: Counter = field(default_factory=Counter)
    lock: Lock = field(default_factory=Lock)
    abandoned: Event = field(default_factory=Event)

    def count(self, tally, what):
        with self.lock:
            tally[what] += 1


class Client:
    def __init__(self, address, token, urls, record):
        self.address, self.urls, self.record = address, urls, record
        self.random, headers = Random(address), {"Authorization": f"Bearer {token}"}
        # No certificates are loaded, which for fifty clients would take seconds.
        self.http = httpx.Client(headers=headers, timeout=PATIENCE, trust_env=False, verify=False)

    def _send(self, method, path, body, key):
        """Until a server gives an answer that is final."""
        began = time.monotonic()
        while not self.record.abandoned.is_set():
            url = f"{self.random.choice(self.urls)}/api/v1/{path}"
            try:
                answer = self.http.request(method, url, json=body, headers={"Idempotency-Key": key})
            except httpx.TransportError:
                trouble = "no answer"
            else:
                if answer.status_code < 500:
                    self.record.seconds.append(time.monotonic() - began)
                    return answer
                trouble = answer.status_code
            self.record.count(self.record.retries, trouble)
            assert time.monotonic() - began < PATIENCE, f"{method} {path} still gets {trouble}"
            time.sleep(self.random.uniform(0.2, 0.6))
        raise InterruptedError

    def ask(self, path, body=None, method="POST", may_refuse=False):
        """The answer, or None if the rules refuse it."""
        key = uuid.uuid4().hex
        answer = self._send(method, path, body, key)
        if may_refuse and answer.status_code in (400, 409):
            self.record.count(self.record.refusals, answer.text)
            return None
        assert answer.is_success, f"{method} {path}: {answer.status_code} {answer.text}"
        if answer.status_code == 201 and self.random.random() < LOST_ANSWERS:
            self.record.count(self.record.retries, "answer discarded")
            assert self._send(method, path, body, key).json() == answer.json(), path
        return answer.json() if answer.content else {}


class Table:
    """One campaign. Its people tell each other what there is to confirm and approve."""

    def __init__(self, name, clients):
        self.name, self.clients, self.record = name, clients, clients[0].record
        self.host, self.players = clients[0], clients[ARBITRATORS:]
        self.gangs, self.latest, self.to_confirm = {}, {}, defaultdict(deque)
        self.mine, self.issues = set(), 0

    def set_up(self):
        body = {"name": self.name, "format": "turf-war", "cycles": 100}
        campaign = self.host.ask("campaigns/", body)
        self.pk = campaign["id"]
        self.path = f"campaigns/{campaign['id']}/"
        for client in self.clients[1:]:
            client.ask("campaigns/join/", {"invite_code": campaign["invite_code"]})
        for member in self.host.ask(f"{self.path}members/", method="GET")["results"][1:ARBITRATORS]:
            self.host.ask(f"members/{member['id']}/", {"role": "arbitrator"}, "PUT")
        for n, player in enumerate(self.players):
            house = HOUSES[n % len(HOUSES)]
            body = {"name": f"Gang {n}", "house": house, "tracking": "roster"}
            gang = self.gangs[player] = player.ask(f"{self.path}gangs/", body)["id"]
            for kind in ("leader", "ganger"):
                player.ask(f"gangs/{gang}/orders/", {"verb": "hire", "subject": f"{house}-{kind}"})
        self.host.ask(f"{self.path}start/")

    def keep_busy(self, client, closing_time):
        while not closing_time.wait(client.random.uniform(0.05, 0.3)):
            if client in self.gangs:
                self._confirm(client)
                self._report(client)
                self._shop(client)
            else:
                self._approve(client)

    def _confirm(self, player):
        while waiting := self.to_confirm[player]:
            battle = waiting.popleft()
            player.ask(f"battles/{battle}/confirm/", {})
            self.record.confirmed.add(battle)

    def _report(self, player):
        """Nobody has more than two of their own reports waiting."""
        if len(self.latest.setdefault(player, set()) - self.record.approved) >= 2:
            return
        rival = player.random.choice([each for each in self.players if each is not player])
        sides = [
            {"gang": self.gangs[player], "result": "win"},
            {"gang": self.gangs[rival], "result": "loss"},
        ]
        story, sent = uuid.uuid4().hex, time.monotonic()
        body = {"scenario": "stand-off", "sides": sides, "rematch": True, "story": story}
        if battle := player.ask(f"{self.path}battles/", body, may_refuse=True):
            self.record.reports[battle["id"]] = story
            self.record.last_report_sent = max(sent, self.record.last_report_sent)
            self.latest[player].add(battle["id"])
            self.mine.add(battle["id"])
            self.to_confirm[rival].append(battle["id"])

    def _shop(self, player):
        gang, body = self.gangs[player], {"verb": "buy", "answers": {"item": "stub-gun"}}
        if order := player.ask(f"gangs/{gang}/orders/", body, may_refuse=True):
            self.record.purchases[order["id"]] = gang

    def _approve(self, arbitrator):
        """Both arbitrators go for the same reports."""
        for battle in sorted((self.mine & self.record.confirmed) - self.record.approved):
            if arbitrator.ask(f"battles/{battle}/approve/", {}, may_refuse=True) is None:
                return
            self.record.approved.add(battle)

    def post(self):
        """A newsletter, and invitations to a good address, a busy one and one that is refused."""
        self.issues += 1
        self.host.ask(f"{self.path}newsletters/send/", {"number": self.issues})
        subject = f"{self.name}, issue {self.issues}:"
        self.record.mail |= {(client.address, subject) for client in self.clients}
        guests = [f"{who}{uuid.uuid4().hex}@example.org" for who in ("guest", "busy", "nobody")]
        self.host.ask(f"{self.path}invitations/", {"emails": guests})
        self.record.mail |= {(guest, f"You are invited to {self.name}") for guest in guests}
