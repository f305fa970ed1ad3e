"""What a campaign needs of each of its members. It is worked out afresh, and never stored."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from django.db.models import F, Min, Q
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from battles.club_night import nights
from battles.models import Attendance, Battle, Challenge, Night, Side, Step
from battles.queries import holdups, queue, silence, turn_progress
from battles.queries.battles import battles_of, idle_gangs, waiting
from battles.queries.challenges import State, challenges_of
from battles.queries.corrections.casualties import owing
from battles.queries.corrections.planning import requests
from battles.queries.todo import for_battle, for_challenge, for_owing, for_request
from campaigns.models import Campaign, Member
from campaigns.models.discord import Webhook
from campaigns.models.notices import Notice
from campaigns.notices.offer_news import news_for
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from campaigns.queries.events import active_events, campaign_resolution, new_resolution
from campaigns.queries.seals import ENDINGS, WINNERS_STAY, seal_of, winners
from gangs import clock
from gangs.models import Entry, Gang

Kind = Notice.Kind

ARBITRATOR_DELAY = timedelta(days=1)
"""How long a report waits before its arbitrators are told."""
WARNING = timedelta(days=2)
"""How long before a Cycle closes its idle gangs are told, or half the Cycle if that is less."""
INVITATION = timedelta(days=3)
"""How long before a club night its players are asked."""
NEWS_LASTS = timedelta(days=7)
CALLED_OFF = (State.DECLINED, State.FORFEITED, State.WITHDRAWN, State.LAPSED)


@dataclass(frozen=True)
class Need:
    member: Member
    kind: str
    key: str
    stamp: str
    """The need is new again when this changes, and links made for it go stale."""
    text: str
    action: str
    url: str
    facts: Sequence[str] = ()
    since: datetime | None = None
    """When it arose, if that is recorded."""
    tap: Side | Challenge | Attendance | None = None
    """What one button confirms or accepts."""
    is_news: bool = False
    """It asks for nothing, so it can be cleared by hand."""
    is_urgent: bool = False
    is_mailed: bool = True
    """Whether a mail is sent when it arises."""
    is_listed: bool = True

    @property
    def button(self) -> str:
        if self.tap is None:
            return _("Clear") if self.is_news else ""
        if isinstance(self.tap, Attendance):
            return _("I'm coming")
        return _("Confirm") if isinstance(self.tap, Side) else _("Accept")


def _will_lapse(battle: Battle) -> bool:
    """All that have not confirmed it have been told, so silence will."""
    unconfirmed = [side for side in battle.sides.all() if side.word not in Side.AGREED]
    return bool(unconfirmed) and all(map(silence.confirms_at, unconfirmed))


class Needs:
    """For all of a campaign's members, or for one."""

    def __init__(self, campaign: Campaign, only: Member | None = None) -> None:
        self.campaign, self.now = campaign, clock.now()
        active = campaign.members.active()
        self.members = [only] if only else list(active)
        notices = only.notices.all() if only else Notice.objects.filter(member__campaign=campaign)
        self.notices = {(notice.member_id, notice.key): notice for notice in notices}
        self.wake_at: datetime | None = None
        """The next moment at which time alone changes what is needed."""
        self.all = list(self._find())

    @property
    def listed(self) -> list[Need]:
        def is_cleared(need: Need) -> bool:
            notice = self.notices.get((need.member.pk, need.key))
            return bool(
                notice and (notice.stamp, notice.state) == (need.stamp, Notice.State.HIDDEN)
            )

        return [need for need in self.all if need.is_listed and not is_cleared(need)]

    def find(self, key: str, stamp: str) -> Need | None:
        return next((need for need in self.all if (need.key, need.stamp) == (key, stamp)), None)

    def _has_come(self, moment: datetime) -> bool:
        if moment > self.now:
            self.wake_at = min(moment, self.wake_at or moment)
        return moment <= self.now

    def _find(self) -> Iterator[Need]:
        campaign, members = self.campaign, {member.user_id: member for member in self.members}
        gangs = list(campaign.gangs.filter(player__in=members, retired=False))
        resolved = queue.resolve_queue(campaign, gangs, self._waiting)
        events = active_events(campaign)
        began = {each.state.slug: each.batch for each in events}
        for gang in gangs:
            member = members[gang.player_id or 0]
            for pending in resolved.of(gang):
                yield from self._for_report(member, gang, pending)
            for challenge in (each for each in self._challenges if gang in each.gangs):
                if need := self._for_challenge(member, gang, challenge):
                    yield need
            resolution = new_resolution(campaign, resolved.world_for(gang), events)
            if campaign.status == Campaign.Status.FINISHED or not campaign.takes_orders:
                continue
            for available in campaign.game_format.pressing_orders(resolution, gang.key):
                event = began.get(available.subject)
                yield Need(
                    member,
                    Kind.EVENT if event else Kind.DECISION,
                    f"chore:{gang.key}:{available.verb}:{available.subject}",
                    str(event.pk) if event else "",
                    available.detail,
                    available.label,
                    gang.get_absolute_url(),
                    since=event.at if event else None,
                )
            for number, text in enumerate(campaign.game_format.reminders(resolution, gang.key)):
                key, url = f"unspent:{gang.key}:{number}", gang.get_absolute_url()
                stamp = resolution.phase
                yield Need(
                    member, Kind.DECISION, key, stamp, text, _("Spend them"), url, is_news=True
                )
        for side in owing(campaign, gangs):
            todo, member = for_owing(side), members[side.gang.player_id or 0]
            need = Need(
                member, Kind.REPORT, f"owes:{side.pk}", "", todo.text, todo.action, todo.url
            )
            yield replace(need, is_news=side.owes == Side.Owes.STORY)
        yield from self._rulings(members)
        yield from self._for_ending()
        yield from self._for_result()
        yield from self._for_offers(gangs)
        yield from self._for_nights(members, gangs)
        if campaign.game_format.turns and campaign.cycle:
            yield from self._for_turn(members, gangs)
        else:
            yield from self._closing(members, gangs)
        for member in self.members:
            if member.role == Member.Role.ARBITRATOR:
                yield from self._for_arbitrator(member)

    def _rulings(self, members: dict[int, Member]) -> Iterator[Need]:
        """Every side hears of the latest ruling on a settled report, except whoever made it."""
        texts = {
            "Rejected": _("Rejected by the arbitrator: %(battle)s."),
            "Voided": _("Voided by the arbitrator: %(battle)s."),
            "Corrected": _("Corrected by the arbitrator: %(battle)s."),
            "Checked, and left as it was": _("Checked, and left as it was: %(battle)s."),
        }
        ended = Q(action__in=("Rejected", "Voided"))
        is_in_force = ended & Q(battle__stage__in=(Battle.Stage.REJECTED, Battle.Stage.VOID))
        is_in_force |= ~ended & Q(battle__stage=Battle.Stage.APPROVED)
        lately = Step.objects.filter(at__gt=self.now - NEWS_LASTS, battle__campaign=self.campaign)
        rulings = lately.filter(is_in_force, action__in=texts).order_by("pk")
        steps = {step.battle_id: step for step in rulings}
        for battle in battles_of(self.campaign).filter(pk__in=steps) if steps else ():
            step = steps[battle.pk]
            self._has_come(step.at + NEWS_LASTS)
            text = texts[step.action] % {"battle": battle}
            for player in {gang.player_id or 0 for gang in battle.gangs} & members.keys():
                if player != step.by_id:
                    yield Need(
                        members[player],
                        Kind.REPORT,
                        f"ruling:{battle.pk}",
                        str(step.pk),
                        text,
                        _("See it"),
                        battle.get_absolute_url(),
                        [f"“{step.reason}”"],
                        since=step.at,
                        is_news=True,
                    )

    def _for_ending(self) -> Iterator[Need]:
        """Everybody hears that the campaign has ended, then who won, and that it is reopened."""
        campaign = self.campaign
        last = campaign.batches.filter(ENDINGS).order_by("pk").last()
        if last is None or self._has_come(last.at + NEWS_LASTS):
            return
        if campaign.is_under_way:
            text, facts = _("The campaign has been reopened."), []
        elif seal := seal_of(campaign):
            text, facts = _("The campaign has ended."), [winners(campaign, seal)]
        else:
            text = _("The campaign has ended.")
            facts = [_("The result is final once the last reports are settled.")]
        url = campaign.get_absolute_url()
        for member in (each for each in self.members if each.user_id != last.actor_id):
            need = Need(member, Kind.REPORT, "ending", str(last.pk), text, _("See it"), url)
            yield replace(need, facts=[*filter(None, facts)], since=last.at, is_news=True)

    def _for_result(self) -> Iterator[Need]:
        """Everybody hears when a correction changes a sealed result's winners."""
        corrections = holdups.Ending(self.campaign).corrections
        changes = [batch for batch in corrections if not batch.reason.endswith(WINNERS_STAY)]
        if not changes or self._has_come((last := changes[-1]).at + NEWS_LASTS):
            return
        text, url = _("The campaign's winners have changed."), self.campaign.get_absolute_url()
        for member in (each for each in self.members if each.user_id != last.actor_id):
            need = Need(member, Kind.REPORT, "result", str(last.pk), text, _("See them"), url)
            yield replace(need, facts=[last.reason], since=last.at, is_news=True)

    def _for_offers(self, gangs: Sequence[Gang]) -> Iterator[Need]:
        url = reverse("offers", args=[self.campaign.pk])
        for news in news_for(self.campaign, self.members, gangs):
            if not (news.since and self._has_come(news.since + NEWS_LASTS)):
                key = news.about.offer.key
                need = Need(news.member, Kind.OFFER, key, "", news.text, _("See it"), url)
                yield replace(need, facts=news.facts, since=news.since, is_news=True)

    def _for_nights(self, members: dict[int, Member], gangs: Sequence[Gang]) -> Iterator[Need]:
        """The next club night, and any before it that is skipped."""
        able = [gang for gang in gangs if not self.campaign.game_format.why_out(gang.state)]
        for night in nights.to_come(self.campaign):
            self._has_come(night.ends_at)
            if not self._has_come(night.starts_at):
                said = nights.answers(night)
                for gang in able:
                    member = members[gang.player_id or 0]
                    if need := self._for_night(member, gang, night, said.get(gang.pk)):
                        yield need
            if not night.skipped:
                return

    def _for_night(
        self, member: Member, gang: Gang, night: Night, coming: bool | None
    ) -> Need | None:
        about, url = f"{gang.key}:{night.usual_day}", reverse("club-night", args=[gang.campaign_id])
        stamp = hashlib.sha256(repr((night.day, night.time, night.place)).encode()).hexdigest()[:12]
        facts = [_("Where: %(place)s") % {"place": night.place}] if night.place else []
        need = Need(member, Kind.NIGHT, f"night:{about}", stamp, "", _("See it"), url, facts)
        # A night that is put off is announced before its usual day.
        asked_at = night.starts_at - max(night.day - night.usual_day, timedelta()) - INVITATION
        if coming is False or not (coming or self._has_come(asked_at)):
            return None
        if night.skipped:
            text = _("There is no club night on %(day)s.") % {"day": night}
            return replace(need, stamp="skipped", text=text, facts=(), is_news=True)
        if coming is None:
            text = _("Club night is on %(when)s. Are you coming?") % {"when": night.when}
            return replace(need, text=text, tap=Attendance(night=night, gang=gang, coming=True))
        earlier = self.notices.get((member.pk, key := f"coming:{about}"))
        skipped = self.notices.get((member.pk, need.key))
        if (earlier and earlier.stamp != stamp) or (skipped and skipped.stamp == "skipped"):
            text = _("Club night is now on %(when)s.") % {"when": night.when}
            return replace(need, key=key, stamp=f"{stamp}:changed", text=text, is_news=True)
        # Remembered, so that a change of time or place is news.
        return replace(need, key=key, is_listed=False, is_mailed=False)

    @cached_property
    def _waiting(self) -> list[Battle]:
        return waiting(self.campaign)

    @cached_property
    def _sent_at(self) -> dict[int, datetime]:
        """When each waiting report reached its present version."""
        steps = Step.objects.filter(battle__in=self._waiting, version=F("battle__version"))
        return dict(steps.order_by().values_list("battle").annotate(Min("at")))

    @cached_property
    def _challenges(self) -> list[Challenge]:
        """The open ones, this Cycle's byes, and those whose end may still be news."""
        live = [n.key for n in self.notices.values() if n.state != Notice.State.ENDED]
        known = [key.partition(":")[2] for key in live if key.startswith("challenge:")]
        recent = Q(cycle=self.campaign.cycle, state__in=(State.BYE, *CALLED_OFF))
        wanted = Q(state__in=Challenge.OPEN) | recent | Q(pk__in=known, state__in=CALLED_OFF)
        found = challenges_of(self.campaign).filter(wanted)
        return [each for each in found if self.campaign.is_under_way or each.state == State.LAPSED]

    @cached_property
    def _places(self) -> dict[str, str]:
        return maps.place_names(self.campaign)

    def _at_stake(self, stake: str) -> list[str]:
        return (
            [_("At stake: %(place)s.") % {"place": self._places[stake]}]
            if stake and stake in self._places
            else []
        )

    def _for_report(
        self, member: Member, gang: Gang, pending: queue.PendingReport
    ) -> Iterator[Need]:
        battle = pending.battle
        side = next(side for side in battle.sides.all() if side.gang == gang)
        for todo in for_battle(side, pending, latest=False):
            key, stamp = f"{todo.matter}:{side.pk}", str(battle.version)
            need = Need(member, Kind.REPORT, key, stamp, todo.text, todo.action, todo.url)
            if todo.side:
                played = _("Played on %(day)s.") % {"day": date_format(battle.played_on, "l j F")}
                facts = [played, *self._at_stake(battle.stake), *todo.facts]
                need = replace(need, facts=facts, tap=side, since=self._sent_at.get(battle.pk))
            yield need

    def _for_challenge(self, member: Member, gang: Gang, challenge: Challenge) -> Need | None:
        key, url = f"challenge:{challenge.pk}", challenge.get_absolute_url()
        earlier = self.notices.get((member.pk, key))
        was = earlier.stamp.partition(":")[0] if earlier else ""
        terms = challenge.pairing, challenge.stake, challenge.scenario, challenge.play_on
        stamp = f"{challenge.state}:{hashlib.sha256(repr(terms).encode()).hexdigest()[:12]}"
        kind = Kind.DRAW if challenge.is_drawn else Kind.CHALLENGE
        need = Need(member, kind, key, stamp, "", _("See it"), url)
        foe = next((each for each in challenge.gangs if each != gang), None)
        if challenge.is_paired and challenge.state in (State.WITHDRAWN, State.LAPSED):
            return None
        if challenge.state in CALLED_OFF:
            if challenge.state == State.LAPSED:
                is_notified = True
                text = (
                    _("Your battle with %(foe)s has lapsed. You can still report it.")
                    if challenge.is_drawn
                    else _("Your challenge with %(foe)s has lapsed, and is off.")
                ) % {"foe": foe}
            elif challenge.state == State.WITHDRAWN:
                is_notified = gang == challenge.opponent and was in (
                    State.ACCEPTED,
                    State.WITHDRAWN,
                )
                text = _("Your battle with %(foe)s is called off.") % {"foe": foe}
            else:
                is_notified = challenge.conceded_by == foe
                text = (
                    _("%(foe)s declined your challenge.")
                    if challenge.state == State.DECLINED
                    else _("%(foe)s forfeited to you.")
                ) % {"foe": foe}
            began = earlier.raised_at if earlier and earlier.stamp == stamp else self.now
            is_fresh = is_notified and not self._has_come(began + NEWS_LASTS)
            return replace(need, text=text, is_news=True) if is_fresh else None
        # With no clock, a round is played as soon as it is drawn.
        need = replace(
            need, is_urgent=challenge.is_drawn and not self.campaign.game_format.calendar.is_timed
        )
        if foe is None:
            text = _("You have a bye in %(cycle)s.") % {
                "cycle": self.campaign.cycle_name(challenge.cycle)
            }
            return replace(need, text=text, is_news=True)
        if challenge.state == State.PROPOSED and gang == challenge.challenger:
            # Remembered, so that the answer is news in whichever Cycle it comes.
            return replace(need, is_listed=False, is_mailed=False)
        todo = for_challenge(challenge, gang)
        need = replace(need, text=todo.text, facts=self._terms(challenge))
        if challenge.state == State.PROPOSED:
            return replace(need, tap=challenge, action=_("See it all"))
        if challenge.is_paired:
            # Those who are paired on the night are in the room.
            is_ahead = challenge.play_on and challenge.play_on > calendar.today(self.campaign)
            return replace(need, kind=Kind.DRAW, is_mailed=bool(is_ahead))
        if earlier and was == State.ACCEPTED and earlier.stamp != stamp:
            # Nothing records who moved it, so both sides are told.
            changed = (
                _("The draw has changed.") if challenge.is_drawn else _("The day has changed.")
            )
            return replace(need, stamp=f"{stamp}:changed", facts=[changed, *need.facts])
        if challenge.is_drawn:
            return need
        if gang == challenge.opponent:
            # Their own acceptance is no news to them.
            return replace(need, is_mailed=False)
        return replace(
            need, facts=[_("%(foe)s have accepted your challenge.") % {"foe": foe}, *need.facts]
        )

    def _terms(self, challenge: Challenge) -> list[str]:
        facts = self._at_stake(challenge.stake)
        if scenario := self.campaign.rules.scenario.get(challenge.scenario):
            facts.append(_("Scenario: %(name)s.") % {"name": scenario.name})
        if challenge.state == State.PROPOSED:
            if challenge.play_on:
                facts.insert(0, _("On %(day)s.") % {"day": date_format(challenge.play_on, "l j F")})
            if challenge.message:
                facts.append(f"“{challenge.message}”")
        return facts

    def _warning(self) -> tuple[datetime, str] | None:
        """Once the close is near: since when it has been, and the close in words."""
        campaign, closes = self.campaign, self.campaign.turns_at
        if campaign.status != Campaign.Status.RUNNING or closes is None:
            return None
        since = closes - min(WARNING, timedelta(days=campaign.cycle_days) / 2)
        when = date_format(closes.astimezone(campaign.tzinfo), _("l j F \\a\\t H:i T"))
        return (since, when) if self._has_come(since) else None

    def _for_turn(self, members: dict[int, Member], gangs: Sequence[Gang]) -> Iterator[Need]:
        """A gang that has given orders needs neither a reminder nor the last turn's report."""
        campaign, ended = self.campaign, self.campaign.cycles_ended
        now = turn_progress.progress(campaign)
        resolution, warning = campaign_resolution(campaign), self._warning()
        last = None if campaign.is_under_way and now.done else turn_progress.last_stage(campaign)
        name = campaign.cycle_name(campaign.cycle)
        for gang in gangs:
            member = members[gang.player_id or 0]
            if campaign.is_under_way and campaign.game_format.require_turns().planned(
                resolution, gang.key
            ):
                continue
            took_part = last and Entry.objects.filter(gang=gang, batch__lte=last).exists()
            if last and took_part and not self._has_come(last.at + NEWS_LASTS):
                text = _("%(turn)s is over, and the report for %(gang)s is ready.")
                yield Need(
                    member,
                    Kind.TURN,
                    f"turn:{gang.key}",
                    str(last.pk),
                    text % {"turn": campaign.cycle_name(ended), "gang": gang},
                    _("Read it"),
                    reverse("turn-report", args=[gang.pk, ended]),
                    since=last.at,
                    is_news=True,
                )
            if warning:
                text = _("Orders for %(turn)s close on %(when)s, and %(gang)s have given none.")
                yield Need(
                    member,
                    Kind.CLOSING,
                    f"closing:{gang.key}",
                    str(campaign.cycle),
                    text % {"turn": name, "when": warning[1], "gang": gang},
                    _("Give orders"),
                    reverse("board", args=[campaign.pk]),
                    since=warning[0],
                    is_news=True,
                )
        if now.coming and now.is_due and now.is_held:
            text = _("%(turn)s waits for you to run its next stage: %(stage)s.")
            text %= {"turn": name, "stage": now.coming.name.lower()}
            stamp, url = (
                turn_progress.scope_of(now.turn, now.coming),
                reverse("stage", args=[campaign.pk]),
            )
            for each in (m for m in self.members if m.role == Member.Role.ARBITRATOR):
                yield Need(each, Kind.ARBITRATION, "stage", stamp, text, _("Preview it"), url)

    def _closing(self, members: dict[int, Member], gangs: Sequence[Gang]) -> Iterator[Need]:
        if (warning := self._warning()) is None:
            return
        campaign, (since, when) = self.campaign, warning
        booked = [each for each in self._challenges if each.state == State.ACCEPTED]
        drawn = {gang for each in booked if each.is_drawn for gang in each.gangs}
        idle = drawn if campaign.game_format.draws.every_cycle else idle_gangs(campaign, gangs)
        name = campaign.cycle_name(campaign.cycle)
        for gang in gangs:
            if gang in idle and not campaign.game_format.why_out(gang.state):
                has_foe = any(gang in each.gangs for each in booked)
                yield Need(
                    members[gang.player_id or 0],
                    Kind.CLOSING,
                    f"closing:{gang.key}",
                    str(campaign.cycle),
                    _("%(name)s closes on %(when)s, and %(gang)s have not played.")
                    % {"name": name, "when": when, "gang": gang},
                    _("Report a battle") if has_foe else _("Find an opponent"),
                    reverse("report" if has_foe else "challenges", args=[campaign.pk]),
                    since=since,
                    is_news=True,
                )

    def _for_arbitrator(self, member: Member) -> Iterator[Need]:
        campaign = self.campaign
        viewer, dashboard = (
            Viewer(campaign, member=member),
            reverse("dashboard", args=[campaign.pk]),
        )
        for battle in (each for each in self._waiting if each.stage == Battle.Stage.PENDING):
            if campaign.approval == Campaign.Approval.UNFLAGGED and _will_lapse(battle):
                continue
            since = self._sent_at.get(battle.pk, self.now) + ARBITRATOR_DELAY
            if viewer.may_approve(battle.gangs, battle.unconfirmed) and self._has_come(since):
                state = {
                    "submitted": _("unconfirmed"),
                    "confirmed": _("confirmed"),
                    "disputed": _("disputed"),
                }[battle.status]
                yield Need(
                    member,
                    Kind.ARBITRATION,
                    f"waited:{battle.pk}",
                    str(battle.version),
                    _("A report has waited over a day: %(battle)s (%(state)s).")
                    % {"battle": battle, "state": state},
                    _("Open the dashboard"),
                    dashboard,
                    since=since,
                )
        for side in requests(campaign):
            todo, stamp = for_request(side), str(side.battle.version)
            key = f"correction:{side.pk}"
            yield Need(member, Kind.ARBITRATION, key, stamp, todo.text, todo.action, todo.url)
        for each in self._challenges:
            is_unanswerable = each.opponent and each.opponent.player_id is None
            from_another = each.challenger.player_id not in (None, member.user_id)
            if each.state == State.PROPOSED and is_unanswerable and from_another:
                text, url = (
                    _("%(challenge)s, who have no player.") % {"challenge": each},
                    each.get_absolute_url(),
                )
                yield Need(
                    member, Kind.CHALLENGE, f"unmanned:{each.pk}", "", text, _("Answer"), url
                )
        for key, stamp, text in holdups.rulings_asked(campaign, self._waiting):
            action = _("Open the dashboard")
            yield Need(member, Kind.ARBITRATION, key, stamp, text, action, dashboard, is_news=True)
        for hook in Webhook.objects.filter(campaign=campaign, address=""):
            text = _("Discord no longer knows this campaign's webhook, so nothing is being posted.")
            url = reverse("discord", args=[campaign.pk])
            yield Need(member, Kind.ARBITRATION, "discord", str(hook.pk), text, _("Mend it"), url)
