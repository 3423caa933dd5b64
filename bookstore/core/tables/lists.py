"""Several values in one cell."""

import re
from collections.abc import Callable, Sequence

_ITEM = re.compile(r' *"((?:[^"]|"")+)" *(?=[;|\n]|$)|([^;|\n]+)')


def split_list(cell: str, read_item: Callable[[str, bool], list[str]]) -> list[str]:
    """Splits at semicolons, bars and line ends. An item in double quotes is taken as it stands.

    `read_item(text, alone)` reads any other item, which may hold more if it is alone in the cell.
    """
    items = _ITEM.findall(cell)
    values = []
    for quoted, plain in items:
        if quoted:
            values.append(quoted.replace('""', '"'))
        elif text := " ".join(plain.split()):
            values += read_item(text, len(items) == 1)
    return list(dict.fromkeys(filter(None, values)))


def split_words(cell: str) -> list[str]:
    """Commas separate too, in a cell that has no stronger separator."""
    return split_list(
        cell, lambda text, alone: [part.strip() for part in text.split(",")] if alone else [text]
    )


def split_phrases(cell: str) -> list[str]:
    """For values that have commas of their own."""
    return split_list(cell, lambda text, alone: [text])


def join_list(values: Sequence[str], split: Callable[[str], list[str]]) -> str:
    """A cell that `split` reads as exactly these values."""
    plain = "; ".join(values)
    if split(plain) == list(values):
        return plain
    return "; ".join('"{}"'.format(value.replace('"', '""')) for value in values)
