"""The teams' table, and the arbitrator's forms for it."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns import teams
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, redirect_saying, refusals_on, show
from gangs.models import Gang
from rules.errors import Conflict
from rules.formats.teams import joined


class TeamForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"), max_length=teams.LONGEST_NAME, required=False
    )
    gangs = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, number: int, was: str, playing: list[Gang], sent: Any) -> None:
        own = [gang.pk for gang in playing if was and joined(gang.state) == was]
        super().__init__(sent, auto_id=f"team-{number}-%s", initial={"name": was, "gangs": own})
        self.was, self.playing = was, playing
        self.fields["gangs"].choices = [(g.pk, g.name) for g in playing]  # type: ignore[attr-defined]

    @property
    def picks(self) -> list[tuple[Gang, bool, str]]:
        """Each gang, whether it is ticked, and any other team that it would leave."""
        ticked = {str(pk) for pk in self["gangs"].value()}
        teams = ((gang, joined(gang.state)) for gang in self.playing)
        return [(g, str(g.pk) in ticked, "" if team == self.was else team) for g, team in teams]


def _saved(taken: dict[Gang, str], playing: list[Gang]) -> str:
    """`playing` were read before the change."""
    said = [_("The teams are saved.")]
    said += [_("%(gang)s have left %(team)s.") % {"gang": g, "team": t} for g, t in taken.items()]
    emptied = set(taken.values()) - {joined(gang.state) for gang in playing if gang not in taken}
    said += [_("%(team)s is disbanded.") % {"team": team} for team in sorted(emptied)]
    return " ".join(said)


@campaign_view
@fog_safe
def teams_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, why = viewer.campaign, teams.why_fixed(viewer.campaign)
    playing = [g for g in campaign.gangs.order_by("name") if g.contends and viewer.arbitrates]
    names = [*sorted({joined(gang.state) for gang in playing} - {""}), ""]
    sent = None
    if request.method == "POST":
        viewer.require_arbitrator()
        if why:
            raise Conflict(why)
        sent = TeamForm(len(names), request.POST.get("was", ""), playing, request.POST)
        if sent.is_valid():
            with refusals_on(sent):
                taken = teams.set_team(viewer, was=sent.was, **sent.cleaned_data)
                return redirect_saying(request, _saved(taken, playing), "teams", campaign.pk)
    shown = {name: TeamForm(n, name, playing, None) for n, name in enumerate(names)}
    return show(
        request,
        viewer,
        "gangs/teams.html",
        board=teams.known_table(viewer),
        why_fixed=why,
        forms=[*(shown | ({sent.was: sent} if sent else {})).values()] if playing else [],
    )
