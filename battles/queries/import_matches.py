"""Which gang each stated gang is: one of the campaign's, or a new one."""

import hashlib
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from campaigns.models.imports import Import
from campaigns.permissions import Viewer
from gangs.models import Gang
from gangs.services.register import nearest_colour
from rules.errors import Conflict, Forbidden, Invalid
from rules.imports.name_matching import loosely
from rules.imports.statement import StatedGang, Statement

LONGEST_NAME, LONGEST_ENTRY = 60, 100
MOST_GANGS, MOST_FIGHTERS, MOST_THINGS = 100, 100, 600


@dataclass(frozen=True)
class GangMatch:
    stated: StatedGang
    gang: Gang
    """A new one is not saved yet."""
    key: str
    """The gang's key in the preview. A new one gets another when it is founded."""
    fingerprint: str
    is_new: bool = False
    is_repeat: bool = False
    new_name: str = ""


def fingerprint(stated: StatedGang) -> str:
    """A hash of what a file says of a gang, whatever the order of its fighters.

    One half hashes the values, the other which of them are stated. Old hashes have only the first.
    """
    fighters = None if stated.fighters is None else sorted(map(repr, stated.fighters))
    places = sorted(place.name for place in stated.territories)
    values = (stated.name, sorted(stated.figures.items()), fighters, sorted(stated.stash), places)
    parts = sorted(repr((each, each.battles, each.given)) for each in stated.fighters or ())
    return _hash(values) + _hash((parts, stated.gives_stash, stated.stash_value))


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:24]


def _within_limits(stated: StatedGang, warnings: list[str]) -> StatedGang:
    def cut(name: str, most: int = LONGEST_ENTRY) -> str:
        if len(name) > most:
            warnings.append(
                _("“%(name)s” is cut to %(most)s characters.") % {"name": name[:most], "most": most}
            )
        return name[:most].strip()

    fighters = [
        replace(
            each,
            name=cut(each.name, LONGEST_NAME),
            type=cut(each.type),
            profile=dict(sorted(each.profile.items())),
            gear=[*map(cut, each.gear)],
            skills=[*map(cut, each.skills)],
            injuries=[*each.injuries],
        )
        for each in stated.fighters or ()
    ]
    things = len(stated.stash) + len(stated.territories) + sum(len(f.gear) for f in fighters)
    if len(fighters) > MOST_FIGHTERS or things > MOST_THINGS:
        raise Invalid(
            _("A gang can have %(fighters)s fighters and %(things)s possessions at most.")
            % {"fighters": MOST_FIGHTERS, "things": f"{MOST_THINGS:,}"},
            "file",
        )
    return replace(
        stated,
        name=cut(stated.name, LONGEST_NAME),
        house=cut(stated.house, LONGEST_NAME),
        source_id=stated.source_id[:LONGEST_ENTRY],
        fighters=None if stated.fighters is None else fighters,
        stash=[*map(cut, stated.stash)],
        territories=[replace(place, name=cut(place.name)) for place in stated.territories],
    )


class GangMatcher:
    """One person's imports into one campaign."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.campaign = viewer, viewer.campaign
        self.playing = list(self.campaign.gangs.filter(retired=False))
        self.own = next(filter(viewer.plays, self.playing), None)
        self.prints: dict[str, str] = {}
        self.brought: set[str] = set()
        entered = self.campaign.imports.filter(stage=Import.Stage.ENTERED, batch__undone_by=None)
        for prints, by in entered.order_by("batch", "pk").values_list("prints", "by"):
            self.prints |= prints
            self.brought.update(prints if viewer.user and by == viewer.user.pk else ())

    def admit(
        self, statement: Statement, target: Gang | None, mine: bool, warnings: list[str]
    ) -> list[GangMatch]:
        """Of several gangs, one that cannot come in is left out with a warning."""
        several = len(statement.gangs) > 1
        if several and not self.viewer.arbitrates:
            raise Forbidden(
                _("This file holds several gangs. Only an arbitrator can import it."), "file"
            )
        if several and target:
            raise Invalid(
                _("This file holds several gangs, and not only %(target)s.") % {"target": target},
                "file",
            )
        if len(statement.gangs) > MOST_GANGS:
            raise Invalid(
                _("Import at most %(most)s gangs at a time.") % {"most": MOST_GANGS}, "file"
            )
        found: list[GangMatch] = []
        for stated in statement.gangs:
            try:
                stated = _within_limits(stated, warnings)
                gang = target or self._known(stated, mine and not several)
                names = {(each.new_name or each.gang.name).casefold() for each in found}
                if stated.name.casefold() in names or any(each.gang == gang for each in found):
                    raise Invalid(_("It is listed twice."))
                if gang:
                    found.append(self._update(stated, gang, warnings))
                else:
                    found.append(self._new(stated, mine and not several, len(found)))
            except (Invalid, Conflict) as refusal:
                if not several:
                    raise
                warnings.append(
                    _("%(name)s is left out. %(why)s")
                    % {"name": stated.name, "why": refusal.message}
                )
        return found

    def _known(self, stated: StatedGang, mine: bool) -> Gang | None:
        for gang in self.playing:
            if stated.source_id and gang.source_id == stated.source_id:
                if not self.viewer.acts_for(gang):
                    advice = "" if gang.player_id else _("Ask an arbitrator for their claim link.")
                    refusal = _("%(gang)s are in this campaign, and are not yours.") % {
                        "gang": gang
                    }
                    raise Conflict(f"{refusal} {advice}".rstrip())
                return gang
        for gang in filter(self.viewer.acts_for, self.playing):
            is_own = gang == self.own or gang.player_id is None or gang.key in self.brought
            if is_own and loosely(gang.name) == loosely(stated.name):
                return gang
        return self.own if mine and not stated.name else None

    def _is_roster(self, stated: StatedGang) -> bool:
        return stated.fighters is not None and self.campaign.game_format.rosters is not None

    def _taken(self, name: str, by_other_than: Gang | None = None) -> bool:
        return any(g.name.casefold() == name.casefold() for g in self.playing if g != by_other_than)

    def _new(self, stated: StatedGang, mine: bool, number: int) -> GangMatch:
        if not stated.name:
            raise Invalid(_("The file does not name the gang. Give its name."), "name")
        if not stated.house:
            raise Invalid(_("The file does not give the gang's House. Name it."), "house")
        if mine and self.own:
            raise Conflict(
                _(
                    "You already run %(own)s here. To replace their roster with that of %(name)s,"
                    " import it from their own page."
                )
                % {"own": self.own, "name": stated.name}
            )
        if self._taken(stated.name):
            raise Invalid(
                _("This campaign already has a gang called %(name)s.") % {"name": stated.name},
                "name",
            )
        gang = Gang(campaign=self.campaign, key=f"new{number}", name=stated.name)
        gang.tracking = Gang.Tracking.ROSTER if self._is_roster(stated) else Gang.Tracking.SUMMARY
        gang.colour = nearest_colour(stated.colour)
        gang.player = self.viewer.user if mine else None
        return GangMatch(stated, gang, gang.key, fingerprint(stated), is_new=True)

    def _update(self, stated: StatedGang, gang: Gang, warnings: list[str]) -> GangMatch:
        """A gang keeps its House. It takes the file's name only if it came from that source."""
        self.viewer.require_acting_for(gang)
        if gang.retired:
            raise Conflict(_("%(gang)s have retired.") % {"gang": gang})
        rules, hashed = self.campaign.rules, fingerprint(stated)
        house = rules.house[gang.house].name
        if (
            stated.house
            and self.campaign.game_format.require_importer().house(rules, stated.house)
            != gang.house
        ):
            warnings.append(
                _("The file gives the House as %(stated)s. %(gang)s stay %(house)s.")
                % {"stated": stated.house, "gang": gang, "house": house}
            )
        if stated.colour and nearest_colour(stated.colour) != gang.colour:
            warnings.append(_("%(gang)s keep their own colour.") % {"gang": gang})
        is_theirs = stated.source_id and stated.source_id == gang.source_id
        renamed = is_theirs and stated.name != gang.name and not self._taken(stated.name, gang)
        switches = self._is_roster(stated) and not gang.has_roster
        return GangMatch(
            replace(stated, house=house),
            gang,
            gang.key,
            hashed,
            is_repeat=gang.key in self.prints
            and hashed.startswith(self.prints[gang.key])
            and not switches,
            new_name=stated.name if renamed else "",
        )
