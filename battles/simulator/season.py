"""One campaign played by bots, in the past, so that it ends about now."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import cycle, product
from math import ceil
from random import Random

from django.contrib.auth.models import User

from battles.models import Battle, Challenge
from battles.queries import challenges
from battles.queries.battles import reread
from battles.queries.preview import ReportInput, SideInput, preview, preview_aftermath
from battles.services import aftermath, approval, confirmation, reporting, voiding
from battles.services import challenges as challenging
from battles.simulator import words
from battles.simulator.player import Bot
from battles.simulator.turn_player import Commander
from campaigns.models import Campaign
from campaigns.permissions import Viewer, job_viewer, viewer_of
from campaigns.queries import calendar
from campaigns.services import cycles, founding, members, scheduling, setup
from campaigns.services.users import verified_account
from campaigns.tasks import run_due_work
from gangs import clock
from gangs.models import Gang
from rules.data.tables import on_offer
from rules.engine.questions import NOBODY
from rules.engine.reports import Result
from rules.errors import Conflict, Invalid
from rules.games.catalogue import FORMATS

MOST_GANGS = 128
GROUP_SIZES = {"Zone": 8, "League": 7, "Team": 3}
WEEK = timedelta(days=7)

RESULTS: list[tuple[Result, Result]] = [("win", "loss"), ("loss", "win"), ("draw", "draw")]


def bot_address(name: str) -> str:
    return f"{name}@bots.invalid"


def with_casualties(campaign: Campaign, report_input: ReportInput, random: Random) -> ReportInput:
    """Name a few fighters wherever the report asks who, and then who did it to them."""
    answers: dict[str, object] = {}
    questions = preview(campaign, replace(report_input, answers={})).resolution.asked
    plain = {asked.question.key for asked in questions}
    for kind in ("several", "choice"):
        if any(answers.values()):
            questions = preview(campaign, replace(report_input, answers=answers)).resolution.asked
        for asked in questions:
            question, keys = asked.question, [key for key, _ in asked.question.options]
            if question.gang or question.minor or question.kind != kind:
                continue
            if kind == "several":
                most = min(question.most, len(keys), random.randint(0, 3))
                answers[question.key] = random.sample(keys, most)
            elif question.key not in plain and keys[0] == question.default == NOBODY:
                answers[question.key] = random.choice(keys)
    return replace(report_input, answers=answers)


class Season:
    def __init__(
        self,
        seed: int,
        say: Callable[[str], object],
        most_rosters: int = MOST_GANGS,
        written: set[str] | None = None,
    ) -> None:
        """Seasons that share `written` do not repeat each other's writings."""
        self.most_rosters, self.written = most_rosters, set() if written is None else written
        self.random, self.dice, self.say = Random(seed), Random(f"dice {seed}"), say
        self.players: dict[Gang, Viewer] = {}

    def play(self, format: str, gangs: int, count: int | None, arbitrator: User | None) -> Campaign:
        if format not in FORMATS:
            raise Invalid(f"Choose one of: {', '.join(FORMATS)}.", "format")
        gangs = min(gangs, FORMATS[format].most_gangs or gangs)
        count = FORMATS[format].calendar.usual_cycles if count is None else count
        fitted = 0 if FORMATS[format].draws.can_swap else FORMATS[format].calendar.usual_cycles * 2
        weeks = min(max(abs(count), fitted), scheduling.MOST_CYCLES) + 1
        start = clock.now() - WEEK * weeks - timedelta(hours=1)
        with self.campaign(f"Simulated {format}", format, gangs, count, start, arbitrator):
            opens: datetime | None = start
            while opens:
                opens = (self.play_turn if FORMATS[format].turns else self.play_cycle)(opens)
        return Campaign.objects.get(pk=self.viewer.campaign.pk)

    @contextmanager
    def campaign(
        self, name: str, format: str, gangs: int, count: int, start: datetime, host: User | None
    ) -> Iterator[None]:
        host = host or verified_account(bot_address("arbitrator"), "The Arbitrator")
        zones = [
            f"{zone} {n // len(words.ZONES) + 1}" if n >= len(words.ZONES) else zone
            for n, zone in zip(
                range(ceil(gangs / GROUP_SIZES.get(FORMATS[format].standings.grouping, gangs))),
                cycle(words.ZONES),
            )
        ]
        with clock.rolling_with(self.dice):
            with clock.at(start - timedelta(days=1)):
                campaign = setup.create_campaign(
                    host, format, {"name": name, "cycles": count}, zones
                )
                cycles.hold_clock(job_viewer(campaign), True)
                self.viewer = viewer_of(campaign, host)
                setup.change_settings(self.viewer, {"starts_at": start})
                # Weeks of newsletters must not land in a real inbox.
                members.subscribe(self.viewer.require_member(), False)
                self._found(gangs)
            yield
        cycles.hold_clock(job_viewer(campaign), False)

    def _found(self, count: int) -> None:
        campaign = self.viewer.campaign
        first, last = (self.random.sample(w, len(w)) for w in (words.EPITHETS, words.CREWS))
        names = [
            f"{first[n]} {last[(n + shift) % len(last)]}"
            for shift, n in product(range(len(last)), range(len(first)))
        ]
        houses = on_offer(campaign.rules.houses)
        for n, house in zip(range(count), cycle(houses)):
            user = verified_account(bot_address(f"player{n + 1}"), f"Player {n + 1}")
            viewer = viewer_of(members.join(user, campaign.invite_code), user)
            members.subscribe(viewer.require_member(), False)
            # One gang of each list keeps its roster here, and every other one after that.
            keeps_roster = n < self.most_rosters and (n < len(houses) or n % 2 == 0)
            if campaign.game_format.turns:
                gang = founding.found_gang(viewer, names[n], house.slug)
                Commander(viewer, gang, self.random).build()
            elif campaign.game_format.rosters and keeps_roster:
                gang = founding.found_gang(viewer, names[n], house.slug, tracking="roster")
                Bot(viewer, gang, self.random).build()
            else:
                rating = max(0, campaign.rules.budget - 5 * self.random.randint(0, 12))
                gang = founding.found_gang(viewer, names[n], house.slug, rating)
            self.players[gang] = viewer

    def bot(self, gang: Gang) -> Bot:
        return Bot(self.players[gang], gang, self.random)

    def turn(self) -> None:
        campaign = self.viewer.campaign
        if not run_due_work(campaign.pk):
            raise Conflict("The campaign's job failed.")
        campaign.refresh_from_db()

    def play_cycle(self, opens: datetime) -> datetime | None:
        """Return when the next Cycle opens, if there is one."""
        campaign = self.viewer.campaign
        with clock.at(opens):
            self.turn()
            if not campaign.is_under_way:
                return None
            for gang in self.players:
                self.bot(gang).give_orders(0.6)
        number, name = campaign.cycle, campaign.cycle_name(campaign.cycle)
        for evening, turnout in ((1, 1.0), (4, 0.5)):
            with clock.at(now := opens + timedelta(days=evening)):
                for battle in self.club_night(turnout):
                    self.rule_on(battle)
                if not campaign.game_format.calendar.is_timed:
                    cycles.next_cycle(self.viewer, number)
                campaign.refresh_from_db()
            if campaign.cycle != number or not campaign.is_under_way:
                break
        else:
            now = campaign.turns_at or now
        self.say(f"{name} played")
        return now

    def play_turn(self, opens: datetime) -> datetime | None:
        """Orders, the deadline, and then the battles on the same evening."""
        campaign = self.viewer.campaign
        with clock.at(opens):
            self.turn()
            if not (campaign.is_under_way and (deadline := campaign.turns_at)):
                return None
            for gang, viewer in self.players.items():
                Commander(viewer, gang, self.random).play_turn()
        number = campaign.cycle
        with clock.at(deadline):
            self.turn()
            for table in challenges.draw_of(campaign, number):
                if battle := self.fight(table):
                    for gang in battle.gangs[1:]:
                        confirmation.confirm_report(self.players.get(gang, self.viewer), battle)
                    approval.approve_report(self.viewer, battle)
        self.say(f"{campaign.cycle_name(number)} played")
        return deadline

    def club_night(self, turnout: float) -> list[Battle]:
        """Fight what is drawn. Otherwise pair the gangs, mostly within their Zones."""
        campaign = self.viewer.campaign
        if drawn := list(challenges.draw_of(campaign, campaign.cycle)):
            battles = [self.fight(row) for row in drawn if row.is_open]
        else:
            zone = dict(campaign.gangs.values_list("pk", "zone"))
            came = self.random.sample(list(self.players), max(2, int(len(self.players) * turnout)))
            came.sort(key=lambda gang: zone[gang.pk] or 0)
            battles = [self.meet(*pair) for pair in zip(came[::2], came[1::2], strict=False)]
        fought = [battle for battle in battles if battle]
        for battle in fought:
            for gang in battle.gangs[1:]:
                confirmation.confirm_report(self.players[gang], battle)
        return fought

    def challenge(self, one: Gang, other: Gang) -> Challenge:
        campaign, gangs = self.viewer.campaign, list(Gang.objects.filter(pk__in=[one.pk, other.pk]))
        resolution = challenges.resolution_for(campaign, gangs)
        wanted = campaign.game_format.stakes.is_expected(resolution, "")
        available = challenges.stakes(campaign, resolution, gangs, "", challenger=one.key)
        stakes = [stake.key for stake in available if wanted] or [""]
        day = calendar.today(campaign) + timedelta(days=self.random.randint(0, 3))
        return challenging.issue(self.players[one], one, other, self.random.choice(stakes), day)

    def meet(self, one: Gang, other: Gang) -> Battle | None:
        """Now and then the challenge is declined, or the rules refuse it."""
        try:
            challenge = self.challenge(one, other)
        except (Conflict, Invalid):
            return None
        if self.random.random() < 0.04:
            with suppress(Conflict):
                challenging.decline(self.players[other], challenge)
                return None
        challenging.accept(self.players[other], challenge)
        return self.fight(challenge)

    def fight(self, challenge: Challenge) -> Battle | None:
        one, other, *rest = challenge.gangs
        random, viewer, campaign = self.random, self.players[one], self.viewer.campaign
        resolution = challenges.resolution_for(campaign, [])
        scenarios = [
            scenario
            for scenario in campaign.rules.scenarios
            if scenario.slug == challenge.scenario or not (challenge.scenario or scenario.hidden)
            if not challenge.stake
            or campaign.game_format.stakes.is_expected(resolution, scenario.slug)
        ]
        common = [scenario for scenario in scenarios if scenario.group == scenarios[0].group]
        scenario = random.choice(common if random.random() < 0.8 else scenarios)
        sides = [
            SideInput(gang, result, result == "loss" and random.random() < 0.4, gang == one)
            for gang, result in zip(
                (one, other), random.choices(RESULTS, (4, 3, 1))[0], strict=True
            )
        ]
        sides += [SideInput(gang, "loss") for gang in rest]
        writings = self._writings(one, other)
        report_input = with_casualties(
            campaign, ReportInput(scenario.slug, sides, stake=challenge.stake or None), random
        )
        if preview(campaign, report_input).resolution.problems and not challenge.is_drawn:
            challenging.withdraw(self.viewer, challenge)
            return None
        battle = reporting.submit_report(viewer, report_input, writings)
        if random.random() < 0.05:
            confirmation.dispute_report(
                self.players.get(other, self.viewer), battle, "Nobody gave up."
            )
            calmer = [replace(side, bottled=False) for side in sides]
            reporting.amend_report(viewer, battle, replace(report_input, sides=calmer))
        if not campaign.game_format.turns:
            self._play_aftermath(battle)
        return battle

    def _writings(self, gang: Gang, foe: Gang) -> dict[str, str]:
        kind = self.random.choice([*words.WRITINGS, "", ""])
        theme = self.random.choice(words.WRITINGS[kind]) if kind else ()
        text = next((each for each in theme if each not in self.written), None)
        # A roster would show that the gang never had such a fighter.
        if text is None or (kind == "obituary" and gang.has_roster):
            return {}
        self.written.add(text)
        return {kind: text.format(foe=foe)}

    def _play_aftermath(self, battle: Battle) -> None:
        for side in reread(battle, self.viewer.campaign).all_sides:
            if side.gang.has_roster:
                bot = self.bot(side.gang)
                bot.give_orders(0.7)
                bot.shop()
                continue
            viewer, resolution = self.players[side.gang], preview_aftermath(side, {}, {})
            own = {
                a.question.key: a.question
                for a in resolution.asked
                if a.question.gang == side.gang.key
            }
            answers: dict[str, object] = {}
            if "takedowns" in own:
                answers["takedowns"] = self.random.randint(0, 5)
            for question in (each for each in own.values() if each.kind in ("number", "flag")):
                if question.default is not None:
                    answers[question.key] = self.random.randint(
                        question.least,
                        min(question.most, question.least + 2) if question.kind == "number" else 1,
                    )
            state = resolution[side.gang.key]
            if spent := state["credits"] // 10 * 5:
                answers |= {"spent": spent, "rating": state.rating + spent}
            with suppress(Conflict):  # Its dice may leave it less to spend than it hoped.
                aftermath.give_aftermath(viewer, side, {k: answers[k] for k in own if k in answers})

    def rule_on(self, battle: Battle) -> None:
        approval.approve_report(self.viewer, battle)
        if self.random.random() < 0.02 and battle.order > 1:
            with suppress(Conflict):  # Its winnings may have been spent.
                voiding.void_battle(self.viewer, battle, "Played with the wrong crews.")
