"""The admin's own screens. The site admits staff only, and each view checks its permissions."""

from django.contrib.admin import AdminSite
from django.urls import URLPattern, path

from bookstore.staff.views import merging

_SCREENS = [
    ("merge/<slug:kind>/", merging.merge, "merge"),
    ("duplicates/<slug:kind>/", merging.likely_duplicates, "duplicates"),
]


def screens(site: AdminSite) -> list[URLPattern]:
    return [path(route, site.admin_view(view), name=name) for route, view, name in _SCREENS]
