"""Authors, series and genres. Their names are part of their books' bylines and search text."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse

from bookstore.catalog.models import Author, Book, BookGenre, Credit, Genre, Series
from bookstore.catalog.refresh import refresh_books
from bookstore.core.text import counted, name_key, slug_for
from bookstore.staff import bulk_edits
from bookstore.staff.admin.deleting import CountedDeletion
from bookstore.staff.admin.lists import FastList, list_link
from bookstore.staff.admin.merge_action import MergeAction
from bookstore.staff.long_edits import is_long, start_edit
from bookstore.staff.relations import count_of

MOST_WORDS_SEARCHED = 10


class NamedAdmin(CountedDeletion, FastList):
    list_display = ["name", "its_books"]
    ordering = ["key"]
    search_fields = ["key"]
    link_to_books: Any  # The foreign key, as its model's attribute.
    books_filter: tuple[str, str]  # The parameter of the list of books, and the field it takes.

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return (
            super()
            .get_queryset(request)
            .annotate(book_count=count_of(type(self).link_to_books.field))
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        words = map(name_key, search_term.split()[:MOST_WORDS_SEARCHED])
        # The key of a series lacks its article.
        return queryset.filter(*(Q(key__contains=w) | Q(slug__contains=w) for w in words)), False

    @admin.display(description="Books")
    def its_books(self, named: Any) -> str:
        parameter, field = self.books_filter
        return list_link(Book, f"{named.book_count:,}", **{parameter: getattr(named, field)})

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        self._refresh(request, list(obj.books.values_list("pk", flat=True)))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        book_ids = list(queryset.filter(books__isnull=False).values_list("books", flat=True))
        queryset.delete()
        self._refresh(request, book_ids)

    def _refresh(self, request: HttpRequest, book_ids: list[int]) -> None:
        if not is_long(len(book_ids)):
            refresh_books(book_ids)
            return
        them = counted(len(book_ids), "book")
        start_edit(
            request,
            bulk_edits.refresh,
            {"book_ids": book_ids},
            books=len(book_ids),
            title=f"Updating {them}",
            outcome=f"{them} updated.",
            back=reverse(f"admin:catalog_{self.opts.model_name}_changelist"),
        )
        messages.info(request, f"{them} will follow shortly. The home page shows how far it is.")


@admin.register(Author)
class AuthorAdmin(MergeAction, NamedAdmin):
    link_to_books = Credit.author
    books_filter = ("authors", "pk")
    actions = ["merge"]
    deletion_advice = "Take the author off their books first, or merge them into another."


@admin.register(Series)
class SeriesAdmin(MergeAction, NamedAdmin):
    list_display = ["name", "its_books", "any_order"]
    link_to_books = Book.series
    books_filter = ("series", "pk")
    actions = ["merge"]


class GenreForm(forms.ModelForm):
    def clean_name(self) -> str:
        name, genre = self.cleaned_data["name"], self.instance
        key, slug = name_key(name), genre.slug or slug_for(name)
        same = Q(key=key) | Q(slug=slug) | Q(aliases__key=key) | Q(aliases__slug=slug)
        if other := Genre.objects.exclude(pk=genre.pk).filter(same).first():
            raise forms.ValidationError(f"This name already leads to the genre “{other}”.")
        return name


@admin.register(Genre)
class GenreAdmin(MergeAction, NamedAdmin):
    link_to_books = BookGenre.genre
    books_filter = ("genre", "slug")
    actions = ["merge"]
    form = GenreForm
