"""The two lines to paste, and a sample page that shows each kind of shelf under its own."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from bookstore.api.protocol.cursors import site_address
from bookstore.catalog.cards import BookCard
from recommendations.shelves import ShelfKey, ShelfKind, Shelves, Viewer


def script_tag(request: HttpRequest) -> SafeString:
    return format_html('<script src="{}/embed.js" async></script>', site_address(request))


def shelf_tag(**attributes: object) -> SafeString:
    written = format_html_join("", ' {}="{}"', attributes.items())
    return format_html("<grundy-shelf{}></grundy-shelf>", written)


def sample_books(count: int) -> list[BookCard]:
    shelf = Shelves(Viewer.visitor()).get(ShelfKey(ShelfKind.POPULAR), count)
    return [item.book for item in shelf.items]


@require_safe
def sample_page(request: HttpRequest) -> HttpResponse:
    books = sample_books(3)
    tags = [shelf_tag(shelf="discover"), shelf_tag(shelf="trending")]
    if books:
        basket = ", ".join([*(book.public_id for book in books[1:]), "TOTE-BAG"])
        tags = [shelf_tag(book=books[0].public_id), shelf_tag(basket=basket), *tags]
    context = {"book": books[0] if books else None, "script": script_tag(request), "tags": tags}
    return TemplateResponse(request, "api/widget/sample.html", context)
