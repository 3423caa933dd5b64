"""A book's card, written in Python because a page may hold a hundred of them."""

from html import escape

from bookstore.catalog.cards import BookCard
from bookstore.readers.models import ReadingStatus
from bookstore.storefront.covers import cover_html
from bookstore.storefront.opinions import Opinion

_LABELS = dict(ReadingStatus.Status.choices)


def card_html(book: BookCard, opinion: Opinion, note: str = "") -> str:
    title = escape(book.title)
    return (
        f'<li class="card"><a href="{escape(book.url)}">{cover_html(book)}'
        f'<span class="card-title" dir="auto">{title}</span></a>'
        f'<p class="card-by" dir="auto">{escape(book.byline)}</p>'
        f"{controls_html(book.id, title, opinion)}"
        + (f'<p class="card-note">{escape(note)}</p></li>' if note else "</li>")
    )


def controls_html(
    book_id: int, escaped_title: str, opinion: Opinion, *, roomy: bool = False
) -> str:
    """The stars are a native slider: one tab stop, half steps, and no need of a script."""
    want, dismiss = (_status_button(book_id, status, opinion) for status in ("want", "dismissed"))
    clear = (
        f'<button class="clear" name="change" value="{book_id}:stars:0" title="Clear rating">'
        "</button>"
    )
    if roomy:
        buttons = clear + want + _status_button(book_id, "read", opinion) + dismiss
    else:
        buttons = want + dismiss + clear
    return (
        f'<div class="opinion{" roomy" if roomy else ""}" role="group" '
        f'aria-label="{escaped_title}" data-book="{book_id}" '
        f'data-stars="{opinion.stars:g}" data-status="{opinion.status}"><span class="stars">'
        f'<input type="range" name="stars-{book_id}" max="5" step=".5" value="{opinion.stars:g}" '
        'aria-label="Your stars"></span>'
        f'<button class="save" name="change" value="{book_id}:stars">Save stars</button>'
        f"{buttons}</div>"
    )


def _status_button(book_id: int, status: str, opinion: Opinion) -> str:
    value, pressed = ("", "true") if opinion.status == status else (status, "false")
    return (
        f'<button class="{status}" name="change" value="{book_id}:status:{value}" '
        f'aria-pressed="{pressed}" title="{_LABELS[status]}"></button>'
    )
