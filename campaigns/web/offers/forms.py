"""The arbitrator's four forms. Each hands what was typed to its service."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext, gettext_lazy

from campaigns.permissions import Viewer
from campaigns.services.offers import posting, scheduled_events
from campaigns.services.offers.terms import LARGEST_REWARD, LONGEST_NAME, LONGEST_TEXT
from gangs.models import Gang
from gangs.queries import world_of
from rules import offers
from rules.data.tables import on_offer
from rules.engine.named_fighters import serving
from rules.engine.state import FIGHTER

Choices = list[tuple[Any, Any]]


def _text(label: str, hint: str = "") -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(
        label=label, help_text=hint, required=False, max_length=LONGEST_TEXT, widget=widget
    )


class OfferForm(forms.Form):
    kind: str
    title: str | Promise
    button: str | Promise
    least_reward = 0

    def __init__(self, data: Any, viewer: Viewer, gangs: Sequence[Gang]) -> None:
        super().__init__(data, auto_id=f"{self.kind}-%s")
        self.viewer, self.campaign = viewer, viewer.campaign
        self.gangs = {gang.key: gang for gang in gangs}
        self.payable = offers.payable(self.campaign.rules)
        self.add_fields()

    def add_fields(self) -> None:
        raise NotImplementedError

    def send(self, token: str) -> str:
        """Do it, and say what was done."""
        raise NotImplementedError

    def add_gang(self, label: str, choices: Choices | None = None) -> None:
        choices = choices or [(key, gang.name) for key, gang in self.gangs.items()]
        self.fields["gang"] = forms.ChoiceField(
            label=label, choices=[("", gettext("Choose")), *choices]
        )

    def add_reward(self, label: str) -> None:
        """Money is the usual reward. One other figure can go with it."""
        limits: dict[str, Any] = {"min_value": self.least_reward, "max_value": LARGEST_REWARD}
        self.fields["reward"] = forms.IntegerField(
            label=label % {"money": self.campaign.rules.money}, required=False, **limits
        )
        others = [(each.slug, each.name) for each in self.payable if each.slug != "credits"]
        if len(others) > 1:
            label = gettext("Another figure, if you like")
            self.fields["counter"] = forms.ChoiceField(label=label, choices=others, required=False)
        if others:
            label = gettext("And in %(counter)s") % {"counter": others[0][1]}
            label = gettext("How much of that figure") if len(others) > 1 else label
            self.fields["amount"] = forms.IntegerField(label=label, required=False, **limits)

    def cycles_from(self, first: int) -> Choices:
        numbers = range(max(1, first), len(self.campaign.schedule) + 1)
        return [(number, self.campaign.cycle_name(number)) for number in numbers]

    def add_until(self) -> None:
        self.fields["until"] = forms.TypedChoiceField(
            label=gettext("Open until the end of"),
            choices=[("", gettext("The campaign")), *self.cycles_from(self.campaign.cycle)],
            coerce=int,
            empty_value=None,
            required=False,
        )

    @property
    def reward(self) -> dict[str, int]:
        typed = self.cleaned_data
        first = next((each.slug for each in self.payable if each.slug != "credits"), "")
        amounts = {"credits": typed["reward"], typed.get("counter") or first: typed.get("amount")}
        return {counter: amount for counter, amount in amounts.items() if amount}

    def typed(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in names} | {"reward": self.reward}


class BountyForm(OfferForm):
    kind = offers.BOUNTY
    title = gettext_lazy("Put a bounty on a gang or a fighter")
    button = gettext_lazy("Post the bounty")

    def add_fields(self) -> None:
        world = world_of(self.campaign.pk, self.gangs.values(), FIGHTER)
        whole: Choices = [(key, gang.name) for key, gang in self.gangs.items()]
        crews = [
            (gang.name, [(f"{key} {each.key}", each.name) for each in serving(world, key)])
            for key, gang in self.gangs.items()
        ]
        if crews := [crew for crew in crews if crew[1]]:
            whole = [(gettext("A whole gang"), whole), *crews]
        self.add_gang(gettext("On whom"), whole)
        if self.campaign.is_fogged:
            self.fields["gang"].help_text = gettext("Everyone will read the name that you choose.")
        if not all(gang.has_roster for gang in self.gangs.values()):
            self.fields["fighter"] = forms.CharField(
                label=gettext("Or one of its fighters, by name"),
                help_text=gettext("For a gang whose fighters are not listed above."),
                required=False,
                max_length=posting.LONGEST_FIGHTER,
            )
        self.add_reward(gettext("Reward in %(money)s"))
        hint = gettext("Leave it empty for the usual: beat the gang, or take the fighter out.")
        self.fields["text"] = _text(gettext("Terms"), hint)
        self.add_until()

    def send(self, token: str) -> str:
        gang, _, fighter = self.cleaned_data["gang"].partition(" ")
        fighter = fighter or self.cleaned_data.get("fighter", "")
        typed = self.typed("text", "until")
        posting.post_bounty(self.viewer, self.gangs[gang], fighter=fighter, token=token, **typed)
        return gettext("The bounty is posted. Each report against that gang will ask about it.")


class MissionForm(OfferForm):
    kind = offers.MISSION
    title = gettext_lazy("Give one gang a mission")
    button = gettext_lazy("Set the mission")

    def add_fields(self) -> None:
        self.add_gang(gettext("For"))
        self.fields["secret"] = forms.TypedChoiceField(
            label=gettext("Who knows of it"),
            choices=[("yes", gettext("Only that gang")), ("no", gettext("Everyone"))],
            coerce=lambda answer: answer == "yes",
            initial="yes",
            widget=forms.RadioSelect,
        )
        self.fields["name"] = forms.CharField(label=gettext("Its name"), max_length=LONGEST_NAME)
        self.fields["text"] = _text(gettext("What they must do"))
        self.add_reward(gettext("Reward in %(money)s"))
        self.add_until()

    def send(self, token: str) -> str:
        typed = self.typed("name", "text", "secret", "until")
        gang = self.gangs[self.cleaned_data["gang"]]
        posting.set_mission(self.viewer, gang, token=token, **typed)
        if typed["secret"]:
            return gettext("The mission is set. Only that gang and the arbitrators can see it.")
        return gettext("The mission is set. That gang's reports will ask about it.")


class EventForm(OfferForm):
    kind = offers.EVENT
    title = gettext_lazy("Schedule an event")
    button = gettext_lazy("Schedule it")
    least_reward = -LARGEST_REWARD

    def add_fields(self) -> None:
        campaign = self.campaign
        self.fields["cycle"] = forms.TypedChoiceField(
            label=gettext("At the opening of"),
            help_text=gettext("No player sees it until then."),
            choices=self.cycles_from(campaign.cycle + 1),
            coerce=int,
        )
        if known := [(each.slug, each.name) for each in on_offer(campaign.rules.events)]:
            self.fields["event"] = forms.ChoiceField(
                label=gettext("Which event"),
                help_text=gettext("One from the rules comes in place of any that would be rolled."),
                choices=[("", gettext("My own, written below")), *known],
                required=False,
            )
        self.fields["name"] = forms.CharField(
            label=gettext("Its name"), max_length=LONGEST_NAME, required=not known
        )
        self.fields["text"] = _text(gettext("What happens"))
        self.add_reward(gettext("Every gang gains, in %(money)s"))
        self.fields["reward"].help_text = gettext("Put a minus sign before a loss.")

    def send(self, token: str) -> str:
        event, typed = self.cleaned_data.get("event", ""), self.typed("cycle", "name", "text")
        scheduled_events.schedule_event(self.viewer, event=event, token=token, **typed)
        return gettext("The event is scheduled, and stays hidden until then.")


class AwardForm(OfferForm):
    kind = offers.AWARD
    title = gettext_lazy("Give an award")
    button = gettext_lazy("Give the award")

    def add_fields(self) -> None:
        self.add_gang(gettext("To"))
        self.fields["name"] = forms.CharField(
            label=gettext("Its name"),
            help_text=gettext("Such as Best painted."),
            max_length=LONGEST_NAME,
        )
        self.fields["text"] = _text(gettext("What for"))
        self.add_reward(gettext("Any prize, in %(money)s"))

    def send(self, token: str) -> str:
        gang = self.gangs[self.cleaned_data["gang"]]
        posting.give_award(self.viewer, gang, token=token, **self.typed("name", "text"))
        return gettext("The award is given, and stands among the honours.")


def forms_for(viewer: Viewer, gangs: Sequence[Gang], data: Any) -> list[OfferForm]:
    """Those that can work now, and the one that was sent, so that nothing typed is lost."""
    campaign, sent = viewer.campaign, data.get("do") if data else None
    playing = [gang for gang in gangs if not gang.retired]
    is_open = campaign.status != campaign.Status.FINISHED
    wanted: list[tuple[type[OfferForm], Sequence[Gang], object]] = [
        (BountyForm, playing, is_open and playing),
        (MissionForm, playing, is_open and playing),
        (EventForm, playing, is_open and campaign.next_cycle_name),
        (AwardForm, gangs, gangs),
    ]
    return [
        form(data if form.kind == sent else None, viewer, among)
        for form, among, can_work in wanted
        if can_work or form.kind == sent
    ]
