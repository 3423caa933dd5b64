"""Gives an audience to the books for which staff, files and genres gave none."""

from collections import defaultdict

import numpy as np
from django.utils import timezone

from bookstore.catalog.audiences import FOR_CHILDREN, Audience, AudienceSource
from bookstore.catalog.genre_audiences import Readership, meaning_of_genre
from bookstore.catalog.models import Book, Genre
from bookstore.core.batches import batched
from bookstore.core.bulk import lock_rows
from bookstore.core.importing.run import ImportRun
from bookstore.core.models import Revision
from recommendations.engine.inputs import Books
from recommendations.engine.learn.audiences import (
    ADULTS,
    CHILDREN,
    EROTICA,
    FEWEST_LABELS,
    YOUNG,
    chances,
)

Change = tuple[str, str | bool, str]  # A column, its value and its source.

INFERRED = AudienceSource.INFERRED.value
OPEN = ("", INFERRED)
# The chances from which an answer is stored. A title that says nothing has 0.75 for adults.
# Erotica offered to a teenager is worse than a romance withheld, and likewise a thriller
# offered to a child: at even odds, a book is as likely to be a teenager's.
WHEN_DESCRIBED = {CHILDREN: 0.7, ADULTS: 0.7, EROTICA: 0.08}
BY_TITLE = {CHILDREN: 0.8, ADULTS: 0.9, EROTICA: 0.25}
PERHAPS_FROM = 0.07
BRIEF = 200  # Characters. So little is no better than a title at telling erotica from romance.
# The factor on a book's odds of being for adults when the shop has a children's section, and
# has put the book in another.
SHELVED_ELSEWHERE = 20
_NAN = float("nan")
# In the order of the engine's questions: children, young, adults.
_LABELS = {
    Audience.YOUNG.value: (1, 1, 0),
    Audience.MIDDLE.value: (1, 0, 0),
    Audience.TEEN.value: (0, _NAN, 0),
    Audience.ADULT.value: (0, _NAN, 1),
}


def infer_audiences(books: Books, revision: int) -> int:
    """`books` is the whole catalogue at that `revision`. Returns the one that it now stands for."""
    rows = {
        pk: Readership(*rest) for pk, *rest in Book.objects.values_list("pk", *Readership._fields)
    }
    stored = [rows.get(pk, Readership("", "", False, "")) for pk in books.ids.tolist()]
    if not stored:
        return revision
    elsewhere = _shelved_elsewhere(books, stored)
    labels = np.array([_labels(*pair) for pair in zip(stored, elsewhere, strict=True)], float)
    found = chances(books, labels)
    for question, factor in [(CHILDREN, 1 / SHELVED_ELSEWHERE), (ADULTS, SHELVED_ELSEWHERE)]:
        chance = found[elsewhere, question]
        found[elsewhere, question] = factor * chance / (factor * chance + 1 - chance)
    changes: dict[Change, list[int]] = defaultdict(list)
    for pk, book, its_chances, description in zip(
        books.ids.tolist(), stored, found.tolist(), books.descriptions, strict=True
    ):
        least = WHEN_DESCRIBED if description else BY_TITLE
        erotica = book.erotica
        if book.erotica_source in OPEN:
            may_be = _is_open(book) or book.audience == Audience.ADULT
            enough = (least if len(description) >= BRIEF else BY_TITLE)[EROTICA]
            if (erotica := may_be and its_chances[EROTICA] >= enough) != book.erotica:
                changes["erotica", erotica, INFERRED if erotica else ""].append(pk)
        if _is_open(book):
            audience, source = _audience(its_chances, least, erotica)
            if (audience, source) != (book.audience, book.audience_source):
                changes["audience", audience, source].append(pk)
    return _save(changes, revision)


def _is_open(book: Readership) -> bool:
    return not book.audience or book.audience_source == INFERRED


def _shelved_elsewhere(books: Books, stored: list[Readership]) -> list[bool]:
    """Which books have genres, but none for the young, in a shop that has a children's section."""
    young = {
        pk
        for pk, name in Genre.objects.values_list("pk", "name")
        if meaning_of_genre(name) not in ("", Audience.ADULT)
    }
    in_section = sum(
        book.audience in FOR_CHILDREN and not _is_open(book) and not young.isdisjoint(genres)
        for book, genres in zip(stored, books.genre_ids, strict=True)
    )
    return [
        in_section >= FEWEST_LABELS and bool(genres) and young.isdisjoint(genres)
        for genres in books.genre_ids
    ]


def _labels(book: Readership, is_elsewhere: bool) -> tuple[float, ...]:
    """Nothing that was inferred is learned from."""
    erotica = _NAN if book.erotica_source in OPEN else book.erotica
    if _is_open(book):
        return 0 if is_elsewhere else _NAN, _NAN, _NAN, erotica
    return *_LABELS[book.audience], erotica


def _audience(chance: list[float], least: dict[int, float], erotica: bool) -> tuple[str, str]:
    """With its source. An inferred blank means "perhaps for children"."""
    is_described = least is WHEN_DESCRIBED
    if erotica:
        return Audience.ADULT.value, INFERRED
    if chance[CHILDREN] >= least[CHILDREN]:
        return (Audience.YOUNG if chance[YOUNG] >= 0.5 else Audience.MIDDLE).value, INFERRED
    if is_described and chance[ADULTS] < 0.5:
        return Audience.TEEN.value, INFERRED
    if is_described and chance[CHILDREN] >= PERHAPS_FROM:
        return "", INFERRED
    if chance[ADULTS] >= least[ADULTS]:
        return Audience.ADULT.value, INFERRED
    return "", ""


def _save(changes: dict[Change, list[int]], revision: int) -> int:
    """Its own writes are no reason for another rebuild, but anyone else's in the meantime are."""
    run, topic = ImportRun(), Revision.Topic.CATALOGUE
    for (column, value, source), book_ids in changes.items():
        for batch in batched(book_ids):
            with run.batch():
                books = Book.objects.filter(pk__in=batch, **{f"{column}_source__in": OPEN})
                lock_rows(books)
                values = {column: value, f"{column}_source": source}
                books.update(**values, updated_at=timezone.now())
                lock_rows(Revision.objects.filter(topic=topic))
                is_alone = Revision.current()[topic] == revision
                Revision.bump(topic)
                revision = Revision.current()[topic] if is_alone else revision
    return revision
