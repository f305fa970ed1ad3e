from django.http import HttpRequest, HttpResponse
from whitenoise.middleware import WhiteNoiseMiddleware


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    """They are compressed as they leave, which weakens their ETags. WhiteNoise expects its own."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith(self.static_prefix) and "HTTP_IF_NONE_MATCH" in request.META:
            request.META["HTTP_IF_NONE_MATCH"] = request.META["HTTP_IF_NONE_MATCH"].removeprefix(
                "W/"
            )
        response: HttpResponse = super().__call__(request)
        return response
