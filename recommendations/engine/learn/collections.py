"""Books that hold other books, where no volume numbers say which."""

import re

import numpy as np

from ..inputs import Books
from ..tables import Array

_BRACKETS = re.compile(r"\(.*\)")
# "Trilogy" must end the main title: after a colon it usually names the series of one volume.
_COLLECTION = re.compile(
    r"\b(?:box(?:ed)?[ -]?set|omnibus|coffret|sammelband)\b"
    r"|^[^:]*\btrilog(?:y|ie|[ií]a)\s*(?::|$)",
    re.IGNORECASE,
)


def collections(books: Books) -> Array:
    """True where the title says so, unless the book is one numbered volume of a series."""
    titles = [_BRACKETS.sub("", title).strip().casefold() for title in books.titles]
    known = set(titles)

    def holds_books(title: str) -> bool:
        # A slash also sets off a translation or, in library records, the author.
        joined = len(known.intersection(title.split(" / "))) > 1
        return joined or bool(_COLLECTION.search(title))

    named = np.array([holds_books(title) for title in titles], bool)
    return named & (np.isnan(books.volumes) | ~np.isnan(books.last_volumes))
