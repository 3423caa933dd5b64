"""Which book a row is about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bookstore.catalog.importing.drafts import BLANK_BOOK, BookDraft, load_drafts
from bookstore.catalog.importing.records import BadRecord, BookRecord
from bookstore.catalog.lookup import books_by_code, books_by_identifier
from bookstore.catalog.models import Book, BookIdentifier
from bookstore.catalog.people import same_person, surname_key
from bookstore.catalog.titles import Title, same_volume, split_title, title_key
from bookstore.core.bulk import rows_among
from bookstore.core.public_ids import is_generated, new_book_id

_SCHEMES = {
    "book_id": BookIdentifier.Scheme.BOOK_ID.value,
    "goodreads_id": BookIdentifier.Scheme.GOODREADS.value,
}
_LABELS = {"book_id": "id", "goodreads_id": "Goodreads id", "isbn": "ISBN", "sku": "SKU"}
_ANYONE = "*"

Name = tuple[str, str]  # A field of a record, and its value.


def title_of(record: BookRecord, stored_title: str = "") -> Title:
    """The row's title and place in a series. Its own columns outrank what the title says."""
    parts = Title(record.title) if record.title == stored_title else split_title(record.title)
    if record.volume is not None:
        parts = parts._replace(volume=record.volume, last_volume=record.last_volume)
    return parts._replace(series=record.series or parts.series)


class Matcher:
    """The stored books that some rows could mean, and the new ones that those rows start."""

    def __init__(self, records: Sequence[BookRecord]) -> None:
        values: dict[str, list[str]] = defaultdict(list)
        for record in records:
            for field, value in _names(record):
                values[field].append(value)
        pks = {
            (field, value): pk
            for field in values
            for value, pk in (
                books_by_identifier(values[field], _SCHEMES[field])
                if field in _SCHEMES
                else books_by_code(field, values[field])
            ).items()
        }
        keys = {
            title_key(record.title)
            for record in records
            if record.title and not any(name in pks for name in _names(record))
        }
        namesakes = dict(rows_among(Book, ["id", "title_key"], "title_key", keys))
        stored = load_drafts([*pks.values(), *namesakes])
        self._by_name = {name: stored[pk] for name, pk in pks.items() if pk in stored}
        # By title and surname, since a shop may have hundreds of "Collected Poems".
        self._by_title: dict[tuple[str, str], dict[BookDraft, None]] = defaultdict(dict)
        for pk, book in stored.items():
            if pk in namesakes:
                self._index(book, namesakes[pk], book["authors"])

    def find(self, record: BookRecord) -> BookDraft:
        """The row's book, which may be a new one, or a BadRecord. It changes nothing."""
        known = [(name, self._by_name[name]) for name in _names(record) if name in self._by_name]
        if not known:
            return self._namesake(record) or _new_book(record)
        (field, value), book = known[0]
        for (other_field, other_value), other in known[1:]:
            if other is not book:
                raise BadRecord(
                    other_field,
                    f"The {_LABELS[other_field]} {other_value} belongs to {_described(other)}, but "
                    f"the {_LABELS[field]} {value} belongs to {_described(book)}.",
                )
        has_new_id = bool(record.book_id) and field != "book_id"
        # So a supplier's row numbers are not taken for the shop's ids.
        has_new_isbn = bool(record.isbn) and len(known) == 1 and field == "book_id"
        is_strange = has_new_id or (has_new_isbn and not _share_a_word(record.title, book))
        if _is_another_book(record, book, is_strange=is_strange):
            raise BadRecord(
                field,
                f"The {_LABELS[field]} {value} belongs to {_described(book)}, "
                "which has another title and another author.",
            )
        return book

    def join(self, record: BookRecord, book: BookDraft) -> None:
        """From now on, the row's names and title lead to the book."""
        for field, value in _names(record):
            if field in _SCHEMES and (field, value) not in self._by_name:
                book.new_identifiers.append((_SCHEMES[field], value))
                if field == "book_id" and is_generated(book["public_id"]):
                    book["public_id"] = value
            self._by_name[field, value] = book
        book.rows.append(record)
        book.known_authors.update(dict.fromkeys(record.authors))
        if record.title:
            if book.known_as.volume is None:
                book.known_as = title_of(record, book.stored["title"])
            self._index(book, title_key(record.title), book.known_authors)

    def leave(self, record: BookRecord, book: BookDraft) -> None:
        """Takes back what a row that is refused after all would have added to its book."""
        book.rows = [row for row in book.rows if row is not record]
        wanted = {(_SCHEMES[field], getattr(row, field)) for row in book.rows for field in _SCHEMES}
        book.new_identifiers = [each for each in book.new_identifiers if each in wanted]
        if (_SCHEMES["book_id"], book["public_id"]) not in wanted:
            book.changes.pop("public_id", None)

    def _index(self, book: BookDraft, key: str, authors: Iterable[str]) -> None:
        for surname in [_ANYONE, *(list(map(surname_key, authors)) or [""])]:
            self._by_title[key, surname][book] = None

    def _namesake(self, record: BookRecord) -> BookDraft | None:
        if not record.title or is_generated(record.book_id):
            return None
        key, title = title_key(record.title), title_of(record)
        if record.authors:
            found = self._by_title.get((key, surname_key(record.authors[0])), {})
            books = [book for book in found if _share_an_author(record.authors[:1], book)]
        elif record.isbn or record.sku or record.book_id:
            return None  # A title alone is too little to make two ISBNs one book.
        else:
            books = list(self._by_title.get((key, "")) or self._by_title.get((key, _ANYONE), {}))
        # The shop's own ids keep books apart, but a book that has none yet may take one.
        books = [
            book
            for book in books
            if (not record.book_id or is_generated(book["public_id"]))
            and same_volume(title, book.known_as)
        ]
        if len(books) > 1 and not record.authors and books[0].known_authors:
            raise BadRecord("title", "Several books have this title. Give its author, ISBN or id.")
        return min(books, key=lambda book: book.known_as.volume != title.volume, default=None)


def _names(record: BookRecord) -> list[Name]:
    names = [(field, value) for field in _LABELS if (value := getattr(record, field))]
    return names + [("isbn", isbn) for isbn in record.other_isbns]


def _new_book(record: BookRecord) -> BookDraft:
    if not record.title:
        names = " or ".join(f"{_LABELS[field]} {value}" for field, value in _names(record))
        unknown = f"No book has the {names}, and a" if names else "A"
        raise BadRecord("title", f"{unknown} new book needs a title.")
    return BookDraft(BLANK_BOOK, changes={"public_id": record.book_id or new_book_id()})


def _is_another_book(record: BookRecord, book: BookDraft, *, is_strange: bool) -> bool:
    """With no author to go by, a new title is a correction, unless it comes with new codes too."""
    return bool(
        record.title
        and (is_strange or (record.authors and book.known_authors))
        and not _share_an_author(record.authors, book)
        and title_key(record.title) != title_key(book.known_as.title)
    )


def _share_a_word(title: str, book: BookDraft) -> bool:
    shared = set(title_key(title).split()) & set(title_key(book.known_as.title).split())
    return not book.known_as.title or any(len(word) > 3 for word in shared)


def _share_an_author(authors: Sequence[str], book: BookDraft) -> bool:
    return any(same_person(one, other) for one in authors for other in book.known_authors)


def _described(book: BookDraft) -> str:
    author = next(iter(book.known_authors), "")
    return f"“{book.known_as.title}”" + (f" by {author}" if author else "")
