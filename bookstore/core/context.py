"""The shop's settings, for code and for templates."""

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from bookstore.core.models import Revision, Shop
from bookstore.core.revisions import kept_until_changed


@kept_until_changed(Revision.Topic.DISPLAY)
def current_shop() -> Shop:
    """Shared between threads: to change the settings, save a `Shop.load()`."""
    return Shop.load()


def shop(request: HttpRequest) -> dict[str, object]:
    return {"shop": SimpleLazyObject(current_shop)}
