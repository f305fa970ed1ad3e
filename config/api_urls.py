from django.urls import path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from battles import api as battles
from campaigns.api import campaigns, members, records
from gangs import api as gangs

schema = SpectacularAPIView.as_view(renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer])

urlpatterns = [path("schema/", schema, name="schema")]
for module in (campaigns, members, gangs, battles, records):
    urlpatterns += module.route.urls
