"""What can be done to the books that are ticked in the list."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from bookstore.catalog.models import Book, BookGenre, Genre
from bookstore.core.text import counted
from bookstore.staff.bulk_edits import set_hidden, set_main_genre
from bookstore.staff.screens import render_screen


@admin.action(description="Hide selected books", permissions=["change"])
def hide(_: Any, request: HttpRequest, books: QuerySet[Book]) -> None:
    ids = _ids(books)
    set_hidden(book_ids=ids, hidden=True)
    messages.success(request, f"{counted(len(ids), 'book')} hidden from readers.")


@admin.action(description="Show selected books", permissions=["change"])
def show(_: Any, request: HttpRequest, books: QuerySet[Book]) -> None:
    ids = _ids(books)
    set_hidden(book_ids=ids, hidden=False)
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
        set_main_genre(book_ids=ids, **form.cleaned_data)
        messages.success(
            request, f"{counted(len(ids), 'book')} put in {form.cleaned_data['genre']}."
        )
        return None
    return render_screen(
        request,
        "staff/set_genre.html",
        title=f"Set the genre of {counted(len(ids), 'book')}",
        form=form,
        ticked=request.POST.getlist(ACTION_CHECKBOX_NAME),
        select_across=request.POST.get("select_across", "0"),
    )


def _ids(books: QuerySet[Book]) -> list[int]:
    return list(books.order_by().values_list("pk", flat=True))
