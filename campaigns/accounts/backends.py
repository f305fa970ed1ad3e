from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest


class OldAddressBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **credentials: Any,
    ) -> User | None:
        email = credentials.get("email", "").lower()
        users = User.objects.filter(old_addresses__email=email, is_active=True)
        return next((user for user in users if password and user.check_password(password)), None)
