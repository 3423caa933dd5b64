"""What a book becomes, given all the rows that are about it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from bookstore.catalog.descriptions import safe_html
from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.importing.matching import title_of
from bookstore.catalog.languages import language_code
from bookstore.catalog.matching import same_person
from bookstore.catalog.people import is_placeholder
from bookstore.catalog.series import series_key
from bookstore.catalog.title_notes import tells_books_apart
from bookstore.catalog.titles import Title, title_key, title_parts
from bookstore.core.text import name_key

_BINDING = re.compile(r" (?:[ph] ?bk?|tpb|paperback|hardback|hardcover|[abc] format)$")


def settle(book: BookDraft) -> None:
    """Of rows that disagree, the first stands. Blanks erase nothing."""
    rows = book.rows
    by_id = any(row.book_id for row in rows)
    # A row about one of several editions may add to what is known of the book, but not correct it.
    corrects = by_id or len(book.editions) <= 1
    titles = [title_of(row, book.stored["title"]) for row in rows]
    # A line of a stock list has whatever name fits on a receipt.
    renames = by_id or (corrects and any(row.authors or row.quantity is None for row in rows))
    _settle_title(book, [title.title for title in titles if title.title], by_id, renames)
    _settle_series(book, titles, corrects)
    credits = [row.authors for row in rows if row.authors]
    in_full = _first(names for names in credits if " " in names[0])  # Not just a surname.
    _settle_authors(book, in_full or _first(credits) or (), by_id, corrects)
    if years := [row.year for row in rows if row.year is not None]:
        book["year"] = min(years if corrects or book["year"] is None else [*years, book["year"]])
    elif book["year"] is None:
        book["year"] = min(filter(None, (row.printed_in for row in rows)), default=None)
    if (text := _first(row.description for row in rows)) and text != book["description"]:
        book["description"] = safe_html(text) or book["description"]
    if (language := _first(row.language for row in rows)) and language != book["language"]:
        book["language"] = language_code(language)
    for name in ("genres", "keywords", "tags"):
        if values := tuple(dict.fromkeys(each for row in rows for each in getattr(row, name))):
            book[name] = values
    book["cover_url"] = _first(row.cover_url for row in rows) or book["cover_url"]
    book["hidden"] = next((row.hidden for row in rows if row.hidden is not None), book["hidden"])


def _settle_title(book: BookDraft, titles: list[str], by_id: bool, corrects: bool) -> None:
    stored = book["title"]
    if not titles or titles[0] == stored:
        return
    if not stored and len(set(titles)) == 1:
        book["title"] = titles[0]
        return
    if stored and not by_id and _is_trade_form(title_key(titles[0]), title_key(stored)):
        return
    key = title_key(titles[0] if corrects or not stored else stored)
    titles = [title for title in titles if title_key(title) == key]
    if stored and not by_id and (title_key(stored) == key or titles[0].isupper()):
        titles.insert(len(titles) if corrects else 0, stored)
    if stored and not corrects:
        titles = [title for title in titles if _notes(title) == _notes(stored)]
    # A till's capitals and a publisher's brackets give way to the plain title.
    book["title"] = min(
        titles,
        key=lambda t: (not _notes(t), t.isupper(), t.endswith((")", "]")), t[:4] != "The "),
    )


def _notes(title: str) -> list[str]:
    """Those, such as "workbook", without which it would be another book's title."""
    return sorted(filter(tells_books_apart, title_parts(title).notes))


def _is_trade_form(key: str, stored_key: str) -> bool:
    """Whether a title is the stored one cut short, or with its binding added."""
    return key != stored_key and stored_key.startswith(_BINDING.sub("", key))


def _settle_series(book: BookDraft, titles: list[Title], corrects: bool) -> None:
    series = _first(title.series for title in titles)
    if series and (
        not book["series"] or (corrects and series_key(series) != series_key(book["series"]))
    ):
        book["series"] = series[:255]
    numbered = _first(title for title in titles if title.volume is not None)
    if numbered and (corrects or book["volume"] is None):
        last = numbered.last_volume or book["last_volume"]
        book["volume"] = numbered.volume
        book["last_volume"] = last if last and last > numbered.volume else None


def _settle_authors(book: BookDraft, names: Sequence[str], by_id: bool, corrects: bool) -> None:
    stored = book["authors"]
    if not names or tuple(names) == stored:
        return
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(name_key(name), name)
    if list(by_key) == [name_key(name) for name in stored]:
        return
    if not by_id and stored and all(map(is_placeholder, names)):
        return
    # A stock file names only the first author, and often only by initials.
    if not by_id and stored and (_among(names, stored) or not (corrects or _among(stored, names))):
        return
    book["authors"] = tuple(by_key.values())


def _among(names: Sequence[str], others: Sequence[str]) -> bool:
    return all(any(same_person(name, other) for other in others) for name in names)


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)
