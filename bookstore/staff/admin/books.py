from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ORDER_VAR
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.utils.html import format_html

from bookstore.catalog.audiences import AudienceSource
from bookstore.catalog.models import Book
from bookstore.catalog.refresh import refresh_books
from bookstore.core.models import Revision
from bookstore.staff.admin import book_actions, book_inlines
from bookstore.staff.admin.book_filters import (
    AudienceFilter,
    AudienceSourceFilter,
    GenreFilter,
    MissingFilter,
)
from bookstore.staff.admin.book_forms import BookForm
from bookstore.staff.admin.deleting import CountedDeletion
from bookstore.staff.admin.lists import FastList
from bookstore.staff.admin.merge_action import MergeAction
from bookstore.staff.covers import discard_cover
from bookstore.staff.finding import find_book_ids

MOST_FOUND = 2000


@admin.register(Book)
class BookAdmin(CountedDeletion, MergeAction, FastList):
    list_display = [
        "title",
        "by",
        "year",
        "genre",
        "for_whom",
        "stars",
        "sold",
        "in_stock",
        "shown",
    ]
    list_filter = [
        "hidden",
        "in_stock",
        MissingFilter,
        AudienceFilter,
        AudienceSourceFilter,
        GenreFilter,
    ]
    list_select_related = ["main_genre"]
    sortable_by = ["title", "year", "stars", "sold"]
    search_fields = ["search_text"]  # Only shows the box: see `get_search_results`.
    search_help_text = (
        f"By title, author, series, ISBN, SKU or book id. The best {MOST_FOUND:,} are listed."
    )
    actions = [
        book_actions.hide,
        book_actions.show,
        book_actions.set_genre,
        book_actions.set_audience,
        "merge",
    ]
    deletion_advice = "Hide the book instead, or merge it into the one that it duplicates."

    form = BookForm
    autocomplete_fields = ["series"]
    readonly_fields = ["present_cover"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "title",
                    "other_titles",
                    "description",
                    ("year", "language"),
                    "audience",
                    "erotica",
                    "keywords",
                    "hidden",
                ]
            },
        ),
        ("Series", {"fields": ["series", ("volume", "last_volume")]}),
        ("Cover", {"fields": ["present_cover", "cover", "cover_url"]}),
        ("In files and the API", {"fields": ["public_id"]}),
    ]
    inlines = [
        book_inlines.CreditInline,
        book_inlines.GenreInline,
        book_inlines.EditionInline,
        book_inlines.SimilarInline,
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Book], search_term: str
    ) -> tuple[QuerySet[Book], bool]:
        if not search_term.strip():
            return queryset, False
        ids = find_book_ids(search_term, limit=MOST_FOUND)
        found = queryset.filter(pk__in=ids)
        if ORDER_VAR in request.GET:
            return found, False
        # Only the first page is worth the cost of spelling its order out.
        best = [When(pk=pk, then=place) for place, pk in enumerate(ids[: self.list_per_page])]
        return found.order_by(Case(*best, default=len(best)), "-pk"), False

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup == "authors" or super().lookup_allowed(lookup, value, request)

    def view_on_site(self, book: Book) -> Any:
        return None if book.hidden else book.get_absolute_url()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if former_cover := form.initial.get("cover"):
            discard_cover(former_cover.name)
        refresh_books([form.instance.pk])
        Revision.bump(Revision.Topic.DISPLAY)  # For its pins and blocks.

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Book]) -> None:
        covers = dict(queryset.values_list("pk", "cover"))
        queryset.delete()
        for cover in covers.values():
            discard_cover(cover)
        refresh_books(covers)
        Revision.bump(Revision.Topic.DISPLAY)  # For the staff picks that went with them.

    def by(self, book: Book) -> str:
        return book.byline

    def genre(self, book: Book) -> str:
        return book.main_genre.name if book.main_genre else ""

    @admin.display(description="Audience")
    def for_whom(self, book: Book) -> str:
        text, source = (
            ("erotica", book.erotica_source)
            if book.erotica
            else (book.audience, book.audience_source)
        )
        if source != AudienceSource.INFERRED:
            return text
        return f"{text} (inferred)" if text else "perhaps children"

    @admin.display(ordering="-rating_count", description="Ratings")
    def stars(self, book: Book) -> str:
        return f"{book.average_stars:.1f} from {book.rating_count:,}" if book.rating_count else ""

    @admin.display(ordering="-copies_sold", description="Sold or lent")
    def sold(self, book: Book) -> str:
        return f"{book.copies_sold:,}" if book.copies_sold else ""

    @admin.display(boolean=True)
    def shown(self, book: Book) -> bool:
        return not book.hidden

    @admin.display(description="Shown now")
    def present_cover(self, book: Book) -> str:
        # After an error, `book` has the form's cover, which is not in storage yet.
        stored = Book.objects.filter(pk=book.pk).only("cover", "cover_url").first()
        if address := stored and (stored.cover.url if stored.cover else stored.cover_url):
            return format_html('<img class="cover-preview" src="{}" alt="Its cover">', address)
        return "A cover made from the title and author."
