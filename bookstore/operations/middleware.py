"""What every request passes: proxies, the size limit, the content policy and outages."""

import sys
from ipaddress import ip_address, ip_network
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.core.signals import got_request_exception
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from bookstore.core.disk import disk_state
from bookstore.core.http import View
from bookstore.core.tables.limits import MEGABYTE


def trusted_proxy_middleware(get_response: View) -> View:
    """Believes X-Forwarded-For and X-Forwarded-Proto only from the shop's own proxies."""
    networks = [ip_network(proxy, strict=False) for proxy in settings.TRUSTED_PROXIES]
    if not networks:
        raise MiddlewareNotUsed

    def is_proxy(address: str) -> bool:
        try:
            # A server that listens on :: sees IPv4 peers in this form.
            peer = ip_address(address.removeprefix("::ffff:"))
            return any(peer in network for network in networks)
        except ValueError:
            return False

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        if is_proxy(meta["REMOTE_ADDR"]):
            if meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip() == "https":
                meta["wsgi.url_scheme"] = "https"
            # Each proxy appends the address that it saw; the rest is only the client's word.
            hops = meta.get("HTTP_X_FORWARDED_FOR", "").replace(",", " ").split()
            while hops and is_proxy(meta["REMOTE_ADDR"]):
                meta["REMOTE_ADDR"] = hops.pop()
        return get_response(request)

    return middleware


# Above what any form or API call takes, so that those give their own, more exact, messages.
MOST_BYTES = 64 * MEGABYTE
MOST_BYTES_FROM_STAFF = 2048 * MEGABYTE


def body_limit_middleware(get_response: View) -> View:
    """Refuses an oversized request by its header. Django would first spool all of it to disk."""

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


def content_policy_middleware(get_response: View) -> View:
    """The Content-Security-Policy: only the shop's own scripts and styles, and none inline."""
    policy = "; ".join(f"{name} {sources}" for name, sources in settings.CONTENT_POLICY.items())

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


_CAUSE = "grundy.outage"


def outage_middleware(get_response: View) -> View:
    """Answers 503 while the database is away or the disk is full, wherever that was noticed."""
    # `process_exception` would miss the errors of other middleware, such as saving a session.
    got_request_exception.connect(_notice)

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code == 500 and (cause := request.META.get(_CAUSE)):
            # In place: Django has logged this response, and would log a new one again.
            response.status_code = 503
            response.content = render_to_string("503.html", {"cause": cause})
            response["Content-Type"] = "text/html; charset=utf-8"
            response["Content-Length"] = len(response.content)
            response["Retry-After"], response["Cache-Control"] = "5", "no-store"
        return response

    return middleware


def _notice(request: HttpRequest | None = None, **_: Any) -> None:
    error = sys.exception()
    if request is None:
        return
    if isinstance(error, OSError | OperationalError) and disk_state() == "full":
        request.META[_CAUSE] = "disk"
    elif isinstance(error, OperationalError | InterfaceError):
        request.META[_CAUSE] = "database"
