from collections.abc import Callable
from typing import Any

from django import forms

from bookstore.core.tables.lists import join_list, split_words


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
