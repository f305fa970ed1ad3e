"""A campaign, the careless people in it, and the record of what they did."""

import signal
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random
from uuid import UUID

from battles.models import Battle
from battles.simulator.player import Bot
from battles.simulator.turn_player import Commander
from campaigns import tasks
from campaigns.links import linking
from campaigns.queries.seals import seal_of
from campaigns.services import members, setup
from gangs.models import Batch
from rules.data.tables import on_offer
from rules.errors import Invalid
from rules.games.catalogue import FORMATS
from tests.careless import checks
from tests.careless.player import Player, shape
from tests.support.benches.city import CityClub
from tests.support.club import Club, person

# An errand is the links to follow from the campaign's page, and then the button to press.
DESK, GANG, BATTLE = "/dashboard/", "^OWN$", r"^/battles/\d+/$"
REPORT = (r"/report/", "do=send")
REPORT_DUE = (r"^/challenges/\d+/$", *REPORT)
ATTACK = ("/board/$", "square=block-b1", "chore=attack")
ORDER = (GANG, "chore=")
ACCOUNTS = (GANG, "/orders/", "do=send")
APPROVE = (DESK, r"/battles/\d+/approve/")
REJECT = (DESK, "reject=")
VOID = ("/battles/$", BATTLE, "/undo/", "/undo/")
CLOSE = (DESK, "/start/|/next-cycle/")
CLOSE_ROUND = (DESK, "/draw/", "/next-cycle/")
RUN_STAGE = (DESK, "/stage/", "do=send")
RESUME = (DESK, "/resume/")
STEP_UP = ("/members/$", "Become the arbitrator")
CALL_OFF = (DESK, r"^/challenges/\d+/$", "/withdraw/|/forfeit/")

PLAYING = [
    *[REPORT] * 4,
    REPORT_DUE,
    *[ORDER] * 3,
    ACCOUNTS,
    (GANG, "/fighters/", "chore="),
    (GANG, "/hire/|/shop/|/post-battle/", ""),
    (GANG, "/post-battle/", ""),
    (BATTLE, ""),
    ("/battles/$", BATTLE, ""),
    ("/battles/$", BATTLE, "/amend/|/sides/", "do=send"),
    ("/challenges/$", "/challenges/new/", ""),
    ("/challenges/$|/draw/", r"^/challenges/\d+/$", ""),
    ("/map/|/board/", r"\?|/board/.+/", ""),
    ("/campaigns/.*/prepare/", ""),
]
RULING = [
    *[APPROVE] * 5,
    *[(DESK, "")] * 2,
    VOID,
    CLOSE,
    (DESK, "/amend/|/adjust/|/stage/|/draw/", ""),
    ("/battles/$", BATTLE, "/correct/", "do=send"),
    ("/battles/$", BATTLE, "/correct/", "do=send"),
    ("/log/", "/undo/", "/undo/"),
]
NAMES = ("Ash Rats", "Bone Dogs", "Cold Eels", "Dust Kings")
STEPS_SHOWN = 60
ENDLESS = 60
"""Seconds of CPU after which a step is taken to be in an endless loop."""


class Game:
    def __init__(self, format, seed, traveller, raised):
        self.random, self.traveller, self.raised = Random(f"{format} {seed}"), traveller, raised
        self.steps, self.faults, self.counts, self.tried = [], {}, Counter(), Counter()
        self.has_turns = bool(FORMATS[format].turns)
        self.club = club = self._found(format, seed)
        self.home = club.campaign.get_absolute_url()
        self.invitation = f"/join/{club.campaign.invite_code}/"
        watcher, gangs = person("Watcher"), list(club.campaign.gangs.exclude(player=None))
        members.join(watcher, club.campaign.invite_code)
        self.gangers = [Player(self, f"The player of {gang}", gang.player, gang) for gang in gangs]
        self.players = [
            Player(self, "The arbitrator", club.host),
            *self.gangers,
            Player(self, "A member with no gang", watcher),
            Player(self, "A stranger", person("Stranger")),
            Player(self, "A visitor", None),
        ]
        self.books, self.has_written = checks.Books.read(), True

    def _found(self, format, seed):
        """The last gang's player arbitrates too. Later seeds vary the settings."""
        pick = self.random.choice if seed else lambda options: options[0]
        settings = {"visibility": pick(["public", "private"])}
        if self.has_turns:
            club = CityClub(cycles=pick([3, 6]), **settings)
            for gang in (club.a, club.b) if seed else ():
                Commander(club.viewer(gang), gang, self.random).build()
        else:
            club = Club(format=format, houses=(), start=False, **settings)
            with suppress(Invalid):  # Some formats have a fixed length.
                setup.change_settings(club.arbitrator, {"cycles": pick([2, 2, 3, 4])})
            houses = on_offer(club.campaign.rules.houses)
            for n, name in enumerate(NAMES[: FORMATS[format].most_gangs or None]):
                house = self.random.choice(houses).slug
                if FORMATS[format].rosters and n < pick([1, 2, 3]):
                    gang = club.join(name, house, tracking="roster")
                    self._muster(Bot(club.viewer(gang), gang, self.random), is_whole=bool(seed))
                else:
                    club.join(name, house)
            if seed and FORMATS[format].takes_links and pick([True, False]):
                # Gyrinx has no export, so no job asks the network for it.
                gang = club.campaign.gangs.latest("pk")
                linking.link_gang(club.viewer(gang), gang, f"https://gyrinx.app/list/{UUID(int=1)}")
            if club.campaign.rules.events:
                setup.change_settings(club.arbitrator, {"events": pick(["roll", "choose"])})
        last = club.campaign.gangs.exclude(player=None).latest("pk")
        members.set_role(club.arbitrator, club.viewer(last).member, "arbitrator")
        return club

    def _muster(self, bot, is_whole):
        """Arming a whole gang would take a good part of the short run's time."""
        if is_whole:
            bot.build()
        else:
            bot.give_orders()
            kinds = bot._recruits()
            for recruit in (kinds[0], kinds[-1], kinds[-1]):
                bot.do(recruit)

    def note(self, step):
        signal.setitimer(signal.ITIMER_VIRTUAL, ENDLESS)
        self.steps.append(step)

    def fault(self, what, detail=""):
        """Play goes on, so that one run finds many. Each kind is kept once."""
        steps = "\n".join(f"  {step}" for step in self.steps[-STEPS_SHOWN:])
        if shape(what) not in self.faults:
            self.faults[shape(what)] = what
            print(f"\nFAULT {what}\n{detail}\nThe steps that led to it:\n{steps}", flush=True)

    def note_writes(self, execute, sql, *args):
        self.has_written |= not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK"))
        return execute(sql, *args)

    def check(self, user):
        """The checks read only the database, so they need no repeat until it is written to."""
        if not self.has_written:
            return
        self.counts["checks"] += 1
        before, self.books = self.books, checks.Books.read()
        for promise in checks.broken_promises(before, self.books, user):
            self.fault(promise)
        self.has_written = False

    def check_finishable(self):
        self.counts["endings"] += 1
        if why := checks.why_unfinishable(self.club.pk):
            self.fault(f"The campaign cannot be finished: {why}")

    def wait(self, days=None):
        days = self.random.choice((0.1, 0.1, 0.5, 1, 1, 3, 8)) if days is None else days
        self.note(f"{days} days pass, and the jobs run")
        self.traveller.shift(timedelta(days=days))
        for name in tasks.tick():
            self.fault(f"The job of {name} failed")
        self.check(None)

    @property
    def arbitrator(self):
        if not checks.arbitrators(self.club.campaign):
            any(self._do(player, STEP_UP) for player in self.players if player.user)
        hosts = checks.arbitrators(self.club.campaign)
        return next(player for player in self.players if player.user in hosts)

    def step(self):
        random, luck = self.random, self.random.random()
        self.counts["steps"] += 1
        self.traveller.shift(timedelta(minutes=7))
        whim, forgetful = random.choice((0, 0.15, 0.4)), [p for p in self.players if p.tabs]
        if luck < 0.03:
            self.wait()
        elif luck < 0.13 and forgetful:
            random.choice(forgetful).return_to_a_tab()
        elif luck < 0.45:
            random.choice([self.arbitrator, *self.players]).wander(whim)
        elif luck < 0.65:
            self.arbitrator.run(random.choice(RULING), whim)
        else:
            errands = PLAYING + [ATTACK] * 5 * self.has_turns
            random.choice(self.gangers).run(random.choice(errands), whim)

    def play(self, steps):
        for _ in range(steps):
            before = self.books
            self.step()
            if self.books != before:
                self.check_finishable()

    @property
    def reached(self):
        campaign = self.club.campaign
        battles = campaign.batches.filter(kind=Batch.Kind.BATTLE)
        found = {
            "report": campaign.battles.exists(),
            "approval": battles.exists(),
            "order": self.counts["orders"],
            "void": battles.exclude(undone_by=None).exists(),
            "end": self.counts["ends"],
        }
        return {name for name, is_reached in found.items() if is_reached}

    def _insist(self, is_done, attempt):
        for _ in range(40):
            if is_done():
                return
            self.counts["steps"] += 1
            attempt()

    def _do(self, player, *errands, whim=0.0):
        return any(player.run(errand, whim, may_stray=False) for errand in errands)

    def _fight(self):
        if self.has_turns and self.club.campaign.takes_orders:
            if self._do(self.gangers[0], ATTACK):
                self._do(self.arbitrator, CLOSE)
        elif not any(self._do(each, REPORT, REPORT_DUE, whim=0.15) for each in self.gangers):
            self._move_on()

    def _move_on(self):
        campaign, host = self.club.campaign, self.arbitrator
        if campaign.battles.filter(stage__in=Battle.WAITING).exists():
            self._do(host, APPROVE, REJECT)
        elif not self._do(host, CLOSE, CLOSE_ROUND, CALL_OFF, RUN_STAGE, RESUME):
            self.wait(0.1)

    def start(self):
        if not self.club.campaign.cycle:
            self._do(self.arbitrator, CLOSE)

    def open(self):
        """Keep at the main errands until each has been done, so that no run misses them."""
        orders, waiting = self.books.orders, self.club.campaign.battles.filter(stage="pending")
        self.start()
        self._insist(
            lambda: "approval" in self.reached,
            lambda: self._move_on() if waiting.exists() else self._fight(),
        )
        self._insist(
            lambda: "void" in self.reached, lambda: self._do(self.arbitrator, VOID, VOID[1:])
        )
        self._insist(
            lambda: self.books.orders - orders,
            lambda: self._do(self.random.choice(self.gangers), ORDER, ACCOUNTS, whim=0.4),
        )
        self.counts["orders"] = len(self.books.orders - orders)

    def finish(self):
        """Where the campaign has a clock, most of its Cycles are left to run out."""
        campaign = self.club.campaign
        if campaign.turns_at and not self.has_turns:
            self.wait(campaign.cycle_days * max(0, len(campaign.schedule) - campaign.cycle))
        self._insist(lambda: seal_of(self.club.campaign), self._move_on)
        if seal_of(self.club.campaign):
            self.counts["ends"] += 1
        else:
            self.fault("The pages offer no way to finish the campaign")
