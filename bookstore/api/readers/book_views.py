from rest_framework.exceptions import ValidationError

from bookstore.api.access.callers import GIVE_FEEDBACK
from bookstore.api.catalogue.references import unknown_book
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Input, Text
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.catalog.lookup import find_book
from bookstore.readers.book_views import record_view


class ViewInput(Input):
    book_id = Text()


class BookViews(ReaderEndpoint):
    @operation("Report that the reader looked at a book", GIVE_FEEDBACK, body=ViewInput)
    def post(self) -> None:
        """The last eight shape that reader's shelves for a day, and nobody else's."""
        if (book_id := find_book(self.body["book_id"])) is None:
            raise ValidationError({"book_id": unknown_book(self.body["book_id"])})
        record_view(reader=self.reader_to_write(), book_id=book_id)
