"""Refuses an oversized request by its header. Django would first spool all of it to disk."""

from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View
from bookstore.core.tables.limits import MEGABYTE

# Above what any form or API call takes, so that those give their own, more exact, messages.
MOST_BYTES = 64 * MEGABYTE
MOST_BYTES_FROM_STAFF = 2048 * MEGABYTE


def body_limit_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        declared = request.META.get("CONTENT_LENGTH", "")
        size = float(declared) if declared.isdecimal() else 0
        if size > MOST_BYTES and request.content_type == "multipart/form-data":
            limit = MOST_BYTES_FROM_STAFF if request.user.is_staff else MOST_BYTES
            if size > limit:
                message = f"That upload is too large: it is over {limit // MEGABYTE} MB."
                return HttpResponse(message, status=413, content_type="text/plain")
        return get_response(request)

    return middleware
