"""A client that holds every answer against the published schema."""

import hmac
import json
import re
import time
from functools import cache
from urllib.parse import quote, unquote, urlsplit

from django.test import Client
from django.urls import resolve
from jsonschema import Draft202012Validator

from bookstore.api.access.signatures import signing_secret
from bookstore.api.credentials import create_key, create_token

ROOT = "/api/v1"


@cache
def openapi():
    return Client().get(f"{ROOT}/schema/").json()


@cache
def _validator(path, method, status, media_type):
    # The published schema leaves room for new fields. Here, an undescribed field is a fault.
    schemas = openapi()["components"]["schemas"]
    closed = {name: schema | {"additionalProperties": False} for name, schema in schemas.items()}
    answer = openapi()["paths"][path][method]["responses"][str(status)]["content"][media_type]
    return Draft202012Validator(answer["schema"] | {"components": {"schemas": closed}})


def schema_path(route):
    return "/" + re.sub(r"<\w+:(\w+)>", r"{\1}", route)


def escaped(identifier):
    return quote(identifier, safe="")


def signature(reader, seconds=3600, secret=None):
    """As docs/widget.md tells a shop to make it."""
    expiry = int(time.time()) + seconds
    key = (secret or signing_secret()).encode()
    return f"{expiry}:{hmac.new(key, f'{expiry}:{reader}'.encode(), 'sha256').hexdigest()}"


class Api:
    def __init__(self, secret=None, **headers):
        if secret:
            headers["Authorization"] = f"Bearer {secret}"
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    @classmethod
    def with_key(cls, **scopes):
        return cls(create_key(name="A key", **scopes)[1])

    @classmethod
    def with_token(cls, reader, **scopes):
        return cls(create_token(reader=reader, name="A token", **scopes)[1])

    @classmethod
    def with_signature(cls, reader, given=None):
        return cls(Authorization=f"Signature {given or signature(reader)}:{escaped(reader)}")

    @classmethod
    def signed_in(cls, reader):
        api = cls(**{"X-CSRFToken": "c" * 32})
        api.client.force_login(reader.user)
        api.client.cookies["csrftoken"] = "c" * 32
        return api

    def call(self, method, address, body=None, **options):
        """`body` is sent as it is if it is bytes, else as JSON."""
        address = address if address.startswith(("http", ROOT)) else ROOT + address
        content = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        options.setdefault("content_type", "application/json")
        response = self.client.generic(method.upper(), address, content, **options)
        path = schema_path(resolve(unquote(urlsplit(address).path)).route)
        if method in openapi()["paths"].get(path, ()) and response.content:
            validator = _validator(path, method, response.status_code, response["Content-Type"])
            validator.validate(response.json())
        return response

    def get(self, address, **query):
        return self.call("get", address, query_params=query or None)

    def post(self, address, body):
        return self.call("post", address, body)

    def put(self, address, body):
        return self.call("put", address, body)

    def patch(self, address, body):
        return self.call("patch", address, body)

    def delete(self, address):
        return self.call("delete", address)

    def read(self, address, **query):
        return ok(self.get(address, **query))

    def pages(self, address, **query):
        """The results of every page, as one list."""
        page = self.read(address, **query)
        return page["results"] + (self.pages(page["next"]) if page["next"] else [])


def ok(response, status=200):
    assert response.status_code == status, response.content
    return response.json()


def wrong_fields(response):
    return [error["field"] for error in ok(response, 400)["errors"]]


def ids(books):
    """Of books, or of anything that carries one."""
    return [book.get("book", book)["id"] for book in books]
