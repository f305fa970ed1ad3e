from functools import cache
from typing import Any

from django.urls import path, re_path
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from battles.web.api import challenges, club_night, orders, reports, turns
from campaigns.web.api import (
    campaigns,
    errors,
    front,
    honours,
    house_rules,
    maps,
    members,
    newsletter,
    notices,
    records,
    transfer,
)
from campaigns.web.offers import api as offers
from gangs.web.api import captives, gangs, imports, links, moving_in


class Generator(SchemaGenerator):
    """The schema takes a second to work out and anyone may ask for it, so it is kept."""

    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        return _schema()


@cache
def _schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


schema = SpectacularAPIView.as_view(
    generator_class=Generator, renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer]
)

modules = [
    *(campaigns, honours, house_rules, maps, members, newsletter, notices, records, front, offers),
    *(transfer, gangs, imports, links, challenges, orders, reports, turns, captives, moving_in),
    club_night,
]
urlpatterns = [
    path("schema/", schema, name="schema"),
    *(pattern for module in modules for pattern in module.route.urls),
    re_path("", errors.no_such_route),
]
