"""The sites that staff have listed, whose pages may call the API as GRUNDY_API_ORIGINS' may."""

from contextlib import suppress
from urllib.parse import urlsplit

from django.db import Error
from django.http import HttpRequest

from bookstore.api.models import widget_settings
from bookstore.core.context import current_shop
from bookstore.core.models import Revision
from bookstore.core.revisions import kept_until_changed
from bookstore.settings.variables import origin


def origin_of(address: str) -> str:
    """Of any page's address, as people paste it. Raises ValueError."""
    parts = urlsplit(address if "//" in address else f"https://{address}")
    return origin(f"{parts.scheme}://{parts.netloc}")


@kept_until_changed(Revision.Topic.DISPLAY)
def listed_origins() -> list[str]:
    origins = widget_settings().sites.split()
    with suppress(ValueError):
        origins.append(origin_of(current_shop().website))
    return list(dict.fromkeys(origins))


def is_from_listed_site(request: HttpRequest, **_: object) -> bool:
    if "HTTP_ORIGIN" not in request.META or not request.path_info.startswith("/api/"):
        return False
    with suppress(Error):  # The answer itself will say that the database is away.
        return request.META["HTTP_ORIGIN"] in listed_origins()
    return False
