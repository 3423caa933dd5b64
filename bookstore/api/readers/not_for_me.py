"""Books that a reader rated, bought or borrowed for someone else."""

from rest_framework import serializers

from bookstore.api.access.callers import GIVE_FEEDBACK, SEE_HISTORY
from bookstore.api.catalogue.references import any_book, visible_book
from bookstore.api.catalogue.summaries import Book, summaries
from bookstore.api.protocol.cursors import PageQuery, page_of, rows_after_cursor
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.catalog.cards import cards_by_id
from bookstore.readers.models import Reader
from bookstore.readers.preferences import set_not_for_me


class NotForMe(serializers.Serializer):
    book_id = serializers.CharField()


class BookNotForMe(NotForMe):
    book = Book()


class Marks(ReaderEndpoint):
    @operation("List the books marked “not for me”", SEE_HISTORY, page_of(BookNotForMe), PageQuery)
    def get(self) -> JSON:
        marks = Reader.not_for_me.through.objects.filter(
            reader=self.reader_if_known(), book__hidden=False
        )
        rows, next_page = rows_after_cursor(
            self, marks.values_list("id", "book_id", named=True), "-id"
        )
        books = summaries(self.request, cards_by_id(row.book_id for row in rows).values())
        results = [{"book_id": book["id"], "book": book} for book in books.values()]
        return {"results": results, "next": next_page}


class OneMark(ReaderEndpoint):
    @operation("Mark a book “not for me”", GIVE_FEEDBACK, NotForMe)
    def put(self, book_id: str) -> JSON:
        """For a gift. The reader's rating and sales of it stay, but shape no shelf or model."""
        book = visible_book(book_id)
        set_not_for_me(reader=self.reader_to_write(), book_id=book.id, marked=True)
        return {"book_id": book.public_id}

    @operation("Let a book count towards the reader's taste again", GIVE_FEEDBACK)
    def delete(self, book_id: str) -> None:
        book = any_book(book_id)
        if reader := self.reader_if_known():
            set_not_for_me(reader=reader, book_id=book, marked=False)
