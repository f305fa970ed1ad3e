"""The site's routes, and the one that allauth adds when a site starts with mail."""

from allauth.account.views import request_login_code
from django.urls import path

import config.urls

urlpatterns = [
    *config.urls.urlpatterns,
    path("accounts/login/code/", request_login_code, name="account_request_login_code"),
]
