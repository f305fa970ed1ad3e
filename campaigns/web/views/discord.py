"""A campaign's Discord webhook."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters

from campaigns.notices import discord
from campaigns.permissions import Viewer
from campaigns.web.pages import action, campaign_view, posted, refusals_on, show

RECENT = 8


class Unrepeated(forms.URLInput):
    """What was typed may be the secret with one slip in it, so it is not sent back."""

    def format_value(self, value: object) -> None:
        return None


class WebhookForm(forms.Form):
    address = forms.CharField(
        label=gettext_lazy("Webhook address"),
        help_text=gettext_lazy(
            "Anyone who has it can post in that channel, so it is never shown again."
        ),
        widget=Unrepeated({"autocomplete": "off"}),
    )


@sensitive_post_parameters("address")
@campaign_view
def discord_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    form = WebhookForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            _, trouble = discord.test_and_connect(viewer, form.cleaned_data["address"])
            if trouble:
                said = gettext("Saved, but the test post has to be tried again. %(reason)s")
                messages.warning(request, said % {"reason": trouble})
            else:
                messages.success(request, gettext("Connected. A test post is in the channel."))
            return redirect("discord", viewer.campaign.pk)
    hook = discord.webhook_of(viewer.campaign)
    posts = hook.posts.defer("text").order_by("-pk")[:RECENT] if hook else ()
    return show(request, viewer, "notices/discord.html", form=form, hook=hook, posts=posts)


@action
def send_test(request: HttpRequest, viewer: Viewer) -> str:
    discord.send_test(viewer, request.POST.get("token", ""))
    return gettext("A test post is on its way.")


@action
def disconnect(request: HttpRequest, viewer: Viewer) -> str:
    discord.disconnect(viewer)
    return gettext("Nothing more will be posted to Discord.")
