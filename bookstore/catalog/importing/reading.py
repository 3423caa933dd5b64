"""From the text of a row to a typed record."""

import html
import re
from datetime import date
from itertools import islice

from bookstore.catalog.importing.genres import split_genres
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.isbn import BadIsbn, split_isbns, to_isbn13
from bookstore.catalog.people import commas_make_lists, split_authors
from bookstore.catalog.titles import split_title
from bookstore.core.errors import Refusal
from bookstore.core.tables.codes import read_code
from bookstore.core.tables.dates import Dates
from bookstore.core.tables.lists import split_words
from bookstore.core.tables.numbers import Numbers
from bookstore.core.tables.table import Record, Table
from bookstore.core.text import fold

ROWS_FOR_HABITS = 5000
_YES = {"yes", "y", "true", "1", "x", "ja", "oui", "wahr", "vrai"}
_NO = {"no", "n", "false", "0", "none", "nein", "non", "falsch", "faux"}
_IN_STOCK = _YES | {"in stock", "instock", "available", "low stock", "low", "limited stock"}
_OUT_OF_STOCK = _NO | {
    *("out of stock", "outofstock", "oos", "sold out", "unavailable", "not available", "nil"),
    *("out of print", "op", "o/p", "reprinting", "not yet published", "nyp", "discontinued"),
    *("on order", "to order", "back order", "backorder", "temporarily out of stock"),
}
_ROUGH_COUNT = re.compile(r"^[<>]=? ?|\+$")  # A distributor says "50+" or ">100".
_NOT_KNOWN = {"", "n d", "nd", "na", "n a", "unknown", "none", "tbc", "tba", "poa"}
_YEAR = re.compile(
    r"(?:c\.? ?|©|\[)?(?P<year>-?\d{1,4})(?:[.,]0+)?\??\]?\.?(?: ?(?P<era>BCE?|AD|CE))?", re.I
)
_MARC_PUNCTUATION = re.compile(r" [/:;]$")
_ENTITY = re.compile(r"&#?\w{2,8};")
_LONE_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")


class BookReader:
    def __init__(self, table: Table) -> None:
        self._dates = Dates(table, "published_on", "received_on")
        self._numbers = Numbers(table, "price", "quantity", "volume")
        self._has_years = "year" in table.columns
        self._author_lists = commas_make_lists(islice(table.values("authors"), ROWS_FOR_HABITS))

    def read(self, row: Record) -> tuple[BookRecord, str]:
        """The record, and what had to be left out of it. Raises a Refusal if the row is no use."""
        if "book_id" not in row:  # The shop's own exports have one, and mean what they say.
            _decode_entities(row)
        isbns, bad_isbn = _isbns(row)
        names = [*row.all("authors"), f"{row['author_first_name']} {row['author_surname']}"]
        record = BookRecord(
            book_id=read_code(row["book_id"], "book id"),
            goodreads_id=read_code(row["goodreads_id"], "Goodreads id"),
            sku=read_code(row["sku"], "SKU"),
            isbn=isbns[0] if isbns else "",
            other_isbns=isbns[1:],
            title=_title(row),
            authors=[
                name
                for cell in names
                for name in split_authors(cell, prefer_lists=self._author_lists)
            ],
            genres=[name for cell in row.all("genres") for name in split_genres(cell)],
            keywords=[word for cell in row.all("keywords") for word in split_words(cell)],
            tags=split_words(row["reader_tags"]),
            description=row["description"],
            series=row["series"],
            year=_year(row["year"]),
            language=row["language"],
            cover_url=row["cover_url"],
            hidden=_yes_or_no(row["hidden"]),
            format=row["format"],
            publisher=row["publisher"],
            pages=self._numbers.whole(row["pages"], "page count") or None
            if _known(row["pages"])
            else None,
            price=self._numbers.read(row["price"], "price") if _known(row["price"]) else None,
            quantity=self._quantity(row["quantity"]),
            published_on=self._day(row["published_on"]),
            received_on=self._day(row["received_on"]),
        )
        record.volume, record.last_volume = self._volumes(row)
        if not self._has_years and _known(row["published_on"]):
            day = record.published_on
            record.printed_in = day.year if day else _year(row["published_on"])
        if bad_isbn and not (record.title or record.book_id or record.sku):
            raise Refusal(bad_isbn)
        return record, bad_isbn and f"{bad_isbn} The row was imported without it."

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
    return bool(text) and (text[0].isdigit() or fold(text) not in _NOT_KNOWN)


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
