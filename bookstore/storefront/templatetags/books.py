"""Covers and cards. Each takes `BookCard`s, from `catalog.cards.cards_by_id`."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from django import template
from django.template import Engine, RequestContext
from django.utils.safestring import SafeString, mark_safe
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bookstore.catalog.cards import BookCard
from bookstore.catalog.covers import artwork, design_for
from bookstore.catalog.descriptions import safe_html
from bookstore.readers.models import ReadingStatus
from bookstore.storefront.histograms import Bar
from bookstore.storefront.opinions import Opinion, opinions_of

register = template.Library()

_LABELS = {"clear": "Clear rating", **dict(ReadingStatus.Status.choices)}
_CARD_BUTTONS = [(name, _LABELS[name]) for name in ("want", "dismissed", "clear")]
_ROOMY_BUTTONS = [(name, _LABELS[name]) for name in ("clear", "want", "read", "dismissed")]


@register.simple_tag
def cover(book: BookCard) -> Markup:
    """As wide as whatever holds it."""
    return macros().cover(design_for(book), book.cover)


@register.simple_tag(takes_context=True)
def book_grid(
    context: RequestContext,
    books: Iterable[BookCard] | Mapping[int, BookCard],
    notes: Mapping[int, str] | None = None,
    shelf: str = "",
    layout: str = "grid",
) -> Markup:
    """Cards with the reader's stars and statuses. It is a form, so keep it out of other forms.

    `notes` gives a line under a card, by book id. `layout` is "grid" or "row".
    """
    listed = list(books.values() if isinstance(books, Mapping) else books)
    opinions = opinions_of(context.request, (book.id for book in listed))
    lines = notes or {}
    cards = [(_card(book, book.cover, opinions[book.id]), lines.get(book.id)) for book in listed]
    return macros().opinions_form(macros().grid(cards, layout), shelf, context["csrf_token"])


@lru_cache(maxsize=2048)
def _card(book: BookCard, image: str, opinion: Opinion) -> Markup:
    """Most readers see most cards alike. `image` is in the key because a signed address expires."""
    drawn = macros().cover(design_for(book), image)
    return macros().card(book, drawn, macros().controls(book, opinion, _CARD_BUTTONS, False))


@register.simple_tag(takes_context=True)
def opinion_controls(context: RequestContext, book: BookCard, shelf: str = "") -> Markup:
    """For a book that has room: larger stars, and buttons with words."""
    opinion = opinions_of(context.request, [book.id])[book.id]
    controls = macros().controls(book, opinion, _ROOMY_BUTTONS, True)
    return macros().opinions_form(controls, shelf, context["csrf_token"])


@register.simple_tag
def scene(motif: str) -> Markup:
    """A cover's artwork alone, in the palette of whatever holds it."""
    return macros().scene(artwork(motif))


@register.simple_tag
def histogram(bars: list[Bar]) -> Markup:
    return macros().histogram(bars)


@register.simple_tag
def options(labels: Mapping[str, str], chosen: str) -> Markup:
    """Of a menu, which may list hundreds of genres."""
    return macros().options(labels, chosen)


@register.filter
def year(number: int) -> str:
    return str(number) if number >= 0 else f"{-number} BC"


@register.filter
def description(stored: str) -> SafeString:
    """Sanitised again, so that the page is safe however the text reached the database."""
    return mark_safe(safe_html(stored))


@cache
def macros() -> Any:
    """The macros of macros.jinja. They escape whatever they are given, except each other's HTML."""
    environment = Environment(
        loader=FileSystemLoader(Engine.get_default().dirs),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template("storefront/macros.jinja").module
