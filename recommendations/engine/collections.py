"""What only a title tells: that a book holds other books, or is a guide to one."""

import re
from collections import defaultdict

import numpy as np

from .inputs import Books
from .tables import Array, SparseRows

_BRACKETS = re.compile(r"\(.*\)")
_CONTENTS = r"works|novels|novellas|stories|tales|poems|poetry|plays|essays|fictions?"
# A mistake only keeps a book from its own author's readers, so these lean to yes.
_COLLECTION = re.compile(
    r"\b(?:box(?:ed)?[ -]?set|omnibus|coffret|sammelband|\d+[ -]books? (?:set|bundle|collection)"
    r"|gesammelte|sämtliche|oeuvres complètes|œuvres complètes|obras completas|intégrale"
    rf"|(?:complete|collected|selected) (?:\w+ )?(?:{_CONTENTS}|collection|edition|series)"
    r"|(?:two|three|four|five|six|seven|[2-9]) (?:\w+ )?(?:novels|plays)"
    r"|trilogy in \w+ (?:parts|volumes)|in one volume"
    r"|(?:books|volumes|vols\.?) \d+ ?[-–] ?\d+)\b|#\d+ ?[-–] ?\d|全集"
)
_AS_MAIN_TITLE = re.compile(
    # "The Complete Sherlock Holmes", but not "The Complete Guide to Knots".
    r"the (?:complete|collected) (?!.*\b(?:guide|book of|handbook|cookbook|manual|course)\b)"
    # After a colon these usually describe one volume.
    r"|[^:]*\b(?:trilog(?:y|ie|[ií]a)|collection|treasury)\s*(?::|$)"
)
_EVERYTHING = re.compile(r"(?:the )?complete (?:works|novels)(?: of [^:,]+)?")
_LISTED = re.compile(r" ?/ ?|[:;,] (?:and )?| (?:and|&) (?=the )")
_STUDY_GUIDE = re.compile(
    r"\b(?:study guide|spark ?notes|cliff'?s? ?notes|york notes|bookrags|lektüreschlüssel"
    r"|summary (?:and|&) analysis)\b|^summary(?: of\b|:)",
    re.IGNORECASE,
)


def study_guides(books: Books) -> Array:
    return np.array([bool(_STUDY_GUIDE.search(title)) for title in books.titles], bool)


def collections(books: Books) -> Array:
    """True where the title says so, unless the book is one numbered volume of a series."""
    titles = list(map(_plain, books.titles))
    known = set(titles)

    def holds_books(title: str) -> bool:
        # A slash also sets off a translation or, in library records, the author.
        joined = " / " in title and len(known.intersection(title.split(" / "))) > 1
        return joined or bool(_COLLECTION.search(title) or _AS_MAIN_TITLE.match(title))

    named = np.array([holds_books(title) for title in titles], bool)
    # "The Ultimate Hitchhiker's Guide…" is called after the first volume of its author's series.
    openers = defaultdict(list)
    for row in np.flatnonzero(books.volumes == 1).tolist():
        if len(books.author_ids[row]) and (name := titles[row].removeprefix("the ")).count(" ") > 1:
            openers[books.author_ids[row][0]].append(f" {name}")
    for row in np.flatnonzero(books.series_ids == 0).tolist():
        if len(authors := books.author_ids[row]) and authors[0] in openers:
            named[row] |= titles[row].removeprefix("the ").endswith(tuple(openers[authors[0]]))
    return named & (np.isnan(books.volumes) | ~np.isnan(books.last_volumes))


def contents(books: Books, is_collection: Array) -> SparseRows:
    """For each collection, those of its author's books that its title says it holds."""
    by_author = defaultdict(list)
    for row in np.flatnonzero(~is_collection).tolist():
        if len(books.author_ids[row]):
            by_author[books.author_ids[row][0]].append(row)
    pairs = []
    for row in np.flatnonzero(is_collection & np.isnan(books.last_volumes)).tolist():
        title = _plain(books.titles[row])
        listed = {part.removeprefix("the ") for part in _LISTED.split(title)}
        for other in by_author[books.author_ids[row][0]] if len(books.author_ids[row]) else ():
            name = _plain(books.titles[other]).removeprefix("the ")
            named_after = books.volumes[other] == 1 and f" {name} " in f" {title} "
            if name in listed or named_after or _EVERYTHING.fullmatch(title):
                pairs.append((row, other))
    holders, held = np.array(pairs, int).reshape(-1, 2).T
    return SparseRows.of(holders, held, len(books.ids))


def _plain(title: str) -> str:
    return _BRACKETS.sub("", title).strip().casefold()
