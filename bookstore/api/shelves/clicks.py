from datetime import timedelta

from django.core.signing import BadSignature
from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import GIVE_FEEDBACK
from bookstore.api.protocol.endpoints import Endpoint, operation
from bookstore.api.protocol.inputs import Choice, Input, Text
from bookstore.api.shelves.answers import id_signer
from recommendations.engagement import Outcome, count_outcome
from recommendations.shelves import ShelfKey

ID_LASTS = timedelta(days=30)


class Click(Input):
    recommendation_id = Text(200)
    outcome = Choice([outcome.value for outcome in Outcome], default=Outcome.CLICKED.value)

    def validate_recommendation_id(self, signed: str) -> ShelfKey:
        try:
            return ShelfKey.parse(id_signer().unsign(signed, max_age=ID_LASTS))
        except BadSignature:
            raise ValidationError(
                f"No shelf had this id in the last {ID_LASTS.days} days."
            ) from None


class Clicks(Endpoint):
    @operation("Report what a recommendation led to", GIVE_FEEDBACK, body=Click)
    def post(self) -> None:
        """It is counted for that kind of shelf on the staff dashboard, and for no reader."""
        count_outcome(self.body["recommendation_id"], Outcome(self.body["outcome"]))
