from typing import Any

from django.contrib.admin.views.autocomplete import AutocompleteJsonView

from bookstore.catalog.models import Book
from bookstore.readers.models import Reader


class Autocomplete(AutocompleteJsonView):
    """Says enough of each suggestion to tell it from its namesakes."""

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        details: list[object] = []
        if isinstance(obj, Book):
            details = [obj.byline, obj.year, obj.hidden and "hidden"]
        elif isinstance(obj, Reader):
            details = [obj.user]
        text = " · ".join(str(part) for part in [obj, *details] if part)
        return {"id": str(getattr(obj, to_field_name)), "text": text}
