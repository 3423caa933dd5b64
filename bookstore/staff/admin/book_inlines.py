"""The rows that are edited on a book's own form."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from bookstore.catalog.models import BookGenre, Credit, Edition
from bookstore.staff.admin.book_forms import EditionForm
from bookstore.staff.admin.linked_rows import LinkFormSet, OrderedInline
from recommendations.models import SimilarOverride


class CreditInline(OrderedInline):
    model = Credit
    fields = ["author", "role", "ORDER"]
    autocomplete_fields = ["author"]
    verbose_name, verbose_name_plural = "author", "authors"


class GenreInline(OrderedInline):
    model = BookGenre
    fields = ["genre", "ORDER"]
    autocomplete_fields = ["genre"]
    verbose_name, verbose_name_plural = "genre", "genres, the main one first"


class EditionInline(admin.StackedInline):
    model = Edition
    form = EditionForm
    classes = ["editions"]
    fields = [
        ("isbn", "sku", "format", "publisher"),
        ("price", "quantity", "pages"),
        ("published_on", "received_on", "product_url"),
    ]

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 1


class SimilarForm(forms.ModelForm):
    class Meta:
        labels = {"other": "Book", "action": "Pin or block"}

    def clean_other(self) -> Any:
        # Django skips the model's constraint here, because the row has no field for its book.
        if self.cleaned_data["other"] == self.fields["book"].clean(None):
            raise forms.ValidationError("A book cannot be on its own similar shelf.")
        return self.cleaned_data["other"]


class SimilarInline(admin.TabularInline):
    model = SimilarOverride
    form = SimilarForm
    formset = LinkFormSet
    fk_name = "book"
    fields = ["other", "action"]
    autocomplete_fields = ["other"]
    extra = 0
    verbose_name, verbose_name_plural = "pin or block", "pins and blocks on its similar shelf"

    def get_queryset(self, request: HttpRequest) -> QuerySet[SimilarOverride]:
        return super().get_queryset(request).select_related("other")
