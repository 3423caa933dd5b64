"""The genres in a cell."""

import re

from bookstore.catalog.importing.bisac import bisac_genres
from bookstore.core.tables.lists import split_list, split_words


def split_genres(cell: str) -> list[str]:
    """Sections in a till's capitals are put in the case of names. BISAC headings have commas."""

    def read(text: str, alone: bool) -> list[str]:
        if bisac_genres(text) is not None and not re.match(r"\w{9},", text):
            return [text]
        # "Mind, Body & Spirit" is one section.
        names = (
            split_words(text)
            if alone and not re.match("(?i)mind, body|body, mind", text)
            else [text]
        )
        return [_as_name(name) for name in names]

    return split_list(cell, read)


def _as_name(text: str) -> str:
    shouted = text.isupper() and len(text) > 4 and not re.search(r"\d|LGBT", text)
    return " ".join(word.capitalize() for word in text.split()) if shouted else text
