"""The sales and loans that other programs export."""

import unicodedata
from collections.abc import Sequence

from bookstore.core.importing.formats import TableFormat
from bookstore.core.tables.columns import Field, field
from bookstore.readers.importing.fields import ACTIVITY_FIELDS

_LABELS = {each.name: each.label for each in ACTIVITY_FIELDS}


class Export(TableFormat):
    """Its `marks` are headings, spelt as the program spells them. "a|b" is either of two."""

    def fits(self, headings: Sequence[str]) -> bool:
        present = {unicodedata.normalize("NFKC", heading).lower() for heading in headings}
        return all(present.intersection(mark.lower().split("|")) for mark in self.marks)


def headed(**headings: str) -> list[Field]:
    """Our fields, under a program's headings for them."""
    return [field(name, _LABELS[name], aliases) for name, aliases in headings.items()]
