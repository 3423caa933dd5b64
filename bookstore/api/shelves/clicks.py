"""What a recommendation led to."""

from datetime import timedelta

from rest_framework.exceptions import PermissionDenied, ValidationError

from bookstore.api.access.callers import ANYONE, MANAGE_READERS, Scope, describe
from bookstore.api.catalogue.references import unknown_book
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.inputs import Choice, Input, Text
from bookstore.catalog.lookup import find_book
from bookstore.readers.bulk.participants import id_problem
from bookstore.readers.emails import id_meant
from bookstore.readers.models import Reader
from bookstore.readers.recommendation_ids import Showing, read_id
from recommendations.engagement import Event, report
from recommendations.shelves import ShelfKey

ID_LASTS = timedelta(days=30)


class Click(Input):
    recommendation_id = Text(200)
    book_id = Text(required=False, help_text="Tells a click on a second book from a repeat.")
    outcome = Choice([event.value for event in Event], default=Event.CLICKED.value)
    visit = Text(
        required=False,
        help_text="Random for each showing. Tells apart the visitors who share a cached answer.",
    )
    reader = Text(
        required=False,
        help_text=f"Who opened the book, by external id. Only for {describe(MANAGE_READERS)}.",
    )

    def validate_recommendation_id(self, signed: str) -> Showing:
        if not (showing := read_id(signed, max_age=ID_LASTS)):
            raise ValidationError(f"No shelf had this id in the last {ID_LASTS.days} days.")
        return showing

    def validate_book_id(self, name: str) -> int:
        if (book := find_book(name)) is None:
            raise ValidationError(unknown_book(name))
        return book

    def validate_reader(self, external_id: str) -> str:
        if problem := id_problem(external_id, "reader's id"):
            raise ValidationError(problem)
        return id_meant(external_id)


class Clicks(Endpoint):
    # The id is the permit. Whoever is shown a shelf must be able to report on it, or every
    # shelf fetched without a key would seem to fail.
    @operation("Report what a recommendation led to", ANYONE, body=Click, light=True)
    def post(self) -> None:
        """It counts for that kind of shelf, once however often it is reported in a day.

        With a book and a reader, the shelf is credited if they buy or borrow it within 14 days.
        """
        showing = self.body["recommendation_id"]
        report(
            ShelfKey.parse(showing.shelf),
            Event(self.body["outcome"]),
            book_id=self.body.get("book_id"),
            reader=self._reader(),
            visit=self.body.get("visit", showing.serial),
        )

    def _reader(self) -> Reader | None:
        may_write = Scope.FEEDBACK in self.caller.scopes
        if "reader" not in self.body:
            if self.caller.signed_id and self.body["outcome"] == Event.CLICKED:
                # A new customer's first order should be credited too.
                return Reader.objects.get_or_create(external_id=self.caller.signed_id)[0]
            return self.caller.reader if may_write else None
        if not (may_write and self.caller.kind in MANAGE_READERS):
            raise PermissionDenied(f"Only {describe(MANAGE_READERS)} may name the reader.")
        return Reader.objects.get_or_create(external_id=self.body["reader"])[0]
