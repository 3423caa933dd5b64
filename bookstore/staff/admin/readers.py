from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from bookstore.core.bulk import lock_topic
from bookstore.core.models import Revision
from bookstore.core.text import counted
from bookstore.readers.accounts import delete_reader
from bookstore.readers.history import has_opted_out
from bookstore.readers.models import Rating, Reader, ReadingStatus, Sale
from bookstore.readers.totals import set_excluded
from bookstore.readers.unlinking import opt_out
from bookstore.staff.admin.deleting import MOST_AT_ONCE, CountedDeletion
from bookstore.staff.admin.lists import FastList, list_link
from bookstore.staff.admin.people import may_delete
from bookstore.staff.finding import find_reader_ids
from bookstore.staff.relations import count_of


class ReaderForm(forms.ModelForm):
    opted_out = forms.BooleanField(
        label="Keep no history",
        required=False,
        help_text="Unlinks their sales and loans, now and in every later import. "
        "It cannot be undone.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # It stays ticked, so it is saved again under a new id, as after a lost card.
        self.initial["opted_out"] = self.fields["opted_out"].disabled = has_opted_out(self.instance)


@admin.register(Reader)
class ReaderAdmin(CountedDeletion, FastList):
    form = ReaderForm
    list_display = ["external_id", "user", "rated", "is_counted", "created_at"]
    list_filter = ["excluded"]
    actions = ["exclude_readers", "include_readers"]
    list_select_related = ["user"]
    search_fields = ["external_id", "user__username", "user__email"]
    search_help_text = "By id, username or e-mail address."
    autocomplete_fields = ["user", "favourite_genres", "muted_genres", "muted_authors"]
    readonly_fields = ["history", "is_counted"]
    fieldsets = [
        (None, {"fields": ["external_id", "user", "history", "opted_out", "is_counted"]}),
        ("Profile", {"fields": ["birth_year", "region"]}),
        ("Taste", {"fields": ["favourite_genres", "muted_genres", "muted_authors"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Reader]:
        return super().get_queryset(request).annotate(rating_count=count_of(Rating.reader.field))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Reader], search_term: str
    ) -> tuple[QuerySet[Reader], bool]:
        if search_term and (ids := find_reader_ids(search_term)):
            return queryset.filter(pk__in=ids), False
        return super().get_search_results(request, queryset, search_term)

    @admin.display(description="Ratings")
    def rated(self, reader: Any) -> str:
        return f"{reader.rating_count:,}"

    @admin.display(boolean=True, description="Counts in averages and models")
    def is_counted(self, reader: Reader) -> bool:
        return not reader.excluded

    @admin.action(description="Leave out of averages and models", permissions=["change"])
    def exclude_readers(self, request: HttpRequest, readers: QuerySet[Reader]) -> None:
        self._set_excluded(request, readers, excluded=True)

    @admin.action(description="Count in averages and models again", permissions=["change"])
    def include_readers(self, request: HttpRequest, readers: QuerySet[Reader]) -> None:
        self._set_excluded(request, readers, excluded=False)

    def _set_excluded(
        self, request: HttpRequest, readers: QuerySet[Reader], excluded: bool
    ) -> None:
        chosen = list(readers[: MOST_AT_ONCE + 1])
        if len(chosen) > MOST_AT_ONCE:
            messages.error(request, f"Choose {MOST_AT_ONCE} readers at a time at most.")
            return
        outcome = "left out" if excluded else "counted again"
        for reader in chosen:
            set_excluded(reader=reader, excluded=excluded)
            self.log_change(request, reader, f"Ratings {outcome}.")
        messages.success(request, f"{counted(len(chosen), 'reader')} {outcome}.")

    @admin.display(boolean=True, description="Keep no history")
    def opted_out(self, reader: Reader) -> bool:
        """For staff who may only look. The others get the form's box of the same name."""
        return has_opted_out(reader)

    def history(self, reader: Reader) -> str:
        if reader.pk is None:
            return "None yet."
        links = (
            [list_link(model, str(model._meta.verbose_name_plural).capitalize(), reader=reader.pk)]
            for model in (Rating, ReadingStatus, Sale)
        )
        return format_html_join(" · ", "{}", links)

    def save_model(self, request: HttpRequest, obj: Reader, form: Any, change: bool) -> None:
        lock_topic("sales")  # Opting out needs it, and it comes before the reader's row.
        # The reader's place in their order moves on while the form is open.
        obj.save(update_fields=["external_id", "user", "birth_year", "region"] if change else None)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.cleaned_data["opted_out"] or has_opted_out(form.instance):
            opt_out(reader=form.instance)
        Revision.bump(Revision.Topic.ACTIVITY)

    def has_delete_permission(self, request: HttpRequest, obj: Reader | None = None) -> bool:
        if obj and obj.user:
            return may_delete(request, obj.user)
        return super().has_delete_permission(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Reader]) -> None:
        for reader in queryset:
            delete_reader(reader=reader)
