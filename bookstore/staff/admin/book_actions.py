"""What can be done to the books that are ticked in the list."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from bookstore.catalog.audiences import Audience
from bookstore.catalog.models import Book, BookGenre, Genre
from bookstore.core.text import counted
from bookstore.staff import bulk_edits
from bookstore.staff.screens import render_screen


@admin.action(description="Hide selected books", permissions=["change"])
def hide(_: Any, request: HttpRequest, books: QuerySet[Book]) -> None:
    ids = _ids(books)
    bulk_edits.set_hidden(book_ids=ids, hidden=True)
    messages.success(request, f"{counted(len(ids), 'book')} hidden from readers.")


@admin.action(description="Show selected books", permissions=["change"])
def show(_: Any, request: HttpRequest, books: QuerySet[Book]) -> None:
    ids = _ids(books)
    bulk_edits.set_hidden(book_ids=ids, hidden=False)
    messages.success(request, f"{counted(len(ids), 'book')} shown to readers.")


class GenreChoiceForm(forms.Form):
    genre = forms.ModelChoiceField(
        Genre.objects.all(),
        label="Main genre",
        widget=AutocompleteSelect(BookGenre.genre.field, admin.site),
    )
    keep_others = forms.BooleanField(label="Keep their other genres", initial=True, required=False)


@admin.action(description="Set the genre of selected books", permissions=["change"])
def set_genre(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse | None:
    ids = _ids(books)
    form = GenreChoiceForm(request.POST if "apply" in request.POST else None)
    if form.is_valid():
        bulk_edits.set_main_genre(book_ids=ids, **form.cleaned_data)
        messages.success(
            request, f"{counted(len(ids), 'book')} put in {form.cleaned_data['genre']}."
        )
        return None
    return _ask(request, form, "genre", len(ids))


class AudienceChoiceForm(forms.Form):
    audience = forms.ChoiceField(
        choices=[("", "Leave as it is"), *Audience.choices],
        required=False,
        help_text="A reader under 13 is offered only books for ages 0 to 12.",
    )
    erotica = forms.NullBooleanField(
        widget=forms.Select(choices=[("", "Leave as it is"), (True, "Yes"), (False, "No")]),
        help_text="Erotica is never offered to anyone under 18.",
    )

    def clean(self) -> None:
        if not self.cleaned_data.get("audience") and self.cleaned_data.get("erotica") is None:
            self.add_error("audience", "Choose an audience, or say whether they are erotica.")


@admin.action(description="Set the audience of selected books", permissions=["change"])
def set_audience(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse | None:
    ids = _ids(books)
    form = AudienceChoiceForm(request.POST if "apply" in request.POST else None)
    if form.is_valid():
        bulk_edits.set_audience(book_ids=ids, **form.cleaned_data)
        messages.success(
            request, f"Saved for {counted(len(ids), 'book')}. No file or inference replaces it."
        )
        return None
    return _ask(request, form, "audience", len(ids))


def _ask(request: HttpRequest, form: forms.Form, subject: str, books: int) -> HttpResponse:
    return render_screen(
        request,
        "staff/set_for_books.html",
        title=f"Set the {subject} of {counted(books, 'book')}",
        subject=subject,
        form=form,
        ticked=request.POST.getlist(ACTION_CHECKBOX_NAME),
        select_across=request.POST.get("select_across", "0"),
    )


def _ids(books: QuerySet[Book]) -> list[int]:
    return list(books.order_by().values_list("pk", flat=True))
