"""Filling in the shop's own books from someone else's list, such as a publisher's feed."""

from bookstore.catalog.importing.drafts import BookDraft, Draft

_BOOK_DETAILS = {
    *("authors", "description", "cover_url", "language", "year"),
    *("series", "volume", "last_volume"),
}
_EDITION_DETAILS = {"format", "publisher", "pages", "published_on"}
_SUBJECTS = ("genres", "keywords", "tags", "other_titles")


def only_fill_in(book: BookDraft) -> None:
    """Takes back every change but those that fill a blank or add a subject."""
    offered = dict(book.changes)
    _fill_blanks(book, _BOOK_DETAILS)
    if book.stored["series"] and "series" in offered:  # Its number is in another series.
        book["volume"] = book.stored["volume"]
    if book["volume"] != offered.get("volume", book["volume"]):
        book["last_volume"] = book.stored["last_volume"]
    for name in _SUBJECTS:
        book[name] = tuple(dict.fromkeys([*book.stored[name], *offered.get(name, ())]))
    book.new_identifiers = []
    book.editions = [edition for edition in book.editions if edition.pk]
    for edition in book.editions:
        _fill_blanks(edition, _EDITION_DETAILS)


def _fill_blanks(draft: Draft, details: set[str]) -> None:
    draft.changes = {
        name: value
        for name, value in draft.changes.items()
        if name in details and draft.stored[name] in (None, "", ())
    }
