from typing import Any

from django.http import HttpRequest

from bookstore.catalog.models import Book
from bookstore.staff.dashboard.troubles import troubles
from bookstore.staff.long_edits import edits_to_watch
from bookstore.staff.permissions import VIEW_DASHBOARD
from recommendations.models import LiveModel


def home_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "catalogue_is_empty": not Book.objects.exists(),
        "edits": edits_to_watch(request),
        "troubles": troubles(LiveModel.load()) if request.user.has_perms(VIEW_DASHBOARD) else [],
    }
