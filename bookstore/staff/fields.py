from typing import Any

from django import forms

from bookstore.core.tables.lists import split_words


class WordsField(forms.CharField):
    """A list, typed with commas or semicolons between its items."""

    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return split_words(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)
