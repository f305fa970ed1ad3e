from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaigns.models import Campaign
from campaigns.services.house_rules import LONGEST_TYPE
from campaigns.web.forms.editing import EditingForm
from campaigns.web.front.forms import markdown_field
from gangs.models import COLOURS, EMBLEMS, LONGEST_MOTTO, Gang
from gangs.services.register import least_used
from gangs.text import LONGEST_REASON
from rules.data.tables import on_offer


class LookForm(forms.Form):
    name = forms.CharField(label=_("Gang name"), max_length=60)
    colour = forms.ChoiceField(choices=[(name, name.title()) for name in COLOURS])
    emblem = forms.ChoiceField(choices=[(name, name.title()) for name in EMBLEMS])


class EditForm(LookForm, EditingForm):
    motto = forms.CharField(label=_("Motto"), max_length=LONGEST_MOTTO, required=False)
    backstory = markdown_field(_("Backstory"), 6, _("Who are they, and what do they want?"))


class FoundingForm(LookForm):
    house = forms.ChoiceField(label=_("House"), widget=forms.RadioSelect)
    other_type = forms.CharField(
        label=_("Or another type"),
        max_length=LONGEST_TYPE,
        required=False,
        help_text=_("Type its name, if it is not listed."),
    )
    tracking = forms.ChoiceField(
        label=_("What does Turfbook keep?"),
        choices=Gang.Tracking.choices,
        initial=Gang.Tracking.ROSTER,
        widget=forms.RadioSelect,
    )
    rating = forms.IntegerField(
        label=_("Gang rating"),
        min_value=0,
        required=False,
        help_text=_("What your fighters and their gear cost."),
    )
    credits = forms.IntegerField(
        min_value=0,
        required=False,
        help_text=_("Leave it empty for whatever remains of the budget."),
    )

    team = forms.TypedChoiceField(label=_("Team"), coerce=int, widget=forms.RadioSelect)

    def __init__(
        self, data: Any, campaign: Campaign, forebear: Gang | None, arbitrated: bool
    ) -> None:
        """A `forebear` fixes the House and the kind of roster."""
        colour, emblem = least_used(campaign.pk)
        rules = campaign.rules
        self.states_credits = arbitrated or not rules.budget
        super().__init__(data, initial={"rating": rules.budget, "colour": colour, "emblem": emblem})
        houses = [house for house in rules.houses if forebear and house.slug == forebear.house]
        houses += [house for house in on_offer(rules.houses) if house not in houses]
        set_choices(self, "house", [(house.slug, house.name) for house in houses])
        if campaign.game_format.follows_rules:
            self.fields["house"].label = _("Gang type")
            self.fields["house"].required = False
        else:
            del self.fields["other_type"]
        if not rules.budget:
            self.initial["rating"] = None
            self.fields["rating"].help_text = self.fields["credits"].help_text = ""
        if campaign.game_format.standings.grouping == "Team" and not arbitrated:
            set_choices(self, "team", [(zone.pk, zone.name) for zone in campaign.zones.all()])
        else:
            del self.fields["team"]
        for name in ("house", "tracking") if forebear else ():
            self.fields[name].disabled, self.initial[name] = True, getattr(forebear, name)
        rosters = campaign.game_format.rosters
        if rosters is None or rosters.is_required:
            self.fields["tracking"].disabled = True
            self.initial["tracking"] = Gang.Tracking.ROSTER if rosters else Gang.Tracking.SUMMARY
        label = _("%(money)s to spend") if arbitrated else _("%(money)s in the stash")
        self.fields["credits"].label = label % {"money": rules.money.capitalize()}

    def clean(self) -> dict[str, Any]:
        if "other_type" in self.fields:
            typed = self.cleaned_data.pop("other_type", "")
            self.cleaned_data["gang_type"] = typed or self.cleaned_data.get("house", "")
        roster = self.cleaned_data.get("tracking") == Gang.Tracking.ROSTER
        unused = ("rating",) if self.states_credits else ("rating", "credits")
        return self.cleaned_data | dict.fromkeys(unused if roster else ())


class RulingForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"), max_length=LONGEST_REASON, help_text=_("It goes in the log.")
    )


class AdjustForm(RulingForm):
    counter = forms.ChoiceField(label=_("Figure"))
    amount = forms.IntegerField(label=_("Change"), help_text=_("Such as 50, or -2."))

    field_order = ["counter", "amount"]


class GrantForm(RulingForm):
    territory = forms.ChoiceField(label=_("Territory"))

    field_order = ["territory"]


class MoveForm(RulingForm):
    territory = forms.ChoiceField(
        label=_("Territory"),
        error_messages={"invalid_choice": _("That one has moved or gone since you looked.")},
    )
    fate = forms.ChoiceField(label=_("What becomes of it"))

    field_order = ["territory", "fate"]


def set_choices(form: forms.Form, name: str, choices: list[tuple[Any, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices
