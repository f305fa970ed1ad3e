"""What the benchmark adds to the server that it measures."""

import time

from django.contrib.auth.decorators import login_required
from django.db import connection
from django.http import HttpResponse
from django.template import engines
from django.test.utils import CaptureQueriesContext
from django.urls import include, path

from gangs.models import Gang

PAGE = engines["django"].from_string(
    """<!DOCTYPE html><title>Baseline</title><h1>Hello, {{ user.first_name }}</h1>
    <table>{% for gang in gangs %}<tr><td>{{ forloop.counter }}</td><th>{{ gang.name }}</th>
    <td>{{ gang.house }}</td><td>{{ gang.rating }}</td><td>{{ gang.wealth }}</td></tr>
    {% endfor %}</table>"""
)


@login_required
def baseline(request):
    """Three queries: the session, the user and eight rows."""
    return HttpResponse(PAGE.render({"gangs": Gang.objects.order_by("pk")[:8]}, request))


def counting_queries(respond):
    def count(request):
        if "Count-Queries" not in request.headers:
            return respond(request)
        with CaptureQueriesContext(connection) as queries:
            response = respond(request)
        response["Queries"] = len(queries)
        return response

    return count


urlpatterns = [
    path("bench/baseline/", baseline),
    path("bench/cpu/", lambda request: HttpResponse(time.process_time())),
    path("", include("config.urls")),
]
