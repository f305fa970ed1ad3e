from typing import Any

from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt
from rest_framework.response import Response

from gangs.services.undo import UndoBlocked
from rules.errors import Conflict, Forbidden, Invalid


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    """Bad input names its field, as a serializer's does. Other refusals give a `detail`."""
    # DRF reads this function's name from settings while its own views module loads.
    from rest_framework.views import exception_handler

    if isinstance(error, Invalid):
        return Response({error.field or "non_field_errors": [error.message]}, 400)
    if isinstance(error, Forbidden) and not context["request"].user.is_authenticated:
        return Response({"detail": error.message}, 401, headers={"WWW-Authenticate": "Bearer"})
    if isinstance(error, Forbidden):
        return Response({"detail": error.message}, 403)
    if isinstance(error, UndoBlocked):
        ids = [batch.pk for batch in error.plan.in_the_way]
        return Response({"detail": error.message, "in_the_way": ids}, 409)
    if isinstance(error, Conflict):
        return Response({"detail": error.message}, 409)
    return exception_handler(error, context)


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    detail = gettext("No such route. Each ends in a slash, and /api/v1/schema/ lists them.")
    return JsonResponse({"detail": detail}, status=404)
