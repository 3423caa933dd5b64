"""The one answer to "is this the same book?", for every import and for the duplicates screen."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from rapidfuzz import fuzz

from bookstore.catalog.models import Author, AuthorAlias, Book, Credit
from bookstore.catalog.people import name_parts, rejoined, surname_key
from bookstore.catalog.popularity import POPULARITY
from bookstore.catalog.series import names_agree, series_key
from bookstore.catalog.title_notes import (
    series_named,
    set_words,
    tells_books_apart,
)
from bookstore.catalog.works import Work, compact, load_works
from bookstore.core.batches import batched
from bookstore.core.bulk import rows_among
from bookstore.core.text import accents_clash, fold, name_key

# Similarities, from 0 to 100.
RESPELT = 90
SIMILAR = 80
# Of one author's books, for each row.
MOST_COMPARED = 30
MOST_BY_AN_AUTHOR = 200
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")


class Grade(IntEnum):
    DIFFERENT = 0
    DOUBTFUL = 1  # Never joined without a word to somebody who can tell.
    SAME = 2


class Verdict(NamedTuple):
    """The greater of two is the surer match."""

    grade: Grade
    likely: bool = False  # Something is unconfirmed, but nothing speaks against it.
    why: str = ""


SAME = Verdict(Grade.SAME, True, "Same title and author")
DIFFERENT = Verdict(Grade.DIFFERENT)


def _likely(why: str) -> Verdict:
    return Verdict(Grade.DOUBTFUL, True, why)


def _doubtful(why: str) -> Verdict:
    return Verdict(Grade.DOUBTFUL, False, why)


def compare(row: Work, book: Work) -> Verdict:
    """`row` is the newcomer, which may name only one of a book's authors."""
    authors = compare_authors(row, book)
    if not authors.grade or (not authors.likely and row.main != book.main):
        return DIFFERENT
    titles = compare_titles(row, book)
    # With no author in common, a title that is in doubt too leaves nothing to go by.
    return min(titles, authors) if authors.likely or titles.likely else DIFFERENT


def same_place(row: Work, book: Work) -> bool:
    """Whether both are the same volume of the same series."""
    return bool(row.volumes) and row.volumes == book.volumes and _same_series(row, book)


# Authors.


def compare_authors(row: Work, book: Work) -> Verdict:
    if not row.authors or not book.authors:
        if row.contributors and book.contributors and row.authors == book.authors:
            return _likely("Same title, no named author")  # Both say "Various" or "Anonymous".
        return _doubtful("Same title, no author")
    theirs = rejoined(book.authors, row.authors) if len(book.authors) > 1 else book.authors
    verdict = max(compare_names(row.authors[0], name) for name in theirs)
    others = (compare_names(one, other) for one in row.authors[1:] for other in book.authors)
    if not verdict.likely and any(other.likely for other in others):
        return _likely("They share only some authors")
    return verdict


def same_person(one: str, other: str) -> bool:
    """Whether two names on books of one title agree: "Iain Banks" and "Iain M. Banks" do."""
    return compare_names(one, other).grade == Grade.SAME


@lru_cache(maxsize=16384)
def compare_names(one: str, other: str) -> Verdict:
    if one == other:
        return SAME
    a, b = name_parts(one), name_parts(other)
    if a.generation and b.generation and a.generation != b.generation:
        return DIFFERENT
    if accents_clash(one, other):
        return _doubtful("The authors' names have different accents")
    words = [*a.given, a.surname], [*b.given, b.surname]
    if "".join(words[0]) == "".join(words[1]) or sorted(words[0]) == sorted(words[1]):
        return SAME
    if any(_abbreviates(x, y) for x in _orders(one) for y in _orders(other)):
        return SAME
    if a.surname == b.surname and a.given[0][0] == b.given[0][0] and _initials_clash(*words):
        return _doubtful("The authors have different initials")
    ratio = fuzz.token_set_ratio if a.given and b.given else fuzz.ratio
    shortened = a.surname == b.surname and max(a.given[0], b.given[0]).startswith(
        min(a.given[0], b.given[0])
    )
    if shortened or ratio(*map(" ".join, words)) >= RESPELT:
        return _likely("The author's name is spelt differently")
    if script_of(a.surname) != script_of(b.surname):
        return _doubtful("Same title, and authors in different scripts")
    alike = fuzz.ratio(a.surname, b.surname) >= SIMILAR
    return _doubtful("Same title, and authors with similar names") if alike else DIFFERENT


def _orders(name: str) -> list[list[str]]:
    """Its words with the surname last. Tills write "PRATCHETT TERRY" and "Bronte C"."""
    given, surname, _ = name_parts(name)
    written = [*given, surname]
    if name.split()[0].isupper() and 1 < len(written[0]) <= 3 and given and not name.isupper():
        return [written, [*written[0], *written[1:]]]  # "JK Rowling"
    return (
        [written, [*written[1:], written[0]]] if name.isupper() or len(surname) == 1 else [written]
    )


def _abbreviates(one: list[str], other: list[str]) -> bool:
    """Whether they differ only in names that one leaves out or gives as initials."""
    return one[-1] == other[-1] and all(
        a == b or a == b[0] or a[0] == b for a, b in zip(one[:-1], other[:-1], strict=False)
    )


def _initials_clash(one: list[str], other: list[str]) -> bool:
    return any(a[0] != b[0] for a, b in zip(one[:-1], other[:-1], strict=False))


def script_of(text: str) -> str:
    """That of most of its letters, such as "LATIN"."""
    if text.isascii():
        return "LATIN"
    scripts = Counter(unicodedata.name(char, "?").split()[0] for char in text if char.isalpha())
    return max(scripts, key=scripts.__getitem__, default="LATIN")


# Titles.


def compare_titles(row: Work, book: Work) -> Verdict:
    wording = _compare_wording(row, book)
    if not wording.grade:
        return DIFFERENT
    verdicts = [wording, _compare_notes(row, book)]
    if row.kind != book.kind:
        named = ", ".join(sorted(row.kind ^ book.kind))
        apart = row.kind and book.kind and not row.kind & book.kind
        verdicts.append(DIFFERENT if apart else _doubtful(f"Only one says “{named}”"))
    if row.whole == book.whole:
        verdicts += [_compare_places(row, book), _compare_marks(row, book)]
    elif row.volumes and book.volumes and row.volumes != book.volumes:
        in_titles = row.parts.volumes and book.parts.volumes
        in_one_series = in_titles or _same_series(row, book)
        verdicts.append(DIFFERENT if in_one_series else _doubtful("Their volumes differ"))
    return min(verdicts)


def _compare_wording(row: Work, book: Work) -> Verdict:
    if row.words == book.words:
        return SAME
    numbers_agree = _NUMBER.findall(row.words) == _NUMBER.findall(book.words)
    if row.whole == book.whole:
        return _likely("The titles differ in a space or an article") if numbers_agree else DIFFERENT
    if _series_then_title(row, book) or _series_then_title(book, row):
        return _likely("One title starts with its series")
    if row.main == book.main:
        why = (
            "The subtitles differ" if row.subtitle and book.subtitle else "Only one has a subtitle"
        )
        return _likely(why) if _subtitle_is_incidental(row, book) else _doubtful(why)
    if not numbers_agree and _NUMBER.sub("#", row.words) == _NUMBER.sub("#", book.words):
        return DIFFERENT  # As "Part 1" and "Part 2" are.
    if same_place(row, book):
        return _doubtful("The same volume of one series")
    if {row.subtitle, book.subtitle} & {row.whole, book.whole} or (
        row.subtitle and row.subtitle == book.subtitle and _one_holds_the_other(row, book)
    ):
        return _doubtful("The title of one is the subtitle of the other")
    if years_apart(row, book) > 1 or not numbers_agree:
        return DIFFERENT
    pairs = (row.main, book.main), (row.whole, book.whole)
    if _one_holds_the_other(row, book) or any(fuzz.ratio(*pair) >= SIMILAR for pair in pairs):
        return _doubtful("The titles are alike")
    return DIFFERENT


def _series_then_title(long: Work, short: Work) -> bool:
    """As "Mistborn: The Final Empire" is to "The Final Empire"."""
    return long.subtitle == short.whole and long.main in (long.series, short.series)


def _subtitle_is_incidental(row: Work, book: Work) -> bool:
    """It is in "Flow: The Psychology of Optimal Experience", but not in "Dune: House Atreides"."""
    if years_apart(row, book) > 1 or (bool(row.parts.volumes) != bool(book.parts.volumes)):
        return same_place(row, book)
    if row.subtitle and book.subtitle:
        numbers = [_NUMBER.findall(fold(work.parts.subtitle)) for work in (row, book)]
        return numbers[0] == numbers[1] and fuzz.ratio(row.subtitle, book.subtitle) >= RESPELT
    if re.search(r"\b(?:part|level|stage|grade)\b", fold(row.parts.subtitle + book.parts.subtitle)):
        return False
    return same_place(row, book) or not any(row.main in work.series for work in (row, book))


def _one_holds_the_other(row: Work, book: Work) -> bool:
    shorter, longer = sorted((row.main, book.main), key=len)
    return len(shorter) >= 8 and shorter in longer and shorter not in (row.series, book.series)


def _compare_places(row: Work, book: Work) -> Verdict:
    """For one title: whether their series and volumes agree."""
    numbered = [work for work in (row, book) if work.volumes]
    if len(numbered) == 1:
        [work] = numbered
        first, last = work.volumes or (0, None)
        if work.parts.volumes and work.series:  # "Akira" and "Akira, Vol. 2"
            may_be = first == 1 or work.subtitle  # A subtitle names the volume too.
            return _doubtful("Only one is a volume") if may_be else DIFFERENT
        # "Mort" is Discworld's fourth book with or without saying so, but "Saga" is not Saga's.
        if last or not (work.has_own_name or first == 1):
            return _doubtful("Only one is a volume")
        if not work.series:
            return _likely("Only one is a volume")
    in_columns = (
        None not in (row.title.volume, book.title.volume) and row.title[2:] != book.title[2:]
    )
    if len(numbered) == 2 and (row.volumes != book.volumes or in_columns):
        # Sites number a series differently, which matters only if its books share one title.
        renumbered = row.has_own_name and book.has_own_name
        return _likely("Their volumes differ") if renumbered else DIFFERENT
    if row.series and book.series and not names_agree(row.title.series, book.title.series):
        named = row.has_own_name and book.has_own_name
        return (_likely if named else _doubtful)("They are in different series")
    return SAME


def _compare_notes(row: Work, book: Work) -> Verdict:
    """Of the notes in brackets that name no binding or imprint."""
    ours, theirs = _own_notes(row, book), _own_notes(book, row)
    if not ours and not theirs:
        return SAME
    telling = [any(map(tells_books_apart, notes)) for notes in (ours, theirs)]
    if all(telling):
        return DIFFERENT
    if ours and theirs:
        return _doubtful("The notes in brackets differ")
    return (_doubtful if any(telling) else _likely)(f"Only one says “{min(ours or theirs)}”")


def _own_notes(work: Work, other: Work) -> list[str]:
    """Those that the other lacks. "(Discworld 4)" only repeats the other's series and volume."""
    notes = []
    for note in work.parts.notes - other.parts.notes:
        volume = f" {other.volumes[0]:g}" if other.volumes else ""
        name = series_named(note) or note.removesuffix(volume)
        known = [other.title.series, *map(series_named, other.parts.notes)]
        may_be_a_set = set_words(note) and work.main in compact(note)  # "Dune (The Dune Trilogy)"
        if may_be_a_set or not any(series and names_agree(name, series) for series in known):
            notes.append(note)
    return notes


def _compare_marks(row: Work, book: Work) -> Verdict:
    """For titles that agree once folded. Tills drop accents, but Bàn is not Bạn."""
    if row.signs != book.signs:
        return DIFFERENT if row.signs and book.signs else _doubtful("The titles' signs differ")
    if row.accents == book.accents:
        return SAME
    titles = row.title.title.lower(), book.title.title.lower()
    # No till drops the mark that makes и into й.
    if accents_clash(*titles) or titles[0].count("й") != titles[1].count("й"):
        return _doubtful("The titles have different accents")
    # The other words of a longer title confirm it.
    in_capitals = row.title.title.isupper() or book.title.title.isupper()
    return SAME if " " in row.words or in_capitals else _likely("Only one title has accents")


def _same_series(row: Work, book: Work) -> bool:
    return bool(row.series) and series_key(row.title.series) == series_key(book.title.series)


def years_apart(row: Work, book: Work) -> int:
    return 0 if row.year is None or book.year is None else abs(row.year - book.year)


# Finding what to compare.


class Shortlist:
    """The few books of the catalogue that are worth comparing with each of some rows."""

    def __init__(self, rows: Sequence[Work]) -> None:
        present = dict(AuthorAlias.objects.values_list("key", "author__name"))
        for row in rows:  # An author who was merged into another is known by both names.
            row.authors += [present[key] for key in map(name_key, row.authors) if key in present]
        self._by_title: dict[str, list[int]] = defaultdict(list)
        keys = {key for row in rows for key in row.title_keys}
        for key, pk in rows_among(Book, ["title_key", "id"], "title_key", keys):
            self._by_title[key].append(pk)
        wanted = {surname for row in rows for surname in row.surnames}
        authors = Author.objects.values_list("pk", "name") if wanted else []
        names = {pk: name for pk, name in authors if surname_key(name) in wanted}
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for author, pk in rows_among(Credit, ["author_id", "book_id"], "author_id", names):
            self._by_name[names[author]].append(pk)
        self._by_surname: dict[str, list[str]] = defaultdict(list)
        for name in self._by_name:
            self._by_surname[surname_key(name)].append(name)
        self._indexes: dict[tuple[str, ...], tuple[list[Work], dict[str, list[Work]]]] = {}
        lists = (self._by_title.get(key, ()) for key in keys)
        authored = {
            pk for name in set(chain(*map(self._names, rows))) for pk in self._by_name[name]
        }
        self._works = load_works(authored.union(*lists))
        self._popularity = {
            pk: popularity
            for batch in batched(authored)
            for pk, popularity in Book.objects.filter(pk__in=batch).values_list("pk", POPULARITY)
        }

    def for_row(self, row: Work) -> list[Work]:
        """The books with its title, and those by its authors that are most like it."""
        titled = (pk for key in sorted(row.title_keys) for pk in self._by_title.get(key, ()))
        found = [self._works[pk] for pk in titled if pk in self._works]
        books, by_term = self._written(self._names(row))
        if len(books) <= MOST_COMPARED:
            return list(dict.fromkeys(found + books))
        # Rare terms first, so that a row's cost does not grow with its author's books.
        sharing = sorted((by_term.get(term, []) for term in _terms(row)), key=len)
        return list(dict.fromkeys([*found, *islice(chain(*sharing), MOST_COMPARED)]))

    def by_author(self, row: Work) -> list[Work]:
        """Its authors' best-known books, in that order."""
        return self._written(self._names(row))[0][:MOST_BY_AN_AUTHOR]

    def _names(self, row: Work) -> tuple[str, ...]:
        """What the catalogue calls its authors."""
        return tuple(
            theirs
            for surname in row.surnames
            for theirs in self._by_surname.get(surname, ())
            if any(compare_names(ours, theirs).likely for ours in row.authors)
        )

    def _written(self, names: tuple[str, ...]) -> tuple[list[Work], dict[str, list[Work]]]:
        """Their books, best known first, and the same under each of their terms."""
        if names not in self._indexes:
            pks = {pk for name in names for pk in self._by_name[name] if pk in self._works}
            ranked = sorted(pks, key=lambda pk: (-self._popularity.get(pk, 0), pk))
            books, by_term = [self._works[pk] for pk in ranked], defaultdict(list)
            for book in books if len(books) > MOST_COMPARED else ():
                for term in _terms(book):
                    by_term[term].append(book)
            self._indexes[names] = books, by_term
        return self._indexes[names]


def _terms(work: Work) -> list[str]:
    """What a book that may be the same is likely to share with it."""
    place = f"{series_key(work.title.series)} {work.volumes}" if work.volumes else ""
    ends = work.main[:5], work.main[-5:]  # A respelling leaves one of them alone.
    terms = (work.whole, work.main, work.subtitle, place, *ends, *work.words.split())
    return list(dict.fromkeys(filter(None, terms)))
