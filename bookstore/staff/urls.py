"""The admin's own screens. The site admits staff only, and each view checks its permissions."""

from django.contrib.admin import AdminSite
from django.urls import URLPattern, path

from bookstore.staff.views import as_reader, dashboard, merging

_SCREENS = [
    ("dashboard/", dashboard.dashboard, "dashboard"),
    ("view-as-reader/", as_reader.view_as_reader, "view_as_reader"),
    ("merge/<slug:kind>/", merging.merge, "merge"),
    ("duplicates/<slug:kind>/", merging.likely_duplicates, "duplicates"),
]


def screens(site: AdminSite) -> list[URLPattern]:
    return [path(route, site.admin_view(view), name=name) for route, view, name in _SCREENS]
