"""What a recommendation led to. Its id is signed, so giving one out stores nothing."""

from datetime import timedelta
from secrets import token_urlsafe
from typing import NamedTuple

from django.core.signing import BadSignature, TimestampSigner
from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import ANYONE
from bookstore.api.access.counters import first_today
from bookstore.api.catalogue.references import unknown_book
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.inputs import Choice, Input, Text
from bookstore.catalog.lookup import find_book
from recommendations.engagement import Outcome, count_outcome
from recommendations.shelves import ShelfKey

ID_LASTS = timedelta(days=30)
_SALT = "api.recommendation"


class Showing(NamedTuple):
    shelf: ShelfKey
    serial: str  # Tells it from other showings of that shelf in the same second.


def new_recommendation_id(shelf: ShelfKey) -> str:
    return TimestampSigner(salt=_SALT).sign(f"{shelf}:{token_urlsafe(9)}")


class Click(Input):
    recommendation_id = Text(200)
    book_id = Text(required=False, help_text="Tells a click on a second book from a repeat.")
    outcome = Choice([outcome.value for outcome in Outcome], default=Outcome.CLICKED.value)

    def validate_recommendation_id(self, signed: str) -> Showing:
        try:
            value = TimestampSigner(salt=_SALT).unsign(signed, max_age=ID_LASTS)
        except BadSignature:
            message = f"No shelf had this id in the last {ID_LASTS.days} days."
            raise ValidationError(message) from None
        shelf, _, serial = value.partition(":")
        return Showing(ShelfKey.parse(shelf), serial)

    def validate_book_id(self, name: str) -> int:
        if (book := find_book(name)) is None:
            raise ValidationError(unknown_book(name))
        return book


class Clicks(Endpoint):
    # The id is the permit. Whoever is shown a shelf must be able to report on it, or every
    # shelf fetched without a key would seem to fail.
    @operation("Report what a recommendation led to", ANYONE, body=Click)
    def post(self) -> None:
        """It counts for that kind of shelf on the staff dashboard, and for no reader.

        The same report again on the same day counts once.
        """
        showing, outcome = self.body["recommendation_id"], Outcome(self.body["outcome"])
        if first_today(f"{outcome}:{showing.serial}:{self.body.get('book_id')}"):
            count_outcome(showing.shelf, outcome)
