from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy

from campaigns.models import Campaign
from campaigns.services import scheduling, setup
from campaigns.web.forms.common import WallClockField
from campaigns.web.forms.editing import EditingForm
from rules.engine import gaps
from rules.formats.format import Format
from rules.games import catalogue

SPARE_PHASES = 4


def _pick(label: Any, choices: Any, initial: str, **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=choices, initial=initial, widget=forms.RadioSelect, **options
    )


class CampaignForm(EditingForm):
    """Sets a campaign up, and later changes what can still change."""

    name = forms.CharField(label=gettext_lazy("Campaign name"), max_length=80)
    timezone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in setup.time_zones()],
        initial="UTC",
    )
    starts_at = WallClockField(
        label=gettext_lazy("Start"),
        required=False,
        help_text=gettext_lazy("Leave it empty to start with a button instead."),
    )
    cycles = forms.IntegerField(
        label=gettext_lazy("Number of Cycles"),
        initial=6,
        min_value=1,
        max_value=scheduling.MOST_CYCLES,
    )
    cycle_days = forms.IntegerField(
        label=gettext_lazy("Days in a Cycle"), initial=7, min_value=1, max_value=setup.LONGEST_CYCLE
    )
    zones = forms.CharField(
        label=gettext_lazy("Zone names"),
        required=False,
        initial="Irontree",
        help_text=gettext_lazy("One on each line. One Zone holds up to eight gangs well."),
        widget=forms.Textarea({"rows": 2}),
    )
    zoning = _pick(
        gettext_lazy("With several Zones, divide the gangs"), Campaign.Zoning.choices, "draw"
    )
    events = _pick(gettext_lazy("Campaign events"), Campaign.Events.choices, "roll")
    approval = _pick(
        gettext_lazy("Reports"),
        Campaign.Approval.choices,
        "arbitrator",
        help_text=gettext_lazy("A change also applies to any reports that are already waiting."),
    )
    silence_confirms = forms.TypedChoiceField(
        label=gettext_lazy("An opponent who does not answer a report"),
        choices=[
            (True, gettext_lazy("Confirms it by three days of silence")),
            (False, gettext_lazy("Leaves it unconfirmed")),
        ],
        coerce=lambda value: value == "True",
        empty_value=None,
        initial=True,
        required=False,
        help_text=gettext_lazy("The days count from when their mail is sent, or they see it here."),
        widget=forms.RadioSelect,
    )
    visibility = _pick(gettext_lazy("Who can see it"), Campaign.Visibility.choices, "private")

    def __init__(self, data: Any, game_format: Format, campaign: Campaign | None = None) -> None:
        super().__init__(data)
        options = catalogue.rules_for(game_format).options
        self.game_format, self.offered = game_format, options.offered(game_format.options)
        for name, (title, choices) in self.offered.items():
            self.fields[name] = _pick(title, choices.items(), next(iter(choices)), required=False)
        self.limits = options.limits(game_format.options)
        for name, (title, text) in self.limits.items():
            self.fields[name] = forms.IntegerField(
                label=title, help_text=text, min_value=0, required=False
            )
        self.initial = {
            "cycles": game_format.calendar.usual_cycles,
            "events": "roll" if game_format.events.rolled_by_default else "none",
        }
        if campaign:
            self.initial = {name: getattr(campaign, name) for name in (*setup.SETTINGS, "cycles")}
            self.initial |= campaign.rules.options.model_dump() | {"starts_at": campaign.turns_at}
        else:
            self.fields["timezone"].widget.attrs["data-guess-zone"] = data is None
        self.rules = campaign.rules if campaign else catalogue.rules_for(game_format)
        self.missing = gaps.overview(self.rules)
        self._suit_format(campaign)
        self.runs: list[tuple[str, str]] = []
        if game_format.starting_points and not campaign:
            starts = [("", gettext("A blank")), *game_format.starting_points.items()]
            hint = gettext("You change every part of it next.")
            self.fields["start_from"] = _pick(
                gettext("Start from"), starts, "", help_text=hint, required=False
            )
        elif game_format.calendar.length == "phases":
            self.runs = self._add_phases(campaign)

    def _suit_format(self, campaign: Campaign | None) -> None:
        game_format, fields = self.game_format, self.fields
        has_begun = campaign is not None and campaign.status != Campaign.Status.SETUP
        fields["cycles"].label = gettext("Number of %(cycle)ss") % {
            "cycle": game_format.labels.cycle
        }
        if campaign and campaign.is_under_way:
            fields["cycle_days"].help_text = gettext(
                "A new Cycle length applies from the next Cycle. "
                "Move this one's close on the dashboard."
            )
        if game_format.standings.grouping == "Team":
            fields["zones"].label = gettext("Team names")
            fields["zones"].help_text = gettext("One on each line.")
            fields["zones"].initial = "\n".join(setup.TEAMS)
        elif game_format.standings.grouping == "League":
            fields["zones"].label, fields["zones"].initial = gettext("League names"), ""
            fields["zones"].help_text = gettext(
                "One on each line, to split the gangs: two suit 8 to 14, and three suit 15 or more."
            )
            fields["zoning"].label = gettext("With several Leagues, divide the gangs")
        wanted = {
            "cycles": game_format.calendar.length == "cycles",
            "cycle_days": game_format.calendar.is_timed,
            "events": self.rules.events,
            "starts_at": not has_begun,
            "zones": game_format.standings.grouping and not campaign,
            "zoning": game_format.standings.is_divided and not has_begun,
        }
        self.fields = {name: field for name, field in fields.items() if wanted.get(name, True)}

    def _add_phases(self, campaign: Campaign | None) -> list[tuple[str, str]]:
        """A row for each run of a phase, and some to spare."""
        schedule = campaign.schedule if campaign else scheduling.usual(self.game_format)
        runs = [(slug, len(list(run))) for slug, run in groupby(schedule)]
        choices, names = [("", "—"), *((each.slug, each.name) for each in self.rules.phases)], []
        for n, (slug, length) in enumerate([*runs, *[("", 1)] * SPARE_PHASES], 1):
            self.fields[f"phase-{n}"] = forms.ChoiceField(
                label=gettext("Phase %(number)s") % {"number": n},
                choices=choices,
                initial=slug,
                required=False,
            )
            self.fields[f"length-{n}"] = forms.IntegerField(
                label=gettext("Cycles in phase %(number)s") % {"number": n},
                initial=length,
                min_value=1,
                required=False,
            )
            names.append((f"phase-{n}", f"length-{n}"))
        return names

    def full_clean(self) -> None:
        """The start is read on the clock chosen in this same form."""
        zone = self.data.get("timezone")
        with timezone.override(ZoneInfo(zone if zone in setup.time_zones() else "UTC")):
            super().full_clean()

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        cleaned["phases"] = [
            {"phase": cleaned[phase], "cycles": cleaned.get(length) or 1}
            for phase, length in self.runs
            if cleaned.get(phase)
        ]
        if cleaned.get("silence_confirms") is None:
            cleaned.pop("silence_confirms", None)
        cleaned |= {name: cleaned.get(name) or 0 for name in self.limits}
        return {
            name: cleaned[name] for name in cleaned if cleaned[name] or name not in self.offered
        }

    @property
    def basics(self) -> list[forms.BoundField]:
        apart = {"name", "timezone", "start_from", *self.offered, *self.limits}
        apart |= {name for run in self.runs for name in run}
        return [field for field in self if field.name not in apart]

    @property
    def phases(self) -> list[list[forms.BoundField]]:
        return [[self[name] for name in run] for run in self.runs]

    @property
    def limit_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.limits]

    @property
    def options(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.offered]

    def clean_zones(self) -> list[str]:
        return [line for line in self.cleaned_data["zones"].splitlines() if line.strip()]
