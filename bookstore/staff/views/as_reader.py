"""A reader's shelves as they would see them now, and the evidence behind each pick."""

from typing import Any, NamedTuple

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.http import HttpRequest, HttpResponse

from bookstore.readers.models import Rating, Reader
from bookstore.staff import permissions
from bookstore.staff.dashboard.charts import Bar, bars
from bookstore.staff.screens import render_screen
from recommendations.shelves import Shelf, ShelfItem, Shelves, Viewer

LATEST_RATINGS = 12
EVIDENCE = {
    "series": "Series",
    "author": "Author",
    "readers": "Other readers",
    "content": "Subject",
    "genre": "Genre",
    "trending": "Trending",
    "popular": "Popularity",
    "dislikes": "Dislikes",
}


class ReaderChoiceForm(forms.Form):
    reader = forms.ModelChoiceField(
        Reader.objects.all(),
        help_text="Type an id, a username or an e-mail address.",
        widget=AutocompleteSelect(Rating.reader.field, admin.site),
    )

    def chosen(self) -> Reader | None:
        if self.errors:  # The widget cannot show a value that is no primary key.
            self.data = {}
        return self.cleaned_data["reader"] if self.is_valid() else None


class ExplainedPick(NamedTuple):
    item: ShelfItem
    evidence: list[Bar]
    inputs: dict[str, float]


def view_as_reader(request: HttpRequest) -> HttpResponse:
    permissions.require(request, permissions.VIEW_AS_READER)
    form = ReaderChoiceForm(request.GET or None)
    seen = _seen_by(reader) if (reader := form.chosen()) else {}
    return render_screen(request, "staff/as_reader.html", title="View as reader", form=form, **seen)


def _seen_by(reader: Reader) -> dict[str, Any]:
    shelves = Shelves(Viewer.previewed(reader))
    ratings = reader.ratings.select_related("book").order_by("-position")
    return {
        "reader": reader,
        "ratings": ratings[:LATEST_RATINGS],
        "rating_count": ratings.count(),
        "has_model": shelves.model_version is not None,
        "shelves": [(shelf.title, _explained(shelves, shelf)) for shelf in shelves.home()],
    }


def _explained(shelves: Shelves, shelf: Shelf) -> list[ExplainedPick]:
    all_signals = shelves.signals([item.book.id for item in shelf.items])
    return [
        ExplainedPick(
            item,
            _evidence(signals),
            {name: value for name, value in signals.items() if not name.startswith("adds_")},
        )
        for item, signals in zip(shelf.items, all_signals, strict=True)
    ]


def _evidence(signals: dict[str, float]) -> list[Bar]:
    """What each kind of evidence adds to the score or takes from it, the weightiest first."""
    added = [(label, signals.get(f"adds_{kind}", 0)) for kind, label in EVIDENCE.items()]
    return bars(sorted((row for row in added if abs(row[1]) >= 0.005), key=lambda r: -abs(r[1])))
