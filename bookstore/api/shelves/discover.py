"""Books for a wish in words."""

from rest_framework import serializers

from bookstore.api.access.callers import ANYONE
from bookstore.api.catalogue.references import visible_books_named
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Choice, Many, Text
from bookstore.api.protocol.json import JSON
from bookstore.api.shelves.answers import Shelf
from bookstore.api.shelves.options import ShelfQuery
from bookstore.api.shelves.views import ShelfEndpoint
from recommendations.engine.wish import MOODS
from recommendations.shelves import ShelfKey, ShelfKind, Viewer
from recommendations.wishes import LONGEST_WISH, MOST_BOOKS, read_wish


class WishQuery(ShelfQuery):
    q = Text(
        LONGEST_WISH,
        default="",
        allow_blank=True,
        help_text="Such as “something like Matilda, but funnier, for a ten-year-old”.",
    )
    like = Many(Text(), MOST_BOOKS, required=False, help_text="Book ids, ISBNs or SKUs.")
    mood = Many(Choice(list(MOODS)), len(MOODS), required=False, help_text="Adds to the words.")
    strategy = None  # type: ignore[assignment]


class Understood(serializers.Serializer):
    name = serializers.CharField(help_text="A filter's name, `like`, `without` or `ignored`.")
    value = serializers.CharField()
    label = serializers.CharField(help_text="Such as “For age 10”.")  # type: ignore[assignment]
    q_without = serializers.CharField(help_text="Ask with this `q` to remove it.")


class WishShelf(Shelf):
    understood = Understood(many=True, help_text="The books and filters that were found in `q`.")


class Discover(ShelfEndpoint):
    @operation("Find books for a wish in words", ANYONE, WishShelf, WishQuery)
    def get(self) -> JSON:
        """Only books that answer the wish are given, so the shelf can be short or empty.

        For a reader's session, token or signature, their rules hold and their taste breaks ties.
        """
        query, reader = self.query, self.caller.reader
        like = visible_books_named(query.get("like", []), "like")
        asked = read_wish(query["q"], query["filters"], like=like, moods=query.get("mood", []))
        answer = self.shelf(
            Viewer.of_reader(reader) if reader else Viewer.visitor(),
            ShelfKey(ShelfKind.DISCOVER),
            query | {"filters": asked.filters, "wish": asked.wish},
        )
        return answer | {"understood": [each._asdict() for each in asked.understood]}
