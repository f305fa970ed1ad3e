"""What a monitor asks. `/healthz` says only that pages can be served."""

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.queries.health import site_health


@require_safe
@never_cache
def statusz(request: HttpRequest) -> HttpResponse:
    """Anyone may ask, so it names the checks that fail and gives no details."""
    try:
        failing = sorted({problem.check for problem in site_health().problems})
    except DatabaseError:
        failing = ["database"]
    return JsonResponse({"ok": not failing, "failing": failing}, status=503 if failing else 200)
