"""A shelf as the API gives it."""

from collections.abc import Sequence

from rest_framework import serializers
from rest_framework.request import Request

from bookstore.api.catalogue.details import GenreName, Name
from bookstore.api.catalogue.summaries import Book, rounded, summaries
from bookstore.api.protocol.cursors import page_of
from bookstore.api.protocol.json import JSON
from recommendations import shelves
from recommendations.engine.picks import ReasonKind


class BookName(serializers.Serializer):
    id = serializers.CharField()
    title = serializers.CharField()


class Reason(serializers.Serializer):
    kind = serializers.ChoiceField([kind.value for kind in ReasonKind])
    text = serializers.CharField(help_text="Such as “Because you loved Emma”.")
    book = BookName(allow_null=True)
    author = Name(allow_null=True)
    series = Name(allow_null=True)
    genre = GenreName(allow_null=True)
    stars = serializers.FloatField(allow_null=True)


class Pick(serializers.Serializer):
    book = Book()
    score = serializers.FloatField(help_text="Comparable only within one shelf.")
    predicted_stars = serializers.FloatField(allow_null=True)
    reason = Reason()


class Shelf(page_of(Pick)):  # type: ignore[misc]
    shelf = serializers.CharField(help_text="Its name, as in /shelves/{shelf}/.")
    title = serializers.CharField()
    model_version = serializers.IntegerField(allow_null=True, help_text="Null before the first.")
    recommendation_id = serializers.CharField(help_text="Send it to /clicks/, and with a sale.")


class BasketShelf(Shelf):
    unknown = serializers.ListField(
        child=serializers.CharField(), help_text="The basket's items that are no book of the shop."
    )


class ShelfList(serializers.Serializer):
    shelves = Shelf(many=True)


def shelf_answers(request: Request, given: Sequence[shelves.Shelf]) -> list[JSON]:
    """Without `recommendation_id`, which is added as an answer is given out."""
    books = summaries(request, (item.book for shelf in given for item in shelf.items))
    return [
        {
            "shelf": str(shelf.key),
            "title": shelf.title,
            "model_version": shelf.model_version,
            "results": [
                {
                    "book": books[item.book.id],
                    "score": rounded(item.score, 6),
                    "predicted_stars": rounded(item.predicted_stars),
                    "reason": _reason(item.reason),
                }
                for item in shelf.items
            ],
        }
        for shelf in given
    ]


def _reason(reason: shelves.ShelfReason) -> JSON:
    kind, text, book, author, series, genre, stars = reason
    return {
        "kind": kind,
        "text": text,
        "book": book and {"id": book.public_id, "title": book.title},
        "author": author and {"id": author.id, "name": author.name},
        "series": series and {"id": series.id, "name": series.name},
        "genre": genre and {"slug": genre.slug, "name": genre.name},
        "stars": rounded(stars),
    }
