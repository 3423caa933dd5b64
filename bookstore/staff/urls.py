"""The admin's own screens. The site admits staff only, and each view checks its permissions."""

from collections.abc import Callable

from django.contrib.admin import AdminSite
from django.http import HttpResponseBase
from django.urls import URLPattern, path

from bookstore.staff.views import (
    as_reader,
    dashboard,
    downloads,
    experiments,
    importing,
    letter,
    long_edits,
    merging,
)

_SCREENS: list[tuple[str, Callable[..., HttpResponseBase], str]] = [
    ("dashboard/", dashboard.dashboard, "dashboard"),
    ("experiments/", experiments.experiments, "experiments"),
    ("export/earnings.csv", downloads.export_earnings, "export_earnings"),
    ("view-as-reader/", as_reader.view_as_reader, "view_as_reader"),
    ("letter/", letter.letter, "letter"),
    ("letter/<int:pk>/", letter.letter_html, "letter_html"),
    ("import/<slug:kind>/", importing.choose_file, "import"),
    ("uploads/<int:pk>/", importing.outcome, "upload"),
    ("uploads/<int:pk>/columns/", importing.columns, "upload_columns"),
    ("uploads/<int:pk>/refused.csv", downloads.refused_rows, "refused_rows"),
    ("export/books.csv", downloads.export_books, "export_books"),
    ("merge/<slug:kind>/", merging.merge, "merge"),
    ("edits/<int:pk>/", long_edits.progress, "edit"),
    ("split/<int:pk>/", merging.split, "split"),
    ("duplicates/<slug:kind>/", merging.likely_duplicates, "duplicates"),
]


def screens(site: AdminSite) -> list[URLPattern]:
    return [path(route, site.admin_view(view), name=name) for route, view, name in _SCREENS]
