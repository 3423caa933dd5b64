from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib.admin.widgets import AdminFileWidget
from django.core import signing
from django.core.exceptions import BadRequest
from django.core.files.base import ContentFile
from django.utils.html import format_html
from django.utils.safestring import SafeString

from bookstore.core.tables.lists import join_list, split_words
from bookstore.staff.covers import as_cover


class WordsField(forms.CharField):
    """A list, typed with commas or semicolons between its items."""

    def __init__(self, *, split: Callable[[str], list[str]] = split_words, **options: Any) -> None:
        super().__init__(**options)
        self.split = split

    def prepare_value(self, value: Any) -> Any:
        return join_list(value, self.split) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return self.split(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


class CoverInput(AdminFileWidget):
    """A browser forgets the chosen file when a form comes back with an error, so the form keeps it.

    It is signed, which shows that it is still what `encode_cover` made.
    """

    kept: "ContentFile[bytes] | None" = None

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        value = super().value_from_datadict(data, files, name)
        if value is not None or f"{name}-kept" not in data or f"{name}-forget" in data:
            return value
        if self.kept is None:
            try:
                text = signing.Signer(salt="cover").unsign(data[f"{name}-kept"])
            except signing.BadSignature:
                raise BadRequest("This form is damaged. Open it again.") from None
            self.kept = as_cover(b64decode(text))
        return self.kept

    def render(self, name: str, *args: Any, **kwargs: Any) -> SafeString:
        chooser = super().render(name, *args, **kwargs)
        if self.kept is None:
            return chooser
        text = b64encode(self.kept.open().read()).decode()
        return format_html(
            '<div><p><img class="cover-preview" src="data:image/webp;base64,{}" alt="New cover">'
            "<br>This cover will be saved with the book. "
            '<label class="inline"><input type="checkbox" name="{}-forget"> Leave it out</label>'
            '<input type="hidden" name="{}-kept" value="{}"></p>{}</div>',
            *(text, name, name, signing.Signer(salt="cover").sign(text), chooser),
        )
