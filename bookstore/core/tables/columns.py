"""Which column holds what."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bookstore.core.errors import Refusal
from bookstore.core.text import fold

_REMARK = re.compile(r"[(（][^()（）]*[)）]|\[[^\[\]]*\]")  # "Price (GBP)", "Author(s)"
_METAFIELD = re.compile(r"(?:product|variant)\.metafields\.[\w-]+\.([\w-]+)")
_AFTER_EVERY_ALIAS = 1000


class Field(NamedTuple):
    """Something that an importer can take from a column."""

    name: str
    aliases: Sequence[str] = ()  # Other headings, likeliest first. A last "*" is any ending.
    label: str = ""
    repeats: bool = False  # Whether it takes every column that fits: "Author 1", "Author 2".
    last_resorts: Sequence[str] = ()  # Those of its aliases that count only if no other is there.


def field(name: str, label: str, aliases: str = "", *, repeats: bool = False) -> Field:
    """With the aliases in one text, between commas."""
    return Field(name, [*filter(None, aliases.split(", ")), label], label, repeats)


def heading_key(heading: str) -> str:
    return fold(heading[:200].replace("#", " number ")).replace(" ", "")


class Vocabulary:
    """The headings that an importer's fields go by."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.fields = {field.name: field for field in fields}
        self._known = {
            heading_key(alias): (rank, field)
            for field in fields
            # Backwards, so that a heading which is listed twice keeps its better rank.
            for rank, alias in reversed(list(enumerate([field.name, *field.aliases])))
        }
        self._starts = [
            (heading_key(alias), self._known[heading_key(alias)])
            for field in fields
            for alias in field.aliases
            if alias.endswith("*")
        ]

    def recognise(self, heading: str) -> tuple[int, Field] | None:
        """The field, and how far down its list of aliases this heading is."""
        if metafield := _METAFIELD.search(heading[:200]):
            # Its key is often English where its name is not. It yields to an ordinary column.
            key = heading_key(metafield[1])
            names = heading_key(heading[: metafield.start()]), key, key.removeprefix("book")
            named = next(filter(None, map(self._known.get, names)), None)
            return named and (named[0] + _AFTER_EVERY_ALIAS, named[1])
        key = heading_key(_REMARK.sub("", heading[:200]))
        if found := self._known.get(heading_key(heading)) or self._known.get(key):
            return found
        numbered = self._known.get(key.rstrip("0123456789"))
        if numbered and numbered[1].repeats:
            return numbered
        return next((found for start, found in self._starts if key.startswith(start)), None)

    def columns(self, headings: Sequence[str], mapping: Mapping[str, str]) -> dict[str, list[int]]:
        """Each field's columns, best first. What the mapping says outranks any heading."""
        chosen = {self._find(heading, headings): name for heading, name in mapping.items()}
        ranked = []
        for index, heading in enumerate(headings):
            if name := chosen.get(index):
                if name not in self.fields:
                    raise Refusal(f"“{name}” is not one of: {', '.join(self.fields)}.")
                ranked.append((-1, index, self.fields[name]))
            elif index not in chosen and (found := self.recognise(heading)):
                ranked.append((found[0], index, found[1]))
        columns: dict[str, list[int]] = {}
        for rank, index, field in sorted(ranked):
            needless = rank >= 0 and heading_key(headings[index]) in field.last_resorts
            if field.name not in columns or (field.repeats and not needless):
                columns.setdefault(field.name, []).append(index)
            elif rank < 0:
                raise Refusal(f"Two columns are set to “{field.name}”. Choose one of them.")
        return columns

    @staticmethod
    def _find(heading: str, headings: Sequence[str]) -> int:
        keys = [heading_key(each) for each in headings]
        if heading in headings:
            return headings.index(heading)
        if heading_key(heading) in keys:
            return keys.index(heading_key(heading))
        raise Refusal(f"The file has no column “{heading}”. It has: {', '.join(headings)}.")


def distinct_headings(cells: Sequence[str]) -> list[str]:
    """A name for every column by which a mapping can tell it from the others."""
    headings: dict[str, None] = {}
    for number, cell in enumerate(cells, start=1):
        heading = " ".join(cell.split())[:200] or f"Column {number}"
        headings[f"{heading} ({number})" if heading in headings else heading] = None
    return list(headings)
