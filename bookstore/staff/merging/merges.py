"""The merges. Each keeps all that pointed at the loser, and its address and ids."""

from typing import Any, TypeVar

from django.db import transaction
from django.db.models import ForeignKey

from bookstore.catalog.audiences import may_replace
from bookstore.catalog.matching import same_person
from bookstore.catalog.models import (
    Author,
    AuthorAlias,
    Book,
    BookIdentifier,
    Genre,
    GenreAlias,
    Series,
)
from bookstore.catalog.refresh import refresh_books
from bookstore.core.bulk import lock_rows, lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.models import Revision
from bookstore.readers.models import Reader
from bookstore.readers.totals import recount_totals
from bookstore.staff.covers import discard_cover
from bookstore.staff.merging.moves import MOVES, move_everything
from recommendations.models import SimilarOverride

Merged = TypeVar("Merged", Book, Author, Series, Genre)


@transaction.atomic
def merge_books(*, loser: Book, survivor: Book) -> None:
    """A reader who rated both keeps their newer rating. The loser fills the survivor's blanks."""
    lock_topic("catalogue")
    # Readers before books, which is the order in which saving a rating takes its locks.
    lock_rows(Reader.objects.filter(pk__in=loser.ratings.values("reader")))
    loser, survivor = _locked(loser, survivor)

    pair = [loser, survivor]
    SimilarOverride.objects.filter(book__in=pair, other__in=pair).delete()
    _drop_respelt_credits(loser, survivor)
    move_everything(loser=loser, survivor=survivor)
    survivor.identifiers.create(scheme=BookIdentifier.Scheme.PAGE, value=str(loser.pk))
    _fill_blanks(survivor, source=loser)
    loser.delete()
    discard_cover(loser.cover.name)

    recount_totals([survivor.pk])
    refresh_books([survivor.pk])
    Revision.bump(Revision.Topic.ACTIVITY)
    Revision.bump(Revision.Topic.DISPLAY)


@transaction.atomic
def merge_authors(*, loser: Author, survivor: Author) -> None:
    lock_topic("catalogue")
    loser, survivor = _locked(loser, survivor)
    AuthorAlias.objects.create(author=survivor, key=loser.key, former_id=loser.pk)
    _absorb(loser, survivor)


@transaction.atomic
def merge_series(*, loser: Series, survivor: Series) -> None:
    lock_topic("catalogue")
    loser, survivor = _locked(loser, survivor)
    survivor.aliases.create(name=loser.name, former_id=loser.pk)
    _absorb(loser, survivor)


@transaction.atomic
def merge_genres(*, loser: Genre, survivor: Genre) -> None:
    lock_topic("catalogue")
    loser, survivor = _locked(loser, survivor)
    GenreAlias.objects.update_or_create(
        slug=loser.slug, defaults={"genre": survivor, "key": loser.key}
    )
    _absorb(loser, survivor)


@transaction.atomic
def move_ahead(
    pointer: "ForeignKey[Any, Any]", pks: list[int], *, loser: Merged, survivor: Merged
) -> None:
    """Moves some of the rows that point at the loser, so that its merge has fewer to move."""
    lock_topic("catalogue")
    rows = pointer.model._default_manager.filter(pk__in=pks)
    if isinstance(loser, Book):
        lock_rows(Reader.objects.filter(pk__in=rows.values("reader")))
    loser, survivor = _locked(loser, survivor)
    book_ids = list(rows.values_list("pk" if pointer.model is Book else "book", flat=True))
    MOVES[str(pointer)].apply(pointer, loser=loser, survivor=survivor, pk__in=pks)
    if isinstance(loser, Book):
        recount_totals([loser.pk, survivor.pk])
    else:
        refresh_books(book_ids)


def _absorb(loser: Author | Series | Genre, survivor: Author | Series | Genre) -> None:
    book_ids = list(loser.books.values_list("pk", flat=True))
    move_everything(loser=loser, survivor=survivor)
    loser.delete()
    refresh_books(book_ids)


def _locked(loser: Merged, survivor: Merged) -> tuple[Merged, Merged]:
    """Both as they are now, which nobody else can change or point at until the merge ends."""
    if loser.pk == survivor.pk:
        raise Refusal(f"“{loser}” cannot be merged with itself.")
    rows = type(loser).objects.filter(pk__in=[loser.pk, survivor.pk])
    found = {row.pk: row for row in rows.select_for_update().order_by("pk")}
    if len(found) < 2:
        raise Refusal("One of them has just been merged or deleted by someone else.")
    return found[loser.pk], found[survivor.pk]


def _drop_respelt_credits(loser: Book, survivor: Book) -> None:
    """Otherwise the book would be by "Jane Austen, J. Austen"."""
    names = [author.name for author in survivor.authors.all()]
    for credit in loser.credits.select_related("author"):
        if any(same_person(credit.author.name, name) for name in names):
            credit.delete()


def _fill_blanks(book: Book, *, source: Book) -> None:
    book.description = book.description or source.description
    book.language = book.language or source.language
    book.keywords = list(dict.fromkeys([*book.keywords, *source.keywords]))
    other_titles = dict.fromkeys([*book.other_titles, source.title, *source.other_titles])
    book.other_titles = [title for title in other_titles if title != book.title]
    book.tags = list(dict.fromkeys([*book.tags, *source.tags]))
    if not may_replace(source.audience_source, book.audience_source):
        book.audience, book.audience_source = source.audience, source.audience_source
    if not may_replace(source.erotica_source, book.erotica_source):
        book.erotica, book.erotica_source = source.erotica, source.erotica_source
    if book.year is None:
        book.year = source.year
    if not (book.cover or book.cover_url):
        book.cover, book.cover_url = source.cover, source.cover_url
    # A volume means something only in its own series.
    if book.series_id in (None, source.series_id) and book.volume is None:
        book.series_id = source.series_id
        book.volume, book.last_volume = source.volume, source.last_volume
    book.save()
