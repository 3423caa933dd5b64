"""No input gives a 5xx, or an answer that the schema does not describe."""

import json
import os
from contextlib import contextmanager
from urllib.parse import quote

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from bookstore.api.credentials import create_key, create_token
from tests.api.calls import stock_shop
from tests.api.clients import ROOT, Api, ok, openapi

SEED = int(os.environ.get("GRUNDY_TEST_FUZZ_SEED", 1))
EXAMPLES = int(os.environ.get("GRUNDY_TEST_FUZZ_EXAMPLES", 15))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]

HOSTILE_TEXT = [
    "\0",
    "a\0b",
    "9" * 5000,
    "9" * 20,
    "-1",
    "NaN",
    "1e999",
    "",
    " ",
    "\n",
    "%",
    "²",
    "'",
]
HOSTILE_JSON = [
    *map(json.dumps, HOSTILE_TEXT),
    *["1e308", "-1e-308", "9" * 19, "null", "true", "{}", "[[]]"],
    *[r'{"\u0000": 1}', '"9999-12-31T23:59:59-23:59"', '"0001-01-01"'],
]
# The parser refuses a whole body for these, so one place in each body stands for all.
UNREADABLE_JSON = [
    *["NaN", "1e999", "9" * 5000, r'"\ud800"'],
    *["[" * depth + "]" * depth for depth in (1000, 50_000)],
]


@pytest.fixture(autouse=True)
def _no_limits(db, settings):
    settings.API_CALLS_PER_MINUTE = dict.fromkeys(settings.API_CALLS_PER_MINUTE, 10**9)


@contextmanager
def application():
    """The product, on this test's connection and inside its transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        yield get_wsgi_application()
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def with_real_names(value, real, name=None):
    """Made-up ids would stop nearly every call at a 400 or a 404."""
    if isinstance(value, dict):
        return {
            key: with_real_names(item, real, key) for key, item in value.items() if key != "cursor"
        }
    if isinstance(value, list):
        return [with_real_names(item, real, name) for item in value]
    return real.get(name, value)


def modes_for(operation):
    """Where any string is a good id, Hypothesis would search in vain for a wrong one."""
    described = operation.definition.raw
    can_be_wrong = "requestBody" in described or any(
        parameter["in"] != "path" or parameter["schema"] != {"type": "string"}
        for parameter in described.get("parameters", ())
    )
    return schemathesis.GenerationMode if can_be_wrong else [schemathesis.GenerationMode.POSITIVE]


def fuzz(operation, credentials, real, good_body):
    """Returns the statuses that it saw."""
    statuses = set()
    for mode in modes_for(operation):

        @seed(SEED)
        @hypothesis_settings(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(generation_mode=mode), st.sampled_from([True, True, False]))
        def call(case, realistic):
            if realistic:
                for part in ("path_parameters", "query", "body"):
                    setattr(case, part, with_real_names(getattr(case, part), real))
                if good_body and isinstance(case.body, dict):
                    # One wild field in a good body gets further than twenty.
                    case.body = good_body | dict(list(case.body.items())[-1:])
            response = case.call(**credentials)
            # An id such as "" or "." makes the address of some other endpoint, or of none.
            strayed = any(not str(id_).strip("./") for id_ in case.path_parameters.values())
            case.validate_response(response, checks=[not_a_server_error] if strayed else CHECKS)
            statuses.add(response.status_code)

        with undone():
            call()
    return statuses


def test_schemathesis_finds_nothing():
    ann, real, requests = stock_shop()
    real |= {"exclude": "heart-1", "basket": "heart-2", "genre": "fantasy", "sku": "D-1"}
    real |= requests["post /clicks/"][2]
    key = create_key(name="Key", feedback=True, catalogue=True)[1]
    token = create_token(reader=ann, name="Token", feedback=True)[1]
    cookies = Api.signed_in(ann).client.cookies
    session = {
        "cookies": {name: cookie.value for name, cookie in cookies.items()},
        "headers": {"X-CSRFToken": cookies["csrftoken"].value},
    }
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    paths = openapi()["paths"]

    never_succeeded = []
    with application() as product:
        schema = schemathesis.openapi.from_wsgi(f"{ROOT}/schema/", product, config=config)
        for path, methods in paths.items():
            bearer = {"headers": {"Authorization": f"Bearer {token if '/me/' in path else key}"}}
            credentials = session if "/tokens/" in path else bearer
            for method in methods:
                good_body = requests[f"{method} {path.removeprefix(ROOT)}"][2]
                if min(fuzz(schema[path][method], credentials, real, good_body)) >= 300:
                    never_succeeded.append(f"{method} {path}")
    assert never_succeeded == []


def places_in(schema, example):
    """Copies of a body, each with "HERE" in another of the places that the schema gives it."""
    yield "HERE"
    if "$ref" in schema:
        schema = openapi()["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    for name, inner in schema.get("properties", {}).items():
        for value in places_in(inner, (example or {}).get(name)):
            yield (example or {}) | {name: value}
    if "items" in schema:
        yield from ([value] for value in places_in(schema["items"], example and example[0]))


def filled(copy, value):
    return copy.replace('"HERE"', value).encode()


def test_hostile_values_in_every_place_are_answered_properly():
    ann, real, requests = stock_shop()
    back_end, session = Api.with_key(feedback=True, catalogue=True), Api.signed_in(ann)
    for call, (method, address, body) in requests.items():
        described = openapi()["paths"].get(ROOT + call.split()[1], {}).get(method, {})
        if "/me/" in call and "/tokens/" not in call:
            continue  # The same views as under /readers/.
        api, attempts = session if "/me/" in call else back_end, []
        for parameter in described.get("parameters", ()):
            for text in map(quote, HOSTILE_TEXT):
                if parameter["in"] == "path":
                    path = call.split()[1].format(**real | {parameter["name"]: text})
                    attempts.append((path, body))
                else:
                    attempts.append(
                        (f"{address.partition('?')[0]}?{parameter['name']}={text}", body)
                    )
        if body:
            schema = described["requestBody"]["content"]["application/json"]["schema"]
            copies = [json.dumps(copy) for copy in places_in(schema, body)]
            attempts += [
                (address, filled(copy, value)) for copy in copies for value in HOSTILE_JSON
            ]
            for value in UNREADABLE_JSON:
                refused = api.call(method, address, filled(copies[-1], value))
                assert ok(refused, 400)["code"] == "parse_error"
        with undone():
            for attempt in attempts:
                assert api.call(method, *attempt).status_code < 500
