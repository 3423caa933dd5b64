"""The shelf for a wish, with what the engine cannot fetch: its text vector, or the books' text."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

from django.db.models import Case, Q, When

from bookstore.catalog.models import Book
from bookstore.catalog.popularity import POPULARITY
from recommendations.engine import discover
from recommendations.engine.catalogue import Catalogue
from recommendations.engine.fallback import Fallback
from recommendations.engine.learn.wish_index import main_language, word_index
from recommendations.engine.picks import Pick
from recommendations.engine.recommender import Recommender
from recommendations.engine.rules import fill
from recommendations.engine.tables import Array
from recommendations.engine.wish import Sought, Wish, stems
from recommendations.shelves.catalogue import popularity_if_liked, written_for
from recommendations.snapshot.books import read_books
from recommendations.text.queries import embed_query

MOST_READ = 300  # Books whose text one request reads, while there is no model.


def from_model(
    recommender: Recommender, wish: Wish, limit: int, shown: Sequence[int], avoid: Collection[int]
) -> list[Pick]:
    model = recommender.model
    text_model = str(model.arrays["meaning_model"][0])
    meaning = embed_query(wish.text, text_model) if wish.text else None
    right_age = _right_age(model, wish)
    return recommender.discover(wish, limit, meaning, right_age, shown=shown, avoid=avoid)


def before_any_model(
    fallback: Fallback, wish: Wish, limit: int, shown: Sequence[int], avoid: Collection[int]
) -> list[Pick]:
    """The database finds the books that may have the words, and only those are indexed."""
    if not (wish.sought or wish.unwanted or wish.like):
        return fallback.popular(limit, shown=shown, avoid=avoid)
    catalogue = fallback.eligible.catalogue
    seeds = catalogue.rows_of(wish.like)
    if len(seeds):
        genres, authors = (
            tuple(ids[table.items[table.entries(seeds)[1]]].tolist())
            for ids, table in (
                (catalogue.genre_ids, catalogue.genres),
                (catalogue.author_ids, catalogue.authors),
            )
        )
        alike = (Sought(author_ids=authors), *(Sought(genre_ids=(pk,)) for pk in genres))
        wish = replace(wish, sought=(*wish.sought, *alike))
    found = _most_words_first((*wish.sought, *wish.unwanted))
    known = catalogue.book_ids[catalogue.rows_of(found)].tolist()
    books = read_books(Book.objects.filter(pk__in=known))
    index = word_index(books, main_language(books))
    words = discover.Words(catalogue, index, catalogue.rows_of(books.ids))
    among = discover.open_to(wish, fallback.eligible, words)
    if not wish.sought:
        ruled_out = catalogue.book_ids[fallback.eligible.in_order & ~among].tolist()
        return fallback.popular(limit, shown=shown, avoid=[*avoid, *ruled_out])
    taste, right_age = popularity_if_liked(catalogue), _right_age(catalogue, wish)
    ranking = discover.ranking(catalogue, wish, words, among, taste, right_age=right_age)
    return fill(catalogue, [ranking], limit, shown, avoid, full=bool(wish.by))


def _right_age(catalogue: Catalogue, wish: Wish) -> Array | None:
    return written_for(catalogue, wish.likely_age if wish.age is None else wish.age)


def _start(word: str, stem: str) -> str:
    """What "fairy" and "fairies" both begin with."""
    return stem if word.startswith(stem) and not stem.endswith("i") else stem[:-1]


def _most_words_first(sought: Sequence[Sought]) -> list[int]:
    def has_any(words: Sequence[str]) -> Case:
        words = [word.lower() for word in words]
        starts = [_start(*pair) for pair in zip(words, stems(words), strict=True)]
        fields = ("title", "description", "keywords")
        tests = [(f"{field}__icontains", start) for start in starts for field in fields]
        return Case(When(Q(*tests, _connector=Q.OR), then=1), default=0)

    if not (counts := [has_any(each.words) for each in sought if each.words]):
        return []
    books = Book.objects.visible().annotate(words=reduce(add, counts))
    best = books.order_by("-words", POPULARITY.desc(), "pk").values_list("pk", "words")
    return [pk for pk, words in best[:MOST_READ] if words]
