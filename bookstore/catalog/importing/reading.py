"""From the text of a row to a typed record."""

import html
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice

from bookstore.catalog.audiences import (
    Audience,
    AudienceSource,
    audience_named,
    audience_of_subjects,
)
from bookstore.catalog.genre_audiences import audience_of_genres
from bookstore.catalog.importing.fields import UNCOUNTED, WITHDRAWN
from bookstore.catalog.importing.genres import split_genres
from bookstore.catalog.importing.records import BookRecord, is_needed
from bookstore.catalog.importing.thema import coded_genre
from bookstore.catalog.isbn import BadIsbn, split_isbns, to_isbn13
from bookstore.catalog.people import AuthorColumn
from bookstore.catalog.titles import split_title
from bookstore.core.errors import Refusal
from bookstore.core.importing.formats import Converted
from bookstore.core.tables.cells import Ambiguous, read_code
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.lists import split_phrases, split_words
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table
from bookstore.core.text import fold

ROWS_FOR_HABITS = 5000
LONGEST_SURELY_FOR_CHILDREN = 200  # Pages. Few novels for teenagers are as short.
_YES = {"yes", "y", "true", "1", "x", "ja", "oui", "wahr", "vrai"}
_NO = {"no", "n", "false", "0", "none", "nein", "non", "falsch", "faux"}
_IN_STOCK = _YES | {"in stock", "instock", "available", "low stock", "low", "limited stock"}
_OUT_OF_STOCK = _NO | {
    *("out of stock", "outofstock", "oos", "sold out", "unavailable", "not available", "nil"),
    *("out of print", "op", "o/p", "reprinting", "not yet published", "nyp", "discontinued"),
    *("on order", "to order", "back order", "backorder", "temporarily out of stock"),
}
_ROUGH_COUNT = re.compile(r"^[<>]=? ?|\+$")  # A distributor says "50+" or ">100".
_NOT_KNOWN = {
    "",
    "n d",
    "nd",
    "na",
    "n a",
    "unknown",
    "none",
    "tbc",
    "tba",
    "poa",
    UNCOUNTED,
    WITHDRAWN,
}
_NO_DATE = re.compile(
    r"0000-|0101(?:$|-0)|0100-12-31"
)  # Databases write the first, Calibre the rest.
_YEAR = re.compile(
    r"(?:c\.? ?|©|\[)?(?P<year>-?\d{1,4})(?:[.,]0+)?\??\]?\.?(?: ?(?P<era>BCE?|AD|CE))?", re.I
)
_MARC_PUNCTUATION = re.compile(r" [/:;]$")
_ENTITY = re.compile(r"&#?\w{2,8};")
_PAGINATION = re.compile(r"(.+?)(?<![a-z])(?:pp?|pages?|s|seiten|leaves)\b", re.I)
_THOUSANDS = re.compile(r"(?<=\d)[,.](?=\d{3}\b)")
_SUBJECT_CODE = re.compile(r"\b[A-Z1-6][A-Z0-9]{0,7}\b")
_LONE_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")


class BookReader:
    def __init__(self, table: Table) -> None:
        self._dates = Dates(table, "published_on", "received_on")
        self._numbers = Numbers(table, "price", "quantity", "volume")
        self._table = table
        # A blank year in a table of our own is meant, and an export must import back unchanged.
        self._dates_give_years = isinstance(table, Converted) or "year" not in table.columns
        self._authors = AuthorColumn(islice(table.values("authors"), ROWS_FOR_HABITS))
        # Each of these gives a record's value from a cell that is not blank, or raises a Refusal.
        self._details: dict[str, Callable[[str], object]] = {
            "book_id": partial(read_code, what="book id"),
            "goodreads_id": partial(read_code, what="Goodreads id"),
            "sku": partial(read_code, what="SKU"),
            "year": _year,
            "audience": _audience,
            "hidden": _yes_or_no,
            "pages": self._pages,
            "price": self._price,
            "quantity": self._quantity,
            "published_on": self._day,
            "received_on": self._day,
        }

    def read(self, row: Record) -> tuple[BookRecord, list[str]]:
        """The record, and what had to be left out of it. Raises a Refusal if the row is no use."""
        if "book_id" not in row:  # The shop's own exports have one, and mean what they say.
            _decode_entities(row)
        isbns, bad_isbn = _isbns(row)
        names = [*row.all("authors"), f"{row['author_first_name']} {row['author_surname']}"]
        record = BookRecord(
            isbn=isbns[0] if isbns else "",
            other_isbns=isbns[1:],
            title=_title(row),
            authors=[name for cell in names for name in self._authors.split(cell)],
            genres=[name for cell in row.all("genres") for name in split_genres(cell)],
            keywords=[word for cell in row.all("keywords") for word in split_words(cell)],
            other_titles=split_phrases(row["other_titles"]) or (),
            tags=split_words(row["reader_tags"]) or (),
            description=row["description"],
            series=row["series"],
            language=row["language"],
            cover_url=row["cover_url"],
            format=row["format"],
            publisher=row["publisher"],
            product_url=row["product_url"],
            product=row["product"],
            available=row["quantity"].lower() == UNCOUNTED,
            withdrawn=row["quantity"].lower() == WITHDRAWN,
        )
        warnings = [f"{bad_isbn} The row was imported without it."] if bad_isbn else []
        for field in [*self._details, "volume"]:
            try:
                if field in row:
                    self._read_detail(field, row, record)
            except Refusal as refusal:
                if isinstance(refusal, Ambiguous):
                    raise
                if is_needed(field, isbn=record.isbn, book_id=record.book_id):
                    raise Refusal(self._table.blame(field, refusal)) from None
                heading = self._table.heading_of(field) or field.replace("_", " ")
                warnings.append(f"{refusal} The row was imported without its “{heading}”.")
        if "thema" in row or "bic" in row or "readership" in row:
            _read_subject_codes(row, record)
        if bad_isbn and not (record.title or record.book_id or record.sku):
            raise Refusal(self._table.blame("isbn", bad_isbn))
        return record, warnings

    def _read_detail(self, field: str, row: Record, record: BookRecord) -> None:
        if field == "volume":
            record.volume, record.last_volume = self._volumes(row)
            return
        text = row[field]
        setattr(record, field, self._details[field](text))
        if field == "published_on" and self._dates_give_years and _known(text):
            year = record.published_on.year if record.published_on else _year(text)
            if year and 0 < year < 1000:  # A web shop's "Published" is 1 or 0.
                raise Refusal(f"“{text}” is not a date.")
            record.printed_in = year

    def _pages(self, text: str) -> int | None:
        if pages := pages_in_extent(text):
            return pages
        return self._numbers.whole(text, "page count") or None if _known(text) else None

    def _price(self, text: str) -> Decimal | None:
        return self._numbers.read(text, "price") if _known(text) else None

    def _quantity(self, text: str) -> int | None:
        if (word := text.lower()) in _IN_STOCK or word in _OUT_OF_STOCK:
            return int(word in _IN_STOCK)
        text = _ROUGH_COUNT.sub("", text)
        # A till that has sold copies before they were booked in counts below zero.
        return max(self._numbers.whole(text, "quantity"), 0) if _known(text) else None

    def _day(self, text: str) -> date | None:
        """A bare year is no day: it would make every book of that year arrive on 1 January."""
        if not _known(text) or _YEAR.fullmatch(text) or text.startswith("0000"):
            return None
        return self._dates.read(text).date()

    def _volumes(self, row: Record) -> tuple[float | None, float | None]:
        text = row["volume"]
        if not _known(text):
            return None, None
        if re.fullmatch(r"[\d.,]+", text):
            last = row["last_volume"]
            return (
                float(self._numbers.read(text, "volume")),
                float(self._numbers.read(last, "last volume")) if last else None,
            )
        for spelling in (text, f"#{text}"):  # "Book 2", "#1-3", "IV"
            if (title := split_title(f"Title (Series, {spelling[:40]})")).volume is not None:
                return title.volume, title.last_volume
        raise Refusal(f"The volume “{text[:40]}” is not a number.")


def _decode_entities(row: Record) -> None:
    """Web shops export "Simon &amp; Schuster", whose semicolon is no separator."""
    for field in ("title", "subtitle", "authors", "genres", "keywords", "series", "publisher"):
        if "&" in row[field]:
            row[field] = _ENTITY.sub(lambda entity: html.unescape(entity[0]), row[field])


def _known(text: str) -> bool:
    if text[:1].isdigit():
        return not _NO_DATE.match(text)
    return bool(text) and fold(text) not in _NOT_KNOWN


def _isbns(row: Record) -> tuple[list[str], str]:
    """The good ones or, if there are none, what is wrong with the first."""
    isbns, causes = [], []
    for text in (text for cell in row.all("isbn") for text in split_isbns(cell)):
        try:
            isbns.append(to_isbn13(text))
        except BadIsbn as error:
            causes.append(str(error))
    return isbns, causes[0] if causes and not isbns else ""


def _title(row: Record) -> str:
    title, subtitle = (_MARC_PUNCTUATION.sub("", row[name]) for name in ("title", "subtitle"))
    # A library's title goes on to name the author: "Emma / Jane Austen."
    before, _, credit = title.partition(" / ")
    if credit.endswith(".") and set(fold(row["authors"]).split()[:1]) & set(fold(credit).split()):
        title = before
    if title and subtitle and fold(subtitle) not in fold(title):
        return f"{title}: {subtitle}"
    return title


def _year(text: str) -> int | None:
    if not _known(text):
        return None
    if found := _YEAR.fullmatch(text):
        year = int(found["year"])
        return (-year if (found["era"] or "").upper().startswith("B") else year) or None
    if found := _LONE_YEAR.search(re.sub(r"^([12])[,. ](\d{3})$", r"\1\2", text)):
        return int(found[0])
    raise Refusal(f"“{text[:40]}” is not a year.")


def _yes_or_no(text: str) -> bool | None:
    if text and text.lower() not in _YES | _NO:
        raise Refusal(f"Hidden is yes or no, not “{text[:40]}”.")
    return text.lower() in _YES if text else None


def _audience(text: str) -> str:
    if not (audience := audience_named(text)) and _known(text):
        raise Refusal(
            f"The audience “{text[:40]}” is not 0-8, 9-12, teen, adult or a range of ages."
        )
    return audience


def pages_in_extent(text: str) -> int | None:
    """From a library's description of a book: "xii, 300, [4] p. :"."""
    found = _PAGINATION.match(text[:200])
    numbers = re.findall(r"\d+", _THOUSANDS.sub("", found[1])) if found else []
    return max(map(int, numbers), default=None)


def _read_subject_codes(row: Record, record: BookRecord) -> None:
    """Thema's and BIC's give genres, and with BISAC's an audience if the row states none.

    A format's `readership` is the audience to fall back on when it knows no ages.
    """
    codes = [
        (scheme, code)
        for scheme in ("thema", "bic")
        for cell in row.all(scheme)
        for code in _SUBJECT_CODE.findall(cell)
    ]
    is_for_the_young = any(code.startswith("Y") for _, code in codes)
    fallback = _childrens_by_length(record.pages) if is_for_the_young else row["readership"]
    implied = audience_of_subjects(record.genres, [code for _, code in codes])
    if not record.audience and (audience := implied or fallback):
        record.audience, record.audience_source = audience, AudienceSource.SUBJECTS.value
    genres = [*record.genres, *(coded_genre(*each) for each in codes)]
    if is_for_the_young:
        sections = {"": "Children's & YA", Audience.TEEN.value: "Young Adult"}
        genres.append(sections.get(record.audience, "Children's"))
    # A plain "Fiction" should not be the main genre of a thriller.
    record.genres = sorted(dict.fromkeys(filter(None, genres)), key="Fiction".__eq__)


def _childrens_by_length(pages: int | None) -> str:
    """Blank if it may be for teenagers, whom publishers often code as children."""
    is_short = pages and pages <= LONGEST_SURELY_FOR_CHILDREN
    return audience_of_genres(["Children's"], pages) if is_short else ""
