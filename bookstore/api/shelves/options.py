"""What a recommendation call can ask for."""

from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError

from bookstore.api.catalogue.filters import FilterInput
from bookstore.api.catalogue.references import books_named
from bookstore.api.protocol.cursors import CursorQuery
from bookstore.api.protocol.inputs import Choice, Input, Many, Stars, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.catalog.lookup import find_books_named
from recommendations.shelves import STRATEGY_KINDS, ShelfKey, ShelfKind, has_its_subject
from recommendations.shelves.merchandising import running_staff_shelves
from recommendations.shelves.shelves import BOOKS_IN_A_ROW

MOST_BOOKS = 500
# The names that rank books for a reader mean the like for a book.
SIMILAR_STRATEGIES = {
    "hybrid": ShelfKind.SIMILAR,
    "item": ShelfKind.ALSO_LIKED,
    "blend": ShelfKind.SIMILAR,
    "readers": ShelfKind.ALSO_LIKED,
    "content": ShelfKind.SIMILAR_CONTENT,
    "bought_together": ShelfKind.BOUGHT_TOGETHER,
}


def shelf_named(name: str, strategy: str) -> ShelfKey:
    try:
        key = ShelfKey.parse(name)
    except ValueError:
        by_slug = {shelf.slug: pk for pk, shelf in running_staff_shelves().items()}
        key = ShelfKey(ShelfKind.STAFF, by_slug.get(name, 0))
    if not has_its_subject(key):
        raise NotFound(
            "There is no such shelf. Try popular, trending, new, or a staff shelf's slug."
        )
    asked = ShelfKey.of_strategy(strategy)
    if key.kind == ShelfKind.FOR_YOU:
        return asked
    if asked.kind not in (ShelfKind.FOR_YOU, key.kind):
        message = f"This shelf has its own order. For “{strategy}”, ask for the shelf “{asked}”."
        raise ValidationError({"strategy": message})
    return key


class ShelfOptions(FilterInput):
    limit = Whole(1, 100, default=10)
    strategy = Choice(list(STRATEGY_KINDS), default="hybrid")
    exclude = Many(Text(), MOST_BOOKS, required=False, help_text="Books to leave out.")
    count_view = serializers.BooleanField(
        default=True, help_text="False if you will report to /clicks/ when the shelf is `shown`."
    )

    def validate(self, attrs: JSON) -> JSON:
        excluded = books_named(attrs.get("exclude", []), "exclude")
        return super().validate(attrs) | {"exclude": excluded}


class HomeQuery(ShelfOptions):
    limit = Whole(1, 30, default=BOOKS_IN_A_ROW, help_text="Books on each shelf.")
    strategy = Choice(
        list(STRATEGY_KINDS), default="hybrid", help_text="Its shelf leads, in place of “For you”."
    )


class ShelfQuery(ShelfOptions, CursorQuery):
    pass


class NamedShelfQuery(ShelfQuery):
    strategy = Choice(
        list(STRATEGY_KINDS),
        default="hybrid",
        help_text="`for-you` takes any. Another shelf takes the default, or its own name.",
    )


class SimilarQuery(ShelfQuery):
    strategy = Choice(list(SIMILAR_STRATEGIES), default="hybrid")


class GivenRating(Input):
    book_id = Text()
    stars = Stars()


class Basket(ShelfOptions):
    basket = Many(
        Text(),
        MOST_BOOKS,
        required=False,
        help_text="Book ids, ISBNs or SKUs. Other items are passed over.",
    )
    ratings = Many(GivenRating(), 2 * MOST_BOOKS, required=False, help_text="The oldest first.")

    def validate(self, attrs: JSON) -> JSON:
        if "basket" not in attrs and "ratings" not in attrs:
            raise ValidationError({"basket": "Give a basket, ratings or both."})
        ratings = attrs.get("ratings", [])
        rated = books_named([rating["book_id"] for rating in ratings], "ratings")
        stars = {book: rating["stars"] for book, rating in zip(rated, ratings, strict=True)}
        basket = dict.fromkeys(attrs.get("basket", []))
        found = find_books_named(basket)
        for name in basket:
            if name in found:
                stars.setdefault(found[name], None)
        unknown = [name for name in basket if name not in found]
        return super().validate(attrs) | {"stars_by_book": stars, "unknown": unknown}
