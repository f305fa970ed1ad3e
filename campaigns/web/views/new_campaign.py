"""Setting up a campaign: its game, then its format, then its settings."""

from itertools import groupby
from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.services import setup
from campaigns.web.forms.settings import CampaignForm
from campaigns.web.pages import posted, refusals_on
from rules.formats.format import Format
from rules.formats.game import Game
from rules.games.catalogue import FORMATS, GAMES, built_in


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    if game_format := FORMATS.get(request.GET.get("format", "")):
        return _settings(request, game_format)
    if game := GAMES.get(request.GET.get("game", "")):
        by_family = groupby(_formats_of(game), lambda each: each.labels.family)
        families = [(name, list(formats)) for name, formats in by_family]
        context = {"game": built_in(game.slug).name, "families": families}
        return render(request, "campaigns/formats.html", context)
    games = [(built_in(slug).name, game.summary, _next_step(game)) for slug, game in GAMES.items()]
    return render(request, "campaigns/games.html", {"games": games})


def _formats_of(game: Game) -> list[Format]:
    return [each for each in FORMATS.values() if each.game.slug == game.slug]


def _next_step(game: Game) -> str:
    """A game with one format leaves nothing to choose."""
    first, *others = _formats_of(game)
    return f"game={game.slug}" if others else f"format={first.slug}"


def _settings(request: HttpRequest, game_format: Format) -> HttpResponse:
    form = CampaignForm(posted(request), game_format)
    if form.is_valid():
        with refusals_on(form):
            user, cleaned = cast(User, request.user), form.cleaned_data
            token = f"{request.POST['token']} {cleaned['name']}" if "token" in request.POST else ""
            campaign = setup.create_campaign(
                user, game_format.slug, cleaned, cleaned.get("zones", ()), token
            )
            return redirect("dashboard", campaign.pk)
    return render(request, "campaigns/new.html", {"form": form, "format": game_format})
