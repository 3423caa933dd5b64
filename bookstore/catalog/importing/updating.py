"""What a book becomes, given all the rows that are about it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from bookstore.catalog.descriptions import safe_html
from bookstore.catalog.importing.drafts import BookDraft
from bookstore.catalog.importing.finding import title_of
from bookstore.catalog.languages import language_code
from bookstore.catalog.matching import same_person
from bookstore.catalog.people import is_placeholder, read_contributor, rejoined
from bookstore.catalog.roles import Contributor, Role
from bookstore.catalog.series import series_key
from bookstore.catalog.title_notes import tells_books_apart
from bookstore.catalog.titles import Title, later_places, title_key, title_parts
from bookstore.core.text import name_key

_BINDING = re.compile(r" (?:[ph] ?bk?|tpb|paperback|hardback|hardcover|[abc] format)$")


def update_book(book: BookDraft) -> None:
    """Of rows that disagree, the first stands. Blanks erase nothing."""
    rows = book.rows
    by_id = any(row.book_id for row in rows)
    # A row about one of several editions may add to what is known of the book, but not correct it.
    corrects = by_id or len(book.editions) <= 1
    titles = [title_of(row, book.stored["title"]) for row in rows]
    # A line of a stock list has whatever name fits on a receipt.
    renames = by_id or (corrects and any(row.authors or row.quantity is None for row in rows))
    _update_title(book, [title.title for title in titles if title.title], by_id, renames)
    _update_other_titles(book)
    _update_series(book, titles, corrects)
    _update_authors(book, by_id, corrects)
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
    if said := [row.hidden for row in rows if row.hidden is not None]:
        book["hidden"] = all(said)  # An archived hardback does not hide the paperback.


def _update_title(book: BookDraft, titles: list[str], by_id: bool, corrects: bool) -> None:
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


def _update_other_titles(book: BookDraft) -> None:
    given = [name for row in book.rows for name in (*row.other_titles, *later_places(row.title))]
    if others := tuple(dict.fromkeys(name for name in given if name != book["title"])):
        book["other_titles"] = others


def _notes(title: str) -> list[str]:
    """Those, such as "workbook", without which it would be another book's title."""
    return sorted(filter(tells_books_apart, title_parts(title).notes))


def _is_trade_form(key: str, stored_key: str) -> bool:
    """Whether a title is the stored one cut short, or with its binding added."""
    return key != stored_key and stored_key.startswith(_BINDING.sub("", key))


def _update_series(book: BookDraft, titles: list[Title], corrects: bool) -> None:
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


def _update_authors(book: BookDraft, by_id: bool, corrects: bool) -> None:
    lists = [list(map(read_contributor, row.authors)) for row in book.rows if row.authors]
    if not lists:
        return
    given = _first(people for people in lists if " " in people[0].name) or lists[0]  # In full.
    stored = list(map(read_contributor, book["authors"]))
    by_key: dict[str, str] = {}
    for person in given:
        by_key.setdefault(name_key(person.name), person.name)
    names, stored_names = list(by_key.values()), [person.name for person in stored]
    if stored and not _replace(names, stored_names, by_id, corrects):
        names = stored_names
    # A name without a role says nothing against one that is known.
    roles = {name_key(person.name): person.role for person in stored}
    for people in reversed(lists):
        said: dict[str, set[str]] = defaultdict(set)
        for person in people:
            said[name_key(person.name)].add(person.role)
        for key, theirs in said.items():
            if theirs != {Role.AUTHOR}:
                roles[key] = min(theirs, key=Role.values.index)
    credits = (Contributor(name, roles.get(name_key(name), Role.AUTHOR)) for name in names)
    book["authors"] = tuple(map(str, credits))


def _replace(names: list[str], stored: list[str], by_id: bool, corrects: bool) -> bool:
    """Whether a row's names take the place of the book's."""
    if list(map(name_key, names)) == list(map(name_key, stored)):
        return False
    if by_id or (len(stored) > len(names) and rejoined(stored, names) == names):
        return True
    # A stock file names only the first author, and often only by initials.
    if all(map(is_placeholder, names)) or _among(names, stored):
        return False
    return corrects or _among(stored, names)


def _among(names: Sequence[str], others: Sequence[str]) -> bool:
    return all(any(same_person(name, other) for other in others) for name in names)


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)
