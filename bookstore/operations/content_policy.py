"""The Content-Security-Policy: only the shop's own scripts and styles, and none inline."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View


def content_policy_middleware(get_response: View) -> View:
    policy = "; ".join(f"{name} {sources}" for name, sources in settings.CONTENT_POLICY.items())

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", policy)
        return response

    return middleware
