"""The rows that are edited on a book's own form."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from bookstore.catalog.models import BookGenre, Credit, Edition
from bookstore.staff.admin.book_forms import EditionForm
from recommendations.models import SimilarOverride


class LinkFormSet(forms.BaseInlineFormSet):
    model: Any

    def save(self, commit: bool = True) -> list[Any]:
        # Rows that swap their values would collide if updated in turn, so they are made anew.
        changed = [form.instance.pk for form in self.initial_forms if form.has_changed()]
        self.model.objects.filter(pk__in=changed).delete()
        return super().save(commit)


class OrderedFormSet(LinkFormSet):
    """Numbers its rows from the Order boxes. A row whose box is empty goes last."""

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        place = index + 1 if index is not None and index < self.initial_form_count() else None
        form.fields["ORDER"] = forms.IntegerField(label="Order", initial=place, required=False)

    def save(self, commit: bool = True) -> list[Any]:
        saved = super().save(commit)
        self.can_order = True
        for position, form in enumerate(self.ordered_forms):
            self.model.objects.filter(pk=form.instance.pk).update(position=position)
        return saved


class OrderedRowForm(forms.ModelForm):
    ORDER = forms.IntegerField(label="Order", required=False)


class OrderedInline(admin.TabularInline):
    form = OrderedRowForm
    formset = OrderedFormSet
    extra = 1


class CreditInline(OrderedInline):
    model = Credit
    fields = ["author", "ORDER"]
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
        ("published_on", "received_on"),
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
