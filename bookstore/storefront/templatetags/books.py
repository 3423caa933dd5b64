"""Covers and cards. Each takes `BookCard`s, from `catalog.cards.cards_by_id`."""

from collections.abc import Iterable, Mapping
from html import escape

from django import template
from django.template import RequestContext
from django.utils.safestring import SafeString, mark_safe

from bookstore.catalog.cards import BookCard
from bookstore.catalog.descriptions import safe_html
from bookstore.storefront.cards import card_html, controls_html
from bookstore.storefront.covers import cover_html, scene_html
from bookstore.storefront.histograms import Bar, histogram_html
from bookstore.storefront.opinions import opinions_of

register = template.Library()


@register.simple_tag
def cover(book: BookCard) -> SafeString:
    """As wide as whatever holds it."""
    return mark_safe(cover_html(book))


@register.simple_tag(takes_context=True)
def book_grid(
    context: RequestContext,
    books: Iterable[BookCard] | Mapping[int, BookCard],
    notes: Mapping[int, str] | None = None,
    shelf: str = "",
    layout: str = "grid",
) -> SafeString:
    """Cards with the reader's stars and statuses. It is a form, so keep it out of other forms.

    `notes` gives a line under a card, by book id. `layout` is "grid" or "row".
    """
    listed = list(books.values() if isinstance(books, Mapping) else books)
    opinions = opinions_of(context.request, (book.id for book in listed))
    lines = notes or {}
    cards = "".join(card_html(book, opinions[book.id], lines.get(book.id, "")) for book in listed)
    return _form(context, f'<ul class="cards {layout}">{cards}</ul>', shelf)


@register.simple_tag(takes_context=True)
def opinion_controls(context: RequestContext, book: BookCard, shelf: str = "") -> SafeString:
    """For a book that has room: larger stars, and buttons with words."""
    opinion = opinions_of(context.request, [book.id])[book.id]
    return _form(context, controls_html(book.id, escape(book.title), opinion, roomy=True), shelf)


@register.simple_tag
def scene(motif: str) -> SafeString:
    """A cover's artwork alone, in the palette of whatever holds it."""
    return mark_safe(scene_html(motif))


@register.simple_tag
def histogram(bars: list[Bar]) -> SafeString:
    return mark_safe(histogram_html(bars))


@register.filter
def year(number: int) -> str:
    return str(number) if number >= 0 else f"{-number} BC"


@register.filter
def description(stored: str) -> SafeString:
    """Sanitised again, so that the page is safe however the text reached the database."""
    return mark_safe(safe_html(stored))


def _form(context: RequestContext, body: str, shelf: str) -> SafeString:
    # Enter, on any slider, presses the form's first button, which must not be some book's.
    return mark_safe(
        '<form class="opinions" method="post" action="/opinions/" autocomplete="off">'
        '<button name="enter" hidden></button>'
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{context["csrf_token"]}">'
        f'<input type="hidden" name="shelf" value="{escape(shelf)}">{body}</form>'
    )
