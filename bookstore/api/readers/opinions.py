"""Ratings and statuses, one at a time and listed."""

from typing import Any, ClassVar

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import NotFound

from bookstore.api.access.callers import GIVE_FEEDBACK, SEE_HISTORY
from bookstore.api.catalogue.references import any_book, visible_book
from bookstore.api.catalogue.summaries import Book, summaries
from bookstore.api.protocol.cursors import PageQuery, page_of, rows_after_cursor
from bookstore.api.protocol.endpoints import operation
from bookstore.api.protocol.inputs import Choice, Input, Moment, Stars
from bookstore.api.protocol.json import JSON
from bookstore.api.readers.endpoint import ReaderEndpoint
from bookstore.catalog.cards import cards_by_id
from bookstore.readers import models
from bookstore.readers.ratings import clear_rating, rate_book
from bookstore.readers.statuses import clear_status, set_status

STATUSES = models.ReadingStatus.Status.values


class RatingInput(Input):
    stars = Stars()
    rated_at = Moment(required=False, help_text="Now, unless given.")


class Rating(serializers.Serializer):
    book_id = serializers.CharField()
    stars = Stars()
    rated_at = serializers.DateTimeField(allow_null=True)


class RatedBook(Rating):
    book = Book()


class StatusInput(Input):
    status = Choice(STATUSES)


class Status(serializers.Serializer):
    book_id = serializers.CharField()
    status = Choice(STATUSES)
    changed_at = serializers.DateTimeField(allow_null=True)


class MarkedBook(Status):
    book = Book()


class StatusQuery(PageQuery):
    status = Choice(STATUSES, required=False)


RatingPage, StatusPage = page_of(RatedBook), page_of(MarkedBook)


class OpinionEndpoint(ReaderEndpoint):
    model: ClassVar[type[models.Rating | models.ReadingStatus]]
    columns: ClassVar[tuple[str, str]]

    def rows(self, **filters: Any) -> QuerySet[Any, Any]:
        reader = self.reader_if_known()
        rows = self.model.objects.filter(reader=reader, book__hidden=False, **filters)
        return rows.values_list("book_id", "position", *self.columns, named=True)

    def shown(self, row: Any, public_id: str) -> JSON:
        return {"book_id": public_id} | {name: getattr(row, name) for name in self.columns}

    def one(self, book_id: str) -> JSON:
        book = visible_book(book_id)
        for row in self.rows(book_id=book.id):
            return self.shown(row, book.public_id)
        raise NotFound(f"The reader has no {self.model._meta.verbose_name} for this book.")

    def page(self, **filters: Any) -> JSON:
        rows, next_page = rows_after_cursor(self, self.rows(**filters), "-position", "book_id")
        books = summaries(self.request, cards_by_id(row.book_id for row in rows).values())
        results = [
            self.shown(row, book["id"]) | {"book": book}
            for row in rows
            if (book := books.get(row.book_id))
        ]
        return {"results": results, "next": next_page}


class RatingEndpoint(OpinionEndpoint):
    model, columns = models.Rating, ("stars", "rated_at")


class StatusEndpoint(OpinionEndpoint):
    model, columns = models.ReadingStatus, ("status", "changed_at")


class Ratings(RatingEndpoint):
    @operation("List ratings, the last saved first", SEE_HISTORY, RatingPage, PageQuery)
    def get(self) -> JSON:
        return self.page()


class OneRating(RatingEndpoint):
    @operation("Get a rating", SEE_HISTORY, Rating)
    def get(self, book_id: str) -> JSON:
        return self.one(book_id)

    @operation("Rate a book", GIVE_FEEDBACK, Rating, body=RatingInput)
    def put(self, book_id: str) -> JSON:
        book = visible_book(book_id)
        rating = rate_book(
            reader=self.reader_to_write(), book_id=book.id, source=self.source, **self.body
        )
        return self.shown(rating, book.public_id)

    @operation("Remove a rating, if there is one", GIVE_FEEDBACK)
    def delete(self, book_id: str) -> None:
        book = any_book(book_id)
        if reader := self.reader_if_known():
            clear_rating(reader=reader, book_id=book)


class Statuses(StatusEndpoint):
    @operation("List statuses, the last saved first", SEE_HISTORY, StatusPage, StatusQuery)
    def get(self) -> JSON:
        return self.page(status=self.query["status"]) if "status" in self.query else self.page()


class OneStatus(StatusEndpoint):
    @operation("Get a status", SEE_HISTORY, Status)
    def get(self, book_id: str) -> JSON:
        return self.one(book_id)

    @operation("Give a book a reading status", GIVE_FEEDBACK, Status, body=StatusInput)
    def put(self, book_id: str) -> JSON:
        book = visible_book(book_id)
        status = set_status(
            reader=self.reader_to_write(), book_id=book.id, source=self.source, **self.body
        )
        return self.shown(status, book.public_id)

    @operation("Remove a status, if there is one", GIVE_FEEDBACK)
    def delete(self, book_id: str) -> None:
        book = any_book(book_id)
        if reader := self.reader_if_known():
            clear_status(reader=reader, book_id=book)
