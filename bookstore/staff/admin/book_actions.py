"""What can be done to the books that are ticked in the list."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from bookstore.catalog.audiences import Audience
from bookstore.catalog.models import Book, BookGenre, Genre
from bookstore.core.text import counted
from bookstore.staff import bulk_edits
from bookstore.staff.long_edits import Edit, start_edit
from bookstore.staff.screens import render_screen


@admin.action(description="Hide selected books", permissions=["change"])
def hide(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse:
    return _edit(request, books, bulk_edits.set_hidden, "hidden from readers", hidden=True)


@admin.action(description="Show selected books", permissions=["change"])
def show(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse:
    return _edit(request, books, bulk_edits.set_hidden, "shown to readers", hidden=False)


class GenreChoiceForm(forms.Form):
    genre = forms.ModelChoiceField(
        Genre.objects.all(),
        label="Main genre",
        widget=AutocompleteSelect(BookGenre.genre.field, admin.site),
    )
    keep_others = forms.BooleanField(label="Keep their other genres", initial=True, required=False)


@admin.action(description="Set the genre of selected books", permissions=["change"])
def set_genre(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse:
    form = GenreChoiceForm(request.POST if "apply" in request.POST else None)
    if not form.is_valid():
        return _ask(request, form, "genre", books.count())
    genre = form.cleaned_data.pop("genre")
    choices = {"genre_id": genre.pk, **form.cleaned_data}
    return _edit(request, books, bulk_edits.set_main_genre, f"put in {genre}", **choices)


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
def set_audience(_: Any, request: HttpRequest, books: QuerySet[Book]) -> HttpResponse:
    form = AudienceChoiceForm(request.POST if "apply" in request.POST else None)
    if not form.is_valid():
        return _ask(request, form, "audience", books.count())
    outcome = "saved. No file or inference replaces your choice"
    return _edit(request, books, bulk_edits.set_audience, outcome, **form.cleaned_data)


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


def _edit(
    request: HttpRequest, books: QuerySet[Book], edit: Edit, outcome: str, **choices: Any
) -> HttpResponse:
    ids = list(books.order_by("pk").values_list("pk", flat=True))
    them = counted(len(ids), "book")
    return start_edit(
        request,
        edit,
        {"book_ids": ids, **choices},
        books=len(ids),
        title=f"Changing {them}",
        outcome=f"{them} {outcome}.",
    )
