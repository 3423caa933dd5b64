"""Which book a row is about."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import product

from bookstore.catalog.importing.drafts import BLANK_BOOK, BookDraft, load_drafts
from bookstore.catalog.importing.records import BadRecord, BookRecord
from bookstore.catalog.lookup import books_by_code, books_by_identifier
from bookstore.catalog.matching import Grade, compare, compare_titles, same_person
from bookstore.catalog.models import Book, BookIdentifier, SeriesAlias
from bookstore.catalog.titles import Title, Volumes, split_title, title_key
from bookstore.catalog.works import Work
from bookstore.core.bulk import rows_among
from bookstore.core.public_ids import is_generated, new_book_id

_SCHEMES = {
    "book_id": BookIdentifier.Scheme.BOOK_ID.value,
    "goodreads_id": BookIdentifier.Scheme.GOODREADS.value,
}
_LABELS = {"book_id": "id", "goodreads_id": "Goodreads id", "isbn": "ISBN", "sku": "SKU"}
_ANYONE = "*"
MOST_VARIANTS_COMPARED = 30

Name = tuple[str, str]  # A field of a record, and its value.
_Variant = tuple[Volumes | None, frozenset[str]]  # Of a title: its volume and its notes.
_Description = tuple[str, tuple[str, ...], None, str, float | None, float | None]


def title_of(record: BookRecord, stored_title: str = "") -> Title:
    """The row's title and place in a series. Its own columns outrank what the title says."""
    parts = Title(record.title) if record.title == stored_title else split_title(record.title)
    if record.volume is not None:
        parts = parts._replace(volume=record.volume, last_volume=record.last_volume)
    return parts._replace(series=record.series or parts.series)


class BookFinder:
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
        self._rows: dict[_Description, Work] = {}
        keys = {
            key
            for record in records
            if record.title and not any(name in pks for name in _names(record))
            for key in self._work(record).title_keys
        }
        namesakes = {pk for (pk,) in rows_among(Book, ["id"], "title_key", keys)}
        stored = load_drafts([*pks.values(), *namesakes])
        self._by_name = {name: stored[pk] for name, pk in pks.items() if pk in stored}
        # Every way in which a book has been described so far, the stored one first.
        self._known: dict[BookDraft, dict[Work, None]] = defaultdict(dict)
        # By title, surname and variant: a shop may have hundreds of "Collected Poems" or "Naruto".
        self._by_title: dict[tuple[str, str], dict[_Variant, dict[BookDraft, None]]] = {}
        former_names = defaultdict(list)  # Of its series.
        for pk, name in SeriesAlias.objects.values_list("series__books", "name"):
            former_names[pk].append(name)
        for pk, book in stored.items():
            place = book["series"], book["volume"], book["last_volume"]
            work = Work.of(book["title"], book["authors"], None, *place)
            self._known[book][work] = None
            for name in former_names[pk]:
                self._known[book][Work(work.title._replace(series=name), work.contributors)] = None
            if pk in namesakes:
                self._index(book, work)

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
                    f"The {_LABELS[other_field]} {other_value} belongs to "
                    f"{self._described(other)}, but the {_LABELS[field]} {value} belongs to "
                    f"{self._described(book)}.",
                )
        has_new_id = bool(record.book_id) and field != "book_id"
        # So a supplier's row numbers are not taken for the shop's ids.
        has_new_isbn = bool(record.isbn) and len(known) == 1 and field == "book_id"
        works = list(self._known[book])
        is_strange = has_new_id or (has_new_isbn and not _share_a_word(record.title, works))
        if record.title and _is_another_book(self._work(record), works, is_strange=is_strange):
            raise BadRecord(
                field,
                f"The {_LABELS[field]} {value} belongs to {self._described(book)}, "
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
        if (record.title or record.authors) and (work := self._work(record)) not in self._known[
            book
        ]:
            self._known[book][work] = None
            if record.title:
                self._index(book, work)

    def leave(self, records: Iterable[BookRecord], book: BookDraft) -> None:
        """Takes back what rows that are refused after all would have added to their book."""
        leaving = set(map(id, records))
        book.rows = [row for row in book.rows if id(row) not in leaving]
        wanted = {(_SCHEMES[field], getattr(row, field)) for row in book.rows for field in _SCHEMES}
        book.new_identifiers = [each for each in book.new_identifiers if each in wanted]
        if (_SCHEMES["book_id"], book["public_id"]) not in wanted:
            book.changes.pop("public_id", None)

    def why_not_an_edition(self, record: BookRecord, book: BookDraft) -> str:
        """A warning if the row's code leads to a book that once took it in by mistake."""
        if not (book.pk and len(book.editions) > 1 and record.title and record.authors):
            return ""
        row, stored = self._work(record), next(iter(self._known[book]))
        if row.main != stored.main or row.subtitle != stored.subtitle or not stored.authors:
            return ""
        if record.book_id or compare(row, stored).likely:
            return ""
        return (
            f"It is kept as an edition of {self._described(book)}, but may be another book. "
            "If it is, open that book and choose “Split off an edition”."
        )

    def _work(self, record: BookRecord) -> Work:
        """One object for all the rows that describe a book alike."""
        place = record.series, record.volume, record.last_volume
        description = (record.title, tuple(record.authors), None, *place)
        if description not in self._rows:
            self._rows[description] = Work.of(*description)
        return self._rows[description]

    def _index(self, book: BookDraft, work: Work) -> None:
        surnames = [name for known in self._known[book] for name in known.surnames]
        for surname in [_ANYONE, *(surnames or [""])]:
            variants = self._by_title.setdefault((work.words, surname), {})
            variants.setdefault((work.volumes, work.parts.notes), {})[book] = None

    def _titled(self, row: Work, surnames: Iterable[str]) -> dict[BookDraft, None]:
        found: dict[BookDraft, None] = {}
        for surname in surnames:
            variants = self._by_title.get((row.words, surname), {})
            nearest = product([row.volumes, None, (1.0, None)], [row.parts.notes, frozenset[str]()])
            for variant in variants if len(variants) <= MOST_VARIANTS_COMPARED else nearest:
                found |= variants.get(variant, {})
        return found

    def _namesake(self, record: BookRecord) -> BookDraft | None:
        """The book that the row surely is. One that it only may be is left for staff to merge."""
        if not record.title or is_generated(record.book_id):
            return None
        row = self._work(record)
        if row.authors:
            found = self._titled(row, row.surnames)
        elif record.isbn or record.sku or record.book_id:
            return None  # A title alone is too little to make two ISBNs one book.
        else:
            found = self._titled(row, [""]) or (
                {} if record.authors else self._titled(row, [_ANYONE])
            )
        # The shop's own ids keep books apart, but a book that has none yet may take one.
        books = [
            book
            for book in found
            if (not record.book_id or is_generated(book["public_id"]))
            and _is_surely(row, self._known[book])
        ]
        if len(books) < 2:
            return next(iter(books), None)
        if not row.authors and any(work.authors for work in self._known[books[0]]):
            raise BadRecord("title", "Several books have this title. Give its author, ISBN or id.")
        return max(books, key=lambda book: max(_agreement(row, w) for w in self._known[book]))

    def _described(self, book: BookDraft) -> str:
        works = self._known[book]
        title = next((work.title.title for work in works if work.title.title), "")
        author = next((work.contributors[0].name for work in works if work.contributors), "")
        return f"“{title}”" + (f" by {author}" if author else "")


def _is_surely(row: Work, known: Collection[Work]) -> bool:
    """Once John Smith has joined J. Smith's book, Jane Smith may not."""
    if row in known:
        return True
    people = [each for work in known for each in work.contributors]
    # A row that gave no author speaks of the same people as the others.
    works = [work if work.authors else Work(work.title, people) for work in known]
    if row.series:  # Of a merged series' names, the one that the row uses.
        works = [work for work in works if work.series in ("", row.series)] or works
    grade = compare if row.authors else compare_titles
    verdicts = [grade(row, work) for work in works if work.words == row.words]
    return any(v.grade == Grade.SAME for v in verdicts) and all(v.likely for v in verdicts)


def _agreement(row: Work, book: Work) -> tuple[bool, ...]:
    """For choosing among several books that a row could be."""
    return row.volumes == book.volumes, row.authors[:1] == book.authors[:1], row.title == book.title


def _names(record: BookRecord) -> list[Name]:
    names = [(field, value) for field in _LABELS if (value := getattr(record, field))]
    return names + [("isbn", isbn) for isbn in record.other_isbns]


def _new_book(record: BookRecord) -> BookDraft:
    if not record.title:
        names = " or ".join(f"{_LABELS[field]} {value}" for field, value in _names(record))
        unknown = f"No book has the {names}, and a" if names else "A"
        raise BadRecord("title", f"{unknown} new book needs a title.")
    return BookDraft(BLANK_BOOK, changes={"public_id": record.book_id or new_book_id()})


def _is_another_book(row: Work, known: Sequence[Work], *, is_strange: bool) -> bool:
    """With no author to go by, a new title is a correction, unless it comes with new codes too."""
    titles = [work.words for work in known if work.title.title]
    names = [each.name for work in known for each in work.contributors]
    return bool(
        row.words not in titles
        and titles
        and (is_strange or (row.contributors and names))
        and not any(same_person(each.name, name) for each in row.contributors for name in names)
    )


def _share_a_word(title: str, known: Sequence[Work]) -> bool:
    theirs = {word for work in known for word in work.words.split()}
    return not theirs or any(len(word) > 3 for word in theirs & set(title_key(title).split()))
