"""Books that hold other books, where no volume numbers say which."""

import re

import numpy as np

from ..inputs import Books
from ..tables import Array

_BRACKETS = re.compile(r"\(.*\)")
# "Trilogy" must end the main title: after a colon it usually names the series of one volume.
_COLLECTION = re.compile(
    r"\b(?:box(?:ed)?[ -]?set|omnibus|coffret|sammelband)\b| / "
    r"|^[^:]*\btrilog(?:y|ie|[ií]a)\s*(?::|$)",
    re.IGNORECASE,
)


def collections(books: Books) -> Array:
    """True where the title says so, unless the book is one numbered volume of a series."""
    named = np.array([bool(_COLLECTION.search(_BRACKETS.sub("", t))) for t in books.titles], bool)
    return named & (np.isnan(books.volumes) | ~np.isnan(books.last_volumes))
