"""A book as matching sees it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bookstore.catalog.models import Book, Credit
from bookstore.catalog.people import is_placeholder, name_parts, read_contributor, surname_key
from bookstore.catalog.roles import Contributor, Role
from bookstore.catalog.title_notes import (
    companion_words,
    set_words,
)
from bookstore.catalog.titles import (
    Title,
    TitleParts,
    Volumes,
    key_of,
    split_title,
    title_parts,
    title_words,
)
from bookstore.core.bulk import rows_among
from bookstore.core.text import accented_words, fold, name_key, signs_in

_ARTICLE = re.compile(r"^(?:an?|der|die|das|les?|la|l|el|los|las|il|het|de) ")


@dataclass(eq=False)
class Work:
    """A row of a file, or a book of the catalogue."""

    title: Title
    contributors: Sequence[Contributor]
    year: int | None = None
    language: str = ""
    pk: int = 0
    hidden: bool = False

    @classmethod
    def of(
        cls,
        title: str,
        authors: Iterable[str],
        year: int | None = None,
        series: str | None = "",
        volume: float | None = None,
        last_volume: float | None = None,
    ) -> "Work":
        named = title_with(title, series, volume, last_volume)
        return cls(named, list(map(read_contributor, authors)), year)

    @cached_property
    def authors(self) -> list[str]:
        """Those who wrote it. An anonymous work is known by its editor or translator."""
        named = [each for each in self.contributors if not is_placeholder(each.name)]
        return [each.name for each in named if each.role == Role.AUTHOR] or [
            each.name for each in named
        ]

    @cached_property
    def surnames(self) -> list[str]:
        """Of each author, and the first name too, since some put the surname first."""
        parts = map(name_parts, self.authors)
        keys = [key for name in parts for key in (name.surname, *name.given[:1]) if len(key) > 1]
        return list(dict.fromkeys([*map(surname_key, self.authors), *keys]))

    @cached_property
    def title_keys(self) -> set[str]:
        """Any book that is the same has one of these as its `title_key`."""
        return {key_of(self.words, None), key_of(self.words, self.volumes)}

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Equal for two rows only if they are one book. It is the same in every process."""
        notes, lead = sorted(self.parts.notes), [name_key(name) for name in self.authors[:1]]
        return self.words, self.volumes, notes, sorted(self.accents), self.signs, lead

    @cached_property
    def parts(self) -> TitleParts:
        return title_parts(self.title.title)

    @cached_property
    def words(self) -> str:
        """Its title and subtitle, without a volume or notes."""
        return title_words(self._text)

    @cached_property
    def main(self) -> str:
        return compact(self.parts.main) if self.parts.subtitle else self.whole

    @cached_property
    def subtitle(self) -> str:
        return self.parts.subtitle and compact(self.parts.subtitle)

    @cached_property
    def whole(self) -> str:
        return _without_spaces(self.words)

    @cached_property
    def series(self) -> str:
        return compact(self.title.series)

    @cached_property
    def volumes(self) -> Volumes | None:
        volume, last = self.title[2:]
        return self.parts.volumes or (None if volume is None else (volume, last))

    @cached_property
    def has_own_name(self) -> bool:
        """Whether it is one volume of a series, and not called after the series."""
        return self.title.last_volume is None and bool(self.series) and self.main not in self.series

    @cached_property
    def kind(self) -> set[str]:
        """What makes it another book than its title suggests: "graphic", "omnibus"."""
        text = fold(f"{self.title.title} {self.title.series}")
        return companion_words(text) | set_words(self.words)

    @cached_property
    def accents(self) -> frozenset[str]:
        return accented_words(self._text)

    @cached_property
    def signs(self) -> str:
        return signs_in(self._text)

    @cached_property
    def _text(self) -> str:
        return f"{self.parts.main} {self.parts.subtitle}".strip()


def load_works(book_ids: Iterable[int]) -> dict[int, Work]:
    pks = sorted(set(book_ids))
    people = defaultdict(list)
    for pk, *credit in rows_among(Credit, ["book_id", "author__name", "role"], "book_id", pks):
        people[pk].append(Contributor(*credit))
    columns = ["id", "year", "language", "hidden", "title", "series__name", "volume", "last_volume"]
    return {
        pk: Work(title_with(*title), people[pk], year, language, pk, hidden)
        for pk, year, language, hidden, *title in rows_among(Book, columns, "id", pks)
    }


def title_with(title: str, series: str | None, volume: float | None, last: float | None) -> Title:
    """Columns for the series and volume outrank what the title says."""
    said = split_title(title)
    if volume is None:
        volume, last = said[2:]
    return Title(said.title, series or said.series, volume, last)


def compact(text: str) -> str:
    """Folded, without a first article or spaces."""
    return _without_spaces(title_words(text))


def _without_spaces(words: str) -> str:
    return _ARTICLE.sub("", words).replace(" ", "")
