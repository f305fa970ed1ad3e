"""Creating a campaign and changing its settings."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import product
from typing import Any
from zoneinfo import available_timezones

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext
from pydantic import ValidationError

from campaigns.locking import writes
from campaigns.models import Campaign, Member, RulesSnapshot
from campaigns.permissions import Viewer
from campaigns.services import cycles, scheduling, zones
from campaigns.services.bookkeeping import enter, mark_unsettled, resolve_step, source_from_token
from gangs import clock
from gangs.models import Batch
from gangs.text import one_line, require_one_of
from rules.data.options import Options
from rules.data.schema import Ruleset
from rules.editing.amending import amend, replacing
from rules.editing.differences import difference, missing_records
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid
from rules.formats.format import Format
from rules.games import catalogue

LONGEST_CYCLE = 90
FURTHEST_START = timedelta(days=3653)

TEAMS = ("The Rust Compact", "The Sump League")
SETTINGS = (
    "name",
    "timezone",
    "cycle_days",
    "events",
    "visibility",
    "approval",
    "silence_confirms",
    "zoning",
)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def digest_of(rules: Ruleset) -> str:
    text = json.dumps(rules.model_dump(mode="json"), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def pin(rules: Ruleset) -> str:
    """Store a ruleset once, and return the digest that names it."""
    digest = digest_of(rules)
    if not RulesSnapshot.objects.filter(pk=digest).exists():
        data = rules.model_dump(mode="json")
        RulesSnapshot.objects.get_or_create(pk=digest, defaults={"data": data})
    return digest


def _with_options(campaign: Campaign, rules: Ruleset, options: Options) -> Ruleset:
    return campaign.game_format.with_options(rules.model_copy(update={"options": options}))


def _newest(campaign: Campaign, options: Options) -> Ruleset:
    return _with_options(campaign, catalogue.rules_for(campaign.game_format), options)


def rules_are_outdated(campaign: Campaign) -> bool:
    newest = _newest(campaign, campaign.rules.options)
    # Not by digest: a field added since the snapshot, at its default, changes no rule.
    return newest.model_dump(mode="json") != campaign.base_rules.model_dump(mode="json")


@transaction.atomic
def create_campaign(
    user: User,
    format: str,
    settings: Mapping[str, Any],
    zone_names: Sequence[str] = (),
    token: str = "",
) -> Campaign:
    source = source_from_token(f"{user.pk}", token)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if earlier := Campaign.objects.filter(source=source).first():
        return earlier
    require_one_of(format, catalogue.FORMATS, "format")
    campaign = Campaign(format=format, source=source, silence_confirms=True)
    game_format = campaign.game_format
    if not game_format.events.rolled_by_default:
        campaign.events = Campaign.Events.NONE
    if game_format.standings.grouping == "Team":
        campaign.zoning = Campaign.Zoning.HAND
        spare = [name for name in TEAMS if name not in zone_names]
        zone_names = [*zone_names, *spare][: max(2, len(zone_names))]
    options = _options(game_format, catalogue.rules_for(game_format).options, settings)
    campaign.snapshot_id = campaign.book_id = pin(_newest(campaign, options))
    if original := settings.get("start_from"):
        require_one_of(original, game_format.starting_points, "start_from")
        # The copy is house rules over the blank, so that the campaign's pack carries all of it.
        blank, copied = campaign.base_rules, catalogue.rules_for(catalogue.FORMATS[original])
        campaign.snapshot_id = pin(amend(blank, replacing(blank, copied)))
    _apply_settings(campaign, settings)
    member = campaign.members.create(user=user, role=Member.Role.ARBITRATOR)
    for name in zone_names if campaign.game_format.standings.grouping else ():
        zones.add_zone(Viewer(campaign, user, member, locked=True), name)
    return campaign


@writes
def change_settings(viewer: Viewer, settings: Mapping[str, Any]) -> None:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    options = _options(campaign.game_format, campaign.rules.options, settings)
    if options != campaign.rules.options:
        book = _with_options(campaign, campaign.base_rules, options)
        rules = _with_house_rules(campaign, book)
        if rules.budget != campaign.rules.budget and campaign.gangs.filter(retired=False).exists():
            raise Conflict(
                gettext("That would change the budget, and gangs have been founded on it.")
            )
        campaign.book_id = pin(book)
        _put_in_force(campaign, rules)
        _apply_options(viewer)
    if settings.get("silence_confirms") and not campaign.silence_confirms:
        # Whoever was told before it was last switched off gets their three days again.
        for gang in campaign.gangs.filter(sides__told_to__isnull=False).distinct():
            gang.sides.update(**gang.sides.model.UNTOLD)
    _apply_settings(campaign, settings)
    mark_unsettled(viewer)


def _apply_options(viewer: Viewer) -> None:
    campaign, title = viewer.campaign, "The rule options changed, for battles reported from now on"
    gangs = list(campaign.gangs.all())

    def step(resolution: Resolution) -> None:
        for gang in gangs:
            campaign.game_format.apply_options(resolution, gang.key)

    resolution, _ = resolve_step(viewer, "options", gangs, step)
    enter(
        viewer,
        resolution,
        Batch(source=source_from_token("options"), kind=Batch.Kind.NOTICE, title=title),
    )


def require_may_delete(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    if viewer.campaign.battles.exists():
        raise Conflict(gettext("A campaign in which battles were reported cannot be deleted."))
    if viewer.campaign.gangs.exclude(player=None).exclude(player=viewer.user).exists():
        raise Conflict(gettext("Other players have gangs here, so the campaign cannot be deleted."))


@writes
def delete_campaign(viewer: Viewer) -> None:
    """For one that was set up by mistake. A campaign with a history is never deleted."""
    require_may_delete(viewer)
    viewer.campaign.delete()


@writes
def upgrade_rules(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if rules_are_outdated(campaign):
        book = _newest(campaign, campaign.rules.options)
        rules = _with_house_rules(campaign, book)
        campaign.book_id = pin(book)
        change_rules(viewer, rules, "The rules were upgraded, for battles reported from now on")


def _with_house_rules(campaign: Campaign, book: Ruleset) -> Ruleset:
    """The house rules laid over another book. What that has dropped is kept, hidden."""
    try:
        own = difference(campaign.base_rules, campaign.rules)
        return amend(book, missing_records(book, campaign.rules), own)
    except Invalid as misfit:
        raise Conflict(
            gettext("The house rules would no longer fit. %(reason)s") % {"reason": misfit.message}
        ) from None


def _put_in_force(campaign: Campaign, rules: Ruleset) -> None:
    """Waiting reports and orders keep their own rules, which must be able to take what is new."""
    digest, waiting = pin(rules), campaign.battles.filter(stage__in=campaign.battles.model.WAITING)
    orders = campaign.orders.filter(battle__in=waiting, cancelled=False)
    for pinned in {
        pk for rows in (waiting, orders) for pk in rows.values_list("snapshot", flat=True)
    }:
        if isinstance(misfit := RulesSnapshot.extended(pinned, digest), Invalid):
            message = gettext(
                "Approve or reject the waiting reports first. They keep the rules that they were "
                "sent under, and this change does not fit those: %(reason)s"
            )
            raise Conflict(message % {"reason": misfit.message})
    campaign.snapshot_id = digest


def change_rules(viewer: Viewer, rules: Ruleset, title: str, reason: str = "") -> None:
    """Log it, and give the gangs what each new counter starts at."""
    campaign = viewer.campaign
    new = [c for c in rules.counters if c.start and c.slug not in campaign.rules.counter]
    if campaign.status != Campaign.Status.FINISHED:
        campaign.schedule = scheduling.under(campaign, rules)
    _put_in_force(campaign, rules)
    campaign.save()
    gangs = list(campaign.gangs.all()) if new else []

    def step(resolution: Resolution) -> None:
        for gang, counter in product(gangs, new):
            resolution.adjust(gang.key, counter.slug, counter.start, "a new counter")

    resolution, _ = resolve_step(viewer, "rules", gangs, step)
    notice = Batch(
        source=source_from_token("rules"), kind=Batch.Kind.NOTICE, title=title, reason=reason
    )
    enter(viewer, resolution, notice)


def _options(game_format: Format, options: Options, settings: Mapping[str, Any]) -> Options:
    for game in catalogue.GAMES:
        for name, default in catalogue.built_in(game).options:
            # The default changes nothing, and lets a campaign shed an option it should not have.
            if name not in game_format.options and settings.get(name, default) != default:
                message = gettext("%(format)s has no such option.") % {"format": game_format.name}
                raise Invalid(message, name)
    chosen = {name: settings[name] for name in type(options).model_fields if name in settings}
    for name, (_, choices) in options.offered().items():
        if name in chosen:
            require_one_of(chosen[name], choices, name)
    try:
        return options.model_validate(options.model_dump() | chosen)
    except ValidationError as error:
        first = error.errors()[0]
        raise Invalid(f"{first['msg']}.", str(first["loc"][0])) from None


def _apply_settings(campaign: Campaign, settings: Mapping[str, Any]) -> None:
    zone_before = campaign.timezone
    for name in SETTINGS:
        setattr(campaign, name, settings.get(name, getattr(campaign, name)))
    campaign.name = one_line(campaign.name, "name", 80, gettext("Give the campaign a name."))
    if campaign.timezone not in time_zones():
        raise Invalid(gettext("Name a time zone such as Europe/London."), "timezone")
    scheduling.plan(campaign, settings)
    if not 1 <= campaign.cycle_days <= LONGEST_CYCLE:
        raise Invalid(
            gettext("A Cycle lasts 1 to %(most)s days.") % {"most": LONGEST_CYCLE}, "cycle_days"
        )
    if "starts_at" in settings:
        _set_start(campaign, settings["starts_at"])
    elif campaign.timezone != zone_before:
        cycles.set_turn(campaign, campaign.turns_at)
    campaign.save()


def _set_start(campaign: Campaign, starts_at: datetime | None) -> None:
    if campaign.status != Campaign.Status.SETUP:
        raise Conflict(gettext("The campaign has already started."), "starts_at")
    if starts_at and abs(starts_at - clock.now()) > FURTHEST_START:
        raise Invalid(gettext("Choose a start within ten years of today."), "starts_at")
    length = timedelta(days=campaign.cycles * campaign.cycle_days)
    if campaign.game_format.calendar.is_timed and starts_at and starts_at + length <= clock.now():
        raise Invalid(gettext("With that start, every Cycle would already be over."), "starts_at")
    cycles.set_turn(campaign, starts_at)
