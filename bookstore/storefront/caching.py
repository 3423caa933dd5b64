from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View


def private_pages_middleware(get_response: View) -> View:
    """Every page shows who is signed in and what they rated, so no shared cache may keep one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.headers.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware
