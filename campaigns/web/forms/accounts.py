"""allauth's forms, changed so that an address has one account."""

from typing import Any

from allauth.account import forms as account_forms
from allauth.account.models import EmailAddress
from allauth.socialaccount import forms as social_forms
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext

from campaigns.accounts import addresses
from campaigns.services.users import release_address
from rules.errors import Refusal


class BaseSignupForm(account_forms.BaseSignupForm):  # type: ignore[misc]
    def validate_unique_email(self, value: str) -> Any:
        release_address(value)
        return super().validate_unique_email(value)

    def try_save(self, request: HttpRequest) -> Any:
        try:
            with transaction.atomic():
                return super().try_save(request)
        except IntegrityError:  # The form was sent twice at once.
            messages.info(request, gettext("That address has an account now. Sign in to it."))
            return None, redirect("account_login")


class SignupForm(BaseSignupForm, account_forms.SignupForm):  # type: ignore[misc]
    pass


class DiscordSignupForm(BaseSignupForm, social_forms.SignupForm):  # type: ignore[misc]
    def save(self, request: HttpRequest) -> Any:
        """The account gets the typed address only. Discord's word counts if it is the same."""
        login, typed = self.sociallogin, self.cleaned_data["email"]
        login.email_addresses = [a for a in login.email_addresses if a.email.lower() == typed]
        return super().save(request)


class ConfirmAddressForm(account_forms.ConfirmEmailVerificationCodeForm):  # type: ignore[misc]
    def clean_code(self) -> Any:
        """Somebody may have typed the new address into the sign-up form since its code went."""
        if self.user and self.user.email != self.email:
            release_address(self.email)
        return super().clean_code()


class ChangeAddressForm(account_forms.AddEmailForm):  # type: ignore[misc]
    """With mail, the change waits for a code. Without, it is made at once."""

    def clean_email(self) -> str:
        email: str = super().clean_email()
        release_address(email)
        if not settings.MAIL_IS_SENT and User.objects.filter(email=email).exists():
            raise forms.ValidationError(gettext("Another account has that address."))
        return email

    def save(self, request: HttpRequest) -> Any:
        if settings.MAIL_IS_SENT:
            return super().save(request)
        try:
            addresses.change_address(self.user, self.cleaned_data["email"])
            messages.success(request, gettext("Your address is changed."))
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return EmailAddress.objects.get_primary(self.user) or EmailAddress()
