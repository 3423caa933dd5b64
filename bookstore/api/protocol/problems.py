"""The one error format: problem details, as in RFC 9457."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

import orjson
from django.core.exceptions import SuspiciousOperation
from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.utils.log import log_response
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

from bookstore.api.protocol.json import JSON
from bookstore.core.errors import Refusal
from bookstore.core.http import View

MEDIA_TYPE = "application/problem+json"
MOST_ERRORS = 100

# The code and the words for a status about which nothing more is known.
_USUAL = {
    400: ("bad_request", "The request has too many parts, or its host is not GRUNDY_PUBLIC_URL's."),
    404: ("not_found", "There is no such endpoint. /api/v1/docs/ lists them all."),
    405: ("method_not_allowed", "The Allow header lists the methods that this address takes."),
    413: ("too_large", "The body is too large."),
    500: ("server_error", "Something went wrong. The server's log says what."),
    503: ("unavailable", "The database is busy or away, or the disk is full. Try again."),
}


class FieldError(serializers.Serializer):
    field = serializers.CharField(
        allow_null=True, help_text="A parameter, or a path in the body such as ratings[2].stars."
    )
    detail = serializers.CharField()


class Problem(serializers.Serializer):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="A fixed word for programs, such as not_found.")
    detail = serializers.CharField(help_text="What went wrong, for people.")
    errors = FieldError(many=True)  # type: ignore[assignment]


def problem(
    status: int, code: str = "", detail: str = "", errors: list[JSON] | None = None
) -> HttpResponse:
    named = HTTPStatus(status)
    if not code:
        code, detail = _USUAL.get(status, (named.name.lower(), named.description))
    body = {
        "type": "about:blank",
        "title": named.phrase,
        "status": status,
        "code": code,
        "detail": detail,
        "errors": errors or [],
    }
    return HttpResponse(orjson.dumps(body), status=status, content_type=MEDIA_TYPE)


def field_errors(detail: Any, field: str = "") -> Iterator[JSON]:
    """Flattens the nested messages of a ValidationError."""
    if isinstance(detail, str):
        yield {"field": field or None, "detail": str(detail)}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == api_settings.NON_FIELD_ERRORS_KEY or (
            isinstance(detail, list) and isinstance(inner, str)
        ):
            yield from field_errors(inner, field)
        elif isinstance(key, int):
            yield from field_errors(inner, f"{field}[{key}]")
        else:
            yield from field_errors(inner, f"{field}.{key}" if field else key)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse:
    request = context["request"]._request
    match error:
        case exceptions.ValidationError():
            errors = list(field_errors(error.detail))[:MOST_ERRORS]
            return problem(400, "invalid", ": ".join(filter(None, errors[0].values())), errors)
        case exceptions.UnsupportedMediaType():
            detail = "Send the body as JSON, with 'Content-Type: application/json'."
            return problem(error.status_code, error.default_code, detail)
        case exceptions.APIException():
            response = problem(error.status_code, str(error.get_codes()), str(error.detail))
            if challenge := getattr(error, "auth_header", None):
                response["WWW-Authenticate"] = challenge
            if wait := getattr(error, "wait", None):
                response["Retry-After"] = str(wait)
            return response
        case Refusal():
            return problem(409, "refused", str(error))
        case SuspiciousOperation():
            return problem(400)
    got_request_exception.send(sender=None, request=request)
    if isinstance(error, OperationalError | InterfaceError):
        response = problem(503)
        response["Retry-After"] = "5"
    else:
        response = problem(500)
    # This also marks the response, so that Django does not log it again.
    what = ("%s %s failed", request.method, request.path)
    log_response(*what, response=response, request=request, exception=error)
    return response


@csrf_exempt
def no_such_endpoint(request: HttpRequest) -> HttpResponse:
    if not request.path.endswith("/"):
        # Unlike the 301 that Django would give, a 308 keeps the method and the body.
        address = request.get_full_path(force_append_slash=True)
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    return problem(404)


def problem_middleware(get_response: View) -> View:
    """Gives the API's error format to refusals that Django or other middleware made as pages."""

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
