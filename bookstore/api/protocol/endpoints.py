"""One declaration gives a call its access rule, its validation and its place in the schema."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, set_response_etag
from rest_framework.exceptions import NotAuthenticated, NotFound, ParseError, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from bookstore.api.access.authentication import caller_of
from bookstore.api.access.callers import Caller, CallerKind, Rule, describe
from bookstore.api.protocol.inputs import Input
from bookstore.api.protocol.json import JSON


class NoParameters(Input):
    pass


@dataclass(frozen=True)
class operation:
    """Decorates a handler, which finds its input in `self.query` and `self.body`.

    The handler returns plain data. `answer` only describes it: rendering a list through a
    serializer takes longer than the rest of the request. The tests hold the two together.
    """

    summary: str
    access: Rule
    answer: type[Serializer] | None = None
    query: type[Input] = NoParameters
    body: type[Input] | None = None
    creates: bool = False
    etag: bool = False
    light: bool = False  # Cheap, and made by every page that has a widget.

    @property
    def status(self) -> int:
        return 204 if self.answer is None else 201 if self.creates else 200

    def __call__(self, handler: Callable[..., JSON | None]) -> Callable[..., HttpResponse]:
        @wraps(handler)
        def respond(view: Endpoint, request: Request, **ids: Any) -> HttpResponse:
            if any(isinstance(value, str) and "\0" in value for value in ids.values()):
                raise NotFound("No id holds a NUL character.")
            view.query = self.query.read(request.query_params)
            if self.body:
                if request.stream is None:
                    raise ParseError("This call takes a JSON body, and none was sent.")
                view.body = self.body.read(request.data)
            ids.pop("external_id", None)  # `ReaderEndpoint` deals with it.
            return Response(handler(view, **ids), self.status)

        respond.operation = self  # type: ignore[attr-defined]
        return respond


class Endpoint(APIView):
    http_method_names = ["get", "head", "post", "put", "patch", "delete", "options"]
    callers = frozenset(CallerKind)  # Narrows the rule of each of its operations.
    largest_body = 256 * 1024

    query: JSON
    body: JSON

    @property
    def caller(self) -> Caller:
        return caller_of(self.request)

    def operation_for(self, method: str) -> operation:
        return getattr(self, method.lower()).operation

    def is_light_call(self) -> bool:
        method = self.request.method or ""
        return method != "OPTIONS" and self.operation_for(method).light

    def rule_for(self, method: str) -> Rule:
        access = self.operation_for(method).access
        return {kind: scope for kind, scope in access.items() if kind in self.callers}

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        wrapped = super().initialize_request(request, *args, **kwargs)
        # Django takes a body of no declared length for an empty one. Many clients send such.
        if request.META.get("HTTP_TRANSFER_ENCODING", "").lower() == "chunked":
            wrapped._stream = request.META["wsgi.input"]
        return wrapped

    def options(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Response:
        """The Allow header is the whole answer."""
        return Response(status=204)

    def check_permissions(self, request: Request) -> None:
        if request.method == "OPTIONS":
            return
        if request.method not in self.allowed_methods:
            self.http_method_not_allowed(request)
        rule = self.rule_for(request.method or "")
        if rule.get(self.caller.kind) not in self.caller.scopes:
            refusal = (
                NotAuthenticated if self.caller.kind is CallerKind.NOBODY else PermissionDenied
            )
            raise refusal(f"This call is for {describe(rule)}.")

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().finalize_response(request, response, *args, **kwargs)
        if response.status_code != 200 or not self.allow_caching(response):
            response["Cache-Control"] = "no-store"
            return response
        if "HTTP_IF_NONE_MATCH" not in request.META:
            return response
        return get_conditional_response(request, etag=response["ETag"], response=response)

    def allow_caching(self, response: Response) -> bool:
        """Sets ETag and Cache-Control, if this answer may be stored."""
        if not self.operation_for(self.request.method or "").etag:
            return False
        # From the content, since a book's average moves with ratings that edit no book.
        set_response_etag(response.render())
        response["Cache-Control"] = "no-cache"
        return True
