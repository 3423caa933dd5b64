"""A book as matching sees it, whether it comes from an export or from the catalogue."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bookstore.catalog.models import Book, Credit
from bookstore.catalog.titles import Title, split_title, title_key
from bookstore.core.batches import batched
from bookstore.core.text import fold
from bookstore.readers.library.entries import Entry
from bookstore.readers.library.tongues import tongue_of

_SUBTITLE = re.compile(r"\s*:(?!\d)\s*|\s+[-–—]\s+|--|[;,] or,? ", re.IGNORECASE)
# These say nothing about which book it is.
_EMPTY_SUBTITLE = re.compile(
    r"an? (?:\w+ )?(?:novel|memoir|thriller|biography)|stories|roman|(?:\w+ ){1,3}edition"
)
# These make it another book, however alike the rest of the title is.
_ADAPTED = re.compile(
    r"\b(?:graphic|manga|companion|workbook|journal|cookbook|colou?ring|summary|study guide"
    r"|screenplay|script|young readers?|box(?:ed)? ?set|sampler|preview)\b"
)
# So do these, except in brackets, where they only name its series.
_PART_OR_SET = re.compile(
    r"\b(?:omnibus|trilogy|collection|(?:part|vol|volume|book|tome|том|часть) \d+)\b"
)
_LAST_BRACKET = re.compile(r"\s*(?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\])$")


@dataclass
class Work:
    title: Title
    authors: list[str]
    year: int | None
    language: str = ""
    isbn: str = ""
    pk: int = 0
    hidden: bool = False

    @classmethod
    def of(cls, entry: Entry) -> "Work":
        isbn = entry.isbns[0] if entry.isbns else ""
        return cls(_with_volume(entry.title), entry.authors, entry.year, isbn=isbn)

    @cached_property
    def key(self) -> str:
        return self.words.replace(" ", "")

    @cached_property
    def words(self) -> str:
        return _words(" ".join(self._parts))

    @cached_property
    def main_words(self) -> str:
        return _words(self._parts[0])

    @cached_property
    def main(self) -> str:
        return self.main_words.replace(" ", "")

    @cached_property
    def subtitle(self) -> str:
        return _compact(" ".join(self._parts[1:]))

    @cached_property
    def series(self) -> str:
        return _compact(self.title.series)

    @cached_property
    def derivation(self) -> set[str]:
        found = _ADAPTED.findall(fold(self.title.title)) + _PART_OR_SET.findall(self.words)
        return {words.rpartition(" ")[2] for words in found}

    @cached_property
    def tongue(self) -> str:
        return tongue_of(self.title.title, language=self.language, isbn=self.isbn)

    @cached_property
    def _parts(self) -> list[str]:
        title = self.title.title
        # Without the brackets that name an edition, which may hold a colon of their own.
        bare = _LAST_BRACKET.sub("", title)
        main, *rest = _SUBTITLE.split(bare if title_key(bare) == title_key(title) else title)
        return [main, *(part for part in rest if part and not _says_nothing(part))]


def load_works(book_ids: Iterable[int]) -> dict[int, Work]:
    works: dict[int, Work] = {}
    columns = ("title", "series__name", "volume", "last_volume", "year", "language", "hidden")
    for batch in batched(set(book_ids)):
        books = Book.objects.filter(pk__in=batch).values_list("pk", *columns)
        for pk, title, series, volume, last, year, language, hidden in books:
            named = Title(title, series, volume, last) if series else _with_volume(title)
            works[pk] = Work(named, [], year, language, pk=pk, hidden=hidden)
        credits = Credit.objects.filter(book__in=batch).values_list("book_id", "author__name")
        for pk, name in credits:
            if pk in works:
                works[pk].authors.append(name)
    return works


def _says_nothing(subtitle: str) -> bool:
    words = fold(subtitle)
    return bool(_EMPTY_SUBTITLE.fullmatch(words)) and not _ADAPTED.search(words)


def _words(title: str) -> str:
    return re.sub("^an? ", "", title_key(title))


def _compact(title: str) -> str:
    return _words(title).replace(" ", "")


def _with_volume(text: str) -> Title:
    """Beyond `split_title`: "Sourcery (Discworld 5)" is a fifth volume, of whatever series."""
    title = split_title(text)
    bare = _LAST_BRACKET.sub("", title.title)
    number = title_key(title.title).removeprefix(f"{title_key(bare)} vol ")
    if title.volume is None and bare and bare != title.title and re.fullmatch("[0-9]{1,3}", number):
        return Title(bare, "", float(number)) if number != title_key(bare) else title
    return title
