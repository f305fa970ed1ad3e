from django.urls import path, re_path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from battles.api import challenges, orders, reports
from campaigns.api import campaigns, errors, honours, maps, members, notices, records
from gangs import api as gangs
from gangs import import_api

schema = SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer])

urlpatterns = [path("schema/", schema, name="schema")]
for module in (campaigns, honours, maps, members, gangs, challenges, orders, reports, records):
    urlpatterns += module.route.urls
urlpatterns += import_api.route.urls
urlpatterns += notices.route.urls
urlpatterns.append(re_path("", errors.no_such_route))
