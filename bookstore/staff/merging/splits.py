"""Giving some of a book's editions a book of their own, which takes back a wrong merge."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db import transaction

from bookstore.catalog.importing.drafts import load_drafts
from bookstore.catalog.importing.records import BookRecord
from bookstore.catalog.importing.upsert import upsert_books
from bookstore.catalog.models import Book, BookIdentifier, Edition
from bookstore.catalog.people import AuthorColumn
from bookstore.catalog.refresh import refresh_books
from bookstore.core.bulk import lock_topic
from bookstore.core.errors import Refusal
from bookstore.core.public_ids import new_book_id
from bookstore.core.tables.lists import join_list
from bookstore.staff.merging.duplicates import mark_distinct

_WIDE = forms.TextInput({"class": "vTextField"})


@transaction.atomic
def split_book(
    *,
    book: Book,
    editions: Sequence[Edition],
    title: str,
    authors: Sequence[str],
    volume: float | None = None,
    identifiers: Sequence[BookIdentifier] = (),
) -> Book:
    """The new book. Later imports find it by its editions' codes, and by the ids that it takes."""
    lock_topic("catalogue")
    moving = book.editions.filter(pk__in=[edition.pk for edition in editions])
    if moving.count() < len(editions):
        raise Refusal("Someone else has just moved or deleted one of these editions.")
    if len(editions) == book.editions.count():
        raise Refusal("Leave at least one edition with this book.")
    # With an id of its own, the record joins no book that is there.
    record = BookRecord(
        book_id=new_book_id(),
        title=title,
        authors=authors,
        genres=list(book.genre_links.values_list("genre__name", flat=True)),
        language=book.language,
        series=book.series.name if book.series else "",
        volume=volume,
        hidden=book.hidden,
    )
    [outcome] = upsert_books(records=[record])
    if outcome.pk is None:
        raise Refusal(outcome.error)
    moving.update(book=outcome.pk)
    book.identifiers.filter(pk__in=[each.pk for each in identifiers]).update(book=outcome.pk)
    refresh_books([book.pk, outcome.pk])
    mark_distinct(kind="book", ids=[book.pk, outcome.pk])
    return Book.objects.get(pk=outcome.pk)


class _EditionsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, edition: Edition) -> str:
        details = [edition, edition.publisher, edition.price, edition.published_on]
        return " · ".join(str(detail) for detail in details if detail)


class SplitForm(forms.Form):
    editions = _EditionsField(None, label="Editions to move", widget=forms.CheckboxSelectMultiple)
    title = forms.CharField(label="Title of the new book", max_length=500, widget=_WIDE)
    authors = forms.CharField(
        required=False, widget=_WIDE, help_text="With a semicolon between two people."
    )
    volume = forms.FloatField(required=False, min_value=0, help_text="Its place in the series.")
    identifiers: Any = forms.ModelMultipleChoiceField(
        None,
        label="Ids to move",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Those by which your files know the new book.",
    )

    def __init__(self, book: Book, data: Any = None) -> None:
        people = join_list(load_drafts([book.pk])[book.pk]["authors"], AuthorColumn().split)
        super().__init__(data, initial={"title": book.title, "authors": people})
        fields: dict[str, Any] = self.fields
        fields["editions"].queryset = book.editions.all()
        others = book.identifiers.exclude(scheme=BookIdentifier.Scheme.PAGE)
        fields["identifiers"].queryset = others.exclude(scheme="book_id", value=book.public_id)
        if not fields["identifiers"].queryset:
            del fields["identifiers"]
        if not book.series_id:
            del fields["volume"]

    def clean_authors(self) -> list[str]:
        return AuthorColumn().split(self.cleaned_data["authors"])
