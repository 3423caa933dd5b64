"""Turns each `operation` into OpenAPI."""

from inspect import getdoc
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse

from bookstore.api.access.callers import CallerKind, describe
from bookstore.api.protocol.endpoints import Endpoint, NoParameters, operation
from bookstore.api.protocol.examples import EXAMPLES
from bookstore.api.protocol.problems import MEDIA_TYPE, Problem

_PROBLEMS = {
    400: "The input is wrong. `errors` names each field.",
    401: "The key, token or signature is missing, wrong, expired or revoked.",
    403: "This caller may not make this call.",
    404: "There is no such thing, or it is hidden.",
    409: "The shop cannot do this as things stand.",
    413: "The body is too large.",
    415: "The body is not JSON.",
    429: "Too many calls. Wait for `Retry-After` seconds.",
    503: "The database is busy or away. Wait for `Retry-After` seconds.",
}
_IN_ADDRESS = {
    "book_id": "Any id that the book has had, an ISBN or a SKU.",
    "external_id": "Your own id for the reader, such as a customer number.",
    "shelf": "`popular`, `trending`, `new`, a staff shelf's slug, or the `shelf` of an answer.",
}
_SCHEMES = {
    CallerKind.KEY: "key",
    CallerKind.TOKEN: "token",
    CallerKind.SESSION: "session",
    CallerKind.SIGNATURE: "signature",
}


class OperationSchema(AutoSchema):
    view: Endpoint  # type: ignore[override]

    @property
    def declared(self) -> operation:
        return self.view.operation_for(self.method)

    def get_operation_id(self) -> str:
        words = [part.strip("{}").replace("-", "_") for part in self.path.split("/")[3:-1]]
        return "_".join([self.method.lower(), *words])

    def get_summary(self) -> str:
        return self.declared.summary

    def get_description(self) -> str:  # type: ignore[override]
        text = getdoc(getattr(self.view, self.method.lower())) or ""
        return f"{text}\n\nFor {describe(self.view.rule_for(self.method))}.".strip()

    def get_auth(self) -> list[dict[str, Any]]:
        rule = self.view.rule_for(self.method)
        schemes: list[dict[str, Any]] = [{_SCHEMES[kind]: []} for kind in _SCHEMES if kind in rule]
        return [*schemes, {}] if CallerKind.NOBODY in rule else schemes

    def get_override_parameters(self) -> list[Any]:
        parameters: list[Any] = [
            OpenApiParameter(name, str, "path", description=description)
            for name, description in _IN_ADDRESS.items()
            if f"{{{name}}}" in self.path
        ]
        parameters.append(OpenApiParameter("Retry-After", int, "header", response=[429, 503]))
        if self.declared.etag:
            parameters.append(OpenApiParameter("ETag", str, "header", response=[200, 304]))
        if self.declared.query is not NoParameters:
            parameters.append(self.declared.query)
        return parameters

    def get_request_serializer(self) -> Any:
        return self.declared.body

    def get_examples(self) -> list[OpenApiExample]:
        body = self.declared.body
        return (
            [OpenApiExample("Example", EXAMPLES[body.__name__], request_only=True)] if body else []
        )

    def get_response_serializers(self) -> Any:
        declared = self.declared
        applies = {
            404: "{" in self.path,
            409: self.method != "GET",
            413: bool(declared.body),
            415: bool(declared.body),
        }
        responses: dict[Any, Any] = {
            declared.status: OpenApiResponse(declared.answer, declared.summary)
        }
        if declared.etag:
            responses[304] = OpenApiResponse(None, "Unchanged since the `If-None-Match` given.")
        return responses | {
            (status, MEDIA_TYPE): OpenApiResponse(Problem, description)
            for status, description in _PROBLEMS.items()
            if applies.get(status, True)
        }
