"""Ratings, reading statuses and sales: the tables that run to millions of rows."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from bookstore.readers.bulk.sales import delete_sales
from bookstore.readers.models import Rating, ReadingStatus, Sale, Source
from bookstore.readers.ratings import clear_rating, rate_book
from bookstore.readers.statuses import clear_status, set_status
from bookstore.staff.admin.deleting import CountedDeletion
from bookstore.staff.admin.lists import FastList
from bookstore.staff.finding import find_book_ids, find_reader_ids

BOOKS_SEARCHED = 5


class ActivityAdmin(CountedDeletion, FastList):
    list_select_related = ["book", "reader"]
    autocomplete_fields = ["reader", "book"]
    search_fields = ["reader__external_id"]  # Only shows the box: see `get_search_results`.
    search_help_text = "A reader's exact id, username or e-mail address, or else a book."

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not search_term.strip():
            return queryset, False
        if reader_ids := find_reader_ids(search_term):
            return queryset.filter(reader__in=reader_ids), False
        return queryset.filter(book__in=find_book_ids(search_term, limit=BOOKS_SEARCHED)), False


class OpinionAdmin(ActivityAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["reader", "book"] if obj else []


@admin.register(Rating)
class RatingAdmin(OpinionAdmin):
    list_display = ["book", "stars", "reader", "rated_at", "source"]
    fields = ["reader", "book", "stars"]

    def save_model(self, request: HttpRequest, obj: Rating, form: Any, change: bool) -> None:
        if form.has_changed():  # Saving dates it now, which would make an old rating a trend.
            obj.pk = rate_book(
                reader=obj.reader, book_id=obj.book_id, stars=obj.stars, source=Source.ADMIN
            ).pk

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Rating]) -> None:
        for rating in queryset:
            clear_rating(reader=rating.reader, book_id=rating.book_id)


@admin.register(ReadingStatus)
class ReadingStatusAdmin(OpinionAdmin):
    list_display = ["book", "status", "reader", "changed_at", "source"]
    fields = ["reader", "book", "status"]

    def save_model(self, request: HttpRequest, obj: ReadingStatus, form: Any, change: bool) -> None:
        if form.has_changed():
            obj.pk = set_status(
                reader=obj.reader, book_id=obj.book_id, status=obj.status, source=Source.ADMIN
            ).pk

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[ReadingStatus]) -> None:
        for status in queryset:
            clear_status(reader=status.reader, book_id=status.book_id)


@admin.register(Sale)
class SaleAdmin(ActivityAdmin):
    """The till is the record of sales, so they come from files and the API, and are not edited."""

    list_display = ["book", "kind", "quantity", "price", "reader", "receipt", "occurred_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Sale]) -> None:
        delete_sales(sale_ids=list(queryset.values_list("pk", flat=True)))
