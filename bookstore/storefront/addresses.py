"""Addresses of pages, and the way back to the page that a form was on."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.encoding import iri_to_uri
from django.utils.http import url_has_allowed_host_and_scheme


def author_path(author_id: int, slug: str) -> str:
    return f"/authors/{author_id}/{slug}/"


def series_path(series_id: int, slug: str) -> str:
    return f"/series/{series_id}/{slug}/"


def genre_path(slug: str) -> str:
    return f"/genres/{slug}/"


def public_address(request: HttpRequest, path: str) -> str:
    """In full, as other sites should know it. A cover's address may be so already, or malformed."""
    if not path.startswith("/"):
        return iri_to_uri(path)
    if settings.PUBLIC_URL:
        return iri_to_uri(settings.PUBLIC_URL.rstrip("/") + path)
    return request.build_absolute_uri(path)


def previous_page(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    return referrer if url_has_allowed_host_and_scheme(referrer, {request.get_host()}) else "/"
