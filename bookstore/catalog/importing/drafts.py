"""Books and editions as they are stored, beside what they are to become."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from bookstore.catalog.importing.records import EDITION_DETAILS, BookRecord
from bookstore.catalog.models import Book, BookGenre, Credit, Edition
from bookstore.catalog.roles import Contributor
from bookstore.core.bulk import rows_among

_LISTS = ("other_titles", "keywords", "tags")
BLANK_BOOK: dict[str, Any] = {
    **dict.fromkeys(["public_id", "title", "language", "description", "cover_url", "series"], ""),
    **dict.fromkeys(["volume", "last_volume", "year"]),
    **dict.fromkeys([*_LISTS, "authors", "genres"], ()),
    **dict.fromkeys(["audience", "audience_source"], ""),
    "hidden": False,
}
BLANK_EDITION: dict[str, Any] = {
    **dict.fromkeys(["isbn", "sku", *EDITION_DETAILS]),
    **dict.fromkeys(["format", "publisher", "product_url"], ""),
}


@dataclass(eq=False, slots=True)
class Draft:
    stored: dict[str, Any]  # Blank values, if it is new.
    pk: int | None = None
    changes: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.changes.get(name, self.stored[name])

    def __setitem__(self, name: str, value: Any) -> None:
        if value == self.stored[name]:
            self.changes.pop(name, None)
        else:
            self.changes[name] = value

    @property
    def is_changed(self) -> bool:
        return bool(self.changes)

    @property
    def result(self) -> str:
        return "added" if self.pk is None else "changed" if self.is_changed else "unchanged"


@dataclass(eq=False, slots=True)
class EditionDraft(Draft):
    given: set[str] | None = None  # The details that rows have set; None until a row names it.

    @property
    def has_code(self) -> bool:
        return bool(self["isbn"] or self["sku"])


@dataclass(eq=False, slots=True)
class BookDraft(Draft):
    editions: list[EditionDraft] = field(default_factory=list)
    new_identifiers: list[tuple[str, str]] = field(default_factory=list)
    rows: list[BookRecord] = field(default_factory=list)
    # For a book with many editions: see `editions._candidates`.
    edition_index: dict[tuple[str, Any], dict[EditionDraft, None]] = field(default_factory=dict)

    @property
    def is_changed(self) -> bool:
        return bool(self.changes or self.new_identifiers)

    @property
    def needs_saving(self) -> bool:
        return self.is_changed or any(edition.changes for edition in self.editions)


def load_drafts(book_ids: Iterable[int]) -> dict[int, BookDraft]:
    pks = sorted(set(book_ids))
    names = [name for name in BLANK_BOOK if name not in ("series", "authors", "genres")]
    drafts = {}
    for pk, series, *values in rows_among(Book, ["id", "series__name", *names], "id", pks):
        stored = BLANK_BOOK | dict(zip(names, values, strict=True))
        stored |= {"series": series or ""} | {n: tuple(stored[n]) for n in _LISTS}
        drafts[pk] = BookDraft(stored, pk)
    pks = sorted(drafts)
    for pk, *credit in rows_among(Credit, ["book_id", "author__name", "role"], "book_id", pks):
        drafts[pk].stored["authors"] += (str(Contributor(*credit)),)
    for pk, name in rows_among(BookGenre, ["book_id", "genre__name"], "book_id", pks):
        drafts[pk].stored["genres"] += (name,)
    for book, pk, *values in rows_among(Edition, ["book_id", "id", *BLANK_EDITION], "book_id", pks):
        drafts[book].editions.append(
            EditionDraft(dict(zip(BLANK_EDITION, values, strict=True)), pk)
        )
    return {pk: drafts[pk] for pk in pks}
