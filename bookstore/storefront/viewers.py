"""The viewer for a request's shelves, and the books that they lately looked at."""

from django.http import HttpRequest, HttpResponse

from bookstore.readers.book_views import MOST_VIEWS, VIEWS_LAST
from bookstore.storefront.visitors import ListCookie, current_reader
from recommendations.shelves import Viewer

_VIEWED = ListCookie("viewed", limit=MOST_VIEWS, lifetime=VIEWS_LAST)


def viewer_of(request: HttpRequest, *, with_views: bool = True) -> Viewer:
    viewed = [int(word) for word in _viewed(request)] if with_views else []
    if reader := current_reader(request):
        return Viewer.of_reader(reader, viewed=viewed)
    return Viewer.visitor(viewed=viewed)


def remember_view(request: HttpRequest, response: HttpResponse, book_id: int) -> None:
    others = [word for word in _viewed(request) if word != str(book_id)]
    _VIEWED.write(response, [*others, str(book_id)], owner=_owner(request))


def _viewed(request: HttpRequest) -> list[str]:
    return _VIEWED.read(request, owner=_owner(request))


def _owner(request: HttpRequest) -> str:
    """What one reader looked at must not shape the shelves of the next at the same computer."""
    return str(request.user.pk)
