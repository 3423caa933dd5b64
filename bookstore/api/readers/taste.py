"""What the model makes of one reader."""

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import MANAGE_READERS, SEE_HISTORY, SEE_PREDICTIONS
from bookstore.api.catalogue.details import GenreName, Name
from bookstore.api.catalogue.names import Authors
from bookstore.api.catalogue.references import books_named, unknown_book
from bookstore.api.catalogue.summaries import rounded
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Input, Many, Text, Whole
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.catalog.cards import cards_by_id
from bookstore.catalog.models import Genre
from bookstore.core.public_ids import is_generated
from bookstore.readers.models import Reader
from recommendations.shelves import Shelves

MOST_NEIGHBOURS = 50


class FromModel(serializers.Serializer):
    model_version = serializers.IntegerField(allow_null=True)


class Share(serializers.Serializer):
    share = serializers.FloatField(help_text="Of the reader's taste; negative for a dislike.")


class GenreShare(GenreName, Share):
    pass


class AuthorShare(Name, Share):
    pass


class KeywordShare(Share):
    name = serializers.CharField()


class TasteProfile(FromModel):
    genres = GenreShare(many=True)
    authors = AuthorShare(many=True)
    keywords = KeywordShare(many=True)


class PredictionQuery(Input):
    book_id = Many(Text(), 100, allow_empty=False, help_text="A book id, ISBN or SKU; repeat it.")


class Prediction(serializers.Serializer):
    book_id = serializers.CharField()
    predicted_stars = serializers.FloatField(allow_null=True)


class PredictionList(FromModel):
    results = Prediction(many=True)


class NeighbourQuery(Input):
    limit = Whole(1, MOST_NEIGHBOURS, default=10)


class Neighbour(serializers.Serializer):
    external_id = serializers.CharField()
    similarity = serializers.FloatField()


class NeighbourList(FromModel):
    results = Neighbour(many=True)


class Taste(ReaderEndpoint):
    @operation("Get the taste profile", SEE_HISTORY, TasteProfile)
    def get(self) -> JSON:
        shelves = Shelves(self.viewer())
        taste = shelves.taste()
        genres = Genre.objects.in_bulk(taste.genres)
        authors = Authors.visible().in_bulk(taste.authors)
        return {
            "model_version": shelves.model_version,
            "genres": [
                {"slug": genres[pk].slug, "name": genres[pk].name, "share": rounded(share, 4)}
                for pk, share in taste.genres.items()
                if pk in genres
            ],
            "authors": [
                {"id": pk, "name": authors[pk].name, "share": rounded(share, 4)}
                for pk, share in taste.authors.items()
                if pk in authors
            ],
            "keywords": [
                {"name": name, "share": rounded(share, 4)} for name, share in taste.keywords.items()
            ],
        }


class Predictions(ReaderEndpoint):
    @operation("Predict the stars for some books", SEE_PREDICTIONS, PredictionList, PredictionQuery)
    def get(self) -> JSON:
        names = self.query["book_id"]
        books = books_named(names, "book_id")
        cards = cards_by_id(books)
        for index, book in enumerate(books):
            if book not in cards:
                raise ValidationError({f"book_id[{index}]": unknown_book(names[index])})
        shelves = Shelves(self.viewer())
        stars = shelves.predicted_stars(books)
        results = [
            {"book_id": cards[book].public_id, "predicted_stars": rounded(stars.get(book))}
            for book in books
        ]
        return {"model_version": shelves.model_version, "results": results}


class SimilarReaders(ReaderEndpoint):
    @operation("List the readers most like one", MANAGE_READERS, NeighbourList, NeighbourQuery)
    def get(self) -> JSON:
        """Someone who signed up on the site, and has no id of the shop's, is never named."""
        shelves = Shelves(self.viewer())
        nearest = dict(shelves.similar_readers(MOST_NEIGHBOURS))
        rows = Reader.objects.filter(pk__in=nearest, excluded=False)
        names = {
            pk: name
            for pk, name, account in rows.values_list("pk", "external_id", "user")
            if not (account and is_generated(name))
        }
        results = [
            {"external_id": names[pk], "similarity": rounded(similarity, 4)}
            for pk, similarity in nearest.items()
            if pk in names
        ]
        return {"model_version": shelves.model_version, "results": results[: self.query["limit"]]}
