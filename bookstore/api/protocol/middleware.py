"""Gives the API's error format to refusals that Django or other middleware made as pages."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from bookstore.api.protocol.problems import MEDIA_TYPE, problem
from bookstore.core.http import View


def problem_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if (
            response.status_code >= HTTPStatus.BAD_REQUEST
            and request.path_info.startswith("/api/")
            and response.get("Content-Type") != MEDIA_TYPE
        ):
            # In place, to keep headers such as Allow, Retry-After and those of CORS.
            response.content = problem(response.status_code).content
            response["Content-Type"] = MEDIA_TYPE
            response["Content-Length"] = len(response.content)
            response["Cache-Control"] = "no-store"
        return response

    return middleware
