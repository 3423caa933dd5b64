"""Believes X-Forwarded-For and X-Forwarded-Proto from the shop's own proxies, and nobody else."""

from ipaddress import ip_address, ip_network

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from bookstore.core.http import View


def trusted_proxy_middleware(get_response: View) -> View:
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
